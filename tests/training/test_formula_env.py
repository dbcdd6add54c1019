import gc

import pytest

from spreadsheet_formula_env.server.tasks import get_task
from spreadsheet_formula_env.server.view import prompt_for
from spreadsheet_formula_env.training import FormulaToolEnv


def test_on_the_ladder_pays_the_best_score_within_the_attempts(server_url, task):
    env = FormulaToolEnv(server_url, max_attempts=2, reward="score")
    env.reset(task_id=task.task_id, family="ignored", weight=3)
    assert env.get_reward() == 0.0
    assert "Attempts left: 1" in env.submit_formula("=1")
    assert "#DIV/0!" in env.submit_formula("=1/0")
    assert "episode is over" in env.submit_formula(task.reference)
    assert env.get_reward() == 0.3
    env.reset(split="classic", index=0)
    assert env.get_reward() == 0.0
    env.submit_formula(task.reference)
    assert env.get_reward() == 1.0


@pytest.mark.parametrize(("reward", "paid"), [("gain", 0.8), ("binary", 1.0)])
def test_pays_nothing_for_giving_up_and_less_for_a_second_attempt(server_url, task, reward, paid):
    env = FormulaToolEnv(server_url, reward=reward)
    env.reset(task_id=task.task_id)
    env.submit_formula("=0")
    assert env.get_reward() == 0.0
    env.submit_formula(task.reference)
    env.submit_formula(task.reference)
    assert env.get_reward() == paid


def test_feedback_of_the_sheet_alone_shows_and_pays_no_verdict_before_the_last_attempt(server_url, task):
    env = FormulaToolEnv(server_url, max_attempts=2, feedback="sheet")
    assert "Use all 2 attempts" in env.reset(task_id=task.task_id)
    assert "Score" not in env.submit_formula(task.reference)
    assert env.get_reward() == 0.0
    assert env.submit_formula(task.reference).startswith("Score: 1.00")
    assert env.get_reward() == 1.0


@pytest.mark.parametrize("level", [0, 2])
@pytest.mark.parametrize("holds_the_task", [True, False])
def test_the_model_sees_the_task_once_and_one_way_to_answer(server_url, holds_the_task, level):
    task = get_task("train", 0, level=level)
    prompt = [{"role": "user", "content": prompt_for(task) if holds_the_task else "Be brief."}]
    added = FormulaToolEnv(server_url).reset(prompt=prompt, task_id=task.task_id)
    seen = prompt[-1]["content"] + added
    assert (seen.count(task.description), seen.count("submit_formula"), seen.count("Reply")) == (1, 1, 0)


def test_a_row_must_name_its_task(server_url):
    with pytest.raises(ValueError, match="task_id, index or seed"):
        FormulaToolEnv(server_url).reset(prompt="Go", split="train")


def test_the_session_ends_with_the_object(server_url):
    env = FormulaToolEnv(server_url)
    env.reset(split="classic", index=0)
    socket = env._session.async_client._ws
    del env
    gc.collect()
    assert socket.state.name == "CLOSED"
