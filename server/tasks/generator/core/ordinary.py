"""The ordinary cases that hidden columns hold unasked: zeros, repeats, and one text inside another."""

from typing import Any

from spreadsheet_formula_env.server.tasks.generator.core.fields import Field
from spreadsheet_formula_env.server.tasks.generator.core.terms import Row

_ZERO = 0.4
_REPEAT = 0.5
_CENTS = 0.4
_LOOKALIKE = 0.5


def with_zeros(sheet: Row, cells: list[Any], different: bool) -> None:
    if not sheet.shown and sheet.chance(_ZERO):
        for _ in range(1 if different or len(cells) < 8 else 2):
            cells[sheet.spot(len(cells))] = 0


def with_repeats(sheet: Row, cells: list[Any]) -> None:
    """Ties matter most at the top and the bottom of a ranking."""
    if not sheet.shown and sheet.chance(_REPEAT):
        cells[sheet.spot(len(cells))] = sheet.rng.choice((max, min, sheet.rng.choice))(cells)


def with_cents(sheet: Row, cells: list[Any]) -> None:
    """For sums of money that are shown whole. Quarters are exact in binary, and keep different ones apart."""
    if not sheet.shown and sheet.chance(_CENTS):
        cells[:] = [cell + sheet.between(0, 3) / 4 for cell in cells]


def with_negatives(sheet: Row, cells: list[Any]) -> None:
    """The sheet shown always has one, which is what makes them fair. Some hidden ones have nothing else."""
    share = 0.1 if sheet.shown else sheet.rng.choice((0, 0.2, 0.4, 1))
    surely = sheet.spot(len(cells))
    cells[:] = [0 - cell if at == surely or sheet.chance(share) else cell for at, cell in enumerate(cells)]


def out_of_order(keys: list[str]) -> list[str]:
    """Keys that happened to be sorted on the sheet shown would seem to promise that they always are."""
    return keys[1:] + keys[:1] if keys == sorted(keys) else keys


def lookalikes(field: Field, text: str) -> tuple[str, str]:
    """Two other texts of the field's kind: one that starts with this text, and one that ends with it.

    A label may be the first or last of its vocabulary. Its two sort to either side of it, so that neither
    >= nor <= passes for =.
    """
    if field.role == "id":
        return f"{text}7", f"X{text}"
    if field.role == "person":
        name = text[0].lower() + text[1:]
        after, usual, earliest = f"{text}son", f"Jo{name}", f"A{name}"
    else:
        after, usual, earliest = f"{text} Plus", f"New {text}", f"A {text}"
    return after, usual if usual.lower() < text.lower() else earliest


def one_lookalike(sheet: Row, field: Field, label: str) -> str:
    """Either of the two, but for the first or last label of a vocabulary, the one that sorts beyond it."""
    after, before = lookalikes(field, label)
    either = sheet.rng.choice((after, before))
    if label == min(field.pool, key=str.lower):
        return before
    return after if label == max(field.pool, key=str.lower) else either


def with_lookalike(sheet: Row, field: Field, keys: list[str]) -> None:
    """One key holds another, and stands above it, where a search for part of a text finds it first."""
    if not sheet.shown and len(keys) > 1 and sheet.chance(_LOOKALIKE):
        above, below = sorted(sheet.rng.sample(range(len(keys)), 2))
        if (longer := sheet.rng.choice(lookalikes(field, keys[below]))) not in keys:
            keys[above] = longer


def lookalike_labels(sheet: Row, field: Field, label: str) -> list[str]:
    """Now and then, one more label, which holds this one."""
    return [] if sheet.shown or not sheet.chance(_LOOKALIKE) else [sheet.rng.choice(lookalikes(field, label))]
