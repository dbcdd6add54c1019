"""A curriculum: tasks at the edge of what the model solves, so that a group of rollouts has mixed rewards."""

import json
from collections.abc import Sequence
from copy import deepcopy
from functools import cache
from pathlib import Path
from random import Random
from statistics import fmean
from typing import Any

from spreadsheet_formula_env.kinds import Mode
from spreadsheet_formula_env.server.tasks import TaskError, find_task, generated_kinds, get_task, group_of
from spreadsheet_formula_env.training import spreads
from spreadsheet_formula_env.training.dataset import row_of
from spreadsheet_formula_env.training.reward import FilePath

_STEP = 1 / 3
"""How far a level moves when every rollout solves its task, or none does."""
_LONGEST_RUN = 3
"""Such results in a row move it twice as far, and then three times."""
_REACH = 1.25
"""How far from its group's level a task may be. Past 1, so that one odd level is no wall."""
_AMONG_LEVELS, _AMONG_FAMILIES = 6, 2
"""The powers of the expected spread by which a group's level is drawn, and then its family.

Groups go by the first power. A model forgets what it is never asked, so only levels are told apart sharply.
"""
_EXPLORING = 0.05
"""The share of draws that take no account of spreads, so that no group or family is ever dropped."""


class Curriculum:
    """Keeps a level for each group of families, from `level` up to `max_level`, and draws tasks of `train`.

    The same seed and the same results give the same tasks.
    """

    def __init__(
        self, mode: Mode = "formula", seed: int = 0, *, level: int = 0, max_level: int | None = None
    ) -> None:
        get_task("train", 0, mode=mode, level=level)  # It says what is wrong with either.
        top = max(max(levels) for levels in _families(mode).values()) if max_level is None else max_level
        if level > top:
            raise TaskError(f"level is {level}, which is above max_level, {top}.")
        self.mode, self.seed, self.max_level = mode, seed, top
        self._draws = 0
        groups = [group for group, levels in _families(mode).items() if min(levels) <= top]
        self._levels = {group: float(self._nearest(group, level)) for group in groups}
        self._runs = dict.fromkeys(groups, 0)
        """How many of a group's latest tasks were all solved or, below 0, all failed."""
        self._evidence: spreads.Evidence = {}

    @property
    def levels(self) -> dict[str, float]:
        """By group. At 2.25, its tasks are of levels 2 and 3, mostly the one where rewards differ more."""
        return dict(self._levels)

    def sample(self) -> dict[str, Any]:
        """The next task, as a row of `make_dataset`."""
        self._draws += 1
        return self.row_at(self._draws - 1)

    def row_at(self, draw: int | str, *, exploring: bool = False) -> dict[str, Any]:
        """The row that this draw gives as things stand. Changes nothing, so several processes can agree.

        With `exploring`, all groups and families are equally likely.
        """
        random = Random(f"{self.seed}:{draw}")
        exploring = random.random() < _EXPLORING or exploring
        chances = {
            kind: chance for group in self._levels for kind, chance in self._chances(group, exploring).items()
        }
        [(level, family)] = random.choices(list(chances), list(chances.values()))
        return row_of(get_task("train", random.randrange(10**9), mode=self.mode, level=level, family=family))

    def record(self, task_id: str, rewards: Sequence[float]) -> None:
        """Take in the rewards of one task's rollouts. Only 1 or True counts as solved."""
        if not len(rewards):
            raise ValueError("rewards must hold the reward of at least one rollout.")
        task = find_task(task_id)
        group = group_of(task)
        if task.mode != self.mode or group not in self._levels:
            raise TaskError(f"{task_id} is not a task that this curriculum draws.")
        paid = [float(reward) for reward in rewards]
        self._move(group, task.level, 2 * paid.count(1.0) / len(paid) - 1)
        if len(paid) > 1:
            spreads.note(self._evidence, task.level, task.family, paid)

    def state_dict(self) -> dict[str, Any]:
        """All that it knows, as JSON can hold it."""
        settings = {"mode": self.mode, "seed": self.seed, "max_level": self.max_level}
        learned = {"levels": self._levels, "runs": self._runs, "spreads": self._evidence}
        return {**settings, "draws": self._draws, **deepcopy(learned)}

    def load_state_dict(self, state: dict[str, Any]) -> None:
        if state["mode"] != self.mode:
            raise ValueError(
                f"That is the state of a curriculum in {state['mode']} mode, not {self.mode} mode."
            )
        self.seed, self._draws, self._evidence = state["seed"], state["draws"], deepcopy(state["spreads"])
        self._runs = {group: state["runs"].get(group, 0) for group in self._levels}
        self._levels = {
            group: min(state["levels"].get(group, level), self.max_level)
            for group, level in self._levels.items()
        }

    def save(self, path: FilePath) -> None:
        Path(path).write_text(json.dumps(self.state_dict(), indent=1), encoding="utf-8")

    @classmethod
    def load(cls, path: FilePath) -> "Curriculum":
        """The curriculum that was saved there, which goes on with the tasks that it would have drawn."""
        state = json.loads(Path(path).read_bytes())
        curriculum = cls(state["mode"], max_level=state["max_level"])
        curriculum.load_state_dict(state)
        return curriculum

    def _chances(self, group: str, exploring: bool) -> dict[tuple[int, str], float]:
        """By level and family, for those near the group's level. They add up to the spread expected of it."""
        now, evidence = self._levels[group], self._evidence
        shares: dict[tuple[int, str], float] = {}
        weights = []
        for level, nearness in self._levels_near(group, now).items():
            families = _families(self.mode)[group][level]
            # Or a few failures among easy families would make an untried, harder level look better.
            promise = min(nearness, 1) if level > now else 1
            expected = [1.0] * len(families)
            if not exploring:
                expected = spreads.expected_spreads(evidence, level, families, promise)
            odds = [spread**_AMONG_FAMILIES for spread in expected]
            # A level is as good as the families that would be drawn from it, however many it has.
            worth = fmean(expected, odds)
            weights.append(nearness * worth**_AMONG_LEVELS)
            scale = weights[-1] * worth / sum(odds)
            shares |= {(level, name): scale * odd for name, odd in zip(families, odds, strict=True)}
        return {kind: share / sum(weights) for kind, share in shares.items()}

    def _levels_near(self, group: str, now: float) -> dict[int, float]:
        offered = (level for level in _families(self.mode)[group] if level <= self.max_level)
        near = {level: _REACH - abs(level - now) for level in offered if abs(level - now) < _REACH}
        return near or {self._nearest(group, round(now)): 1}

    def _move(self, group: str, level: int, lead: float) -> None:
        """`lead` runs from -1, if no rollout solved the task of this level, to 1, if all did."""
        run, now = self._runs[group], self._levels[group]
        self._runs[group] = run = int(lead) + (run if run * int(lead) > 0 else 0)
        # The odd power leaves a level nearly still while rewards are mixed, which is where it should stay.
        push = _STEP * lead**5 * min(max(abs(run), 1), _LONGEST_RUN)
        # Solving a task far below the level says nothing of the level, and nor does failing one far above.
        low = min(now, self._nearest(group, level - 1, towards=-1))
        high = max(now, self._nearest(group, level + 1))
        self._levels[group] = float(min(max(now + push, low), high))

    def _nearest(self, group: str, level: int, towards: int = 1) -> int:
        """Not every group has tasks at every level."""
        offered = (at for at in _families(self.mode)[group] if at <= self.max_level)
        return min(offered, key=lambda at: (abs(at - level), towards * -at))


@cache
def _families(mode: Mode) -> dict[str, dict[int, list[str]]]:
    """By group, then by level."""
    groups: dict[str, dict[int, list[str]]] = {}
    for kind in generated_kinds(mode):
        groups.setdefault(kind.group, {}).setdefault(kind.level, []).append(kind.family)
    return groups
