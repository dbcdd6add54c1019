"""Columns and settings that the question does not use, so that the sheet does not give it away."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from spreadsheet_formula_env.server.tasks.generator.core.fields import NUMBER_ROLES, Field
from spreadsheet_formula_env.server.tasks.generator.core.question import Question
from spreadsheet_formula_env.server.tasks.generator.core.scene import WARM_UP, Scene
from spreadsheet_formula_env.server.tasks.generator.core.tables import Column, Matrix, TablePlan
from spreadsheet_formula_env.server.tasks.generator.core.terms import Row, Unsuited
from spreadsheet_formula_env.server.tasks.generator.vocabulary.extras import (
    EXTRA_FIELDS,
    EXTRA_SETTINGS,
    NEUTRAL_HEADINGS,
)
from spreadsheet_formula_env.server.tasks.grid import Display

_ORDER = ("id", "start", "end", "name", "person", "label", "count", "price", "amount", "score")
_MOST_REAL_COLUMNS = 10
_MOST_COLUMNS = 8
_COLUMNS = ((1, 2, 2, 3), (1, 2, 2, 3), (1, 2, 3, 3))
"""How many to add, by difficulty."""
_WARM_UP_WIDTH = 3
"""A warm-up has so few forms that only a choice among like columns keeps its sheet from telling which."""


def add_bystanders(scene: Scene, question: Question) -> None:
    """Adds the columns and settings, and puts them among those that matter."""
    formulas = " ".join(filter(None, question.formulas))
    owners = scene.addresses.owners(formulas)
    text = " ".join((question.what, *scene.notes))
    joined = scene.addresses.joins(formulas)
    main = scene.main
    if scene.domain.real_rows:
        _add_real_columns(scene)
        return
    if main.columns and not (main.across or main.bare):
        rigid = joined or (main in owners and not main.looked_up)
        _add_columns(scene, question, [column for column in main.columns if column in owners], text, rigid)
    if question.under and question.under is question.under.table.columns[0]:
        raise Unsuited  # There is no room for a label beside the answer.
    if not joined and (scene.inputs or scene.level != WARM_UP):
        _add_settings(scene, scene.addresses.resolve(text).lower())


def heading(scene: Scene, question: Question) -> str:
    """The answer's heading. Few people's says exactly what is to go under it."""
    if scene.chance(0.35):
        return question.label
    absent = "|" in question.label or scene.chance(0.4 if question.over or question.spills else 0.2)
    return "" if absent else scene.pick(*NEUTRAL_HEADINGS)


def _looks(field: Field, display: Display | None) -> str:
    """What kind of column it seems at a glance."""
    return "text" if field.pool else display or ("number" if field.role in NUMBER_ROLES else "unknown")


def _add_columns(scene: Scene, question: Question, used: list[Column], text: str, rigid: bool) -> None:
    """`rigid` is for formulas that need their columns side by side."""
    main, rng = scene.main, scene.rng
    taken = {column.header for table in scene.tables for column in table.columns} | {question.label}
    taken |= {cell.header for cell in scene.inputs}
    # An instruction that speaks of "the date" leaves no room for a second one.
    unnamed = [column for column in used if column.say not in text and column.header not in text]
    barred = {_looks(column.field, column.display) for column in unnamed}
    extras = [] if rigid else rng.sample(EXTRA_FIELDS, len(EXTRA_FIELDS))
    spare = [
        field
        for field in rng.sample(scene.unused, len(scene.unused)) + extras
        if field.header not in taken
        and _looks(field, field.display) not in barred
        and not (field in extras and field.header.lower() in text.lower())
        and (field.role != "end" or _start_of(main))
    ]
    wanted = _looks_wanted(scene, used)
    rank, ranks = _ORDER.index("label") if scene.domain.fields else 0, dict[Column, float]()
    for column in main.columns:
        # An invented column stays next to the one that was made before it.
        ranks[column] = rank = rank if column.field.role == "other" else _ORDER.index(column.field.role)
    places = sorted(ranks, key=ranks.__getitem__)
    added = []
    for looks in wanted:
        if field := next(
            (one for one in spare if _looks(one, one.display) == looks), spare[0] if spare else None
        ):
            spare = [one for one in spare if one.header != field.header]
            added.append(_bystander(scene, field))
            ranks[added[-1]] = _ORDER.index(field.role)
    if rigid:
        places = sorted(ranks, key=ranks.__getitem__)
    else:
        for column in added:
            # Most people put what names a record first, and add other columns wherever it suits them.
            names_it = column.field.role == "id" or (column.field.pool and not places[0].field.pool)
            places.insert(0 if names_it else rng.randint(int(scene.level != WARM_UP), len(places)), column)
        # No number moves past a key, so VLOOKUP still finds it to the right.
        key = max((at for at, column in enumerate(places) if column.field.pool and column in used), default=0)
        numeric = [at for at in range(key, len(places)) if places[at].field.role in NUMBER_ROLES]
        for at, column in zip(numeric, rng.sample([places[at] for at in numeric], len(numeric)), strict=True):
            places[at] = column
    main.columns[:] = sorted(places, key=lambda column: isinstance(column, Matrix))


def _looks_wanted(scene: Scene, used: list[Column]) -> list[str]:
    """Of each column to add: mostly like one that matters, after one that names the records. Empty is any."""
    main = scene.main
    wanted = [_looks(column.field, column.display) for column in scene.rng.sample(used, len(used))]
    unnamed = not any(column.field.pool for column in main.columns) and bool(scene.domain.fields)
    names = ["text"] * (unnamed and not scene.by_address)
    if scene.level == WARM_UP:
        return names + (wanted * _WARM_UP_WIDTH)[: max(_WARM_UP_WIDTH - main.width, len(set(wanted)))]
    wanted = [looks for looks in wanted if scene.chance(0.8)]
    count = min(scene.pick(*_COLUMNS[scene.difficulty]), max(1, _MOST_COLUMNS - main.width))
    return (names + wanted + [""] * count)[:count]


def _start_of(table: TablePlan) -> Column | None:
    return next((column for column in table.columns if column.field.role == "start"), None)


def _drawn_once(draw: Callable[[Row], Any]) -> Callable[[Row], Any]:
    """Hidden workbooks keep what the sheet shown has, since nothing depends on it."""
    kept: list[Any] = []

    def once(sheet: Row) -> Any:
        if sheet.shown or not kept:
            kept[:] = [draw(sheet)]
        return kept[0]

    return once


def _dated(scene: Scene, field: Field) -> Field:
    return replace(field, low=scene.first_day, high=scene.today) if field.role == "start" else field


def _bystander(scene: Scene, field: Field) -> Column:
    field, size, start = _dated(scene, field), scene.main.size, _start_of(scene.main)
    if scene.level == WARM_UP and _looks(field, field.display) == "number":
        field = field.tiny

    def draw(sheet: Row) -> list[Any]:
        if field.role == "end" and start:
            return [first and first + sheet.between(1, 45) for first in sheet.all(start)]
        return (field.different if field.role == "id" else field.many)(sheet, size)

    return scene.show(field, _drawn_once(draw))


def _add_settings(scene: Scene, text: str) -> None:
    own = len(scene.inputs)
    count = scene.pick(
        *((0, 0, 0, 1, 2) if not own else (0, 1, 1, 2) if scene.main.columns else (1, 2, 2, 3))
    )
    text += " ".join(cell.header.lower() for cell in scene.inputs)
    for field in scene.rng.sample(EXTRA_SETTINGS, count):
        # One that shares a word with the instruction could be taken for what it speaks of.
        if field.header.lower().split()[0] not in text:
            scene.input(field.header, _drawn_once(_dated(scene, field).one), field.display)
            last = len(scene.inputs) - 1
            scene.inputs.insert(scene.pick(0, last, scene.rng.randint(0, last)), scene.inputs.pop())


def _add_real_columns(scene: Scene) -> None:
    main = scene.main
    if not main.columns or main.across:
        return
    for field in scene.unused[: max(0, _MOST_REAL_COLUMNS - len(main.columns))]:
        scene.show(field, partial(_shuffled, field.real))
    main.columns.sort(key=lambda column: scene.domain.fields.index(column.field))
    _keep_sorted(scene)


def _shuffled(values: Sequence[Any], sheet: Row) -> list[Any]:
    return sheet.rng.sample(values, len(values))


def _sort_key(value: Any) -> Any:
    return value.lower() if isinstance(value, str) else value


def _keep_sorted(scene: Scene) -> None:
    """A user's column that is sorted on the sheet shown stays sorted, since an answer may rely on that."""
    directions: dict[Column, bool] = {}
    for column in scene.main.columns:
        if set(map(type, column.field.real)) in ({str}, {float}):
            keys = list(map(_sort_key, column.field.real))
            if keys[0] != keys[-1] and sorted(keys, reverse=keys[0] > keys[-1]) == keys:
                directions[column], column.redraw = keys[0] > keys[-1], None

    def sort(sheet: Row) -> None:
        for turn, (column, falling) in enumerate(directions.items()):
            keys = list(map(_sort_key, sheet.all(column)))
            order = sorted(range(len(keys)), key=keys.__getitem__, reverse=falling)
            # Whole rows move for the first such column, which keeps the planted ones intact.
            for cells in map(sheet.all, [column] if turn else scene.main.columns):
                cells[:] = [cells[index] for index in order]

    scene.plant(sort)
