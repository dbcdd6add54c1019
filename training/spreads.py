"""What a curriculum expects of a task: how far apart the rewards of its rollouts will be."""

from collections.abc import Iterable, Sequence
from statistics import pstdev

_UNTRIED = 0.7
"""The spread expected where nothing is known, at the level where a group stands."""
_FAMILY_PRIOR, _SIBLINGS_PRIOR = 0.7, 3
"""How many results it takes to outweigh what a family's siblings show, and how many siblings `_UNTRIED`."""
_MEMORY = 0.7
"""What a result still counts for after the family's next one."""
_FADING = 0.998
"""And after any other result. A model changes, so what was hopeless is tried again in time."""

Evidence = dict[str, list[float]]
"""By family at a level: how many results there are, and the sum of their spreads. Old ones count less."""


def spread_of(rewards: Sequence[float]) -> float:
    """0 if they are all alike, and 1 once a few in a group differ from the rest by solving the task, or not.

    To rank such groups further would narrow training to a few families, and a model then forgets the others.
    A little partial credit gives a little.
    """
    return min(4 * pstdev(rewards), 1.0)


def note(evidence: Evidence, level: int, family: str, rewards: Sequence[float]) -> None:
    for entry in evidence.values():
        entry[:] = entry[0] * _FADING, entry[1] * _FADING
    count, total = evidence.get(f"{family}:{level}", (0, 0))
    evidence[f"{family}:{level}"] = [_MEMORY * count + 1, _MEMORY * total + spread_of(rewards)]


def expected_spreads(
    evidence: Evidence, level: int, siblings: Iterable[str], promise: float = 1
) -> list[float]:
    """For each of a group's families at a level. One that is little tried is taken to be like the others.

    `promise`, from 0 to 1, is what the level is thought worth until there are results.
    """
    entries = [evidence.get(f"{family}:{level}", [0, 0]) for family in siblings]
    # Each sibling counts at most once, or the one that is drawn most would speak for them all.
    tried = sum(count / max(count, 1) for count, _ in entries)
    seen = sum(total / max(count, 1) for count, total in entries)
    shared = (seen + _SIBLINGS_PRIOR * _UNTRIED * promise) / (tried + _SIBLINGS_PRIOR)
    return [(total + _FAMILY_PRIOR * shared) / (count + _FAMILY_PRIOR) for count, total in entries]
