"""What the warm-ups share: one function on a tiny table, asked for in a few words.

A question is offered on up to three footings, which lead from copying addresses to what level 1 asks. Each
is a family of its own, so that a curriculum can tell them apart.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import wraps

from spreadsheet_formula_env.server.tasks.generator.core.question import Opposites, Question, Solve
from spreadsheet_formula_env.server.tasks.generator.core.registry import Ask, family
from spreadsheet_formula_env.server.tasks.generator.core.scene import WARM_UP, WITH_LETTER, Scene
from spreadsheet_formula_env.server.tasks.generator.core.tables import Column
from spreadsheet_formula_env.server.tasks.generator.parts import conditions
from spreadsheet_formula_env.server.tasks.generator.parts.filters import Filter


@dataclass(frozen=True)
class Footing:
    suffix: str
    """Ends the family's name."""
    summary: str
    naming: str
    """As `Scene.naming`, or empty where addresses are given."""
    weight: float


BY_ADDRESS = Footing("", "", "", 1)
BY_COLUMN = Footing("_by_column", " Columns go by header and letter.", WITH_LETTER, 0.5)
BY_HEADER_ALONE = Footing("_by_header", " Columns go by header, and no function is named.", "{}{noun}", 0.5)
FOOTINGS = BY_ADDRESS, BY_COLUMN, BY_HEADER_ALONE


def warm_up(functions: str, *footings: Footing, weight: float = 1) -> Callable[[Ask], Ask]:
    """Registers a question as a family of level 0 on each of these footings, or on all three."""

    def register(ask: Ask) -> Ask:
        for footing in footings or FOOTINGS:
            family(functions, levels=[WARM_UP], weight=weight * footing.weight)(_asked_on(footing, ask))
        return ask

    return register


def _asked_on(footing: Footing, ask: Ask) -> Ask:
    @wraps(ask)
    def asked(s: Scene) -> Question:
        if footing.naming:
            s.by_address, s.naming = False, footing.naming
            s.main.size = s.pick(3, 4, 5)
        return ask(s)

    asked.__name__, asked.__doc__ = ask.__name__ + footing.suffix, f"{ask.__doc__}{footing.summary}"
    return asked


def footing_of(s: Scene) -> Footing:
    return BY_ADDRESS if s.by_address else next(one for one in FOOTINGS if one.naming == s.naming)


def is_on(footing: Footing, family_name: str) -> bool:
    return footing is next(one for one in reversed(FOOTINGS) if family_name.endswith(one.suffix))


def whole(s: Scene, column: Column) -> Column:
    """A column that the question reads all of. By address, it is spoken of as its range."""
    return _called(s, column, column.where)


def by_row(s: Scene, column: Column) -> Column:
    """A column that a fill reads a cell at a time. By address, it is spoken of as its first cell."""
    return _called(s, column, column.cell)


def _called(s: Scene, column: Column, address: str) -> Column:
    if s.by_address:
        column.say, column.takes_article = address, False
    return column


def tiny_numbers(s: Scene, different: bool = False) -> Column:
    """A column of small whole numbers. Hidden money has cents."""
    return s.numbers(s.field("count", "amount", "score").tiny, different=different, cents=True)


def one_condition(s: Scene, read: Callable[[Scene, Column], Column]) -> Filter:
    """The rows with a given label, or on one side of a given number. `read` is `whole` or `by_row`."""
    s.main.size = max(s.main.size, 4)
    if s.chance(0.5):
        labels = read(s, s.label())
        return Filter(s, [conditions.matches(labels, conditions.named_label(s, labels))])
    numbers = read(s, tiny_numbers(s))
    return Filter(s, [conditions.compares(s, numbers, s.constant(numbers.field.round_number(s.usual())))])


def one_step(
    s: Scene,
    what: str,
    formula: str,
    solve: Solve,
    opposites: Opposites,
    fills: bool = False,
    spills: bool = False,
) -> Question:
    """A question of one call or operation. Short of the last footing, it often names the function."""
    function, bracket, _ = formula.partition("(")
    if bracket and function.isalpha() and footing_of(s) is not BY_HEADER_ALONE and s.chance(0.65):
        s.note(s.pick(f"Use {function}.", f"Use the {function} function."))
    what += ", and so on down" * (fills and s.by_address)
    over = s.main if fills else None
    return Question("Result", what, [formula], solve, over=over, spills=spills, opposites=opposites)
