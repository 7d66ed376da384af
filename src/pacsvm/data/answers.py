"""What may stand beside the labels: a model's answers, its scores, and the subgroups."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from pacsvm.core.arrays import Floats, Integers, Mask
from pacsvm.core.wording import counted, listing
from pacsvm.data.labels import class_key, class_named, loosely, match_predictions
from pacsvm.data.refusal import Problem

ABSTAINED = -1  # in the place of a class
UNNAMED = "by"  # the column of subgroups that Python gives without a name
MOST_SUBGROUPS, NO_SUBGROUP = 1000, "(empty)"
EXPECTED = "(the expected result)"  # the label column that a file of passes and fails is given
_LARGEST = 1e300  # an infinite score is still a high one
_POSITIVES = {"1": ("0", "-1"), "true": ("false",), "yes": ("no",)}


@dataclass(frozen=True, eq=False)
class Subgroups:
    codes: Integers  # places among the names
    names: list[str]  # sorted
    column: str


@dataclass(frozen=True, eq=False)
class Answers:
    places: Integers  # of each row, among the classes; what is no class is numbered after them
    names: dict[int, str]  # of those that are no class
    warnings: list[str]


def answers_of(
    found: Sequence[Any],
    codes: Integers,
    classes: dict[Any, int],
    abstain: object,
    are_stated: bool = False,
) -> Answers:
    """From each row's place among the ``found`` spellings. ``classes`` has each label's place.

    If the user has stated the classes, no two spellings of the answers are taken for one.
    """
    word = None if abstain is None else loosely(str(abstain).strip())
    given = [place for place, one in enumerate(found) if loosely(str(one).strip()) != word]
    places, count = np.full(len(found), ABSTAINED), max(classes.values()) + 1
    if not given:
        return Answers(places[codes], {}, [])
    matched, warnings = match_predictions(
        [found[place] for place in given], np.bincount(codes)[given], list(classes), are_stated
    )
    places[given] = np.array([*classes.values(), *range(count, count + len(given))])[matched]
    names = {place: str(one) for place, one in zip(places.tolist(), found, strict=True)}
    strays = {place: name for place, name in names.items() if place >= count}
    # Beside rows of one class, every wrong answer is of a class that they lack.
    return Answers(places[codes], strays, warnings if count > 1 else [])


def rival_is_right(answers: Integers, truth: Integers, has_gaps: bool) -> Mask:
    """What is no class counts against the rival, so a mere spelling must not be taken for that."""
    classes = int(truth.max()) + 1
    if has_gaps:
        raise ValueError(
            "some of the rival's answers are missing, which would count in this model's favour; "
            "fill them in, if need be with the word that --abstain names"
        )
    if classes > 1 and answers.max() >= classes and not np.isin(range(classes), answers).all():
        raise ValueError(
            "the rival gives an answer that is no class, and never gives one of the classes; "
            "spell its answers as the labels are spelt"
        )
    return np.asarray(answers == truth)


def finite_scores(values: Floats) -> Floats:
    return np.asarray(np.clip(values, -_LARGEST, _LARGEST) + 0.0)


def positive_by_custom(labels: Sequence[Any]) -> int | None:
    """For 0/1, ±1, false/true and no/yes. With only the negative class, it is past the labels."""
    keys = [loosely(str(label)) for label in labels]
    for positive, negatives in _POSITIVES.items():
        if any(set(keys) <= {positive, negative} for negative in negatives):
            return keys.index(positive) if positive in keys else len(keys)
    return None


def pass_word(spellings: Sequence[str], positive: str | None) -> str | None:
    """The result that counts as right, in a column of results that has no labels beside it."""
    for word in ("pass", "passed") if positive is None else (positive,):
        if (place := class_named(word, spellings)) is not None:
            return spellings[place]
    if set(map(loosely, spellings)) <= {"fail", "failed"}:
        return positive or "pass"
    return None


def subgroups_of(
    spellings: Sequence[str], codes: Integers, column: str, verbatim: bool, has_counts: bool = False
) -> tuple[Subgroups, list[str]]:
    """Spellings are merged unless that leaves a single one. An empty cell is a subgroup too."""
    is_thin = not has_counts and len(spellings) > max(50, len(codes) / 2)
    if is_thin or len(spellings) > MOST_SUBGROUPS:
        raise Problem(
            f"--by {column!r} has {len(spellings):,} values in {len(codes):,} rows, which is too "
            "many for subgroups; put them into bands first"
        )
    counts, usual = np.bincount(codes), dict[str, str]()
    for place in np.argsort(-counts, kind="stable"):
        usual.setdefault(class_key(spellings[place]), spellings[place] or NO_SUBGROUP)
    chosen = [usual[class_key(cell)] for cell in spellings]
    if verbatim or len(usual) == 1:
        chosen = [cell or NO_SUBGROUP for cell in spellings]
    names, warnings = sorted(set(chosen), key=_in_natural_order), []
    if merged := [
        f"{a!r} as {b!r}" for a, b in zip(spellings, chosen, strict=True) if a and a != b
    ]:
        warnings.append(f"Read the subgroup {listing(merged)}; --categorical keeps them apart.")
    if "" in spellings:
        rows = counted(int(counts[list(spellings).index("")]), "row")
        warnings.append(f"{column!r} is empty in {rows}, taken as the subgroup {NO_SUBGROUP}.")
    return Subgroups(np.array(list(map(names.index, chosen)))[codes], names, column), warnings


def _in_natural_order(name: str) -> tuple[str, int, str]:
    """Site 2 before site 10."""
    stem = name.rstrip("0123456789")
    return stem.casefold(), len(name), name
