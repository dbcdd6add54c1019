"""Heavy steps leave the event loop, give what they give in process, and outlive their worker."""

import asyncio
import multiprocessing
import os
import sys
from dataclasses import replace
from functools import partial

import psutil
import pytest
from openenv.core.env_server.mcp_types import CallToolAction

from spreadsheet_formula_env import SpreadsheetFormulaAction as Action
from spreadsheet_formula_env import SpreadsheetFormulaEnv
from spreadsheet_formula_env.server.environment import SpreadsheetFormulaEnvironment
from spreadsheet_formula_env.server.hosting import workers
from spreadsheet_formula_env.server.hosting.launch import local_server
from spreadsheet_formula_env.server.hosting.scheduling import ServedEnvironment, Workshop
from spreadsheet_formula_env.server.hosting.workers import Lane, ServerBusy
from spreadsheet_formula_env.server.reset import TaskSource
from spreadsheet_formula_env.server.tasks import TaskError, find_task, get_task
from spreadsheet_formula_env.server.tasks.files.taskfile import save_tasks

MEDIUM = "=SUM(B2:B5)+0*SUM(MAP(SEQUENCE(300),LAMBDA(x,SUM(SEQUENCE(9)*x))))"
HEAVY = MEDIUM.replace("300", "4000")
LONG = "=" + "1+" * 2000 + "1"


@pytest.fixture(scope="module")
def run():
    with asyncio.Runner() as runner:
        yield runner.run


@pytest.fixture(scope="module")
def workshop():
    workshop = Workshop(TaskSource(), 1)
    yield workshop
    workshop.stop()


def tool(name, **arguments):
    return CallToolAction(tool_name=name, arguments=arguments)


def workbook_steps(task):
    writes = [
        tool("write", range=f"'{sheet}'!{area}", formula=formula)
        for sheet, cells in task.solution.items()
        for area, formula in cells.items()
    ]
    return [
        writes[0],
        tool("write", range="Work!ZA1:ZB60000", formula="=ROW()"),
        tool("evaluate", formula="=SUM(Work!ZA:ZA,MAP(SEQUENCE(40000),LAMBDA(x,SUM(SEQUENCE(9)*x))))"),
        *writes[1:],
        tool("write", range="Work!YA1:YZ900000", formula="1"),
        tool("list_sheets"),
        tool("submit"),
        tool("submit"),
    ]


WORKBOOK = get_task("train", 1, mode="workbook", level=1, family="build")


@pytest.mark.parametrize(
    ("arguments", "actions"),
    [
        ({}, [Action(formula=text) for text in (LONG, MEDIUM, "=1", HEAVY, "=AVERAGE(B:B)")]),
        (None, [Action(formula=MEDIUM, task_id="classic-sum"), Action(formula="=1", task_id="classic-max")]),
        ({"task_id": WORKBOOK.task_id}, workbook_steps(WORKBOOK)),
        ({"task_id": WORKBOOK.task_id, "max_steps": 1}, workbook_steps(WORKBOOK)[:2]),
        ({"mode": "workbook", "seed": 1, "level": 9, "family": "analyse"}, [tool("find", text="note")]),
    ],
    ids=["classic", "no episode", "workbook", "last step", "large workbook"],
)
def test_a_session_sees_what_it_would_in_process(run, workshop, arguments, actions):
    served, plain = ServedEnvironment(workshop), SpreadsheetFormulaEnvironment()
    if arguments is not None:
        assert run(served.reset_async(episode_id="e", **arguments)) == plain.reset(
            episode_id="e", **arguments
        )
    for action in actions:
        assert run(served.step_async(action)) == plain.step(action)
        assert served.state == plain.state


def test_a_refusal_in_a_worker_leaves_the_episode_alone(run, workshop):
    served = ServedEnvironment(workshop)
    run(served.reset_async(task_id="classic-sum"))
    with pytest.raises(TaskError, match="no task"):
        run(served.reset_async(task_id="w1-train-knitting-1-0"))
    with pytest.raises(TaskError, match="current task"):
        run(served.step_async(Action(formula=LONG, task_id="classic-max")))
    assert (served.state.task_id, served.state.attempt) == ("classic-sum", 0)


def test_a_light_step_overtakes_the_heavy_ones(run, workshop):
    finished = []

    async def play(formula):
        env = ServedEnvironment(workshop)
        await env.reset_async(task_id="classic-sum")
        finished.append((formula, (await env.step_async(Action(formula=formula))).reward))

    async def play_all():
        await asyncio.gather(*map(play, [HEAVY, HEAVY, "=SUM(B:B)"]))

    run(play_all())
    assert finished == [("=SUM(B:B)", 1.0), (HEAVY, 1.0), (HEAVY, 1.0)]


def test_a_workbook_outlives_the_worker_that_had_it(run, workshop):
    served, steps = ServedEnvironment(workshop), workbook_steps(WORKBOOK)
    run(served.reset_async(task_id=WORKBOOK.task_id))
    for action in steps[:2]:
        run(served.step_async(action))
    assert multiprocessing.active_children()
    for process in multiprocessing.active_children():
        process.kill()
    assert sum(run(served.step_async(action)).reward for action in steps[3:]) == 1.0


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere a worker opens the file by its name")
def test_workers_start_in_the_background_and_get_the_file_that_the_server_holds(run, tmp_path):
    path = tmp_path / "tasks.jsonl"
    save_tasks([replace(find_task("classic-sum"), task_id="mine")], path)
    workshop = Workshop(TaskSource("custom", path), 1)
    save_tasks([replace(find_task("classic-max"), task_id="mine")], path)

    async def play():
        others = set(multiprocessing.active_children())
        await workshop.start()
        assert set(multiprocessing.active_children()) <= others
        served = ServedEnvironment(workshop)
        await served.reset_async()
        try:
            return (await served.step_async(Action(formula=MEDIUM))).reward
        finally:
            workshop.stop()

    assert run(play()) == 1.0


@pytest.mark.parametrize("job", [partial(bytearray, 1 << 60), partial(os._exit, 9)], ids=["memory", "death"])
def test_a_job_that_always_ends_its_worker_fails_clearly_and_the_next_runs(run, job):
    lane = Lane(1, 0, None)
    with pytest.raises(ServerBusy, match="Nothing was changed"):
        run(lane.run(job, ""))
    assert run(lane.run(partial(abs, -1), "")) == 1
    lane.stop()


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no niceness")
def test_workers_give_way_to_the_server_and_do_not_starve_beside_a_trainer(run, workshop):
    own = os.nice(0)
    niceness = [run(lane.run(partial(os.nice, 0), "")) for lane in workshop.lanes]
    assert niceness == [min(own + 5, 19), min(own + 10, 19)]


def test_the_queue_is_bounded(run, monkeypatch):
    monkeypatch.setattr(workers, "MAX_WAITING", 2)
    lane = Lane(1, 0, None)

    async def three():
        return await asyncio.gather(
            *(lane.run(partial(abs, -1), "") for _ in range(3)), return_exceptions=True
        )

    assert list(map(type, run(three()))) == [int, int, ServerBusy]
    lane.stop()


@pytest.mark.parametrize("ending", ["terminate", "kill"])
def test_no_process_outlives_the_server(ending):
    with local_server("--no-web") as server:
        with SpreadsheetFormulaEnv(base_url=server.url).sync() as env:
            env.reset(mode="workbook", level=0)
        children = psutil.Process(server.process.pid).children(recursive=True)
        getattr(server.process, ending)()
        server.process.wait()
    _, alive = psutil.wait_procs(children, timeout=20)
    assert children and [one for one in alive if one.status() != psutil.STATUS_ZOMBIE] == []
