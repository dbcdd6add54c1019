"""What a domain is made of: fields, each of which knows how to draw believable values."""

from dataclasses import dataclass, replace
from typing import Any, Literal

from spreadsheet_formula_env.server.tasks.generator.core.terms import Row, require
from spreadsheet_formula_env.server.tasks.grid import Display

Role = Literal["id", "name", "person", "label", "start", "end", "count", "price", "amount", "score", "other"]
NUMBER_ROLES: tuple[Role, ...] = ("count", "price", "amount", "score")


@dataclass(frozen=True, eq=False)
class Field:
    """A column that a table of the domain may have: text from `pool`, or a number from `low` to `high`."""

    header: str
    role: Role
    pool: tuple[str, ...] = ()
    low: float = 0
    high: float = 0
    decimals: int = 0
    display: Display | None = None
    money: bool = False
    earned: bool = False
    """Whether it is money coming in, on which a commission or a bonus could be due."""
    real: tuple[Any, ...] = ()
    """The values on the sheet shown, when the table is a user's own."""

    @property
    def is_whole_money(self) -> bool:
        """Whether it is invented money that is shown without cents."""
        return self.money and not self.decimals and not self.real

    @property
    def missing_noun(self) -> str:
        """What a header such as "Signed" needs after it to be read in a sentence."""
        if self.display == "date":
            return "" if "date" in self.header.lower() else " date"
        return " amount" if self.money and self.header.endswith(("ed", "Paid")) else ""

    @property
    def tiny(self) -> "Field":
        """The same column with small whole numbers, which cost few tokens."""
        return replace(self, role="count", low=2, high=60, decimals=0, display=None)

    def steps(self, row: Row) -> range:
        """The numbers it can hold on this workbook, in units of its last decimal place."""
        unit = 10**self.decimals
        low, high = self.low * unit, self.high * unit
        if self.role in ("count", "price", "amount"):
            low, high = low * row.scale, high * row.scale
            low = max(low, 1) if low > 0 else low
            return range(int(low), max(int(high), int(low) + 4) + 1)
        shift = row.shift if self.display == "date" else 0
        return range(round(low) + shift, round(high) + shift + 1)

    def one(self, row: Row) -> Any:
        return self.many(row, 1)[0]

    def many(self, row: Row, size: int) -> list[Any]:
        if self.pool:
            return row.rng.choices(self.pool, k=size)
        return self._numbers(row.rng.choices(self.steps(row), k=size))

    def different(self, row: Row, size: int) -> list[Any]:
        """Values that are all different."""
        if self.pool:
            return row.rng.sample(self.pool, size)
        steps = self.steps(row)
        return self._numbers(
            row.rng.sample(range(steps.start, max(steps.stop, steps.start + size + 2)), size)
        )

    def beside(self, value: float, steps: int) -> float:
        """The number so many last decimal places away."""
        return round(value + steps / 10.0**self.decimals, self.decimals)

    def round_number(self, row: Row) -> float:
        """A number from the middle of the range, of the kind that people choose as a limit."""
        steps = self.steps(row)
        span = steps.stop - steps.start
        value = steps.start + span * (0.25 + row.rng.random() / 2)
        grain = 10 ** (len(str(max(span // 5, 1))) - 1)
        grain *= 5 if span >= 25 * grain else 1
        if not row.shown and row.chance(0.5):
            grain = 1  # A narrow range has so few round numbers that a typed one could pass for the cell.
        return float(self._numbers([round(value / grain) * grain])[0])

    def ceiling(self, row: Row) -> float:
        """A round number above every value."""
        top = self.steps(row).stop / 10**self.decimals
        grain = 10 ** (len(str(int(top))) - 1)
        return float((top // grain + 1) * grain)

    def round_numbers(self, row: Row, count: int) -> list[float]:
        """Different round numbers, in rising order."""
        found = list(dict.fromkeys(self.round_number(row) for _ in range(count * 2 + 1)))
        require(len(found) >= count)
        return sorted(found[:count])

    def _numbers(self, steps: list[int]) -> list[Any]:
        unit = 10**self.decimals
        return steps if unit == 1 else [step / unit for step in steps]


@dataclass(frozen=True)
class Domain:
    """A kind of table that people keep."""

    sheet: str
    noun: str
    """What one row is, such as "order"."""
    nouns: str
    setting: str
    """What the sheet holds, to finish "This sheet has ..."."""
    fields: tuple[Field, ...]
    product: str = ""
    """What count times price is called."""

    @property
    def real_rows(self) -> int:
        """How many of a user's own rows are shown; 0 for an invented domain."""
        return len(self.fields[0].real) if self.fields else 0
