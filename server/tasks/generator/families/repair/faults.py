"""A formula from another family, with one ordinary fault to mend."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

from spreadsheet_formula_env.server.evaluator import Formula, to_text
from spreadsheet_formula_env.server.evaluator.language.syntax import Binary, Call, Literal, Node
from spreadsheet_formula_env.server.tasks.checks.tree_edits import (
    Editor,
    anchored,
    cells_named,
    columns_named,
    moved,
    rows_named,
)
from spreadsheet_formula_env.server.tasks.generator.composed import COMPOSED_LEVELS
from spreadsheet_formula_env.server.tasks.generator.core.question import Question
from spreadsheet_formula_env.server.tasks.generator.core.registry import FAMILIES, GROUPS, family
from spreadsheet_formula_env.server.tasks.generator.core.scene import EASY, HARD, MEDIUM, WARM_UP, Scene
from spreadsheet_formula_env.server.tasks.generator.parts.warm_ups import (
    BY_COLUMN,
    BY_HEADER_ALONE,
    footing_of,
    is_on,
    warm_up,
)

_SWAPS = {
    "SUMIF": (0, 2), "AVERAGEIF": (0, 2), "SUMIFS": (0, 1), "AVERAGEIFS": (0, 1), "MAXIFS": (0, 1),
    "XLOOKUP": (1, 2), "MATCH": (0, 1), "SEARCH": (0, 1), "FIND": (0, 1), "SUBSTITUTE": (1, 2), "MOD": (0, 1),
    "DATEDIF": (0, 1), "DAYS": (0, 1), "NETWORKDAYS": (0, 1), "FILTER": (0, 1), "PMT": (0, 1), "IF": (1, 2),
}  # fmt: skip
_MIX_UPS = {
    "SUM(": "COUNT(", "AVERAGE(": "SUM(", "MAX(": "MIN(", "MIN(": "MAX(", "UPPER(": "LOWER(",
    "LOWER(": "UPPER(", "LEFT(": "RIGHT(", "RIGHT(": "LEFT(", "YEAR(": "DAY(", "MONTH(": "DAY(",
    "DAY(": "MONTH(", "+": "-", "-": "+", "*": "+",
}  # fmt: skip


def _repair(s: Scene, fault: Callable[[Formula], Iterator[Node | str]], uses: str = "") -> Question:
    """`uses` narrows the search to families in whose formulas the fault can occur."""
    sources = [
        source
        for _, source in sorted(FAMILIES.items())
        if source.group != GROUPS["repair"]
        and s.level in source.levels
        and (s.level != WARM_UP or is_on(footing_of(s), source.name))
        and (not uses or s.level in COMPOSED_LEVELS or source.functions & set(uses.split()))
    ]
    source = s.pick(*sources)
    s.family = source.name  # What is held out of that family stays held out here.
    return replace(
        source.ask(s),
        fault=lambda formula: [edit if isinstance(edit, str) else to_text(edit) for edit in fault(formula)],
    )


@family("", EASY, MEDIUM, HARD, weight=1.5)
def repair_missing_dollar(s: Scene) -> Question:
    """A filled formula in which a reference slides because it has no `$`."""
    loosened = partial(anchored, row=False, column=False)
    return _repair(s, lambda formula: Editor(formula.tree).each_group(rows_named, loosened))


@family("", EASY, MEDIUM, HARD)
def repair_short_range(s: Scene) -> Question:
    """A range that stops before the data does."""
    shorter = partial(moved, bottom=-s.pick(1, 1, 2))
    return _repair(s, lambda formula: Editor(formula.tree).each_group(rows_named, shorter))


@family("", EASY, MEDIUM, HARD)
def repair_wrong_column(s: Scene) -> Question:
    """A reference to the column next to the right one."""
    beside = partial(moved, left=-1, right=-1)
    return _repair(
        s, lambda formula: Editor(formula.tree).each_group(s.pick(cells_named, columns_named), beside)
    )


@family("VLOOKUP MATCH", EASY, MEDIUM, HARD, weight=0.7)
def repair_approximate_match(s: Scene) -> Question:
    """A lookup that takes the nearest key, since nothing asks for an exact one."""

    def approximate(node: Node) -> Iterator[Node]:
        match node:
            case Call("VLOOKUP" | "HLOOKUP" | "MATCH", (*others, Literal(mode))) if not mode:
                yield replace(node, arguments=tuple(others))

    return _repair(s, lambda formula: Editor(formula.tree).each_node(approximate), "VLOOKUP MATCH")


@family("", EASY, MEDIUM, HARD, weight=0.7)
def repair_swapped_arguments(s: Scene) -> Question:
    """Two arguments in each other's places."""

    def swapped(node: Node) -> Iterator[Node]:
        if isinstance(node, Call) and node.name in _SWAPS and len(node.arguments) > _SWAPS[node.name][1]:
            (one, other), arguments = _SWAPS[node.name], list(node.arguments)
            arguments[one], arguments[other] = arguments[other], arguments[one]
            yield replace(node, arguments=tuple(arguments))

    return _repair(s, lambda formula: Editor(formula.tree).each_node(swapped), " ".join(_SWAPS))


@family("", EASY, MEDIUM, weight=0.5)
def repair_number_in_quotes(s: Scene) -> Question:
    """A number in quotes, which is compared as text."""

    def in_quotes(node: Node) -> Iterator[Node]:
        match node:
            case Binary("<" | "<=" | ">" | ">=" | "=", _, Literal(float()) as number):
                yield replace(node, right=Literal(to_text(number)[1:]))

    return _repair(s, lambda formula: Editor(formula.tree).each_node(in_quotes), "IF IFS")


@family("", EASY, MEDIUM, HARD, weight=0.5)
def repair_criterion_quotes(s: Scene) -> Question:
    """A criterion with its operator outside the quotes, or its cell inside them."""

    def misquoted(formula: Formula) -> Iterator[str]:
        text = formula.text
        for match in re.finditer(r'"([<>]=?|<>)"&(\$?[A-Z]+\$?[0-9]+)(?=[,)])', text):
            yield f'{text[: match.start()]}"{match[1]}{match[2]}"{text[match.end() :]}'
            yield f"{text[: match.start()]}{match[1]}{match[2]}{text[match.end() :]}"
        for match in re.finditer(r'"([<>]=?[0-9.]+)"', text):
            yield f"{text[: match.start()]}{match[1]}{text[match.end() :]}"

    return _repair(s, misquoted, "COUNTIFS SUMIFS AVERAGEIFS")


@family("", EASY, MEDIUM, HARD, weight=0.7)
def repair_parenthesis(s: Scene) -> Question:
    """A parenthesis that is never closed, or a pair that is missing around a sum."""

    def unbracketed(formula: Formula) -> Iterator[str]:
        text = formula.text
        # Excel closes a formula's last parenthesis by itself, so the one left out is an inner one.
        for match in re.finditer(r'"[^"]*"|\)(?=.*[^)])', text):
            if match[0] == ")":
                yield text[: match.start()] + text[match.end() :]
        for match in re.finditer(r'(?<![A-Z])\(([^(),"]+[-+][^(),"]+)\)', text):
            yield text[: match.start()] + match[1] + text[match.end() :]

    return _repair(s, unbracketed)


@family("", levels=COMPOSED_LEVELS)
def composed_repair(s: Scene) -> Question:
    """A formula of several steps, with one fault somewhere in it."""
    in_references = repair_missing_dollar, repair_short_range, repair_wrong_column
    return s.pick(*in_references, repair_swapped_arguments, repair_approximate_match)(s)


@warm_up("")
def warm_up_repair(s: Scene) -> Question:
    """One call or operation, with the wrong function or sign."""

    def mixed_up(formula: Formula) -> Iterator[str]:
        for right, wrong in _MIX_UPS.items():
            if right in formula.text and ("(" in right) == ("(" in formula.text):
                yield formula.text.replace(right, wrong)

    return _repair(s, mixed_up)


@warm_up("", weight=0.5)
def warm_up_short_range(s: Scene) -> Question:
    """One call, with a range that stops too soon."""
    return _without_hint(s, repair_short_range(s))


@warm_up("", BY_COLUMN, BY_HEADER_ALONE, weight=0.5)
def warm_up_wrong_column(s: Scene) -> Question:
    """One call or operation, on the wrong column."""
    return _without_hint(s, repair_wrong_column(s))


def _without_hint(s: Scene, question: Question) -> Question:
    """A warm-up's only note names its function, which a formula with a wrong reference already shows."""
    s.notes.clear()
    return question
