import math
from collections import Counter
from random import Random
from statistics import fmean

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from spreadsheet_formula_env.server.tasks import TaskError, generated_kinds, get_task
from spreadsheet_formula_env.server.tasks.catalog import group_of
from spreadsheet_formula_env.training import Curriculum
from spreadsheet_formula_env.training.spreads import expected_spreads, note

MODES = "formula", "workbook"


def play(curriculum, chance, groups, random):
    """The rows drawn for a model that solves each with `chance(row)`, and whether rewards were mixed."""
    played = []
    for _ in range(groups):
        row = curriculum.sample()
        rewards = [random.random() < chance(row) for _ in range(8)]
        curriculum.record(row["task_id"], rewards)
        played.append((row, len(set(rewards)) > 1))
    return played


def skill(edge, steepness=3):
    """Solves half of the tasks at `edge`."""
    return lambda row: (1 + math.tanh(steepness * (edge - row["level"]) / 2)) / 2


def mean_level(played):
    return fmean(row["level"] for row, _ in played)


def share_mixed(played):
    return fmean(mixed for _, mixed in played)


@pytest.fixture
def bare_tasks(monkeypatch):
    """A simulated model reads no task, so each is only its kind, and costs nothing to make."""
    kinds = {(kind.family, kind.level): kind for mode in MODES for kind in generated_kinds(mode)}
    module = "spreadsheet_formula_env.training.curriculum"
    monkeypatch.setattr(f"{module}.get_task", lambda *_, mode, level, family="": kinds.get((family, level)))
    monkeypatch.setattr(f"{module}.find_task", lambda kind: kind)
    monkeypatch.setattr(f"{module}.group_of", lambda kind: kind.group)
    monkeypatch.setattr(
        f"{module}.row_of",
        lambda kind: {"task_id": kind, "level": kind.level, "family": kind.family, "group": kind.group},
    )


@pytest.mark.parametrize("mode", MODES)
@pytest.mark.parametrize(("edge", "steepness"), [(0, 6), (2.2, 3), (5.5, 2), (7, 6), (12, 0.7), (25, 1)])
def test_finds_the_edge_of_a_model_and_keeps_rewards_mixed(bare_tasks, mode, edge, steepness):
    settled = play(Curriculum(mode), skill(edge, steepness), 500, Random(0))[400:]
    assert mean_level(settled) == pytest.approx(edge, abs=1.3 / steepness)
    assert share_mixed(settled) > 0.75


@pytest.mark.parametrize(("start", "chance", "end"), [(0, 1, 12), (12, 0, 0)])
def test_moves_promptly_for_a_model_that_solves_all_or_nothing(bare_tasks, start, chance, end):
    curriculum = Curriculum(level=start, max_level=12)
    play(curriculum, lambda _: chance, 200, Random(0))
    assert fmean(curriculum.levels.values()) == pytest.approx(end, abs=0.5)


def test_stays_at_a_wall_where_no_rewards_are_mixed(bare_tasks):
    settled = play(Curriculum(), lambda row: row["level"] <= 5, 300, Random(0))[200:]
    assert mean_level(settled) == pytest.approx(5.5, abs=0.4)


def test_follows_a_model_up_and_down():
    curriculum, random = Curriculum(max_level=3), Random(0)
    for edge in (2.2, 0.9):
        settled = play(curriculum, skill(edge), 240, random)[140:]
        assert mean_level(settled) == pytest.approx(edge, abs=0.4)
        assert share_mixed(settled) > 0.75


def test_each_group_has_its_own_level(bare_tasks):
    curriculum = Curriculum()
    play(curriculum, lambda row: skill(9 if row["group"] == "Text" else 1)(row), 500, Random(0))
    levels = curriculum.levels
    assert levels.pop("Text") == pytest.approx(9, abs=1)
    assert max(levels.values()) <= 2.5


def test_spends_little_on_a_hopeless_level_and_returns_when_the_model_is_ready(bare_tasks):
    def beginner(row):
        return 0 if row["level"] else 0.5 if row["family"].endswith("_by_column") else 1

    curriculum, random = Curriculum(), Random(0)
    assert share_mixed(play(curriculum, beginner, 400, random)[150:]) > 0.75
    assert mean_level(play(curriculum, skill(1, 8), 400, random)[300:]) == pytest.approx(1, abs=0.15)


def test_tries_the_other_easy_families_before_a_harder_level(bare_tasks):
    played = play(Curriculum(), lambda _: 0, 50, Random(0))
    assert mean_level(played) < 0.1


def test_draws_most_where_rewards_differ_and_drops_no_group(bare_tasks):
    curriculum = Curriculum(max_level=1)
    played = play(curriculum, lambda row: 0.4 * (row["group"] == "Text"), 1000, Random(0))
    counts = Counter(row["group"] for row, _ in played[200:])
    assert counts.keys() == curriculum.levels.keys()
    assert counts["Text"] > 800 / 2


def test_prefers_tasks_that_are_sometimes_solved_to_wrong_answers_that_differ(bare_tasks):
    curriculum, groups = Curriculum(max_level=0), []
    for _ in range(1000):
        row = curriculum.sample()
        groups.append(row["group"])
        curriculum.record(row["task_id"], [1 if row["group"] == "Text" else 0.4, 0.3, 0.1, 0.1])
    (first, most), (_, next_most) = Counter(groups[100:]).most_common(2)
    assert first == "Text"
    assert most > 1.3 * next_most


def test_a_group_that_is_solved_half_the_time_does_not_crowd_out_those_solved_seldom_or_mostly(bare_tasks):
    chances = {"Text": 0.5, "Lookups": 0.2, "Aggregates": 0.8}
    played = play(Curriculum(max_level=0), lambda row: chances.get(row["group"], 0), 1000, Random(0))
    counts = Counter(row["group"] for row, _ in played[200:])
    assert all(counts[group] > 0.2 * 800 for group in chances)


def test_an_untried_family_is_expected_to_be_like_its_siblings():
    evidence, names = {}, ["tried", "also tried", "drawn often", "new"]
    untried = expected_spreads(evidence, 1, names)[-1]
    for name in names[:2]:
        note(evidence, 1, name, [0, 0])
    assert expected_spreads(evidence, 1, names)[-1] < untried * 2 / 3
    for _ in range(30):
        note(evidence, 1, "drawn often", [0, 1])
    *_, often, new = expected_spreads(evidence, 1, names)
    assert new < 0.6 < 0.85 < often
    assert expected_spreads(evidence, 2, names)[-1] == untried


def test_partial_credit_is_not_solving_and_an_easy_task_promotes_no_one():
    curriculum, task, easy = Curriculum(level=3), get_task("train", 0, level=3), get_task("train", 0, level=1)
    curriculum.record(easy.task_id, [1.0] * 4)
    assert curriculum.levels == Curriculum(level=3).levels
    curriculum.record(task.task_id, [0.8, 0.5, 0.8, 0.99])
    assert curriculum.levels[group_of(task)] < 3


@settings(max_examples=5)
@given(st.integers(0, 2**32))
def test_a_saved_curriculum_goes_on_as_it_would_have(tmp_path_factory, seed):
    curriculum, path = Curriculum(seed=seed), tmp_path_factory.mktemp("saved") / "curriculum.json"
    assert play(curriculum, skill(1), 8, Random(0)) == play(Curriculum(seed=seed), skill(1), 8, Random(0))
    curriculum.save(path)
    assert play(Curriculum.load(path), skill(1), 8, Random(1)) == play(curriculum, skill(1), 8, Random(1))
    assert Curriculum(seed=seed).sample() != Curriculum(seed=seed + 1).sample()


def test_mistakes_are_refused():
    for mistake in (
        lambda: Curriculum("sorcery"),
        lambda: Curriculum(level=-1),
        lambda: Curriculum(level=3, max_level=2),
        lambda: Curriculum().record("classic-sum", [1.0]),
    ):
        with pytest.raises(TaskError):
            mistake()
    with pytest.raises(ValueError, match="at least one"):
        Curriculum().record(get_task("train", 0).task_id, [])


def test_works_on_workbooks():
    curriculum = Curriculum("workbook", max_level=2)
    rows = [row for row, _ in play(curriculum, lambda row: row["family"] == "audit", 30, Random(0))]
    assert {row["mode"] for row in rows} == {"workbook"}
    assert curriculum.levels["Audit"] >= 1
    assert curriculum.levels["Build"] == 0
