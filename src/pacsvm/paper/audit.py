"""Compare each printed cell with the regenerated one. Every verdict is computed from the two."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

import numpy as np
from scipy.special import fdtr, ndtr

from pacsvm.core.arrays import Floats
from pacsvm.core.bounds import round_up, theorem1_bound
from pacsvm.paper.estimates import Row
from pacsvm.paper.evidence import Evidence
from pacsvm.paper.model import Model

AGREES = "agrees within sampling error"
DIFFERS = "differs"
IMPOSSIBLE = "impossible under Theorem 1"
INPUT = "an input"

SIGMAS = 4
PRINTED_RUNS = 10
SOLVER_PRECISION = 1e-6  # LIBSVM keeps kernel values in single precision
LIBSVM_TOLERANCE = 1e-3


@dataclass(frozen=True)
class Cell:
    table: str
    name: str
    printed: str  # as printed, since its digits give its rounding
    regenerated: str
    verdict: str
    reason: str


@dataclass(frozen=True, eq=False)
class Case:
    """One of the paper's two data sets: what it prints, and what the workflow found."""

    printed: Mapping[str, Any]
    model: Model
    rows: Mapping[str, Row]
    evidence: Evidence
    runs: int
    mu_is_given: bool

    def printed_value(self, method: str, column: str) -> float:
        return float(self.printed["bounds"][method][column])

    def floor(self, method: str, delta: float) -> float:
        """The least Q_D that eq. (2) allows with the printed KL: its value at Q_S = 0."""
        rows = len(self.printed["support"])
        return theorem1_bound(0.0, self.printed_value(method, "kl"), rows, delta)


def audit(case: Case) -> list[Cell]:
    cells = list(_support_cells(case))
    for method in case.printed["bounds"]:
        cells += _bound_cells(case, method)
    return cells


def _support_cells(case: Case) -> Iterator[Cell]:
    table, printed, model = case.printed["support_table"], case.printed["support"], case.model
    vectors = [[float(value) for value in row["vector"].split()] for row in printed]
    same_rows = np.array_equal(vectors, model.support) and len(vectors) == len(model.signs)
    same_rows = same_rows and [int(row["label"]) for row in printed] == model.signs.tolist()
    if not same_rows:
        reason = "the configured data or SVM give other support vectors"
        for number, row in enumerate(printed, 1):
            yield Cell(table, f"row {number}", " ".join(row.values()), "", DIFFERS, reason)
        return

    gap = kkt_gap(model, np.array([float(row["weight"]) for row in printed]))
    stopping = "meet" if gap < LIBSVM_TOLERANCE else "do not meet"
    for number, (row, weight) in enumerate(zip(printed, model.weights, strict=True), 1):
        for column in ("label", "vector"):
            yield Cell(
                table, f"{column} {number}", row[column], row[column], INPUT, "training data"
            )
        distance = abs(float(row["weight"]) - weight)
        verdict, reason = AGREES, f"within {SOLVER_PRECISION:g}, the solver's precision"
        if distance > SOLVER_PRECISION:
            verdict = DIFFERS
            reason = (
                f"{distance:.4f} from the optimum; the printed weights {stopping} "
                f"LIBSVM's default stopping rule (KKT gap {gap:.1e})"
            )
        yield Cell(table, f"weight {number}", row["weight"], f"{weight:.9f}", verdict, reason)


def kkt_gap(model: Model, weights: Floats) -> float:
    """LIBSVM's stopping criterion, at its default C = 1, where every row is a support vector."""
    slopes = model.signs - model.gram @ weights
    can_rise = weights < np.maximum(model.signs, 0)
    can_fall = weights > np.minimum(model.signs, 0)
    return float(slopes[can_rise].max() - slopes[can_fall].min())


def _bound_cells(case: Case, method: str) -> Iterator[Cell]:
    printed, row = case.printed["bounds"][method], case.rows[method]
    columns = {
        "kl": ("KL", row.kl, row.kl_var),
        "kl_var": ("KL variance", row.kl_var, None),
        "qd": ("Q_D", row.qd_paper, row.qd_paper_var),
        "qd_var": ("Q_D variance", row.qd_paper_var, None),
    }
    for column, text in printed.items():
        name, value, variance = columns[column]
        if value is None:
            verdict, reason = DIFFERS, f"not regenerated: {row.note}"
        elif column.endswith("_var"):
            verdict, reason = compare_variances(float(text), value, case.runs)
        else:
            spread = float(printed.get(f"{column}_var", 0)) / PRINTED_RUNS
            error = math.sqrt(spread + (variance or 0) / case.runs)
            verdict, reason = compare_means(text, value, error)

        if column == "qd" and float(text) < (floor := case.floor(method, delta=1.0)):
            verdict = IMPOSSIBLE
            reason = f"eq. (2) gives at least {floor:.3f}, even at Q_S = 0 and δ = 1; {reason}"
        elif (method, column, verdict) == ("A", "kl", AGREES) and case.mu_is_given:
            verdict, reason = INPUT, "μ is read back from this cell; the paper gives no rule for it"
        twins = [m for m, other in case.printed["bounds"].items() if other.get(column) == text]
        if len(twins) > 1:
            reason += f"; printed identically for {' and '.join(twins)}"
        shown = _format(column, value)
        yield Cell(case.printed["bounds_table"], f"{method}: {name}", text, shown, verdict, reason)


def _format(column: str, value: float | None) -> str:
    if value is None:
        return ""
    if column == "qd":
        return round_up(value, 5)
    return f"{value:.5f}" if column == "kl" else f"{value:.2e}"


def compare_means(printed: str, value: float, standard_error: float) -> tuple[str, str]:
    """Agreement is four combined standard errors, plus the printed number's rounding."""
    rounding = 0.5 * 10.0 ** int(Decimal(printed).as_tuple().exponent)
    distance = abs(float(printed) - value)
    verdict = AGREES if distance <= SIGMAS * standard_error + rounding else DIFFERS
    if standard_error == 0:
        return verdict, f"{distance:.4f} apart, and nothing is sampled"
    return verdict, f"{distance:.4f} apart, {distance / standard_error:.1f} standard errors"


def compare_variances(printed: float, value: float, runs: int) -> tuple[str, str]:
    """A two-sided F test, at the level of four standard errors."""
    ratio = value / printed
    below = float(fdtr(runs - 1, PRINTED_RUNS - 1, ratio))
    tail = min(below, 1 - below)
    verdict = AGREES if tail >= ndtr(-SIGMAS) else DIFFERS
    return verdict, f"ours is {ratio:.2g} times the printed one (F test, p = {2 * tail:.1g})"


def gain_over_a(values: Sequence[float]) -> float:
    """How far the best of B–E lies below A, given the five values in order."""
    return values[0] - min(values[1:])
