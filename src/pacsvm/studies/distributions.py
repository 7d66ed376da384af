"""Distributions on finitely many points, so that any classifier's true risk is a finite sum."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from pacsvm.core.arrays import Floats
from pacsvm.core.seeds import stream
from pacsvm.core.synthetic import Examples

POINTS = 1000


@dataclass(frozen=True)
class Recipe:
    rows: int
    features: int
    kernel: str
    chance: Callable[[Floats], Floats]  # of the label +1 at each standard normal point


def _logistic(values: Floats) -> Floats:
    chances: Floats = (1 + np.tanh(values / 2)) / 2
    return chances


RECIPES = {
    "random-labels": Recipe(60, 5, "rbf", lambda x: np.full(len(x), 0.5)),
    "small-sample": Recipe(20, 2, "rbf", lambda x: _logistic(3 * x[:, 0])),
    "many-features": Recipe(80, 200, "rbf", lambda x: _logistic(x[:, :10].sum(axis=1))),
    "noisy-ring": Recipe(300, 2, "rbf", lambda x: np.where((x**2).sum(axis=1) < 1.4, 0.95, 0.05)),
    "noisy-plane": Recipe(300, 10, "linear", lambda x: _logistic(3 * x.sum(axis=1))),
    "rare-class": Recipe(150, 3, "poly", lambda x: _logistic(4 * (x[:, 0] * x[:, 1] - 1.2))),
}


@dataclass(frozen=True, eq=False)
class Distribution:
    """Uniform on ``points``."""

    recipe: Recipe
    points: Floats
    chances: Floats

    def sample(self, rng: np.random.Generator) -> Examples:
        chosen = rng.integers(len(self.points), size=self.recipe.rows)
        is_positive = rng.random(len(chosen)) < self.chances[chosen]
        return Examples(self.points[chosen], np.where(is_positive, 1.0, -1.0))

    def risk(self, says_positive: Floats) -> float:
        """Of a classifier that answers +1 at each point with the given probability."""
        return float(np.mean(self.chances + says_positive * (1 - 2 * self.chances)))


def distribution(name: str) -> Distribution:
    recipe = RECIPES[name]
    points = stream(0, "distribution", name).standard_normal((POINTS, recipe.features))
    return Distribution(recipe, points, recipe.chance(points))
