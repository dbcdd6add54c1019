"""The kinds of task and of answer, which the client and the server both name."""

from typing import Literal, get_args

Mode = Literal["formula", "workbook"]
Feedback = Literal["verdict", "sheet"]
Difficulty = Literal["easy", "medium", "hard"]
AnswerForm = Literal["cell", "fill", "spill"]
ExpectedType = Literal["number", "text", "boolean"]
Grid = list[list[str]]
"""Rows of cells, each written as one would type it."""

DIFFICULTIES: tuple[Difficulty, ...] = get_args(Difficulty)


def level_of(difficulty: Difficulty) -> int:
    return DIFFICULTIES.index(difficulty) + 1


def difficulty_of(level: int) -> Difficulty:
    """The warm-up, level 0, is easy, and every level from 3 up is hard."""
    return DIFFICULTIES[min(max(level, 1), len(DIFFICULTIES)) - 1]
