"""Level 0: one lookup in a list of three or four."""

from spreadsheet_formula_env.server.tasks.generator.core.question import Question
from spreadsheet_formula_env.server.tasks.generator.core.scene import Scene
from spreadsheet_formula_env.server.tasks.generator.core.tables import Column, Input
from spreadsheet_formula_env.server.tasks.generator.core.terms import Row, fails
from spreadsheet_formula_env.server.tasks.generator.parts.ends import Ends
from spreadsheet_formula_env.server.tasks.generator.parts.lookups import LOOKUPS, KeyFinder
from spreadsheet_formula_env.server.tasks.generator.parts.warm_ups import (
    BY_ADDRESS,
    one_step,
    tiny_numbers,
    warm_up,
    whole,
)


@warm_up("INDEX", BY_ADDRESS, weight=0.6)
def warm_up_index(s: Scene) -> Question:
    """The item at a given position of a list."""
    items = whole(s, s.key("name"))
    place = s.input("Position", lambda sheet: sheet.spot(s.main.size) + 1)
    ends = Ends(s, s.main)

    def solve(sheet: Row) -> object:
        cells = ends.cells(sheet, items)
        return cells[sheet[place] - 1] if sheet[place] <= len(cells) else fails()

    what = f"the item of {items.say} at the position in {place.where}"
    return one_step(s, what, f"INDEX({items.all},{place.cell})", solve, {})


@warm_up(LOOKUPS, weight=0.4)
def warm_up_lookup(s: Scene) -> Question:
    """The number beside a key."""
    keys, values = whole(s, s.key("name")), whole(s, tiny_numbers(s, different=True))
    find = KeyFinder(s, keys)
    wanted = _one_of(s, keys)
    what = (
        f"a lookup of {wanted.where} in {keys.say}, with the result from {values.say}"
        if s.by_address
        else f"the {values.say} for the {keys.say} in {wanted.where}"
    )
    formula = f"XLOOKUP({wanted.cell},{keys.all},{values.all})"
    return one_step(s, what, formula, lambda sheet: find.found(sheet, sheet[wanted], values), {})


@warm_up("MATCH XMATCH", BY_ADDRESS, weight=0.4)
def warm_up_position(s: Scene) -> Question:
    """Where in a list a key stands."""
    keys = whole(s, s.key("name"))
    find, wanted = KeyFinder(s, keys), _one_of(s, keys)
    return one_step(
        s,
        f"the position of {wanted.where} in {keys.say}",
        f"XMATCH({wanted.cell},{keys.all})",
        lambda sheet: fails() if (place := find.place(sheet, sheet[wanted])) is None else place + 1,
        {},
    )


def _one_of(s: Scene, keys: Column) -> Input:
    return s.input(keys.header, lambda sheet: sheet.all(keys)[sheet.spot(s.main.size)])
