"""Whether each of the paper's claims holds in a case, given the runs' uncertainty."""

import math
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass

from scipy.special import chdtri, stdtrit

from pacsvm.paper.sensitivity.cases import Finding

HOLDS, FAILS, UNCLEAR, NOT_RUN = "holds", "fails", "unclear", "not run"
CLAIM_LEVEL = 0.01  # two-sided, of each test
SMALL_SPREAD = 0.01  # a run's standard deviation of Q_D
CONVENTIONS = {"qd_paper": "the paper's convention", "qd_theorem": "Theorem 1"}
Methods = Mapping[str, Finding]


@dataclass(frozen=True)
class Judgement:
    verdict: str
    value: float | None = None
    standard_error: float | None = None
    is_unmixed: bool = False


@dataclass(frozen=True)
class PaperClaim:
    title: str
    test: str
    judge: Callable[[Methods, str], Judgement]  # of the methods' findings, and a convention


def by_case(findings: Iterable[Finding]) -> dict[tuple[str, str, str], dict[str, Finding]]:
    cases: dict[tuple[str, str, str], dict[str, Finding]] = {}
    for one in findings:
        cases.setdefault((one.dataset, one.setting, one.value), {})[one.method] = one
    return cases


def _is_lower(better: str, worse: str) -> Callable[[Methods, str], Judgement]:
    """Welch's t test of the difference in mean Q_D."""

    def judge(methods: Methods, column: str) -> Judgement:
        pair = methods[better], methods[worse]
        if any(getattr(one, column) is None for one in pair):
            return Judgement(NOT_RUN)
        gain = getattr(pair[1], column) - getattr(pair[0], column)
        squares = [(getattr(one, f"{column}_var") or 0) / one.runs for one in pair]
        error, margin = math.sqrt(sum(squares)), 1e-9
        if error > 1e-12:
            freedom = error**4 / sum(square**2 for square in squares) * (pair[0].runs - 1)
            margin += stdtrit(freedom, 1 - CLAIM_LEVEL / 2) * error
        verdict = HOLDS if gain > margin else FAILS if gain < -margin else UNCLEAR
        return Judgement(verdict, gain, error, any(one.is_unmixed for one in pair))

    return judge


def _varies_little(methods: Methods, column: str) -> Judgement:
    """By the χ² interval of the largest variance among B–E."""
    run = [methods[letter] for letter in "BCDE" if getattr(methods[letter], column) is not None]
    if not run:
        return Judgement(NOT_RUN)
    worst = max(run, key=lambda one: getattr(one, f"{column}_var"))
    spread, freedom = math.sqrt(getattr(worst, f"{column}_var")), worst.runs - 1
    low, high = (
        spread * math.sqrt(freedom / chdtri(freedom, p))
        for p in (CLAIM_LEVEL / 2, 1 - CLAIM_LEVEL / 2)
    )
    verdict = HOLDS if high < SMALL_SPREAD else FAILS if low > SMALL_SPREAD else UNCLEAR
    is_unmixed = any(one.is_unmixed for one in run)
    return Judgement(verdict, spread, spread / math.sqrt(2 * freedom), is_unmixed)


CLAIMS = (
    PaperClaim("Sampling tightens A", "A's Q_D less B's is above zero", _is_lower("B", "A")),
    PaperClaim(
        "MCMC improves on random sampling", "B's Q_D less C's is above zero", _is_lower("C", "B")
    ),
    PaperClaim(
        "The refined chain improves on MCMC", "C's Q_D less D's is above zero", _is_lower("D", "C")
    ),
    PaperClaim("The density estimate helps", "D's Q_D less E's is above zero", _is_lower("E", "D")),
    PaperClaim(
        "The variance is small",
        f"the standard deviation of Q_D over the runs is under {SMALL_SPREAD} for each of B–E",
        _varies_little,
    ),
)
