"""Level 0: one function whose result spills."""

from spreadsheet_formula_env.server.tasks.generator.core.python_answers import distinct
from spreadsheet_formula_env.server.tasks.generator.core.question import Question
from spreadsheet_formula_env.server.tasks.generator.core.scene import Scene
from spreadsheet_formula_env.server.tasks.generator.parts.ends import Ends
from spreadsheet_formula_env.server.tasks.generator.parts.warm_ups import (
    one_step,
    tiny_numbers,
    warm_up,
    whole,
)


@warm_up("SORT UNIQUE")
def warm_up_list(s: Scene) -> Question:
    """A column sorted, or without its repeats."""
    s.main.size = max(s.main.size, 4)
    ends = Ends(s, s.main)
    if s.chance(0.6):
        column, falling = whole(s, tiny_numbers(s)), s.chance(0.4)
        return one_step(
            s,
            f"{column.say} sorted, {'largest' if falling else 'smallest'} first",
            f"SORT({column.all}{',1,-1' * falling})",
            lambda sheet: sorted(ends.cells(sheet, column), reverse=falling),
            {"repeats are dropped": lambda sheet: sorted(set(sheet.all(column)), reverse=falling)},
            spills=True,
        )
    labels = whole(s, s.label(kinds=3))
    return one_step(
        s,
        f"the unique values of {labels.say}, in order of first appearance",
        f"UNIQUE({labels.all})",
        lambda sheet: distinct(ends.cells(sheet, labels)),
        {"they are sorted": lambda sheet: sorted(set(sheet.all(labels)))},
        spills=True,
    )
