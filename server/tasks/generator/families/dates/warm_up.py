"""Level 0: one part of each date, or the days between two."""

from spreadsheet_formula_env.server.tasks.generator.core.python_answers import day
from spreadsheet_formula_env.server.tasks.generator.core.question import Question
from spreadsheet_formula_env.server.tasks.generator.core.scene import Scene
from spreadsheet_formula_env.server.tasks.generator.parts.cases import value_cases
from spreadsheet_formula_env.server.tasks.generator.parts.warm_ups import by_row, one_step, warm_up


@warm_up("YEAR MONTH DAY")
def warm_up_date(s: Scene) -> Question:
    """The year, month or day of a date."""
    when = by_row(s, s.date(days=900))
    part, words = s.pick(("year", "year"), ("month", "month number"), ("day", "day of the month"))
    return one_step(
        s,
        f"the {words} of {when.say}",
        f"{part.upper()}({when.cell})",
        lambda row: getattr(day(row[when]), part),
        {"it is given as text": lambda row: str(getattr(day(row[when]), part))},
        fills=True,
    )


@warm_up("DAYS DATEDIF", weight=0.5)
def warm_up_days(s: Scene) -> Question:
    """The days from one date to another."""
    start = by_row(s, s.date())
    end = by_row(s, s.end_date(start))
    spans = {"a span of no days": end.of, "a span of more than a year": lambda row: row[end] - 400}
    value_cases(s, start, spans)
    return one_step(
        s,
        f"the days from {start.say} to {end.say}",
        f"{end.cell}-{start.cell}",
        lambda row: row[end] - row[start],
        {"both days count": lambda row: row[end] - row[start] + 1},
        fills=True,
    )
