"""The scene in which a family sets its question: it adds columns and inputs, and says how they are drawn."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from random import Random
from typing import Any, TypeVar
from zlib import crc32

from spreadsheet_formula_env.kinds import DIFFICULTIES, difficulty_of
from spreadsheet_formula_env.server.tasks.generator.core import ordinary
from spreadsheet_formula_env.server.tasks.generator.core.fields import NUMBER_ROLES, Domain, Field, Role
from spreadsheet_formula_env.server.tasks.generator.core.python_answers import distinct
from spreadsheet_formula_env.server.tasks.generator.core.spelling import spoken, written
from spreadsheet_formula_env.server.tasks.generator.core.tables import (
    Addresses,
    Column,
    Input,
    Matrix,
    TablePlan,
)
from spreadsheet_formula_env.server.tasks.generator.core.terms import Computed, Opposite, Row, Term, Unsuited
from spreadsheet_formula_env.server.tasks.generator.vocabulary.words import PEOPLE
from spreadsheet_formula_env.server.tasks.grid import Display

EASY, MEDIUM, HARD = 0, 1, 2
WARM_UP = 0
"""The level below the three difficulties."""
BY_HEADER = ("{}{noun}", '"{}"{noun}')
WITH_LETTER = "{}{noun} ({})"
T = TypeVar("T")

_BY_LETTER = "{1} value"
_SIZES = ((3, 4), (4, 8), (7, 18), (12, 32))
"""The rows of the main table, by level."""
_SCALES = (0.15, 0.4, 1, 1, 2.5, 6, 15)
_ANCHORED_SCALES = (0.6, 1, 1, 1.6, 3)


class Scene:
    """Everything that is the same on all of a task's workbooks, and the steps that draw the rest."""

    def __init__(self, family: str, level: int, domain: Domain, rng: Random, held_out: bool = False) -> None:
        self.family, self.level, self.domain, self.rng, self.held_out = family, level, domain, rng, held_out
        self.difficulty = DIFFICULTIES.index(difficulty_of(level))
        """EASY, MEDIUM or HARD."""
        self.addresses = Addresses()
        size = domain.real_rows or rng.randint(*_SIZES[min(level, len(_SIZES) - 1)])
        self.main = TablePlan(self.addresses, domain.sheet, size)
        self.tables = [self.main]
        self.asked: TablePlan | None = None
        """The list of things asked about, if `subject` made one."""
        self.asked_across: Matrix | None = None
        """Headings beside that list, if each thing is asked about for each of them."""
        self.shown_by_example: list[Opposite] = []
        """Opposites that no sentence rules out, and that worked examples therefore must."""
        self.inputs: list[Input] = []
        self.notes: list[str] = []
        """The sentences after the question."""
        self.rules: dict[str, Opposite] = {}
        self.opposites: list[Opposite] = []
        self.planted_rows = Term()
        """On each workbook, the rows that hold a planted case, which no other case may take."""
        self.anchored = False
        """Set when the instruction gives a limit or a date, which the data must then stay near."""
        self.first_day = rng.randint(44930, 45900)
        self.today = self.first_day + 150
        self.unused = list(domain.fields)
        self._steps: list[Callable[[Row], object]] = []
        self.naming = rng.choices((*BY_HEADER, WITH_LETTER, _BY_LETTER), (71, 9, 15, 5))[0]
        """How the instruction names a column, given its header, its letter and any noun that it lacks."""
        self.by_address = level == WARM_UP
        """Whether it gives addresses instead."""

    # Choices that hold for the whole task

    def pick(self, *options: T) -> T:
        return self.rng.choice(options)

    def chance(self, easy: float, medium: float | None = None, hard: float | None = None) -> bool:
        """True with one probability, or with one for each difficulty."""
        probability = (easy, medium, hard)[self.difficulty]
        return self.rng.random() < (easy if probability is None else probability)

    def part(self, core: Sequence[T], others: Sequence[T] = ()) -> T:
        """Picks a part. For each family, some of `others` appear only in the held-out half of `test`."""
        kept_back = [
            part
            for part in others
            if crc32(f"{self.family} {getattr(part, '__name__', part)}".encode()) % 7 == 0
        ]
        if self.held_out and kept_back and self.chance(0.6):
            return self.pick(*kept_back)
        return self.pick(*core, *(part for part in others if part not in kept_back))

    def note(self, sentence: str) -> None:
        """Adds a sentence after the question: where something is, or what is true of every workbook."""
        if sentence and sentence not in self.notes:
            self.notes.append(sentence)

    def rule(
        self,
        sentence: str,
        opposite: str,
        plant: Callable[[Row], object] | None = None,
        misreads: Callable[[Row], dict[Term, Any]] | None = None,
    ) -> Opposite:
        """Adds a sentence that says what to do, and gives the opposite of doing it."""
        self.note(sentence)
        self.rules[sentence] = found = self.opposite(opposite, plant, misreads)
        return found

    def opposite(
        self,
        name: str,
        plant: Callable[[Row], object] | None = None,
        misreads: Callable[[Row], dict[Term, Any]] | None = None,
    ) -> Opposite:
        """A wrong way to answer, which some hidden check will tell from the right one.

        `plant` puts in the deciding case, on those hidden workbooks that aim at this opposite.
        """
        opposite = Opposite(name, misreads)
        self.opposites.append(opposite)
        if plant:
            self._steps.append(lambda sheet: opposite in sheet.aims and plant(sheet))
        return opposite

    def about(self, sheet: str, noun: str, nouns: str, setting: str) -> None:
        """Leaves the domain, for a family that invents all of its columns."""
        self.move_to(Domain(sheet, noun, nouns, setting, ()))

    def move_to(self, domain: Domain) -> None:
        """Changes to a domain that suits the question better."""
        self.domain, self.unused, self.main.title = domain, list(domain.fields), domain.sheet

    def table(self, title: str, size: int, across: bool = False) -> TablePlan:
        """Another table, beside the main one or on a sheet of its own."""
        self.tables.append(TablePlan(self.addresses, title, size, across, away=self.chance(0.08, 0.3, 0.45)))
        return self.tables[-1]

    # Columns of the domain

    def has(self, *roles: Role, count: int = 1) -> bool:
        return sum(field.role in roles for field in self.unused) >= count

    def field(self, *roles: Role) -> Field:
        """Takes a field that no column uses yet."""
        if not self.has(*roles):
            raise Unsuited
        field = self.pick(*(field for field in self.unused if field.role in roles))
        self.unused.remove(field)
        return field

    def show(self, field: Field, draw: Callable[[Row], list[Any]], table: TablePlan | None = None) -> Column:
        """A column of a field, drawn whole."""
        column = Column(table or self.main, field.header, field.display)
        column.field = field
        if column.table is self.main and not self.main.across:
            column.say = self.naming.format(field.header, column.letter, noun=field.missing_noun)
            column.takes_article = bool(field.missing_noun) or self.naming == _BY_LETTER
        if field.real and column.table is self.main:
            self.drawn(lambda sheet: list(field.real) if sheet.shown else draw(sheet), column)
        else:
            self.drawn(draw, column)
        return column

    def number(
        self,
        *roles: Role,
        table: TablePlan | None = None,
        different: bool = False,
        zeros: bool = True,
        signed: bool = False,
    ) -> Column:
        """A column of numbers, in which hidden workbooks have zeros and, unless `different`, repeats.

        `signed` says that the question makes sense of any number. Money then has cents on hidden workbooks,
        and sometimes negatives.
        """
        return self.numbers(self.field(*(roles or NUMBER_ROLES)), table, different, zeros, signed)

    def money(self, zeros: bool = True, signed: bool = False) -> Column:
        """A column of sums of money, on which a tax or a discount makes sense."""
        return self.numbers(self.money_field(), zeros=zeros, signed=signed, cents=True)

    def money_field(self) -> Field:
        fields = [field for field in self.unused if field.money]
        if not fields:
            raise Unsuited
        self.unused.remove(field := self.pick(*fields))
        return field

    def numbers(
        self,
        field: Field,
        table: TablePlan | None = None,
        different: bool = False,
        zeros: bool = True,
        signed: bool = False,
        cents: bool = False,
    ) -> Column:
        if different and len(set(field.real)) < len(field.real):
            raise Unsuited
        size = (table or self.main).size
        cents = (signed or cents) and field.is_whole_money
        signed = signed and field.money and not field.real and self.chance(0.2, 0.35, 0.45)

        def draw(sheet: Row) -> list[Any]:
            cells = (field.different if different else field.many)(sheet, size)
            if cents:
                ordinary.with_cents(sheet, cells)
            if signed:
                ordinary.with_negatives(sheet, cells)
            if not different:
                ordinary.with_repeats(sheet, cells)
            if zeros and not (different and 0 in cells):
                ordinary.with_zeros(sheet, cells, different)
            return cells

        column = self.show(field, draw, table)
        column.signed, column.redraw = signed, None if different else field.one
        return column

    def pair(self, zeros: bool = True) -> tuple[Column, Column]:
        """Two amounts that can be compared, such as a budget and what was spent."""
        fields = sorted((self.field("amount"), self.field("amount")), key=self.domain.fields.index)
        return self.numbers(fields[0], zeros=zeros), self.numbers(fields[1], zeros=zeros)

    def label(self, *roles: Role, kinds: int = 0) -> Column:
        """A column in which a few labels repeat."""
        field, size = self.field(*(roles or ("label",))), self.main.size
        count = min(kinds or (3 if size < 12 else 4), len(field.pool))

        def choose(sheet: Row) -> list[str]:
            if sheet.shown and field.real:
                return distinct(field.real)
            labels = distinct(column.named + sheet.rng.sample(field.pool, count))
            labels = labels[: max(count, len(column.named) + 1)]
            return distinct(labels + ordinary.lookalike_labels(sheet, field, labels[0]))

        kinds_used = self.drawn(choose)
        column = self.show(field, lambda sheet: sheet.rng.choices(sheet[kinds_used], k=size))
        column.kinds = kinds_used
        return column

    def key(self, *roles: Role, table: TablePlan | None = None) -> Column:
        """A column of names or codes that are all different, in no order."""
        size = (table or self.main).size
        fields = [
            field
            for field in self.unused
            if field.role in (roles or ("id", "name", "person")) and len(field.pool) >= size
        ]
        if not fields:
            raise Unsuited
        field = self.pick(*fields)
        self.unused.remove(field)

        def draw(sheet: Row) -> list[str]:
            keys = ordinary.out_of_order(field.different(sheet, size))
            ordinary.with_lookalike(sheet, field, keys)
            return keys

        return self.show(field, draw, table)

    def date(self, days: int = 150, ordered: bool = False, different: bool = False) -> Column:
        """A column of dates within so many days. With `ordered`, the oldest is first."""
        field, size = self.field("start"), self.main.size
        if not field.real:
            field = replace(field, low=self.first_day, high=self.first_day + days)
        elif (ordered and list(field.real) != sorted(field.real)) or (
            different and len(set(field.real)) < size
        ):
            raise Unsuited
        draw = field.different if different else field.many
        return self.show(field, lambda sheet: (sorted if ordered else list)(draw(sheet, size)))

    def end_date(self, start: Column, most: int = 45) -> Column:
        """A column of dates from 1 to `most` days after those of `start`."""
        return self.show(
            self.field("end"), lambda sheet: [first + sheet.between(1, most) for first in sheet.all(start)]
        )

    # Columns and cells that the family invents

    def series(
        self,
        header: str,
        draw: Callable[[Row], list[Any]],
        table: TablePlan | None = None,
        display: Display | None = None,
    ) -> Column:
        """A column drawn whole. None is a blank cell."""
        if self.domain.real_rows and (table or self.main) is self.main:
            raise Unsuited
        column = Column(table or self.main, header, display)
        self.drawn(draw, column)
        return column

    def column(
        self,
        header: str,
        draw: Callable[[Row], Any],
        table: TablePlan | None = None,
        display: Display | None = None,
    ) -> Column:
        """A column drawn cell by cell. `draw` may read the columns made before it."""
        column = self.series(
            header, lambda sheet: list(map(draw, sheet.rows(table or self.main))), table, display
        )
        column.redraw = draw
        return column

    def people(self, header: str) -> Column:
        """A column of different people's names."""
        return self.series(header, lambda sheet: sheet.rng.sample(PEOPLE, self.main.size))

    def matrix(
        self,
        heads: Callable[[Row], Sequence[Any]],
        width: int,
        line: Callable[[Row], list[Any]] | None,
        table: TablePlan | None = None,
    ) -> Matrix:
        """Columns side by side, drawn a row at a time. Without `line` they are empty, for the answer."""
        matrix = Matrix(table or self.main, "", width)
        self.drawn(lambda sheet: list(heads(sheet)), matrix.heads)
        if line:
            self.drawn(lambda sheet: list(map(line, sheet.rows(matrix.table))), matrix)
        return matrix

    def input(self, label: str, draw: Callable[[Row], Any], display: Display | None = None) -> Input:
        """A labelled cell, which the instruction names and hidden workbooks change."""
        taken = {cell.header for cell in self.inputs}
        labels = (label, *(f"{nth} {label.lower()}" for nth in ("Second", "Third", "Fourth", "Fifth")))
        self.inputs.append(Input(self.addresses, next(one for one in labels if one not in taken), display))
        self.drawn(draw, self.inputs[-1])
        return self.inputs[-1]

    def constant(self, value: float | str, display: Display | None = None) -> Term:
        """A value that the instruction gives."""
        text = written(value, display)
        return Computed(spoken(value, display), text, text, lambda _: value, display=display)

    def setting(self, label: str, options: Sequence[Any], display: Display | None = None) -> Term:
        """One of the options, either given in the instruction or held in an input cell."""
        if self.chance(0.55, 0.35, 0.25):
            return self.constant(self.pick(*options), display)
        cell = self.input(label, lambda sheet: sheet.rng.choice(options), display)
        if display == "percent":
            cell.others = lambda sheet: sheet.rng.choice(options)
        return cell

    def subject(
        self,
        header: str,
        draw: Callable[[Row, int], list[Any]],
        size: int = 0,
        display: Display | None = None,
    ) -> Term:
        """What is asked about: an input cell or, given a size, a short list to fill the answer beside.

        `draw(sheet, n)` gives n values. Pass `over=scene.asked` to the question, whichever it is.
        """
        if not size:
            cell = self.input(header, lambda sheet: draw(sheet, 1)[0], display)
            cell.say = f"the {header} in {cell.where}"
            return cell
        if self.asked is None:
            self.asked = TablePlan(self.addresses, "Summary", size)
            self.tables.append(self.asked)
        column = self.series(header, lambda sheet: draw(sheet, size), self.asked, display)
        column.all = column.cell  # A condition compares a whole column with this row's subject alone.
        column.say = f"the {header} listed in {column.letter}"
        return column

    # Drawing

    def drawn(self, draw: Callable[[Row], Any], term: Term | None = None) -> Term:
        """A value drawn once for each workbook. On its own it is in no cell, and only steers other draws."""
        key = term or Term()
        self._steps.append(lambda sheet: sheet.values.__setitem__(key, draw(sheet)))
        return key

    def plant(self, change: Callable[[Row], object]) -> None:
        """Adds a step that changes what has been drawn so far, to put a value on an edge or make a tie."""
        real = self.domain.real_rows
        self._steps.append(lambda sheet: None if real and sheet.shown else change(sheet))

    def scopes(self, sheet: Row) -> list[Row]:
        """One row for each thing asked about."""
        if not self.asked:
            return [sheet]
        columns = sheet.rows(self.asked_across) if self.asked_across else [sheet]
        return [row for column in columns for row in column.rows(self.asked)]

    def usual(self) -> Row:
        """A workbook with nothing drawn yet, from which to pick a value that the instruction will give."""
        self.anchored = True
        return Row({}, self.rng, True, 1, 0)

    def draw(self, rng: Random, shown: bool, aims: Sequence[Opposite] = ()) -> Row:
        sheet = Row({}, rng, shown, 1, 0, aims=aims)
        if not shown:
            sheet.scale = rng.choice(_ANCHORED_SCALES if self.anchored else _SCALES)
            sheet.shift = 0 if self.anchored else sheet.between(-700, 700)
        for step in self._steps:
            step(sheet)
        return sheet
