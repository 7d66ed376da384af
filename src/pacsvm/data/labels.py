"""Classes from labels and predictions, however they are spelt."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from pacsvm.core.arrays import Array, Integers
from pacsvm.core.features import category
from pacsvm.core.wording import counted, listing, quoted
from pacsvm.data.names import fold
from pacsvm.data.numerals import DASHES, is_missing, plain_number

Label = str | float
_MANY = 20  # up to this many different values can be classes, whatever they look like


def loosely(cell: str) -> str:
    """+1, 1 and 1.0 are one number; Yes, yes and yes. are one word."""
    number = plain_number(cell)
    return fold(cell).removesuffix(".") if number is None else str(number)


def absent_label(spellings: Sequence[str]) -> str | None:
    """Words like None and - can name a class; and so can NA, when there is just one other."""
    words = {"none", *DASHES, *(("na", "null") if len(spellings) == 2 else ())}
    return next((c for c in spellings if is_missing(c) and c.lower() not in words), None)


def classes_of(
    spellings: Sequence[str], counts: Integers, verbatim: bool
) -> tuple[list[Label], list[str]]:
    """The class of each spelling, and a warning. ``verbatim`` spellings are never merged."""
    numbers = [number for cell in spellings if (number := plain_number(cell)) is not None]
    if len(set(numbers) if verbatim else numbers) == len(spellings):
        return list(numbers), []
    if verbatim or len(spellings) <= 2:
        return list(map(category, spellings)), []
    usual: dict[str, str] = {}
    for place in np.argsort(-counts, kind="stable"):
        usual.setdefault(loosely(spellings[place]), spellings[place])
    chosen = [usual[loosely(cell)] for cell in spellings]
    merged = [f"{a!r} as {b!r}" for a, b in zip(spellings, chosen, strict=True) if a != b]
    advice = "To keep them apart, name the label column with --categorical."
    return list(map(category, chosen)), [f"Read the label {listing(merged)}. {advice}"] * bool(
        merged
    )


def against_the_rest(classes: Sequence[Label], positive: str) -> Callable[[Label], Label]:
    distinct = list(dict.fromkeys(classes))
    if (place := _matcher(distinct)(positive)) is None:
        raise ValueError(
            f"--positive {positive!r} is not one of its classes: {quoted(distinct, 12)}"
        )
    chosen = distinct[place]
    if len(distinct) <= 2:
        return lambda label: label
    return lambda label: str(chosen) if label == chosen else f"not {chosen}"


def label_array(labels: Sequence[Label]) -> Array:
    return np.array(labels, dtype=object if isinstance(labels[0], str) else None)


def not_classes(classes: Array, counts: Integers) -> str | None:
    """What these labels look like, if it is not classes."""
    count, rows = len(classes), counts.sum()
    if count <= 2:
        return None
    is_numeric = not any(isinstance(label, str) for label in classes.tolist())
    if is_numeric and classes.dtype.kind not in "mM":
        values = classes.astype(np.float64)
        if np.any(values % 1) and (count > _MANY / 2 or rows < 10 * count):
            return "a continuous measurement"
        are_codes = values.max() - values.min() < count and values.min() in (0, 1)
        is_thin = rows < 10 * count or 50 * counts.min() < counts.max()  # all over, or in its tails
        if _MANY < count <= rows / 2 and (
            4 * np.sum(counts <= 2) > count if are_codes else is_thin
        ):
            return "a measurement"
    return "an identifier or a measurement" if count > max(_MANY / 2, rows / 2) else None


def match_predictions(
    found: Sequence[Any], counts: Integers, classes: Sequence[Any]
) -> tuple[Integers, list[str]]:
    """The class of each different prediction. Any that is none is numbered after the classes."""
    places = list(map(_matcher(classes), found))
    strays = [place for place, match in enumerate(places) if match is None]
    numbers = {p: n for p in strays if (n := plain_number(str(found[p]))) is not None}
    fractions = [place for place, number in numbers.items() if number % 1]
    if (
        len(fractions) > 2
        or counts[fractions].sum() > 0.1 * counts.sum()
        or len(numbers) > max(10, len(classes))
    ):
        raise ValueError(
            f"the predictions look like scores ({quoted((found[p] for p in numbers), 3)}), not "
            "labels; turn them into labels, by a threshold that was fixed without these rows"
        )
    names = quoted(found[place] for place in strays)
    if len(strays) == len(found):
        raise ValueError(f"no prediction ({names}) is one of the classes ({quoted(classes)})")
    for number, place in enumerate(strays, len(classes)):
        places[place] = number
    rows = counted(int(counts[strays].sum()), "row")
    warning = f"The prediction is no class in {rows}, and counts as an error: {names}."
    return np.array(places, dtype=np.int64), [warning] * bool(strays)


def _matcher(classes: Sequence[Any]) -> Callable[[Any], int | None]:
    exact = {label: place for place, label in enumerate(classes)}
    loose: dict[str, int | None] = {}
    for label, place in exact.items():
        key = loosely(str(label))
        loose[key] = None if key in loose else place
    return lambda label: exact.get(label, loose.get(loosely(str(label))))
