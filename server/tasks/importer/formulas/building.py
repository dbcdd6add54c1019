"""Makes a sound task of one formula in a workbook, or says why there is none."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache, partial
from random import Random

from spreadsheet_formula_env.kinds import AnswerForm, Difficulty
from spreadsheet_formula_env.server.evaluator import Budget, CellError, Formula, Read, parse, to_text
from spreadsheet_formula_env.server.evaluator.language.syntax import Binary, Call, Node, walk
from spreadsheet_formula_env.server.evaluator.model.addresses import address
from spreadsheet_formula_env.server.tasks.answers import cells_of, same_answer
from spreadsheet_formula_env.server.tasks.importer.areas import places, spelled
from spreadsheet_formula_env.server.tasks.importer.formulas.copies import copies_of_answer, names_for_answer
from spreadsheet_formula_env.server.tasks.importer.formulas.formula_in_workbook import FormulaInWorkbook
from spreadsheet_formula_env.server.tasks.importer.outcome import Skip, SkipReason
from spreadsheet_formula_env.server.tasks.importer.sizes import refuse_unless_prompt_holds
from spreadsheet_formula_env.server.tasks.importer.tracing.traced_workbook import (
    MAX_WORK,
    ReproducedBlock,
    TracedWorkbook,
)
from spreadsheet_formula_env.server.tasks.importer.variation.choosing import Chooser
from spreadsheet_formula_env.server.tasks.importer.variation.fair_draws import Terms
from spreadsheet_formula_env.server.tasks.task import Check, Task

_MOST_ROUNDS = 6
_TIMES_OWN_WORK = 10
_WORK_PER_CELL_CHECKED = 5_000
_KINDRED = (
    "VLOOKUP HLOOKUP XLOOKUP LOOKUP INDEX MATCH XMATCH",
    "SUMIF SUMIFS SUMPRODUCT",
    "COUNTIF COUNTIFS SUMPRODUCT",
    "AVERAGEIF AVERAGEIFS",
    "FILTER AGGREGATE SMALL",
    "LEFT MID RIGHT TEXTBEFORE TEXTAFTER TEXTSPLIT",
    "FIND SEARCH",
    "CONCAT CONCATENATE TEXTJOIN",
    "IFS SWITCH CHOOSE",
    "DATE EDATE EOMONTH",
)
"""Functions that do the same jobs. Using one earns what using the reference's own would."""


@dataclass(frozen=True, slots=True)
class WorkbookTarget:
    """A workbook, and the formula in its target."""

    traced: TracedWorkbook
    target: ReproducedBlock


def build_task(
    task_id: str, family: str, description: str, cases: Sequence[WorkbookTarget], terms: Terms
) -> tuple[Task, list[str | None]]:
    """The first case is shown. The rest are checks, but for those that come back with an objection."""
    # A user's own description may mention any sheet.
    authored = description == terms.description
    if all(type(cell) is CellError for cell in cells_of(cases[0].target.result)):
        raise Skip(SkipReason.ERROR, f"it gives {cases[0].target.result[0][0]} on the sheet shown")
    copies: list[Read] = []
    for _ in range(_MOST_ROUNDS):
        placed, *others = [
            FormulaInWorkbook(case.traced, case.target, _on(case, copies), authored) for case in cases
        ]
        refuse_unless_prompt_holds(placed.book, cases[0].traced.precedents_of(cases[0].target.block))
        task = _task(task_id, family, description, cases[0], placed)
        fair = cache(partial(placed.fair_draws, terms))
        chooser = placed.chooser(fair, Random(task_id))
        if spare := [cells for cells in _spare_copies(task, placed, chooser.chosen) if cells not in copies]:
            copies += spare
            continue
        # The other workbooks may have been calculated on other days, but a task has one TODAY().
        offered = [Check(other.book, placed.answer(other.book)) for other in others]
        objections = [fair(False).objection_to(check.workbook, [check.expected]) for check in offered]
        given = [check for check, objection in zip(offered, objections, strict=True) if not objection]
        if not any(_differs(check, task) for check in (*given, *chooser.chosen)):
            raise Skip(
                SkipReason.CONSTANT,
                "no fair change to its inputs changes its result, so a typed answer would pass"
                + ("; the description must give every label that it can show" if authored else "")
                + "".join(f"; another workbook was left out, as {why}" for why in objections if why),
            )
        _expose_copies(task, given, chooser)
        task = replace(task, alternatives=tuple(map(to_text, terms.alternatives)))
        return _with_checks(task, (*given, *chooser.chosen)), objections
    raise Skip(SkipReason.COPY, "the workbook holds copy after copy of its result")


def _spare_copies(task: Task, placed: FormulaInWorkbook, drawn: Sequence[Check]) -> list[Read]:
    """Copies that the reference can do without. The workbooks given may lack one that the rest have."""
    if not any(_differs(check, task) for check in drawn):
        return []
    return [
        cells for cells in copies_of_answer([task.shown, *drawn], transposed=True) if not placed.needs(cells)
    ]


def _expose_copies(task: Task, given: Sequence[Check], chooser: Chooser[Check]) -> None:
    """Chooses more workbooks, until no cell and no name holds the answer on all."""

    def copies(*more: Check) -> list[str]:
        checks = [task.shown, *given, *chooser.chosen, *more]
        return [*map(spelled, copies_of_answer(checks, transposed=False)), *names_for_answer(task, checks)]

    while left := copies():
        if not chooser.expose(lambda check: left[0] not in copies(check)):
            raise Skip(
                SkipReason.COPY, f"its result is always that of {left[0]}, so pointing there would pass"
            )


def _on(case: WorkbookTarget, copies: Sequence[Read]) -> list[Read]:
    return [cells for cells in copies if case.traced.book.find_sheet(cells.sheet)]


def _differs(check: Check, task: Task) -> bool:
    return not same_answer(check.expected, task.shown.expected)


def _task(
    task_id: str, family: str, description: str, case: WorkbookTarget, placed: FormulaInWorkbook
) -> Task:
    block, tree, document = case.target.block, case.target.tree, case.traced.document
    form: AnswerForm = "cell" if block.area.size == 1 else "fill" if block.filled else "spill"
    if form == "cell" and isinstance(placed.shown.expected, list):
        form = "spill"
    used = Formula.from_tree(tree).functions
    return Task(
        task_id=task_id,
        family=family,
        difficulty=_difficulty(tree),
        description=description,
        sheet=block.sheet,
        target_cell=address(*block.area[:2]),
        answer_form=form,
        fill_range=str(block.area) if form == "fill" else "",
        reference=to_text(tree),
        shown=placed.shown,
        functions=frozenset(
            name for group in map(str.split, _KINDRED) if used.intersection(group) for name in group
        ),
        today=case.target.today,
        result_display=Counter(map(document.displays.get, places(block.cells))).most_common(1)[0][0],
        formats=document.format_ranges(placed.book),
        displays=document.display_ranges(placed.book),
    )


def _difficulty(tree: Node) -> Difficulty:
    """By size: a call counts twice as much as an operator."""
    size = sum(2 if type(node) is Call else type(node) is Binary for node in walk(tree))
    return "easy" if size <= 3 else "medium" if size <= 9 else "hard"


def _with_checks(task: Task, hidden: tuple[Check, ...]) -> Task:
    """The task with these checks, and work enough for a right formula far heavier than its own."""
    checks = (task.shown, *hidden)
    program, budget = task.program(parse(task.reference)), Budget(MAX_WORK * len(checks))
    if not all(same_answer(program.run(check.workbook, budget), check.expected) for check in checks):
        raise Skip(SkipReason.TOO_HEAVY, "it cannot be run on all its workbooks within the work limit")
    own_work = MAX_WORK * len(checks) - budget.left
    cells = sum(len(cells_of(check.expected)) for check in checks)
    return replace(
        task,
        given_checks=hidden,
        least_work=_TIMES_OWN_WORK * own_work + _WORK_PER_CELL_CHECKED * cells,
    )
