"""Tests and labels on each row: flags, statuses, grades and membership of a list."""

import math

from spreadsheet_formula_env.server.tasks.generator.core.ordinary import lookalikes
from spreadsheet_formula_env.server.tasks.generator.core.python_answers import clear_of, distinct, is_exact
from spreadsheet_formula_env.server.tasks.generator.core.question import Question
from spreadsheet_formula_env.server.tasks.generator.core.registry import family
from spreadsheet_formula_env.server.tasks.generator.core.scene import EASY, HARD, MEDIUM, Scene
from spreadsheet_formula_env.server.tasks.generator.core.spelling import digits_of, listed, quoted
from spreadsheet_formula_env.server.tasks.generator.core.terms import Row, require
from spreadsheet_formula_env.server.tasks.generator.parts import conditions
from spreadsheet_formula_env.server.tasks.generator.parts.bands import TIER_NAMES, band_finder
from spreadsheet_formula_env.server.tasks.generator.parts.cases import Draw, cases, compared, value_cases
from spreadsheet_formula_env.server.tasks.generator.parts.filters import Filter, where
from spreadsheet_formula_env.server.tasks.generator.parts.lookups import KeyFinder
from spreadsheet_formula_env.server.tasks.generator.parts.mess import maybe_padded, with_gaps
from spreadsheet_formula_env.server.tasks.generator.parts.repeats import listed_twice
from spreadsheet_formula_env.server.tasks.generator.parts.verdicts import ALERTS, NEUTRAL, PASSES, verdict


def _flag(s: Scene, picked: Filter) -> Question:
    question = verdict(s, picked.say, [picked.cell], picked.holds, s.main)
    first = picked.conditions[0].column
    return with_gaps(s, question, first) if first.field.role != "person" else question


@family("IF", EASY, MEDIUM, weight=3, any_table=True)
def row_flag(s: Scene) -> Question:
    """One of two results, by one condition."""
    return _flag(s, where(s, 1))


@family("IF AND OR", MEDIUM, HARD, weight=2.5, any_table=True)
def multi_condition_flag(s: Scene) -> Question:
    """One of two results, by conditions on several columns."""
    return _flag(s, where(s, s.difficulty + 1, either=s.difficulty == MEDIUM and s.chance(0.4)))


@family("IF IFS AND OR", MEDIUM, HARD, weight=2, any_table=True)
def status_rules(s: Scene) -> Question:
    """A status from rules that are tried in order."""
    first, second, otherwise = s.pick(
        ("Hold", "Review", "Release"),
        ("Red", "Amber", "Green"),
        ("Escalate", "Watch", "Ignore"),
        ("A", "B", "C"),
    )
    rules = where(s, 1), where(s, s.difficulty, either=s.difficulty == HARD and s.chance(0.3))
    one, two = rules[0].cell, rules[1].cell
    return Question(
        "Action",
        f'"{first}" if {rules[0].say}; failing that, "{second}" if {rules[1].say}; otherwise "{otherwise}"',
        [
            f'IF({one},"{first}",IF({two},"{second}","{otherwise}"))',
            f'IFS({one},"{first}",{two},"{second}",TRUE,"{otherwise}")',
        ],
        lambda row: first if rules[0].holds(row) else second if rules[1].holds(row) else otherwise,
        over=s.main,
        opposites={
            "the second rule is tried first": lambda row: (
                second if rules[1].holds(row) else first if rules[0].holds(row) else otherwise
            )
        },
    )


@family("IF IFS LOOKUP", MEDIUM, weight=1.5, any_table=True)
def grade_from_tiers(s: Scene) -> Question:
    """A grade from bands that the instruction lists."""
    score = s.number("score", "amount")
    limits = score.field.round_numbers(s.usual(), s.pick(2, 3))
    names = s.pick(*TIER_NAMES)[: len(limits) + 1]
    require(limits[0] > 0 and score.field.low >= 0 and not score.display)
    band = band_finder(s, score, [-math.inf, *limits])
    value_cases(s, score, {"a 0": 0})
    bands = [(digits_of(limit), name) for limit, name in zip(limits, names[1:], strict=True)][::-1]
    x, lowest = score.cell, quoted(names[0])
    rules = ", otherwise ".join(f'"{name}" for {limit} or more' for limit, name in bands)
    table = f"{{0,{','.join(map(digits_of, limits))}}},{{{','.join(map(quoted, names))}}}"
    question = Question(
        "Band",
        f"a band based on its {score.say}: {rules}, and {lowest} for the rest",
        [
            "".join(f'IF({x}>={limit},"{name}",' for limit, name in bands) + lowest + ")" * len(bands),
            "IFS(" + "".join(f'{x}>={limit},"{name}",' for limit, name in bands) + f"TRUE,{lowest})",
            f"LOOKUP({x},{table})",
        ],
        lambda row: names[band(row)],
        over=s.main,
    )
    return with_gaps(s, question, score)


@family("IF IFS SIGN CHOOSE", EASY, MEDIUM, any_table=True)
def compare_columns(s: Scene) -> Question:
    """Whether one column is above, below or equal to another."""
    first, second = s.pair()
    above, below, same = s.pick(
        ("Over", "Under", "Equal"), ("Higher", "Lower", "Same"), ("Up", "Down", "Level")
    )

    def plant(sheet: Row) -> None:
        row = sheet.at(s.main, sheet.spot(s.main.size))
        row[first] = first.field.beside(row[second], sheet.rng.choice((0, 0, 1, -1)))

    s.plant(plant)
    compared(s, first, second)
    a, b = first.cell, second.cell
    return Question(
        "Comparison",
        f'"{above}" if {first.say} is more than {second.say}, "{below}" if it is less, and '
        f'"{same}" if they are equal',
        [
            f'IF({a}>{b},"{above}",IF({a}<{b},"{below}","{same}"))',
            f'CHOOSE(SIGN({a}-{b})+2,"{below}","{same}","{above}")',
        ],
        lambda row: above if row[first] > row[second] else below if row[first] < row[second] else same,
        over=s.main,
    )


@family("SWITCH IF IFS CHOOSE", MEDIUM, any_table=True)
def value_by_label(s: Scene) -> Question:
    """A number for each of a few labels, and a default."""
    labels = s.label(kinds=4)
    named = [conditions.named_label(s, labels) for _ in range(s.pick(2, 3))]
    *points, default = s.rng.sample((0, 1, 2, 3, 5, 8, 10, 15, 20, 25, 50), len(named) + 1)
    pairs, x = list(zip(named, points, strict=True)), labels.cell
    longer = lookalikes(labels.field, s.pick(*labels.named))
    first, *_, last = sorted(labels.named, key=str.lower)
    outermost = lookalikes(labels.field, first)[1], lookalikes(labels.field, last)[0]
    tried = dict.fromkeys((*labels.named, *longer, *outermost))
    value_cases(s, labels, {f"label {at}": label for at, label in enumerate(tried, 1)})
    table = dict(zip(labels.named, points, strict=True))
    rules = listed([*(f"{n} for {one.say}" for one, n in pairs), f"{default} for anything else"])
    question = Question(
        "Points",
        f"points based on its {labels.say}: {rules}",
        [
            "".join(f"IF({x}={one.cell},{n}," for one, n in pairs) + str(default) + ")" * len(pairs),
            f"SWITCH({x}," + "".join(f"{one.cell},{n}," for one, n in pairs) + f"{default})",
        ],
        lambda row: table.get(row[labels], default),
        over=s.main,
    )
    return with_gaps(s, question, labels)


@family("IF ABS AND", MEDIUM, HARD)
def within_tolerance(s: Scene) -> Question:
    """Whether a measurement is close enough to its target."""
    s.about("Checks", "part", "parts", "our quality checks")
    s.series("Part", lambda sheet: [f"QC-{n}" for n in sheet.rng.sample(range(100, 999), s.main.size)])
    relative = s.difficulty == HARD
    allowed = (
        s.setting("Tolerance", (0.0625, 0.125, 0.25), "percent")
        if relative
        else s.setting("Tolerance", (2, 3, 5, 8))
    )
    nominal = s.column("Nominal", lambda row: row.between(50, 100 + int(400 * row.scale)))

    def margin(row: Row) -> float:
        return float(row[allowed] * (row[nominal] if relative else 1))

    def measure(row: Row) -> float:
        edge = round(margin(row) * 4)
        quarters = edge + row.between(-1, 1) if row.chance(0.5) else row.between(0, 2 * edge)
        return float(row[nominal] + row.rng.choice((-1, 1)) * quarters / 4)

    actual = s.column("Measured", measure)

    def off_by(side: int, quarters: int) -> Draw:
        def draw(row: Row) -> float:
            row[nominal] = 16 * row.between(4, 30)
            return float(row[nominal] + side * (math.floor(margin(row) * 4) + quarters) / 4)

        return draw

    sides = (("over", 1), ("under", -1))
    cases(
        s,
        actual,
        {f"{by} quarters past the limit {word}": off_by(side, by) for word, side in sides for by in (0, 1)},
    )
    limit = f"{allowed.cell}*{nominal.cell}" if relative else allowed.cell
    gap = f"{actual.cell}-{nominal.cell}"
    margin_said = allowed.say
    if relative:
        margin_said = f"Nominal times {allowed.say}" if s.inputs else f"{allowed.say} of Nominal"
    return verdict(
        s,
        f"Measured differs from Nominal, either way, by no more than {margin_said}",
        [f"ABS({gap})<={limit}", f"AND({gap}<={limit},{gap}>=-{limit})"],
        lambda row: (
            clear_of(abs(row[actual] - row[nominal]), margin(row), is_exact(row[allowed])) <= margin(row)
        ),
        s.main,
        PASSES,
        {
            "a value on the limit fails": lambda row: abs(row[actual] - row[nominal]) < margin(row),
            "the share is of Measured": (
                (lambda row: abs(row[actual] - row[nominal]) <= row[allowed] * row[actual])
                if relative
                else None
            ),
        },
    )


@family("COUNTIF MATCH XMATCH ISNUMBER ISNA IF", EASY, MEDIUM, HARD, weight=1.5)
def in_other_list(s: Scene) -> Question:
    """Whether each row's key is in another list."""
    other = s.table(s.pick("Watch List", "Approved", "Archive"), s.pick(3, 4) + 2 * s.difficulty)
    keys = s.key("id", "person")

    def draw(sheet: Row) -> list[str]:
        present = sheet.rng.sample(sheet.all(keys), min(other.size, s.main.size) - 1)
        chosen = distinct(present + keys.field.different(sheet, other.size))[: other.size]
        return sheet.rng.sample(chosen, other.size)

    members = s.series(f"{keys.header} ({other.title})", draw, other)
    x, absent = maybe_padded(s, keys, 1).cell, s.chance(0.3)
    find = KeyFinder(s, members)
    listed_twice(s, members, keys)

    def plant_longer(sheet: Row) -> None:
        require(outside := [key for key in sheet.all(keys)[s.main.skip :] if key not in sheet.all(members)])
        longer = sheet.rng.choice(lookalikes(keys.field, sheet.rng.choice(outside)))
        sheet.all(members)[sheet.between(0, other.size - 1)] = longer

    s.plant(lambda sheet: plant_longer(sheet) if find.partial in sheet.aims else None)
    position = f"MATCH({x},{members.all},0)"
    tests = [f"COUNTIF({members.all},{x})>0", f"ISNUMBER({position})", f"OR({members.all}={x})"]
    return verdict(
        s,
        f"its {keys.say} {'does not appear' if absent else 'appears'} in the list {other.where}",
        [f"COUNTIF({members.all},{x})=0", f"ISNA({position})", f"ISERROR({position})"] if absent else tests,
        lambda row: (find.place(row, row[keys]) is not None) != absent,
        s.main,
        NEUTRAL if other.title == "Archive" else PASSES if (other.title == "Approved") != absent else ALERTS,
    )
