"""Distributions on finitely many points, so that any classifier's true rates are finite sums."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from pacsvm.core.arrays import Floats, Integers
from pacsvm.core.seeds import stream

POINTS, GROUPS = 1000, 400


@dataclass(frozen=True, eq=False)
class Sample:
    rows: Floats
    classes: Integers
    groups: Integers | None = None


@dataclass(frozen=True, eq=False)
class Distribution:
    """A draw is a point, or a whole group of points, chosen evenly."""

    draws: int  # in a sample
    kernel: str
    points: Floats
    chances: Floats  # of each class at each point
    groups: Integers | None = None  # each point's
    is_sorted: bool = False  # a sample lists its rows by their class
    has_blank_prior: bool = False  # f₀ is zero and the tilt steep, so a sampler fits the noise

    def sample(self, rng: np.random.Generator) -> Sample:
        groups = None
        if self.groups is None:
            chosen = rng.integers(len(self.points), size=self.draws)
        else:
            drawn = rng.integers(GROUPS, size=self.draws)
            groups, chosen = np.nonzero(drawn[:, None] == self.groups)
        below = np.cumsum(self.chances[chosen], axis=1)[:, :-1] < rng.random((len(chosen), 1))
        classes = below.sum(axis=1)
        order = np.argsort(classes * self.is_sorted, kind="stable")
        return Sample(
            self.points[chosen][order], classes[order], None if groups is None else groups[order]
        )

    def risk(self, answers: Floats) -> float:
        """Of a classifier that answers each class at each point with the given probability."""
        return 1 - self._rate(np.sum(answers * self.chances, axis=1), np.ones(len(answers)))

    def class_rates(self, answers: Floats) -> Floats:
        """Each class's recall and precision; 1 where it never occurs, so that no claim is false."""
        hits = answers * self.chances
        return np.array(
            [
                [self._rate(hits[:, c], among[:, c]) for among in (self.chances, answers)]
                for c in range(answers.shape[1])
            ]
        )

    def _rate(self, hits: Floats, among: Floats) -> float:
        if not among.any():
            return 1.0
        if self.groups is None:
            return float(hits.sum() / among.sum())
        right, rows = np.bincount(self.groups, hits), np.bincount(self.groups, among)
        return float(np.mean(right[rows > 0] / rows[rows > 0]))


Maker = Callable[[np.random.Generator], Distribution]


def _softmax(scores: Floats) -> Floats:
    powers = np.exp(scores - scores.max(axis=1, keepdims=True))
    chances: Floats = powers / powers.sum(axis=1, keepdims=True)
    return chances


def _independent(
    rows: int, features: int, kernel: str, scores: Callable[[Floats], Floats]
) -> Maker:
    """Standard normal points. ``scores`` are the classes' log odds, or only the second class's."""

    def make(rng: np.random.Generator) -> Distribution:
        points = rng.standard_normal((POINTS, features))
        found = scores(points)
        found = np.column_stack([0 * found, found]) if found.ndim == 1 else found
        return Distribution(rows, kernel, points, _softmax(found))

    return make


def _grouped(correlation: float, sizes: tuple[int, ...], is_sorted: bool = False) -> Maker:
    """A group shares a part of its features and of the noise in its labels, which are then fixed.

    Where sizes differ the small groups are the noisy ones, so a mean over rows would be too low.
    """

    def make(rng: np.random.Generator) -> Distribution:
        counts = rng.choice(sizes, GROUPS)
        groups = np.repeat(np.arange(GROUPS), counts)
        values = np.sqrt(correlation) * rng.standard_normal((GROUPS, 5))[groups]
        values += np.sqrt(1 - correlation) * rng.standard_normal(values.shape)
        noise = values[:, 4] * np.where(counts[groups] < max(sizes) / 2, 2.0, 0.7)
        classes = (values[:, 0] + values[:, 1] + noise > 0).astype(int)
        return Distribution(50, "auto", values[:, :4], np.eye(2)[classes], groups, is_sorted)

    return make


DISTRIBUTIONS = {
    "random-labels": _independent(60, 5, "auto", lambda x: 0 * x[:, 0]),
    "small-sample": _independent(20, 2, "auto", lambda x: 3 * x[:, 0]),
    "many-features": _independent(80, 200, "rbf", lambda x: x[:, :10].sum(axis=1)),
    "noisy-ring": _independent(300, 2, "auto", lambda x: np.sign(1.4 - (x**2).sum(1)) * np.log(19)),
    "noisy-plane": _independent(300, 10, "linear", lambda x: 3 * x.sum(axis=1)),
    "rare-class": _independent(150, 3, "poly", lambda x: 4 * (x[:, 0] * x[:, 1] - 1.2)),
    "blank-prior": lambda rng: replace(
        _independent(80, 40, "linear", lambda x: 0 * x[:, 0])(rng), has_blank_prior=True
    ),
    "three-classes": _independent(150, 3, "auto", lambda x: 3 * x),
    "six-uneven-classes": _independent(100, 6, "auto", lambda x: 4 * x - 2.5 * np.arange(6)),
    "weak-groups": _grouped(0.2, (4,)),
    "strong-groups": _grouped(0.98, (6,)),
    "unequal-groups": _grouped(0.8, (1, 1, 2, 15)),
    "sorted-groups": _grouped(0.9, (5,), is_sorted=True),
}


def distribution(name: str) -> Distribution:
    return DISTRIBUTIONS[name](stream(0, "distribution", name))
