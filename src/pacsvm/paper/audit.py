"""Compare each printed cell with the regenerated one. Every verdict is computed from the two."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

import numpy as np
from scipy.special import fdtr, fdtri

from pacsvm.core.arrays import Floats
from pacsvm.core.bounds import round_up
from pacsvm.paper.estimates import TableRow, row_of_runs
from pacsvm.paper.printed import PRINTED_RUNS, printed_labels, printed_rows, printed_vectors
from pacsvm.paper.runs import Run
from pacsvm.paper.side_results import SideExperiments
from pacsvm.paper.svm import PaperSvm
from pacsvm.paper.theorem import theorem1_bound

AGREES = "agrees within sampling error"
DIFFERS = "differs"
IMPOSSIBLE = "impossible under Theorem 1"
INPUT = "an input"
UNDECIDED = "too few runs to tell"
NOT_RUN = "not run"
VERDICTS = AGREES, DIFFERS, IMPOSSIBLE, UNDECIDED, NOT_RUN, INPUT
KINDS = BOUND, KL, WEIGHT, VARIANCE, DATA = "Q_D", "KL", "weight", "variance", "training data"

SIGMAS = 4
VARIANCE_LEVEL, WIDEST_AGREEMENT = 0.05, 5  # of the F test; and of the ratio, if it has no power
WIDEST_MEANS = 0.05  # as a share of the printed mean: a test that would pass more has no power
SOLVER_PRECISION = 1e-6  # LIBSVM keeps kernel values in single precision
LIBSVM_TOLERANCE = 1e-3


@dataclass(frozen=True)
class Cell:
    table: str
    kind: str
    name: str
    printed: str  # as printed, since its digits give its rounding
    regenerated: str
    verdict: str
    reason: str
    is_matched: bool = False  # ours agrees with it, though the theorem rules it out


@dataclass(frozen=True, eq=False)
class PrintedCase:
    """One of the paper's two data sets: what it prints, and what the workflow found."""

    printed: Mapping[str, Any]
    model: PaperSvm
    rows: Mapping[str, TableRow]
    experiments: SideExperiments | None  # only if every method ran
    mu_is_given: bool

    @property
    def table(self) -> str:
        return str(self.printed["bounds_table"])

    @property
    def printed_rows(self) -> dict[str, TableRow]:
        return printed_rows(self.printed)

    @property
    def has_printed_support(self) -> bool:
        return printed_labels(self.printed) == self.model.signs.tolist() and np.array_equal(
            printed_vectors(self.printed), self.model.support
        )

    def blind_row(self, delta: float) -> TableRow:
        assert self.experiments is not None
        found = self.experiments
        runs = list(map(Run, found.blind_kls, found.blind_errors, found.blind_tail_errors))
        return row_of_runs("blind", runs, self.rows["E"].draws, len(self.model.signs), delta)

    def printed_value(self, method: str, column: str) -> float:
        return float(self.printed["bounds"][method][column])

    def floor(self, method: str, delta: float) -> float:
        """The least Q_D that eq. (2) allows with the printed KL: its value at Q_S = 0."""
        rows = len(self.printed["support"])
        return theorem1_bound(0.0, self.printed_value(method, "kl"), rows, delta)


def audit(case: PrintedCase) -> list[Cell]:
    cells = list(_support_cells(case))
    for method in case.printed["bounds"]:
        cells += _bound_cells(case, method)
    return cells


def tally(cells: Iterable[Cell]) -> dict[str, Counter[str]]:
    """The verdicts on each kind of cell, from the kind that matters most."""
    counts: dict[str, Counter[str]] = {kind: Counter() for kind in KINDS}
    for cell in cells:
        counts[cell.kind][cell.verdict] += 1
    return {kind: verdicts for kind, verdicts in counts.items() if verdicts}


def _support_cells(case: PrintedCase) -> Iterator[Cell]:
    table, printed, model = case.printed["support_table"], case.printed["support"], case.model
    if not case.has_printed_support:
        reason = "the configured data or SVM give other support vectors"
        for number, row in enumerate(printed, 1):
            yield Cell(table, WEIGHT, f"row {number}", " ".join(row.values()), "", DIFFERS, reason)
        return

    stopping = ""
    if model.gram.shape[1]:  # it is not kept past max_support_vectors
        gap = kkt_gap(model, np.array([float(row["weight"]) for row in printed]))
        meet = "meet" if gap < LIBSVM_TOLERANCE else "do not meet"
        stopping = (
            f"; the printed weights {meet} LIBSVM's default stopping rule (KKT gap {gap:.1e})"
        )
    for number, (row, weight) in enumerate(zip(printed, model.weights, strict=True), 1):
        for column in ("label", "vector"):
            yield Cell(table, DATA, f"{column} {number}", row[column], row[column], INPUT, DATA)
        distance = abs(float(row["weight"]) - weight)
        verdict, reason = AGREES, f"within {SOLVER_PRECISION:g}, the solver's precision"
        if distance > SOLVER_PRECISION:
            verdict, reason = DIFFERS, f"{distance:.4f} from the optimum{stopping}"
        yield Cell(
            table, WEIGHT, f"weight {number}", row["weight"], f"{weight:.9f}", verdict, reason
        )


def kkt_gap(model: PaperSvm, weights: Floats) -> float:
    """LIBSVM's stopping criterion, at its default C = 1, where every row is a support vector."""
    slopes = model.signs - model.gram @ weights
    can_rise = weights < np.maximum(model.signs, 0)
    can_fall = weights > np.minimum(model.signs, 0)
    return float(slopes[can_rise].max() - slopes[can_fall].min())


def _bound_cells(case: PrintedCase, method: str) -> Iterator[Cell]:
    printed, row = case.printed["bounds"][method], case.rows[method]
    columns = {
        "kl": (KL, "KL", row.kl, row.kl_var),
        "kl_var": (VARIANCE, "KL variance", row.kl_var, None),
        "qd": (BOUND, "Q_D", row.qd_paper, row.qd_paper_var),
        "qd_var": (VARIANCE, "Q_D variance", row.qd_paper_var, None),
    }
    for column, text in printed.items():
        kind, name, value, variance = columns[column]
        if value is None:
            verdict, reason = NOT_RUN, row.note
        elif column.endswith("_var"):
            verdict, reason = compare_variances(float(text), value, row.runs)
        else:
            verdict, reason = compare_with_printed(printed, column, row)

        if verdict == AGREES and not case.has_printed_support:
            verdict, reason = DIFFERS, f"the SVM is another one, though the values are {reason}"
        is_matched = False
        if column == "qd" and float(text) < (floor := case.floor(method, delta=1.0)):
            verdict, is_matched = IMPOSSIBLE, verdict == AGREES
            reason = f"eq. (2) gives at least {floor:.3f}, even at Q_S = 0 and δ = 1; {reason}"
        elif (method, column, verdict) == ("A", "kl", AGREES) and case.mu_is_given:
            verdict, reason = INPUT, "μ is read back from this cell; the paper gives no rule for it"
        twins = [m for m, other in case.printed["bounds"].items() if other.get(column) == text]
        if len(twins) > 1:
            reason += f"; printed identically for {' and '.join(twins)}"
        shown = _format(column, value)
        if value is not None and column.endswith("_var"):
            low, high = (value / fdtri(row.runs - 1, 1e9, p) for p in (0.975, 0.025))
            shown += f" ({low:.1e} to {high:.1e})"
        elif variance is not None:
            shown += f" ± {math.sqrt(variance / row.runs):.1e}"
        if value is not None and row.note:
            shown, reason = f"{shown}†", f"{reason}; {row.note}"
        yield Cell(case.table, kind, f"{method}: {name}", text, shown, verdict, reason, is_matched)


def _format(column: str, value: float | None) -> str:
    if value is None:
        return ""
    if column == "qd":
        return round_up(value, 5)
    return f"{value:.5f}" if column == "kl" else f"{value:.2e}"


def compare_with_printed(printed: Mapping[str, str], column: str, row: TableRow) -> tuple[str, str]:
    """A printed row's "kl" or "qd", against ours."""
    value, variance = (row.kl, row.kl_var) if column == "kl" else (row.qd_paper, row.qd_paper_var)
    assert value is not None
    square = float(printed.get(f"{column}_var", 0)) / PRINTED_RUNS
    if variance is not None:
        square += variance / row.runs
    verdict, reason = compare_means(printed[column], value, math.sqrt(square))
    is_vague = SIGMAS * math.sqrt(square) > WIDEST_MEANS * float(printed[column])
    if verdict == AGREES and (is_vague or row.is_unmixed):
        return UNDECIDED, reason
    return verdict, reason


def compare_means(printed: str, value: float, standard_error: float) -> tuple[str, str]:
    """Agreement is four combined standard errors, plus the printed number's rounding."""
    rounding = 0.5 * 10.0 ** int(Decimal(printed).as_tuple().exponent)
    distance = abs(float(printed) - value)
    verdict = AGREES if distance <= SIGMAS * standard_error + rounding else DIFFERS
    if standard_error == 0:
        return verdict, f"{distance:.4f} apart, and nothing is sampled"
    return verdict, f"{distance:.4f} apart, {distance / standard_error:.1f} standard errors"


def compare_variances(printed: float, value: float, runs: int) -> tuple[str, str]:
    """A two-sided F test. With few runs it rejects nothing, and that is no agreement."""
    ratio = value / printed
    below = float(fdtr(runs - 1, PRINTED_RUNS - 1, ratio))
    p_value = 2 * min(below, 1 - below)
    is_close = 1 / WIDEST_AGREEMENT < ratio < WIDEST_AGREEMENT
    verdict = DIFFERS if p_value < VARIANCE_LEVEL else AGREES if is_close else UNDECIDED
    return verdict, f"ours is {ratio:.2g} times the printed one (F test, p = {p_value:.1g})"


def gain_over_a(rows: Mapping[str, TableRow], column: str) -> tuple[float, TableRow]:
    """How far the best of B–E lies below A, and its row."""
    best = min((rows[method] for method in "BCDE"), key=lambda row: getattr(row, column))
    return getattr(rows["A"], column) - getattr(best, column), best
