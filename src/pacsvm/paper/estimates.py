"""KL, Q_S and Q_D: from a method's runs to its row of Table III or IV."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from pacsvm.paper.diagnostics import Mixing, is_unmixed
from pacsvm.paper.runs import Run
from pacsvm.paper.svm import PaperSvm
from pacsvm.paper.theorem import theorem1_bound

TABLE_COLUMNS = (
    *("method", "kl", "kl_var", "qs"),
    *("qd_paper", "qd_paper_var", "qd_theorem", "qd_theorem_var"),
)
LATER_COLUMNS = ("qd_inferred", "qd_inferred_var")  # after any note: released columns stay in place


@dataclass(frozen=True)
class TableRow:
    """Means and variances over the runs. A ``note`` says why they are absent, or unreliable."""

    method: str
    kl: float | None = None
    kl_var: float | None = None
    qs: float | None = None
    qd_paper: float | None = None
    qd_paper_var: float | None = None
    qd_theorem: float | None = None
    qd_theorem_var: float | None = None
    qd_inferred: float | None = None
    qd_inferred_var: float | None = None
    note: str = ""
    # The rest is in no table. The paper's claims are judged by it.
    runs: int = 0
    draws: int = 0
    test_error: float | None = None
    test_error_var: float | None = None
    ess: float | None = None
    rhat: float | None = None
    normal_gaps: Sequence[float] = ()
    normal_gaps_var: Sequence[float] = ()

    @property
    def is_unmixed(self) -> bool:
        return is_unmixed(self.ess, self.rhat)


def row_of_runs(method: str, runs: Sequence[Run], draws: int, rows: int, delta: float) -> TableRow:
    """Each run has ``draws`` draws, and the training set ``rows`` rows."""
    kls = [run.kl for run in runs]
    by_draws = [theorem1_bound(run.error, run.kl, draws, delta) for run in runs]
    by_rows = [theorem1_bound(run.error, run.kl, rows, delta) for run in runs]
    inferred = [theorem1_bound(run.tail_error, run.kl, draws, delta) for run in runs]
    tested = [run.test_error for run in runs if run.test_error is not None]
    gaps = np.array([run.normal_gaps for run in runs])
    return TableRow(
        method,
        kl=float(np.mean(kls)),
        kl_var=float(np.var(kls, ddof=1)),
        qs=float(np.mean([run.error for run in runs])),
        qd_paper=float(np.mean(by_draws)),
        qd_paper_var=float(np.var(by_draws, ddof=1)),
        qd_theorem=float(np.mean(by_rows)),
        qd_theorem_var=float(np.var(by_rows, ddof=1)),
        qd_inferred=float(np.mean(inferred)),
        qd_inferred_var=float(np.var(inferred, ddof=1)),
        runs=len(runs),
        draws=draws,
        test_error=float(np.mean(tested)) if tested else None,
        test_error_var=float(np.var(tested, ddof=1)) if tested else None,
        normal_gaps=gaps.mean(axis=0).tolist(),
        normal_gaps_var=gaps.var(axis=0, ddof=1).tolist(),
    )


def with_mixing(row: TableRow, mixing: Mixing) -> TableRow:
    """With a note if the chain has not mixed."""
    return replace(row, ess=mixing.ess, rhat=mixing.rhat, note=mixing.flag)


def empty_row(method: str, model: PaperSvm, limit: int) -> TableRow:
    reason = f"{len(model.weights)} support vectors exceed the configured limit of {limit}"
    return TableRow(method, note=reason)
