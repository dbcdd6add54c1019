"""A small seeded audit passes, and each of its tests fails on a task that is built to be unsound."""

from collections import Counter
from dataclasses import replace
from random import Random

import pytest

from spreadsheet_formula_env.server.audit.blind_policies import best_episode
from spreadsheet_formula_env.server.audit.examiner import examine
from spreadsheet_formula_env.server.audit.findings import ALLOWED_SHARE, Fate, Findings
from spreadsheet_formula_env.server.audit.findings import Test as Kind
from spreadsheet_formula_env.server.audit.report import render
from spreadsheet_formula_env.server.audit.run import Plan, audit
from spreadsheet_formula_env.server.evaluator import Workbook
from spreadsheet_formula_env.server.tasks import Check, find_task

COUNTIF = find_task("classic-countif")


@pytest.mark.parametrize(
    "plan", [Plan("classic"), Plan("train", tasks=150, sample=30, quick_draws=3)], ids=["classic", "train"]
)
def test_built_in_tasks_are_sound(plan):
    findings = audit(plan)
    # So small a sample cannot measure 1 in 1,000, so it may hold one fault of a test that allows that share.
    for kind in Kind:
        faults, tried = findings.count(kind)
        assert faults <= (kind in ALLOWED_SHARE and plan.split == "train"), render(findings, examples=2)
        assert tried >= findings.sampled


def test_processes_find_the_same():
    alone, shared = (
        audit(Plan("train", tasks=30, sample=3, quick_draws=2, lessons=60, jobs=jobs)) for jobs in (1, 2)
    )
    assert (alone.tried, alone.faults, alone.variety) == (shared.tried, shared.faults, shared.variety)
    assert alone.recalled == shared.recalled
    assert alone.recalled.total() == 30


def without_hidden_checks(task):
    task = replace(task)
    vars(task).update(checks=(task.shown,), spot_checks=())
    return task


@pytest.mark.parametrize(
    ("task", "kind"),
    [
        (replace(COUNTIF, reference='=COUNTIF(C2:C9,">=500")'), Kind.REFERENCE),
        (replace(COUNTIF, alternatives=('=COUNTIF(C2:C8,">500")',)), Kind.REWRITE),
        (without_hidden_checks(COUNTIF), Kind.LAZY),
        (without_hidden_checks(COUNTIF), Kind.PICKED),
        (without_hidden_checks(find_task("classic-max")), Kind.HELD_OUT),
        (without_hidden_checks(find_task("classic-if")), Kind.UNRELATED),
    ],
)
def test_an_unsound_task_fails(task, kind):
    findings = Findings()
    examine(task, findings)
    assert f"FAILED {kind}:" in render(findings, examples=1)


def mixed(**found):
    findings = Findings(sampled=100, **found)
    findings.tried.update((f"family {number}", Kind.REFERENCE) for number in range(10))
    return findings


@pytest.mark.parametrize(
    ("found", "failure"),
    [
        ({"scores_of_one_formula": Counter({"=1": 36.0})}, "one formula averages 0.360, over 0.35"),
        ({"blind_credits": [{"=1": 0.5}] * 8 + [{}] * 92}, "a blind policy is paid 0.040, over 0.03"),
        ({"slip_credits": [0.0, 0.08]}, "slips average a credit of 0.040, under 0.05"),
        (
            {"recalled": Counter({("family 1", True): 16, ("family 2", False): 84})},
            "the memoriser solves 16.0%, over 15%",
        ),
    ],
)
def test_an_average_past_its_limit_fails(found, failure):
    assert mixed(**found).failures() == [failure]


def test_the_best_blind_episode_sends_answers_that_pay_on_different_tasks():
    credits = [{"yes": 1.0, "yes again": 1.0}] * 3 + [{"no": 1.0}] * 2 + [{"other": 0.5}] + [{}] * 4
    episode, paid = best_episode(credits)
    assert episode[1:] == ("no", "other")
    assert paid == pytest.approx((3 + 2 * 0.8 + 0.5 * 0.64) / 10)


def test_a_case_that_a_task_never_draws_is_reported():
    def draw(rng):
        value = rng.choice((-1, 1)) * rng.randint(1, 40) + 50
        return Check(Workbook.from_cells({"Sheet1": {"B2": value}}), value >= 50)

    findings = Findings()
    examine(
        replace(COUNTIF, reference="=B2>=50", alternatives=(), shown=draw(Random(0)), draw=draw), findings
    )
    assert findings.fates["boundary", Fate.NEVER_DRAWN] == 1
    assert "=B2>50 differs from =B2>=50 if Sheet1!B2 is 50.0" in render(findings, examples=1)


@pytest.mark.parametrize(("levels", "failures"), [([0], 1), ([0, 1], 1), ([1, 2], 2)])
def test_no_level_may_be_memorised_and_only_the_first_two_may_pay_little_for_slips(levels, failures):
    findings = Findings(
        sampled=100,
        levels=Counter(levels),
        tried=Counter({(f"family {number}", Kind.REFERENCE): 10 for number in range(10)}),
        slip_credits=[0.02],
        recalled=Counter({("family 1", True): 40, ("family 2", False): 60}),
    )
    assert len(findings.failures()) == failures
