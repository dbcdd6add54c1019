"""Conditions on one row. Each owns a column, and knows the values that lie on its edges."""

import math
import operator
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from statistics import median
from typing import Any

from spreadsheet_formula_env.server.tasks.checks.misreadings import OTHER_SIDE
from spreadsheet_formula_env.server.tasks.generator.core.ordinary import lookalikes
from spreadsheet_formula_env.server.tasks.generator.core.python_answers import (
    clear_of,
    distinct,
    is_exact,
    mean,
)
from spreadsheet_formula_env.server.tasks.generator.core.scene import Scene
from spreadsheet_formula_env.server.tasks.generator.core.tables import Column, Input
from spreadsheet_formula_env.server.tasks.generator.core.terms import Computed, Row, Term, Unfair, Unsuited
from spreadsheet_formula_env.server.tasks.generator.parts.keywords import (
    WRONG_SEARCHES,
    Search,
    awkward_remarks,
    contains,
    in_any_case,
    remark,
)
from spreadsheet_formula_env.server.tasks.generator.parts.mess import untidy_labels
from spreadsheet_formula_env.server.tasks.generator.vocabulary import words

COMPARE = {">": operator.gt, ">=": operator.ge, "<": operator.lt, "<=": operator.le}
_NUMBER_WORDS = {
    ">": ("is more than {}", "is above {}", "is greater than {}", "exceeds {}"),
    ">=": ("is at least {}", "is {} or more", "is no less than {}"),
    "<": ("is less than {}", "is below {}", "is under {}"),
    "<=": ("is at most {}", "is {} or less", "is no more than {}"),
}
Test = Callable[[Row], bool]
_DATE_WORDS = {">": "is after {}", ">=": "is on or after {}", "<": "is before {}", "<=": "is on or before {}"}


@dataclass(frozen=True)
class Condition:
    say: str
    cell: str
    """TRUE or FALSE on the formula's own row."""
    all: str
    """The same for every row, ready to be multiplied."""
    criteria: str | None
    """Its arguments to COUNTIFS, if it can be put that way."""
    holds: Test
    column: Column
    edges: Callable[[Row], list[Any]]
    """Values for the column that only just pass or only just fail."""
    opposites: Mapping[str, Test] = field(default_factory=dict)
    """Wrong readings of it. Each differs from `holds` on one of the edges."""
    skips_empty_rows: bool = False
    tie: Callable[[Row], None] | None = None
    """For a limit that moves with the data: changes the column so that the row lands on it."""

    def force(self, row: Row, wanted: bool) -> None:
        """Changes the row's cell so that the condition holds or fails, often by as little as can be."""
        if self.holds(row) == wanted and (row.shown or row.chance(0.3)):
            return
        if self.tie and not wanted and not row.shown and row.chance(0.6):
            return self.tie(row)
        edges, before = self.edges(row), row[self.column]
        start = row.between(0, len(edges) - 1)
        usual = self.column.field.many(row, 3) if row.shown and self.column.field.high else []
        for value in usual + edges[start:] + edges[:start]:
            row[self.column] = value
            if self.holds(row) == wanted:
                return
        row[self.column] = before

    def split(self, row: Row, wrong: Test) -> None:
        """Changes the row's cell to one on which this wrong reading differs from the right one."""
        edges = self.edges(row)
        start = row.between(0, len(edges) - 1)
        for value in edges[start:] + edges[:start]:
            row[self.column] = value
            with suppress(Unfair):
                if wrong(row) != self.holds(row):
                    return
        if self.tie:
            self.tie(row)


def cell_and_all(template: str, *terms: Term) -> tuple[str, str]:
    return template.format(
        *(term.cell for term in terms)
    ), f"({template.format(*(term.all for term in terms))})"


def both_tests(first: str, second: str, *terms: Term) -> tuple[str, str]:
    one, other = cell_and_all(first, *terms), cell_and_all(second, *terms)
    return f"AND({one[0]},{other[0]})", f"{one[1]}*{other[1]}"


def criterion(sign: str, value: Term) -> str:
    """A comparison as COUNTIF takes it: "East", ">=5" or ">="&G1."""
    if value.cell[0] == '"':
        return f'"{sign}{value.cell[1:]}'
    if value.cell.lstrip("-")[0].isdigit():
        return f'"{sign}{value.cell}"'
    return f'"{sign}"&{value.cell}' if sign else value.cell


def range_and_criterion(column: Column, sign: str, value: Term) -> str:
    return f"{column.raw},{criterion(sign, value)}"


def _around(column: Column, *limits: float) -> list[Any]:
    near = [column.field.beside(limit, steps) for limit in limits for steps in (0, 0, -1, 1)]
    return [value for value in near if value > 0 or column.field.low <= 0]


def named_label(s: Scene, column: Column) -> Term:
    """A label of the column that the instruction gives."""
    choices = [
        label for label in distinct(column.field.real or column.field.pool) if label not in column.named
    ]
    if not choices:
        raise Unsuited
    column.named.append(s.pick(*choices))
    return s.constant(column.named[-1])


def some_label(s: Scene, column: Column) -> Term:
    """A label of the column, given in the instruction or held in an input cell."""
    if s.chance(0.65, 0.45, 0.35):
        return named_label(s, column)
    cell = s.input(column.header, lambda sheet: sheet.rng.choice(sheet[column.kinds]))
    cell.say = s.pick(
        f"the one in {cell.where}", f"the one chosen in {cell.where}", f"the one named in {cell.where}"
    )
    return cell


def limit_for(s: Scene, column: Column, label: str = "") -> Term:
    """A round number or a date from the middle of the column's range, given or held in an input cell."""
    field = column.field
    if s.chance(0.65, 0.45, 0.35):
        return s.constant(field.round_number(s.usual()), field.display)
    label = label or ("Cut-off date" if field.display == "date" else s.pick("Limit", "Threshold", "Cut-off"))
    cell = s.input(label, field.round_number, field.display)
    cell.others = field.round_number
    return cell


def _labels_near(row: Row, column: Column, *labels: str) -> list[str]:
    """This workbook's labels and, if it is hidden, longer ones that hold those given."""
    longer = [] if row.shown else [text for label in labels for text in lookalikes(column.field, label)]
    return [*row[column.kinds], *longer]


def _partly(column: Column, labels: Callable[[Row], list[str]], wanted: bool = True) -> dict[str, Test]:
    """What a wildcard or a search does where the whole label must match."""
    return {
        "a label that starts so matches": lambda row: row[column].startswith(tuple(labels(row))) == wanted,
        "a label that ends so matches": lambda row: row[column].endswith(tuple(labels(row))) == wanted,
    }


def matches(column: Column, wanted: Term, say: str = "") -> Condition:
    return Condition(
        say or f"{column.say} is {wanted.say}",
        *cell_and_all("{}={}", column, wanted),
        range_and_criterion(column, "", wanted) if column.plain else None,
        lambda row: row[column] == row[wanted],
        column,
        lambda row: [row[wanted], *_labels_near(row, column, row[wanted])],
        _partly(column, lambda row: [row[wanted]]),
        skips_empty_rows=not column.written_once,
    )


def label_is(s: Scene) -> Condition:
    column = untidy_labels(s, s.label())
    return matches(column, some_label(s, column))


def label_is_not(s: Scene) -> Condition:
    column = s.label()
    unwanted = some_label(s, column)
    return Condition(
        f"{column.say} is {s.pick('not', 'anything but')} {unwanted.say}",
        *cell_and_all("{}<>{}", column, unwanted),
        range_and_criterion(column, "<>", unwanted),
        lambda row: row[column] != row[unwanted],
        column,
        lambda row: _labels_near(row, column, row[unwanted]),
        _partly(column, lambda row: [row[unwanted]], wanted=False),
    )


def label_is_either(s: Scene) -> Condition:
    column = s.label(kinds=4)
    one, other = named_label(s, column), named_label(s, column)
    first, second = cell_and_all("{}={}", column, one), cell_and_all("{}={}", column, other)
    earlier, later = sorted(label.lower() for label in column.named)
    return Condition(
        f"{column.say} is either {one.say} or {other.say}",
        f"OR({first[0]},{second[0]})",
        s.pick(f"({first[1]}+{second[1]})", f"ISNUMBER(MATCH({column.all},{{{one.cell},{other.cell}}},0))"),
        None,
        lambda row: row[column] in column.named,
        column,
        lambda row: _labels_near(row, column, *column.named),
        {
            "only the first label counts": lambda row: row[column] == row[one],
            "only the second label counts": lambda row: row[column] == row[other],
            "a longer label matches": lambda row: any(label in row[column] for label in column.named),
            "a label that sorts before both matches": lambda row: (
                row[column] in column.named or row[column].lower() <= earlier
            ),
            "a label that sorts after both matches": lambda row: (
                row[column] in column.named or row[column].lower() >= later
            ),
        },
        skips_empty_rows=True,
    )


def compares(s: Scene, column: Column, limit: Term, sign: str = "") -> Condition:
    sign = sign or s.pick(">", ">", ">=", ">=", "<", "<=")
    # "is the limit in G1 or more" reads badly, so only a number may have words after it.
    phrases = [
        phrase for phrase in _NUMBER_WORDS[sign] if phrase.endswith("}") or isinstance(limit, Computed)
    ]
    phrase = _DATE_WORDS[sign] if column.display == "date" else s.pick(*phrases)
    compare, other_side = COMPARE[sign], COMPARE[OTHER_SIDE[sign]]
    opposites: dict[str, Test] = {
        "a value on the limit goes the other way": lambda row: other_side(row[column], row[limit])
    }
    if column.field.decimals:
        # "Above 500" is not "at least 501" where there are cents.
        step = (1.5 if sign in (">", "<=") else -1.5) / 10**column.field.decimals
        opposites["a value just off the limit goes the other way"] = lambda row: compare(
            row[column], row[limit] + step
        )
    return Condition(
        f"{column.say} {phrase.format(limit.say)}",
        *cell_and_all(f"{{}}{sign}{{}}", column, limit),
        range_and_criterion(column, sign, limit),
        lambda row: bool(compare(row[column], row[limit])),
        column,
        lambda row: _around(column, row[limit]),
        opposites,
    )


def number_passes(s: Scene) -> Condition:
    column = s.number()
    return compares(s, column, limit_for(s, column))


def date_passes(s: Scene) -> Condition:
    column = s.date()
    return compares(s, column, limit_for(s, column))


def range_opposites(column: Column, ends: Callable[[Row], tuple[float, float]]) -> dict[str, Test]:
    """Each end of a range, moved one step in and one step out."""

    def moved(low_by: int, high_by: int) -> Test:
        unit = 10**column.field.decimals

        def holds(row: Row) -> bool:
            low, high = ends(row)
            return bool(low + (low_by - 0.5) / unit < row[column] < high + (high_by + 0.5) / unit)

        return holds

    return {
        "the start of the range is left out": moved(1, 0),
        "the end of the range is left out": moved(0, -1),
        "the range starts too soon": moved(-1, 0),
        "the range ends too late": moved(0, 1),
    }


def within(column: Column, low: Term, high: Term, say: str) -> Condition:
    return Condition(
        say,
        *both_tests("{0}>={1}", "{0}<={2}", column, low, high),
        f"{range_and_criterion(column, '>=', low)},{range_and_criterion(column, '<=', high)}",
        lambda row: bool(row[low] <= row[column] <= row[high]),
        column,
        lambda row: _around(column, row[low], row[high]),
        range_opposites(column, lambda row: (row[low], row[high])),
    )


def _between(s: Scene, column: Column, labels: tuple[str, str], in_cells: bool) -> Condition:
    field = column.field

    def bounds(sheet: Row) -> list[float]:
        return field.round_numbers(sheet, 3)

    low: Term
    high: Term
    if in_cells:
        both = s.drawn(bounds)
        low = s.input(labels[0], lambda sheet: sheet[both][0], field.display)
        high = s.input(labels[1], lambda sheet: sheet[both][-1], field.display)
    else:
        limits = bounds(s.usual())
        low, high = s.constant(limits[0], field.display), s.constant(limits[-1], field.display)
    ends = s.pick("inclusive", "both included")
    return within(column, low, high, f"{column.say} is between {low.say} and {high.say} ({ends})")


def number_between(s: Scene) -> Condition:
    return _between(s, s.number(), ("Minimum", "Maximum"), s.chance(0.5))


def date_between(s: Scene) -> Condition:
    return _between(s, s.date(), ("Start date", "End date"), s.chance(0.85))


def mentions(s: Scene) -> Condition:
    keywords = s.rng.sample(words.KEYWORDS, 3)
    column = s.column(s.pick("Notes", "Comment", "Remarks"), lambda row: remark(row, [*keywords, ""]))
    word: Term
    if s.chance(0.55, 0.35, 0.25):
        word = s.constant(s.pick(*keywords))
    else:
        word = s.input("Keyword", lambda sheet: in_any_case(sheet, sheet.rng.choice(keywords)))
    pattern = f'"*"&{word.cell}&"*"' if isinstance(word, Input) else f'"*{word.cell[1:-1]}*"'

    def edges(row: Row) -> list[str]:
        keyword = row[word].lower()
        return [remark(row, [keyword]), remark(row, [""]), *(() if row.shown else awkward_remarks(keyword))]

    def searching(search: Search) -> Test:
        return lambda row: search(row[word], row[column])

    return Condition(
        f"the {column.say} text contains {word.say} (in any letter case)",
        *cell_and_all("ISNUMBER(SEARCH({},{}))", word, column),
        f"{column.raw},{pattern}",
        searching(contains),
        column,
        edges,
        {name: searching(search) for name, search in WRONG_SEARCHES.items()},
        skips_empty_rows=True,
    )


def beats_other_column(s: Scene) -> Condition:
    first, second = s.pair()
    found = compares(s, first, second)
    return replace(found, criteria=None)


def beats_average(s: Scene) -> Condition:
    column = s.number()
    sign, word = s.pick((">", "above"), ("<", "below"))
    text = f"AVERAGE({column.raw})"
    average = Computed("", text, text, lambda row: mean(row.all(column)))

    def outlier(sheet: Row) -> None:
        """At either end, so that an average over a range cut short is far out."""
        if not sheet.shown and column.field.role != "score" and sheet.chance(0.4):
            sheet.all(column)[sheet.rng.choice((0, -1))] *= 4

    s.plant(outlier)

    def tie(row: Row) -> None:
        """In whole numbers, so that the average is exact."""
        values, others = row.all(column), s.main.size - 1
        values[:] = map(math.ceil, values)
        values[row.index] = 0
        values[row.index - 1] += -sum(values) % others
        values[row.index] = sum(values) // others

    def holds(row: Row) -> bool:
        value, limit = row[column], row[average]
        exact = not column.field.decimals or (value == limit and is_exact(*row.all(column)))
        return bool(COMPARE[sign](clear_of(value, limit, exact), limit))

    def edges(row: Row) -> list[float]:
        """Values to either side of the others' average, which is where the row's own would meet it."""
        others = mean([cell for at, cell in enumerate(row.all(column)) if at != row.index])
        near = [column.field.beside(others, steps) for steps in (-2, -1, 1, 2)]
        return column.field.many(row, 4) if row.shown else near

    def against(limit: Callable[[list[float]], float], sign: str = sign) -> Test:
        return lambda row: bool(COMPARE[sign](row[column], limit(row.all(column))))

    opposites = {
        "the average misses the first row": against(lambda cells: mean(cells[1:])),
        "the average misses the last row": against(lambda cells: mean(cells[:-1])),
        "the median is the limit": against(median),
        "a value equal to the average counts": against(mean, f"{sign}="),
    }
    return Condition(
        f"{column.say} is {word} the average {column.header} of all the {s.domain.nouns}",
        *cell_and_all(f"{{}}{sign}{{}}", column, average),
        None,
        holds,
        column,
        edges,
        opposites,
        tie=tie,
    )


def is_filled(s: Scene) -> Condition:
    if s.domain.real_rows:
        raise Unsuited
    field, size = s.field("person"), s.main.size
    column = s.show(
        field, lambda sheet: [name if sheet.chance(0.6) else None for name in field.many(sheet, size)]
    )
    filled = s.chance(0.6)
    return Condition(
        f"{column.say} is {s.pick('filled in', 'not blank') if filled else s.pick('blank', 'empty')}",
        *cell_and_all('{}<>""' if filled else '{}=""', column),
        f'{column.raw},"<>"' if filled else f'{column.raw},""',
        lambda row: (row[column] is not None) == filled,
        column,
        lambda row: [None, field.one(row)],
        skips_empty_rows=filled,
    )
