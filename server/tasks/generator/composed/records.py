"""The main table's columns, each made when a step first needs it, and cleaned by a step if it is untidy."""

from collections.abc import Callable, Collection
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import cycle, islice, pairwise
from typing import Any

from spreadsheet_formula_env.server.tasks.generator.composed.draft import QuestionDraft
from spreadsheet_formula_env.server.tasks.generator.core.fields import Field, Role
from spreadsheet_formula_env.server.tasks.generator.core.ordinary import one_lookalike
from spreadsheet_formula_env.server.tasks.generator.core.tables import Column
from spreadsheet_formula_env.server.tasks.generator.core.terms import Opposite, Row
from spreadsheet_formula_env.server.tasks.workbooks.steps import clean, derive, window
from spreadsheet_formula_env.server.tasks.workbooks.steps.step import TEXT, Step

KINDS = 4
"""How many labels a column has on any one workbook."""
_UNTIDY = 0.15


@dataclass(eq=False)
class Entry:
    """A column, and the step that gives what its cells mean."""

    column: Column
    step: Step
    longer: dict[Opposite, str] = field(default_factory=dict)
    """The opposites that are decided by a label which holds the one given."""

    @property
    def say(self) -> str:
        noun = self.column.field.missing_noun
        return f"the {self.column.header}{noun}" if noun else self.column.header

    @property
    def its(self) -> str:
        return f"its {self.column.header}{self.column.field.missing_noun}"


class MainColumns:
    def __init__(self, d: QuestionDraft) -> None:
        self.d, self.s = d, d.s
        self._labels: list[Entry] = []

    @cached_property
    def key(self) -> Entry:
        column = self.s.key("id")
        return Entry(column, self.d.source(column, TEXT))

    @cached_property
    def date(self) -> Entry:
        column = self.s.date(60)
        return Entry(column, self.d.source(column))

    @cached_property
    def days_taken(self) -> tuple[Step, str]:
        """From the record's first date to its second, with the words for that."""
        column = self.s.end_date(self.date.column, 20)
        end = Entry(column, self.d.source(column))
        return derive.minus(end.step, self.date.step), f"from {self.date.say} to {end.say}"

    @cached_property
    def count(self) -> Entry:
        entry = self.figures(self.s.field("count"))
        if self.d.spend(_UNTIDY):
            self.s.pick(self._with_blanks, self._with_text)(entry)
        return entry

    @cached_property
    def pair(self) -> tuple[Entry, Entry]:
        """Two amounts that can be compared."""
        first, second = (self.figures(replace(self.s.field("amount"), decimals=0)) for _ in range(2))
        return first, second

    @cached_property
    def score(self) -> Entry:
        return self.figures(self.s.field("score"), zeros=False)

    def figures(self, of: Field, zeros: bool = True) -> Entry:
        column = self.s.numbers(of, zeros=zeros)
        column.redraw = None  # A row drawn again alone would no longer fit the limits.
        return Entry(column, self.d.source(column))

    def number(self, but: Collection[Entry] = ()) -> Entry:
        """Any column of whole numbers."""
        for role in self.s.rng.sample(("count", "score", "amount"), 3):
            entry = self.count if role == "count" else self.score if role == "score" else self.pair[0]
            if entry not in but:
                break
        return entry

    def label(self, but: Collection[Entry] = ()) -> Entry:
        s, known = self.s, [entry for entry in self._labels if entry not in but]
        roles: tuple[Role, ...] = ("label", "name", "person")
        if known and (not s.has(*roles) or s.chance(len(known) / 6)):
            return s.pick(*known)
        return self.new_label(*roles)

    def new_label(self, *roles: Role) -> Entry:
        s, size, of = self.s, self.s.main.size, self.s.field(*roles)
        untidy = s.pick(self._padded, self._written_once) if self.d.spend(_UNTIDY) else None

        def choose(sheet: Row) -> list[str]:
            labels = list(dict.fromkeys(column.named + sheet.rng.sample(of.pool, KINDS)))[:KINDS]
            aimed = [label for opposite, label in entry.longer.items() if opposite in sheet.aims]
            if aimed or (not sheet.shown and sheet.chance(0.3)):
                labels[-1] = one_lookalike(sheet, of, sheet.rng.choice(aimed or labels[:-1]))
            return sheet.rng.sample(labels, KINDS)

        def draw(sheet: Row) -> list[str]:
            if column.written_once:
                runs = (label for label in cycle(sheet[kinds]) for _ in range(sheet.between(1, 3)))
                return list(islice(runs, size))
            return sheet.rng.sample(sheet[kinds] + sheet.rng.choices(sheet[kinds], k=size - KINDS), size)

        kinds = s.drawn(choose)
        column = s.show(of, draw)
        column.kinds = kinds
        entry = Entry(column, self.d.source(column, TEXT))
        if untidy:
            untidy(entry)
        self._labels.append(entry)
        return entry

    def plant_lone_label(self, entry: Entry, opposite: Opposite, at: int) -> None:
        """A search reaches the row at its far end only for a label that comes up nowhere else."""

        def plant(sheet: Row) -> None:
            if opposite in sheet.aims:
                labels = sheet.all(entry.column)
                lone = labels[at]
                others = [one for one in sheet[entry.column.kinds] if one != lone]
                labels[:] = [sheet.rng.choice(others) if one == lone else one for one in labels]
                labels[at] = lone

        self.s.plant(plant)

    def some_rows(self, share: float = 0.3) -> Callable[[Row], Collection[int]]:
        """A few rows' indexes, drawn anew for each workbook."""
        size = self.s.main.size
        return self.s.drawn(lambda sheet: sheet.rng.sample(range(size), round(size * share))).of

    def _spoil(self, entry: Entry, style: Callable[[int, Any], Any]) -> None:
        rows, column = self.some_rows(), entry.column
        column.untidy = lambda sheet: [
            style(at, value) if at in rows(sheet) else value for at, value in enumerate(sheet.all(column))
        ]

    def _padded(self, entry: Entry) -> None:
        self._spoil(entry, lambda at, label: f"{label} " if at % 2 else f" {label}")
        entry.step = clean.trimmed(typed := entry.step)
        self.d.wrong("stray spaces are kept", entry.step, typed)
        self.d.remark(f"Some {entry.column.header} entries have stray spaces around them; ignore the spaces.")

    def _written_once(self, entry: Entry) -> None:
        column = entry.column
        column.written_once = True
        column.untidy = lambda sheet: [
            None if label == above else label for above, label in pairwise(["", *sheet.all(column)])
        ]
        entry.step = window.filled_down(entry.step)
        self.d.wrong(
            "a label reaches only one row down",
            entry.step,
            lambda cells: [label or above or "?" for above, label in pairwise(["", *cells])],
        )
        self.d.remark(
            f"{column.header} is written only where it changes, so a blank one is the same as the one above."
        )

    def _with_blanks(self, entry: Entry) -> None:
        usual = self.s.pick(1, 2, 5, 10)
        self._spoil(entry, lambda *_: None)
        entry.step = clean.or_else(entry.step, usual)
        self.d.wrong("a blank is a zero", entry.step, lambda cells, _: [one or 0 for one in cells])
        self.d.wrong("a zero is a blank", entry.step, lambda cells, _: [one or usual for one in cells])
        self.d.remark(f"Wherever {entry.say} is blank, take it as {usual}.")

    def _with_text(self, entry: Entry) -> None:
        mark = self.s.pick(" est", " tbc", " approx")
        self._spoil(entry, lambda _, number: f"{number}{mark}")
        entry.step = clean.number_from_text(entry.step, mark)
        self.d.wrong(
            "a number with a word after it counts for nothing",
            entry.step,
            lambda cells, *_: [0 if isinstance(one, str) else one for one in cells],
        )
        self.d.remark(
            f'Some {entry.column.header} figures have "{mark.strip()}" typed after them; use the number all '
            "the same."
        )
