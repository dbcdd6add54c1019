"""The environment as a server runs it, where no session may hold up the others.

A step is first tried on the event loop, with a small allowance of work. If that runs out it has changed
nothing, and moves to the short lane of workers, and from there to the long one.
"""

import asyncio
from contextlib import suppress
from functools import partial
from typing import Any

from cachetools import LRUCache
from openenv.core.env_server.mcp_types import CallToolAction

from spreadsheet_formula_env.models import (
    AnyAction,
    AnyObservation,
    SpreadsheetFormulaAction,
    SpreadsheetFormulaState,
)
from spreadsheet_formula_env.server.environment import Progress, SpreadsheetFormulaEnvironment
from spreadsheet_formula_env.server.graders import Unfinished
from spreadsheet_formula_env.server.hosting.jobs import Jobs, Stepped, pack, unpack
from spreadsheet_formula_env.server.hosting.mcp import McpBridge
from spreadsheet_formula_env.server.hosting.workers import Lane
from spreadsheet_formula_env.server.reset import TaskSource, checked_reset, chosen_task_id
from spreadsheet_formula_env.server.task_api import MAX_LISTED, Entry, entry_of, listed_id
from spreadsheet_formula_env.server.tasks import WorkbookTask, find_task
from spreadsheet_formula_env.server.tasks.catalog import CACHED_WORKBOOK_TASKS, is_small

# What a step may cost on the event loop: about 10 ms of work, or a few of parsing.
QUICK_WORK = 100_000
QUICK_CHARACTERS = 1000
SHORT_WORK = 1_500_000
# Beside a busy trainer, 10 still gets a tenth of a core. 19 gets a seventieth, and the client times out.
SHORT_NICENESS, LONG_NICENESS = 5, 10


class Workshop:
    """The workers that a server's sessions share."""

    def __init__(self, source: TaskSource, workers: int) -> None:
        self.jobs = Jobs.holding(source)
        self.lanes = Lane(workers, SHORT_NICENESS, SHORT_WORK), Lane(workers, LONG_NICENESS, None)
        self._shown: LRUCache[str, asyncio.Task[WorkbookTask | None]] = LRUCache(CACHED_WORKBOOK_TASKS)
        self._warming: list[asyncio.Task[None]] = []

    async def shown_part(self, task_id: str) -> WorkbookTask | None:
        """Fetched once for all the rollouts of a group."""
        fetch = self._shown.get(task_id)
        if fetch is None or (fetch.done() and fetch.exception()):
            job = partial(self.jobs.shown_part, task_id)
            fetch = self._shown[task_id] = asyncio.create_task(self.lanes[0].run(job, task_id))
        return await asyncio.shield(fetch)

    async def start(self) -> None:
        """Workers otherwise start when first needed, which takes a second or two.

        The server answers meanwhile. A worker that cannot start fails again, and says why, at its first job.
        """
        warming = (lane.run_on_each(self.jobs.warm_up) for lane in self.lanes)
        self._warming = [asyncio.create_task(each) for each in warming]

    def stop(self) -> None:
        for warming in self._warming:
            warming.cancel()
        for lane in self.lanes:
            lane.stop()


class ServedEnvironment(SpreadsheetFormulaEnvironment):
    """A thread would add a hand-over to each step and no second core, so OpenEnv is given coroutines."""

    # Otherwise OpenEnv starts a thread for each session, just to construct and close it.
    REQUIRES_SINGLE_THREAD_EXECUTOR = True

    def __init__(self, workshop: Workshop) -> None:
        source = workshop.jobs.source
        super().__init__(source.split, source.task_file, source.mode)
        self._workshop = workshop
        self._away: Stepped | None = None
        """The session, while the workers have it."""
        self._first_lane = 0
        self._turn = asyncio.Lock()  # MCP calls come over HTTP, and so may overlap

    @property
    def mcp_client(self) -> McpBridge:
        """Where OpenEnv looks for the tools."""
        return McpBridge(self.step_async)

    @property
    def state(self) -> SpreadsheetFormulaState:
        return self._away.state if self._away else super().state

    async def reset_async(
        self, /, seed: int | None = None, episode_id: str | None = None, **arguments: Any
    ) -> AnyObservation:
        asked = checked_reset({"seed": seed, "episode_id": episode_id, **arguments})
        task_id, workshop, away = chosen_task_id(asked, self.source), self._workshop, None
        async with self._turn:
            if task_id is None or self._is_small(task_id):
                observation = self.begin(
                    asked, find_task(task_id, self.source.task_file) if task_id is not None else None
                )
            elif shown := await workshop.shown_part(task_id):
                observation = self.begin(asked, shown)
            else:
                away = await workshop.lanes[0].run(
                    partial(workshop.jobs.reset, asked, task_id), task_id, stay=True
                )
                self.progress, observation = Progress(), away.observation
            self._away, self._first_lane = away, 0
            return observation

    async def step_async(
        self, /, action: AnyAction, timeout_s: float | None = None, **_: Any
    ) -> AnyObservation:
        async with self._turn:
            if not self._away and self._may_be_quick(action):
                with suppress(Unfinished):
                    # With a yield on either side, a busy server reads every waiting step, grades them all,
                    # then sends every reply. Each kind of code stays in the caches, which saves 30%.
                    await asyncio.sleep(0)
                    observation = self.act(action, QUICK_WORK)
                    await asyncio.sleep(0)
                    return observation
            return await self._step_away(action)

    def _may_be_quick(self, action: AnyAction) -> bool:
        if isinstance(action, SpreadsheetFormulaAction):
            named = None if self.progress.episode else action.task_id
            return len(action.formula) <= QUICK_CHARACTERS and (named is None or self._is_small(named))
        # Parsing is not charged as work. A tool's formula is parsed once, so it may be longer.
        return not isinstance(action, CallToolAction) or len(str(action.arguments)) <= 4 * QUICK_CHARACTERS

    async def _step_away(self, action: AnyAction) -> AnyObservation:
        state, lanes = self.state, self._workshop.lanes
        packed = self._away.packed if self._away else pack(self.progress)
        task_id = state.task_id or getattr(action, "task_id", None) or ""
        for number in range(self._first_lane, len(lanes)):
            job = partial(self._workshop.jobs.step, packed, action, lanes[number].pause_after)
            with suppress(Unfinished):
                stepped = await lanes[number].run(job, task_id, stay=state.mode == "workbook")
                break
        if state.task_id is None or self._is_small(state.task_id):
            self.progress = unpack(stepped.packed, self.source)
        else:
            self.progress, self._away = Progress(), stepped
            # A workbook stays where its heavy edits are already calculated.
            self._first_lane = number if state.mode == "workbook" else 0
        return stepped.observation

    def _is_small(self, task_id: str) -> bool:
        return is_small(task_id, self.source.task_file)

    # OpenEnv's routes await what these return.
    async def get_task(self, split: str, index: int) -> Entry:  # type: ignore[override]
        if self._is_small(task_id := listed_id(self.source, split, index)):
            await asyncio.sleep(0)
            return entry_of(self.source, split, index)
        return await self._workshop.lanes[0].run(partial(self._workshop.jobs.entry, split, index), task_id)

    async def list_tasks(self, split: str) -> list[Entry]:  # type: ignore[override]
        return await self.get_task_range(split, 0, MAX_LISTED)

    async def get_task_range(  # type: ignore[override]
        self, split: str, start: int | None = None, stop: int | None = None
    ) -> list[Entry]:
        return [await self.get_task(split, index) for index in self.indexes(split, start, stop)]
