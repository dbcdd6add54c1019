"""Level 0: one cell set against its column."""

from collections.abc import Callable
from functools import partial
from operator import gt, lt

from spreadsheet_formula_env.server.tasks.generator.core.python_answers import total
from spreadsheet_formula_env.server.tasks.generator.core.question import Question
from spreadsheet_formula_env.server.tasks.generator.core.scene import Scene
from spreadsheet_formula_env.server.tasks.generator.core.tables import Column
from spreadsheet_formula_env.server.tasks.generator.core.terms import Row, fails
from spreadsheet_formula_env.server.tasks.generator.families.running.accumulating import so_far
from spreadsheet_formula_env.server.tasks.generator.parts.aggregates import SUM, summariser
from spreadsheet_formula_env.server.tasks.generator.parts.ends import Ends
from spreadsheet_formula_env.server.tasks.generator.parts.warm_ups import (
    BY_ADDRESS,
    BY_COLUMN,
    BY_HEADER_ALONE,
    one_step,
    tiny_numbers,
    warm_up,
    whole,
)


def _tie(column: Column, best: Callable[[list[float]], float], sheet: Row) -> None:
    """Only a tie for first place is settled without a word."""
    cells = sheet.all(column)
    cells[0] = cells[sheet.between(1, len(cells) - 1)] = best(cells)


@warm_up("RANK RANK.EQ COUNTIF", BY_ADDRESS, weight=0.6)
def warm_up_rank(s: Scene) -> Question:
    """The rank of one number."""
    column, ends = whole(s, tiny_numbers(s, different=True)), Ends(s, s.main)
    word, order, best, ahead = s.pick(("largest", "", max, gt), ("smallest", ",1", min, lt))
    shared = s.opposite("a tie for first place ranks lower", partial(_tie, column, best))

    def rank(sheet: Row, beats: Callable[[float, float], bool] = ahead) -> int:
        value, values = sheet.all(column)[0], ends.cells(sheet, column)
        return 1 + sum(beats(other, value) for other in values) if value in values else fails()

    return one_step(
        s,
        f"the rank of {column.first} in {column.say}, with 1 for the {word}",
        f"RANK({column.first},{column.all}{order})",
        rank,
        {
            "the order is reversed": partial(rank, beats=lambda other, value: ahead(value, other)),
            shared: lambda sheet: rank(sheet, lambda other, value: not ahead(value, other)) - 1,
        },
    )


@warm_up("LARGE SMALL", weight=0.5)
def warm_up_second(s: Scene) -> Question:
    """The second largest or smallest of a column."""
    column, ends = whole(s, tiny_numbers(s, different=True)), Ends(s, s.main)
    name, word, place = s.pick(("LARGE", "largest", -2), ("SMALL", "smallest", 1))
    once = s.opposite("equal values count once", partial(_tie, column, max if name == "LARGE" else min))

    def solve(sheet: Row) -> object:
        cells = ends.cells(sheet, column)
        return sorted(set(cells) if sheet[once] else cells)[place]

    what = f"the 2nd {word} value of {column.say}"
    return one_step(s, what, f"{name}({column.all},2)", solve, {})


@warm_up("SUM", BY_COLUMN, BY_HEADER_ALONE, weight=0.6)
def warm_up_running_total(s: Scene) -> Question:
    """The total from the first row down to each row."""
    column = tiny_numbers(s)
    add_up = summariser(s, SUM, column, lambda sheet: sheet.rows(s.main))
    return one_step(
        s,
        f"the running total of {column.say}",
        f"SUM({column.so_far})",
        lambda row: add_up(row, so_far(row, column)),
        {"only the row above counts": lambda row: total(so_far(row, column)[-2:])},
        fills=True,
    )
