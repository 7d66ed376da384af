"""The sentences that state a certificate."""

from decimal import Context, Decimal
from typing import TYPE_CHECKING

from pacsvm.certificates.claims.metrics import RECALL, metric_of
from pacsvm.certificates.claims.results import Claim
from pacsvm.core.bounds import round_down, round_up
from pacsvm.core.wording import counted, escape_controls, quote, quoted

if TYPE_CHECKING:
    from pacsvm.certificates.record.certificate import Certificate

ESTIMATE = "This is an estimate, not a certificate:"
NOT_MET = "Not met:"
CHECK_THE_LABELS = "Check the labels:"  # starts a warning that comes before any other remedy


def confidence(certificate: "Certificate") -> Decimal:
    return Context(prec=400).subtract(1, Decimal(repr(certificate.delta)))


def side(claim: Claim) -> str:
    return "at most" if metric_of(claim.name).lower_is_better else "at least"


def safe_bound(claim: Claim) -> str:
    assert claim.bound is not None
    rounded = round_up if metric_of(claim.name).lower_is_better else round_down
    return rounded(claim.bound, 4)


def condition(claim_name: str, may_abstain: bool) -> str:
    """The words that follow a recall. Without them, a referred case would seem to be found."""
    return " of those answered" if may_abstain and metric_of(claim_name) is RECALL else ""


def claim_label(claim: Claim, may_abstain: bool) -> str:
    """The claim's name, and the rows that it is about."""
    where = "" if claim.subgroup is None else f" in {quote(claim.subgroup)}"
    return f"{escape_controls(claim.name)}{condition(claim.name, may_abstain)}{where}"


def subject(claim: Claim, may_abstain: bool) -> str:
    """The requirement, as the user wrote it."""
    where = "" if claim.subgroup is None else f" in {quote(claim.subgroup)}"
    limit = f"{side(claim)} {claim.limit:g}{condition(claim.name, may_abstain)}"
    return f"{escape_controls(claim.name)} of {limit}{where}"


def met_or_not(claim: Claim, certificate: "Certificate") -> str:
    if not claim.met:
        return "not met"
    return "met" if certificate.kind == "certificate" else "met by the estimate only"


def verdict_sentence(certificate: "Certificate") -> str:
    """Follows the word pass or fail."""
    required = [claim for claim in certificate.claims if claim.limit is not None]
    names = {claim.name for claim in required}
    subgroups = len({claim.subgroup for claim in required} - {None})
    if certificate.passed:
        percent = f"{confidence(certificate).scaleb(2):f}%"
        where = f", overall and in each of {counted(subgroups, 'subgroup')}" if subgroups else ""
        few = {1: "The requirement is", 2: "Both requirements are"}
        what = few.get(len(names), f"All {len(names)} requirements are")
        return f"{what} shown with {percent} confidence{where}."
    if certificate.kind != "certificate":
        return "This is only an estimate, and an estimate never passes."
    failed = len({claim.name for claim in required if not claim.met})
    if len(names) == 1:
        return "The requirement is not shown."
    return f"{failed} of the {len(names)} requirements {'is' if failed == 1 else 'are'} not shown."


def unmet_lines(certificate: "Certificate") -> list[str]:
    return [text for text in certificate.warnings if text.startswith(NOT_MET)]


def verdict_lines(certificate: "Certificate") -> list[str]:
    if certificate.passed is None:
        return []
    word = "PASS" if certificate.passed else "FAIL"
    return [f"{word}. {verdict_sentence(certificate)}", *unmet_lines(certificate)]


def claim_sentence(certificate: "Certificate") -> str:
    bound, units, risk = round_up(certificate.bound, 4), f"{certificate.rows:,} rows", ""
    if certificate.groups is not None:
        units = f"{certificate.groups:,} groups"
        risk = " on a random row of a new group, where each group counts once,"
    claim = f"the true error of {certificate.covers}{risk} is at most {bound}"
    assumed = "assumed to be independent draws from one distribution"
    if (certificate.request or {}).get("prevalence"):
        assumed = "assumed to be independent draws within each class"
        claim = f"at the stated prevalence, {claim}"
    if certificate.kind != "certificate":
        return (
            f"As an estimate only, which no theorem guarantees, and with the {units} {assumed}, "
            f"{claim} (δ = {certificate.delta:g})."
        )
    seed = "" if certificate.seed is None else "the seed and "
    return (
        f"With probability at least {confidence(certificate):f} over {seed}the {units}, "
        f"{assumed}, {claim} ({certificate.theorem})."
    )


def shortcomings(certificate: "Certificate") -> list[str]:
    """What makes a true bound of little use, and the remedy."""
    request, found = certificate.request or {}, []
    is_ours, is_weighted = certificate.source == "fit", request.get("class_weight") is not None
    is_given = certificate.source in ("model", "predictions")
    weigh = 'weigh the classes with --class-weight balanced (class_weight="balanced")'
    if certificate.source == "estimator":
        weigh = "give the estimator class weights, or require a recall"
    elif not is_ours:
        weigh = "certify it on new rows, with its --score and a recall to --require"
    is_mislabelled = any(text.startswith(CHECK_THE_LABELS) for text in certificate.warnings)
    missed = [one.label for one in certificate.per_class if one.rows and not one.predicted]
    if missed and not (certificate.walk is not None and certificate.passed is False):
        remedy = "label more such rows" if is_ours and is_weighted else weigh
        if is_mislabelled:
            remedy = "see the warning about the labels"
        found.append(f"It never predicts {quoted(missed)} on the rows that tested it; {remedy}.")

    # One class has no baseline; and a requirement on a class gives up error for it.
    bound = float(round_up(certificate.bound, 4))
    on_a_class = any(":" in c.name and c.limit is not None for c in certificate.claims)
    if bound >= certificate.majority_error > 0 and not on_a_class:
        remedy = "label more rows (`pacsvm plan` says how many), or find better features"
        if is_mislabelled:
            remedy = "see the warning about the labels"
        elif certificate.kind != "certificate":
            remedy = "first mend what makes it an estimate"
        elif is_given and (certificate.observed_error or 0) >= certificate.majority_error:
            remedy = "its observed error is no better either, so more rows are unlikely to help"
        elif is_ours and is_weighted:
            remedy = "class weights give up overall error, so judge by each class's bounds"
        elif certificate.majority_error < 0.25:
            remedy = f"judge by each class's bounds, and {weigh}"
        found.append(
            f"The bound is {'vacuous, and ' if bound >= 1 else ''}no better than always guessing "
            f"the majority class (error {certificate.majority_error:.4f} on these rows); {remedy}."
        )
    return found
