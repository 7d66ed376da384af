"""The sensitivity study's table and page of claims."""

from collections import Counter
from collections.abc import Sequence

from pacsvm.paper.diagnostics import UNMIXED_RULE
from pacsvm.paper.sensitivity import claims
from pacsvm.paper.sensitivity.cases import Finding, Settings
from pacsvm.render.paper_tables import stable
from pacsvm.render.tables import csv_text, markdown_grid

COLUMNS = (
    *("dataset", "setting", "value", "method", "support_vectors"),
    *("kl", "kl_var", "qs", "qd_paper", "qd_paper_var", "qd_theorem", "qd_theorem_var"),
    *("test_error", "ess", "rhat", "note"),
)
_VERDICTS = (claims.HOLDS, claims.UNCLEAR, claims.FAILS, claims.NOT_RUN)


def findings_csv(findings: Sequence[Finding]) -> str:
    rows = [[stable(column, getattr(one, column)) for column in COLUMNS] for one in findings]
    return csv_text([COLUMNS, *rows])


def claims_page(findings: Sequence[Finding], defaults: Settings) -> str:
    cases, totals, sections = claims.by_case(findings), [], []
    for claim in claims.CLAIMS:
        judged = {
            case: [claim.judge(methods, column) for column in claims.CONVENTIONS]
            for case, methods in cases.items()
        }
        for place, convention in enumerate(claims.CONVENTIONS.values()):
            counts = Counter(
                (pair[place].verdict, pair[place].is_unmixed) for pair in judged.values()
            )
            totals.append([claim.title, convention, *(_count(counts, v) for v in _VERDICTS)])
        rows = [
            [*case, str(cases[case]["A"].support_vectors), *map(_cell, pair)]
            for case, pair in judged.items()
        ]
        header = ["data set", "setting", "value", "support vectors", *claims.CONVENTIONS.values()]
        sections += [f"## {claim.title}", f"It holds if {claim.test}.", markdown_grid(header, rows)]
    stated = ", ".join(f"{name} = {value}" for name, value in vars(defaults).items())
    parts = [
        "# The paper's claims under other settings",
        f"Each of the {len(cases)} cases moves one setting from these defaults: {stated}.",
        "A claim holds, or fails, only where the runs tell the difference from zero by a two-sided "
        f"test at the level {claims.CLAIM_LEVEL} (Welch's t, or χ² for the variance). With so many "
        "cases, a few verdicts will be chance. The paper's convention puts the number of draws in "
        "the place of m for the sampled methods; Theorem 1 uses the training rows. None of these "
        "numbers is a certificate.",
        f"† A chain in the comparison has not mixed ({UNMIXED_RULE}); do not rely on it.",
        markdown_grid(["claim", "sample size", *_VERDICTS], totals),
        "Below, each verdict has the value that was tested, ± its standard error.",
    ]
    return "\n\n".join([*parts, *sections]) + "\n"


def _count(counts: Counter[tuple[str, bool]], verdict: str) -> str:
    unmixed = counts[verdict, True]
    return f"{counts[verdict, False] + unmixed}" + f" ({unmixed}†)" * bool(unmixed)


def _cell(judgement: claims.Judgement) -> str:
    if judgement.value is None:
        return judgement.verdict
    numbers = f"{judgement.value:.2g} ± {judgement.standard_error:.1g}"
    return f"{judgement.verdict}{'†' * judgement.is_unmixed} ({numbers})"
