"""Level 0: one step of interest or depreciation."""

from spreadsheet_formula_env.server.tasks.generator.core.question import Question
from spreadsheet_formula_env.server.tasks.generator.core.scene import Scene
from spreadsheet_formula_env.server.tasks.generator.core.terms import Row
from spreadsheet_formula_env.server.tasks.generator.parts.cases import odd_cents
from spreadsheet_formula_env.server.tasks.generator.parts.measures import RATES
from spreadsheet_formula_env.server.tasks.generator.parts.warm_ups import (
    BY_ADDRESS,
    by_row,
    one_step,
    warm_up,
)


@warm_up("SLN PRODUCT", BY_ADDRESS)
def warm_up_money(s: Scene) -> Question:
    """A share of an amount, or a step of straight-line depreciation."""
    s.about("Money", "figure", "figures", "a few figures")
    question = _share(s) if s.chance(0.5) else _depreciation(s)
    s.rng.shuffle(s.inputs)
    return question


def _share(s: Scene) -> Question:
    label, names = s.pick(("Loan", ["interest", "fee"]), ("Price", ["tax", "discount"]))
    amount = s.input(label, lambda sheet: sheet.between(11, 999))
    rates = {
        name: s.input(f"{name.title()} rate", lambda sheet: sheet.rng.choice(RATES), "percent")
        for name in names
    }
    name, rate = s.pick(*rates.items())
    return one_step(
        s,
        f"the {name}: {amount.where} times {rate.where}",
        f"{amount.cell}*{rate.cell}",
        lambda sheet: sheet[amount] * sheet[rate],
        {"it is rounded": lambda sheet: round(sheet[amount] * sheet[rate], 1)},
    )


def _depreciation(s: Scene) -> Question:
    cost = s.input("Cost", lambda sheet: sheet.between(20, 99) * 10)
    salvage = s.input("Salvage", lambda sheet: sheet.between(1, 19) * 10)
    life = s.input("Life", lambda sheet: sheet.between(2, 9))

    def lost(sheet: Row) -> object:
        return sheet[cost] - sheet[salvage]

    def yearly_cost(sheet: Row) -> object:
        return sheet[cost] / sheet[life]

    if s.chance(0.25):
        what = f"the value lost: {cost.where} minus {salvage.where}"
        forgotten = {"the salvage is forgotten": lambda sheet: sheet[cost]}
        return one_step(s, what, f"{cost.cell}-{salvage.cell}", lost, forgotten)
    if s.chance(0.33):
        what = f"the cost per year: {cost.where} divided by {life.where}"
        rounded = {"it is rounded": lambda sheet: round(sheet[cost] / sheet[life], 2)}
        return one_step(s, what, f"{cost.cell}/{life.cell}", yearly_cost, rounded)
    return one_step(
        s,
        f"the yearly straight-line depreciation for {cost.where}, {salvage.where} and {life.where}",
        f"SLN({cost.cell},{salvage.cell},{life.cell})",
        lambda sheet: (sheet[cost] - sheet[salvage]) / sheet[life],
        {"the salvage is forgotten": yearly_cost},
    )


@warm_up("PRODUCT", weight=0.5)
def warm_up_rate(s: Scene) -> Question:
    """Each amount times one rate, whose cell the fill must keep pointing at."""
    amount = by_row(s, s.money())
    rate = s.input(s.pick("Tax rate", "Fee rate"), lambda sheet: sheet.rng.choice(RATES), "percent")
    odd_cents(s, amount, amount.of)
    return one_step(
        s,
        f"{amount.say} times {rate.say}",
        f"{amount.cell}*{rate.cell}",
        lambda row: row[amount] * row[rate],
        {"it is rounded": lambda row: round(row[amount] * row[rate], 2)},
        fills=True,
    )
