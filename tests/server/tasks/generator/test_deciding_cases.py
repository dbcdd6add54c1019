"""Slips that models really make lose, on every task where they are wrong."""

import re

import pytest

from spreadsheet_formula_env.server.graders import grade
from spreadsheet_formula_env.server.tasks.generator import make_task, task_id_at

CELL = r"\$?[A-Z]\$?\d+"
SLIPS = [
    # The family, its level, a pattern of a right formula, and the slip made from it.
    ("split_to_cells", 1, r"^=(TEXTSPLIT\(\w+,,.*)", r"=UNIQUE(\1)"),
    ("few_cells", 1, r"^=M(IN|AX)\((\w+),(\w+)\)", r'=IF(\2=\3,"",M\1(\2,\3))'),
    ("warm_up_second", 0, r"^=(LARGE|SMALL)\((.*),2\)", r"=\1(UNIQUE(\2),2)"),
    ("kth_largest", 1, r"^=(LARGE|SMALL)\((.*),(\w+)\)", r"=\1(UNIQUE(\2),\3)"),
    ("rank_rows", 1, r"^=RANK\(", "=RANK.AVG("),
    ("nth_piece", 3, rf"(CHOOSECOLS\(TEXTSPLIT\(.*\),)({CELL})\)", r"\1MAX(2,\2))"),
    ("top_k_total", 2, rf"SEQUENCE\(({CELL})\)", r"SEQUENCE(MAX(2,\1))"),
    ("sentence_from_cells", 3, r'TEXT\((\w+),"([#,]*0)\.00"\)', r'TEXT(\1,"\2")&".00"'),
    ("conditional_sum", 1, r"^=(SUM\(FILTER\(.*),0\)\)$", r"=\1))"),
    ("conditional_count", 1, r"^=SUM\(IF\((.*),1,0\)\)$", r"=COUNTA(FILTER(--\1,\1))"),
    ("ignoring_cells", 1, r"^=MINIFS\(([^,]*),.*", r"=SMALL(UNIQUE(\1),2)"),
    ("marginal_bands", 3, r"^=(SUMPRODUCT.*)", r"=ROUND(\1,2)"),
]


def _tasks(family, level):
    return (make_task(task_id_at("train", index, level, family)) for index in range(25))


@pytest.mark.parametrize(("family", "level", "pattern", "slip"), SLIPS)
def test_a_slip_loses(family, level, pattern, slip):
    tried = [
        (task, re.sub(pattern, slip, formula))
        for task in _tasks(family, level)
        for formula in (task.reference, *task.alternatives)
        if re.search(pattern, formula)
    ]
    assert tried
    assert [(task.task_id, formula) for task, formula in tried[:6] if grade(task, formula).score == 1] == []


@pytest.mark.parametrize(
    ("family", "level"),
    [("warm_up_flag", 0), ("value_by_label", 2), ("multi_condition_sum", 2), ("composed_deadline", 5)],
)
def test_a_label_is_not_matched_by_its_place_in_the_alphabet(family, level):
    tasks = [make_task(task_id_at("train", index, level, family)) for index in range(150)]
    tried = [
        (task, task.reference[: label.start()] + sign + task.reference[label.start() :])
        for task in tasks
        if (label := re.search(r'(?<![<>])="[A-Z]', task.reference))
        for sign in "<>"
    ]
    assert len(tried) >= 20
    assert [(task.task_id, formula) for task, formula in tried if grade(task, formula).score == 1] == []


@pytest.mark.parametrize("task_id", ["unique_list-hard-581", "multi_condition_flag-hard-102"])
def test_nor_is_either_of_two_labels(task_id):
    task = make_task(f"g2-train-{task_id}")
    places = [label.start() for label in re.finditer(r'(?<![<>])="[A-Z]', task.reference)]
    assert len(places) == 2
    slips = [task.reference[:at] + sign + task.reference[at:] for at in places for sign in "<>"]
    assert [slip for slip in slips if grade(task, slip).score == 1] == []


@pytest.mark.parametrize("family", ["filter_list", "sorted_list", "without_blanks"])
def test_a_list_of_anything_but_ids_keeps_its_repeats(family):
    tasks = [
        task
        for task in _tasks(family, 1)
        if not any(re.search(r"\D\d", str(line[0]).replace(".", "")) for line in task.shown.expected)
    ]
    assert tasks
    assert [task.task_id for task in tasks if grade(task, f"=UNIQUE({task.reference[1:]})").score == 1] == []


def test_rows_on_one_day_are_told_apart_by_their_order():
    tasks = [task for task in _tasks("gap_since_previous", 3) if "number of days" in task.description]
    assert tasks
    for task in tasks:
        assert any(all(cell in (0, "", "First") for (cell,) in check.expected) for check in task.checks)
