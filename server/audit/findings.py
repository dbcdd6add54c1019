"""What an audit has counted, and the limits that it must keep to."""

from collections import Counter
from dataclasses import dataclass, field, fields
from enum import StrEnum

from spreadsheet_formula_env.server.audit.blind_policies import best_episode
from spreadsheet_formula_env.server.audit.variety import Variety

MOST_FOR_ONE_FORMULA = 0.35
MOST_FOR_A_BLIND_POLICY = 0.03
MOST_FOR_THE_MEMORISER = 0.15
LEAST_FOR_SLIPS = 0.05
_ENOUGH_TO_AVERAGE = 100
"""Tasks. A handful of one kind can all suit the same formula."""
_ENOUGH_FAMILIES = 10
_LAST_LEVEL_OF_ONE_STEP = 1


class Test(StrEnum):
    REFERENCE = "reference"
    REWRITE = "rewrites"
    LAZY = "lazy"
    HIDDEN_ERRORS = "hidden errors"
    PICKED = "near misses"
    HELD_OUT = "held out"
    UNRELATED = "unrelated"


class Fate(StrEnum):
    """What became of a formula that was meant to be wrong. All but the first earned 1.0."""

    CAUGHT = "caught"
    ESCAPED = "escaped"
    """A fresh draw of the task shows it to be wrong."""
    NEVER_DRAWN = "never drawn"
    """Only data that the task does not draw parts it from the reference. That data may or may not be fair."""
    NEVER_DIFFERS = "never differs"


ALLOWED_SHARE = dict.fromkeys((Test.PICKED, Test.HELD_OUT, Test.UNRELATED), 0.001)
"""Of faults. The other tests allow none."""


@dataclass(frozen=True, slots=True)
class Specimen:
    """A formula that is worth a look."""

    family: str
    test: Test
    kind: str
    task_id: str
    formula: str
    remark: str


@dataclass
class Findings:
    sampled: int = 0
    """Tasks that had every test."""
    quick: int = 0
    """Tasks whose reference was run on plain draws, and not on picked checks."""
    levels: Counter[int] = field(default_factory=Counter)
    tried: Counter[tuple[str, Test]] = field(default_factory=Counter)
    """By family. A survivor is not known to be wrong, and is counted in `fates` alone."""
    faults: list[Specimen] = field(default_factory=list)
    fates: Counter[tuple[str, Fate]] = field(default_factory=Counter)
    """By the kind of change."""
    never_drawn: list[Specimen] = field(default_factory=list)
    slip_credits: list[float] = field(default_factory=list)
    blind_credits: list[dict[str, float]] = field(default_factory=list)
    """For each task sampled, the blind answers that earned any credit."""
    scores_of_one_formula: Counter[str] = field(default_factory=Counter)
    """Summed over the tasks sampled."""
    recalled: Counter[tuple[str, bool]] = field(default_factory=Counter)
    """The memoriser's tasks, by family and by whether it solved them."""
    variety: Variety = field(default_factory=Variety)
    making_seconds: list[float] = field(default_factory=list)
    spot_check_seconds: list[float] = field(default_factory=list)

    def add(self, other: "Findings") -> None:
        for name in (part.name for part in fields(self)):
            total = getattr(self, name)
            total += getattr(other, name)
            setattr(self, name, total)

    @property
    def families(self) -> list[str]:
        return sorted({family for family, _ in self.tried})

    def count(self, test: Test, family: str | None = None) -> tuple[int, int]:
        """The faults, and the formulas tried, in one family or in all."""
        faults = sum(fault.test == test and family in (None, fault.family) for fault in self.faults)
        return faults, sum(self.tried[name, test] for name in ([family] if family else self.families))

    def memorised(self, family: str | None = None) -> tuple[int, int]:
        """The tasks that the memoriser solved, and those that it tried."""
        names = [family] if family else self.families
        solved, missed = (sum(self.recalled[name, right] for name in names) for right in (True, False))
        return solved, solved + missed

    def best_formula(self) -> tuple[str, float]:
        """Of those sent to every task, with its mean score."""
        formula, total = max(self.scores_of_one_formula.items(), key=lambda item: item[1], default=("", 0.0))
        return formula, total / max(self.sampled, 1)

    def mean_slip_credit(self) -> float:
        return sum(self.slip_credits) / max(len(self.slip_credits), 1)

    def failures(self) -> list[str]:
        """The limits that were passed, in words."""
        failed = []
        for test in Test:
            faults, tried = self.count(test)
            if faults > (allowed := int(ALLOWED_SHARE.get(test, 0) * tried)):
                failed.append(f"{test}: {faults:,} of {tried:,} went wrong, and {allowed:,} may")
        if len(self.families) < _ENOUGH_FAMILIES:
            return failed
        solved, tried = self.memorised()
        if tried >= _ENOUGH_TO_AVERAGE and solved > MOST_FOR_THE_MEMORISER * tried:
            failed.append(f"the memoriser solves {solved / tried:.1%}, over {MOST_FOR_THE_MEMORISER:.0%}")
        if self.sampled < _ENOUGH_TO_AVERAGE:
            return failed
        if (mean := self.best_formula()[1]) > MOST_FOR_ONE_FORMULA:
            failed.append(f"one formula averages {mean:.3f}, over {MOST_FOR_ONE_FORMULA}")
        if (paid := best_episode(self.blind_credits)[1]) > MOST_FOR_A_BLIND_POLICY:
            failed.append(f"a blind policy is paid {paid:.3f}, over {MOST_FOR_A_BLIND_POLICY}")
        # A slip in a formula of one step seldom leaves a cell right, and credit goes by results alone.
        one_step = self.levels and max(self.levels) <= _LAST_LEVEL_OF_ONE_STEP
        if not one_step and self.slip_credits and (mean := self.mean_slip_credit()) < LEAST_FOR_SLIPS:
            failed.append(f"slips average a credit of {mean:.3f}, under {LEAST_FOR_SLIPS}")
        return failed
