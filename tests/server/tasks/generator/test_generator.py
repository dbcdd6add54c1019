"""Ids, splits, variety and stability of the generated tasks."""

import json
import re
from collections import Counter
from dataclasses import replace
from hashlib import sha256
from pathlib import Path
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from spreadsheet_formula_env.server.audit.variety import Variety
from spreadsheet_formula_env.server.evaluator import parse
from spreadsheet_formula_env.server.graders import grade
from spreadsheet_formula_env.server.tasks import TaskError
from spreadsheet_formula_env.server.tasks.generator import (
    FAMILIES,
    MAX_LEVEL,
    VERSION,
    families_at,
    make_task,
    task_id_at,
)
from spreadsheet_formula_env.server.tasks.generator.core import python_answers, voices
from spreadsheet_formula_env.server.tasks.generator.core.compose import compose
from spreadsheet_formula_env.server.tasks.generator.core.registry import GROUPS
from spreadsheet_formula_env.server.tasks.generator.core.scene import Scene
from spreadsheet_formula_env.server.tasks.generator.core.terms import Unfair
from spreadsheet_formula_env.server.tasks.generator.gallery import gallery
from spreadsheet_formula_env.server.tasks.generator.vocabulary.domains import DOMAINS, HELD_OUT_DOMAINS
from spreadsheet_formula_env.server.tasks.grid import typed_grid

DOCS = Path(__file__).parents[4] / "docs"
DIGESTS = {2: "757ccfe49d29289d"}
"""Once a version is released, its digest never changes: raise VERSION and add another."""


@pytest.fixture(scope="module")
def train():
    return [make_task(task_id_at("train", index)) for index in range(5_000)]


@pytest.fixture(scope="module")
def held_out():
    return [make_task(task_id_at("test", index)) for index in range(1, 400, 2)]


def test_the_version_pins_every_question_sheet_reference_and_hidden_check(train, held_out):
    digest = sha256()
    levelled = [make_task(task_id_at("test", index, level)) for level in (0, 4, 12) for index in range(30)]
    for task in train[:1_500] + held_out + levelled:
        seen = task.task_id, task.description, task.target_cell, task.fill_range, task.names, task.grids()
        digest.update(json.dumps((*seen, task.reference, task.shown.expected)).encode())
    for task in {task.family: task for task in train + levelled}.values():
        for check in (*task.checks[1:], *task.spot_checks):
            sheets = [typed_grid(sheet, {}, None) for sheet in check.workbook.sheets]
            digest.update(json.dumps((sheets, check.expected)).encode())
    assert digest.hexdigest()[:16] == DIGESTS[VERSION]


def test_tasks_vary(train):
    variety = Variety()
    for task in train:
        variety.count(task)
    counted = f"{len(variety.shapes):,} shapes", f"call {len(variety.functions)} functions"
    assert all(figure in (DOCS / "tasks.md").read_text(encoding="utf-8") for figure in counted), counted
    assert len(variety.shapes) >= 1_000
    assert len(variety.functions) >= 100
    assert any("ISODD(" in task.reference for task in train)
    assert min(variety.forms[form] for form in ("cell", "fill", "spill")) >= 0.05 * len(train)
    assert {task.family for task in train} == {name for level in (1, 2, 3) for name in families_at(level)}
    assert len(FAMILIES) >= 60
    assert len(DOMAINS) >= 20


def test_a_table_is_named_by_the_letters_of_its_title():
    domain = replace(DOMAINS[0], sheet="Call-outs")
    rng = Random(0)
    tasks = (compose("t", FAMILIES["conditional_sum"], 2, lambda _: domain, rng, 50) for _ in range(200))
    task = next(task for task in tasks if "CallOutsTable[" in task.reference)
    assert grade(task, task.reference).score == 1.0


def test_harder_tasks_have_longer_formulas_and_sheets(train):
    def means(size):
        return [
            python_answers.mean([size(task) for task in train if task.difficulty == difficulty])
            for difficulty in ("easy", "medium", "hard")
        ]

    for easy, medium, hard in (
        means(lambda task: len(task.reference)),
        means(lambda task: task.shown.workbook.size),
    ):
        assert easy * 1.3 < medium < hard / 1.3


def _marks_of_held_out(task):
    codes = tuple(domain.fields[0].pool[0][:3] for domain in HELD_OUT_DOMAINS)
    kept_back = voices.HELD_OUT_VOICES + voices.HELD_OUT_REPAIRS + voices.HELD_OUT_TYPOS
    openings = tuple(voice.partition("{")[0] for voice in kept_back)
    cells = (cell for sheet in task.shown.workbook.sheets for column in sheet.columns for cell in column)
    has_code = any(
        isinstance(cell, str) and re.fullmatch(r"..-1\d{3}", cell) and cell[:3] in codes for cell in cells
    )
    return task.description.startswith(openings), has_code or task.sheet in [
        d.sheet for d in HELD_OUT_DOMAINS
    ]


def test_half_of_test_has_voices_and_domains_that_train_never_has(train, held_out):
    assert not any(any(_marks_of_held_out(task)) for task in train)
    marks = [_marks_of_held_out(task) for task in held_out]
    assert all(voice for voice, _ in marks)
    assert sum(domain for _, domain in marks) > len(marks) / 4


def test_some_combinations_are_only_held_out():
    def parts(family, held_out):
        scene = Scene(family, 3, DOMAINS[0], Random(0), held_out)
        return {scene.part(["core"], list("abcdefgh")) for _ in range(300)}

    only_in_test = Counter(part for family in FAMILIES for part in parts(family, True) - parts(family, False))
    assert set(only_in_test) == set("abcdefgh")
    assert max(only_in_test.values()) < len(FAMILIES) / 3


@pytest.mark.parametrize(
    ("task_id", "message"),
    [
        ("g1-train-conditional_sum-easy-7", "version 1"),
        ("g3-train-gone-easy-7", "version 3"),
        ("g2-train-no_such_family-easy-7", "no task"),
        ("g2-train-column_total-hard-7", "no task"),
        ("g2-test-column_total-easy-1000", "no task"),
        ("g2-other-column_total-easy-0", "no task"),
        ("g2-train-column_total-easy-07", "no task"),
        ("g2-train-column_total-easy-" + "9" * 5_000, "no task"),
        ("g2-train-column_total-level1-7", "no task"),
        ("g2-train-column_total-level0-7", "no task"),
        ("", "no task"),
    ],
)
def test_a_bad_id_is_refused(task_id, message):
    with pytest.raises(TaskError, match=message):
        make_task(task_id)


def test_a_family_without_the_level_names_those_it_has():
    with pytest.raises(TaskError, match=r"no tasks of level 3 \(hard\), only of 1 \(easy\)"):
        task_id_at("train", 0, 3, "column_total")


@given(st.integers(0, 10**30), st.sampled_from([None, 0, 1, 2, 3]))
def test_any_index_gives_one_task(index, level):
    task, again = (make_task(task_id_at("train", index, level)) for _ in range(2))
    assert level in (None, task.level)
    assert (task.description, task.reference, task.shown) == (again.description, again.reference, again.shown)
    parse(task.reference)


@pytest.mark.parametrize(
    ("value", "digits", "exact", "result"),
    [
        (2.344, 2, False, 2.34),
        (-2.346, 2, False, -2.35),
        (2.5, 0, True, 3),
        (-2.5, 0, True, -3),
        (1250, -2, True, 1300),
    ],
)
def test_rounding(value, digits, exact, result):
    assert python_answers.rounded(value, digits, exact) == pytest.approx(result, abs=1e-12)


@pytest.mark.parametrize(("value", "digits"), [(2.675, 2), (1.005, 2), (0.15 * 30, 0), (1_234_567.885, 2)])
def test_an_inexact_midpoint_is_refused(value, digits):
    with pytest.raises(Unfair):
        python_answers.rounded(value, digits)


def test_the_gallery_is_current():
    assert (DOCS / "gallery.md").read_text(encoding="utf-8") == gallery()


def test_a_level_past_the_last_is_refused():
    with pytest.raises(TaskError, match=f"no tasks of level {MAX_LEVEL + 1}"):
        task_id_at("train", 0, MAX_LEVEL + 1)


def test_every_group_has_warm_ups_of_one_step_on_a_tiny_sheet():
    tasks = [make_task(task_id_at(split, index, 0)) for split in ("train", "test") for index in range(100)]
    assert {FAMILIES[task.family].group for task in tasks} == set(GROUPS.values())
    for task in tasks:
        assert (task.level, task.difficulty) == (0, "easy")
        assert task.reference.count("(") <= 1
        assert len(task.description) <= 125, task.description
        assert task.shown.workbook.height <= 6


@pytest.mark.parametrize("question", ["aggregate", "arithmetic", "count_if", "date", "flag", "text"])
def test_warm_ups_lead_from_addresses_to_headers(question):
    def asked(suffix):
        return [
            make_task(task_id_at("train", index, 0, f"warm_up_{question}{suffix}")) for index in range(20)
        ]

    def columns_read(tasks):
        return {re.search(r"([A-Z])2", task.reference)[1] for task in tasks}

    by_address, by_column, by_header = map(asked, ("", "_by_column", "_by_header"))
    assert all(f"{letter}2" in task.description for task in by_address for letter in columns_read([task]))
    assert columns_read(by_address) == set("ABC")
    for task in by_column:
        assert all(f"(column {letter})" in task.description for letter in columns_read([task]))
    assert not [task for task in by_header if re.search(r"\b[A-Z]\d|column [A-Z]|Use ", task.description)]
    assert len(columns_read(by_column)) > 1 < len(columns_read(by_header))
