"""The codes of the findings that are shown beside the verdict, and those of older records."""

from collections.abc import Sequence

from pacsvm.core.findings import Finding, assumption

NOT_MET = "not_met"
NEVER_PREDICTED, NO_BETTER_THAN_GUESSING = "never_predicted", "no_better_than_guessing"
SHORTCOMINGS = (NEVER_PREDICTED, NO_BETTER_THAN_GUESSING)
COSTS, UNANSWERED = "costs", "unanswered"
CONTEXT = (COSTS, UNANSWERED)  # without which a bound can be misread
_OLDER = "older_format"
_OPENINGS = {
    "Not met:": NOT_MET,
    "It never predicts": NEVER_PREDICTED,
    "The bound is": NO_BETTER_THAN_GUESSING,
}


def migrated_findings(assumptions: Sequence[str], warnings: Sequence[str]) -> list[Finding]:
    """Formats 1 to 3 stored only sentences, whose openings will not change any more."""
    findings = [assumption(_OLDER, text) for text in assumptions]
    for text in warnings:
        code = next((code for start, code in _OPENINGS.items() if text.startswith(start)), _OLDER)
        is_doubt = text.startswith("This is an estimate")
        findings.append(Finding(code, "doubt" if is_doubt else "warning", text))
    return findings
