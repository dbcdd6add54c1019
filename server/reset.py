"""The arguments of `reset`, and the tasks that they ask for."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from random import SystemRandom
from reprlib import repr as brief
from typing import Any

import numpy as np
from pydantic import BaseModel, ConfigDict, Field, ValidationError

from spreadsheet_formula_env.kinds import Difficulty, Feedback, Mode
from spreadsheet_formula_env.payment import Reward
from spreadsheet_formula_env.server.tasks import AnyTask, TaskError, is_endless
from spreadsheet_formula_env.server.tasks.catalog import narrowed_size, task_id_at
from spreadsheet_formula_env.server.tasks.narrowing import narrowing_by

# Not the global generator: a trainer seeds that alike in every process, and each would draw the same tasks.
_RANDOM = SystemRandom()
_DRAWING = ("split", "index", "level", "difficulty", "family")


class EpisodeError(TaskError):
    """A reset or step that cannot be carried out. It changes nothing in the session."""


class ResetArguments(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True)

    seed: int | None = Field(default=None, ge=0)
    episode_id: str | None = Field(default=None, max_length=255)
    split: str | None = Field(default=None, max_length=255)
    index: int | None = Field(default=None, ge=0)
    task_id: str | None = Field(default=None, max_length=1000)
    mode: Mode | None = None
    level: int | None = Field(default=None, ge=0)
    difficulty: Difficulty | None = None
    family: str | None = Field(default=None, max_length=255)
    reward: Reward | None = None
    feedback: Feedback = "verdict"
    max_attempts: int | None = Field(default=None, ge=1)
    max_steps: int | None = Field(default=None, ge=1, le=10_000)


@dataclass(frozen=True, slots=True)
class TaskSource:
    """Where a server draws its tasks when a reset does not say."""

    split: str | None = None
    task_file: Path | None = None
    mode: str | None = None


def checked_reset(given: dict[str, Any]) -> ResetArguments:
    known = ResetArguments.model_fields
    if unknown := [name for name in given if name not in known]:
        raise EpisodeError(f"reset() has no argument {brief(unknown[0])}. It takes {', '.join(known)}.")
    # A dataset's row has None for what it does not set, and may have NumPy's scalars for what it does.
    plain = {
        name: value.item() if isinstance(value, np.generic) else value
        for name, value in given.items()
        if value is not None
    }
    try:
        return ResetArguments.model_validate(plain)
    except ValidationError as invalid:
        raise EpisodeError(describe_invalid("reset", invalid.errors())) from None


def describe_invalid(call: str, errors: Sequence[Any]) -> str:
    """Pydantic's first few errors as one short message, whatever the size or content of the input."""
    problems = (
        f"{brief(error['loc'][-1]) if error['loc'] else 'input'} is {brief(error['input'])}: {error['msg']}"
        for error in errors[:5]
    )
    return f"Bad argument to {call}(): {'; '.join(problems)}."


def chosen_task_id(arguments: ResetArguments, source: TaskSource) -> str | None:
    """The one task asked for, or None if nothing asks for one."""
    draw = [name for name in _DRAWING if getattr(arguments, name) is not None]
    if arguments.task_id is not None:
        if draw:
            raise EpisodeError(f"task_id already names the task, so leave out {' and '.join(draw)}.")
        return arguments.task_id
    mode = arguments.mode or source.mode
    if not draw and arguments.seed is None and source.split is None and mode is None:
        return None

    split = (source.split or "train") if arguments.split is None else arguments.split
    narrowing = narrowing_by(mode, arguments.level, arguments.difficulty, arguments.family)
    index = arguments.index
    if index is None:
        size = narrowed_size(split, narrowing, source.task_file)
        if arguments.seed is None:
            index = _RANDOM.randrange(size)
        else:
            index = arguments.seed if is_endless(split) else arguments.seed % size
    return task_id_at(split, index, narrowing, source.task_file)


def check_fit(arguments: ResetArguments, task: AnyTask) -> None:
    """Refuses the arguments that belong to the other mode."""
    if arguments.mode not in (None, task.mode):
        raise EpisodeError(f"Task {task.task_id!r} is of {task.mode} mode, not of {arguments.mode} mode.")
    if task.mode == "formula" and arguments.max_steps is not None:
        raise EpisodeError("max_steps is for workbook mode. A formula task takes max_attempts.")
    if task.mode == "workbook" and arguments.max_attempts not in (None, 1):
        raise EpisodeError("A workbook is submitted once, so leave out max_attempts. It takes max_steps.")
