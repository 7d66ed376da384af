"""What requirements, subgroups, a rival and a prevalence add to a certificate's small print."""

from itertools import zip_longest

import numpy as np

from pacsvm.certificates.guards.findings import Findings
from pacsvm.certificates.sources.source import Evaluation
from pacsvm.core.wording import counted, listing, quote, quoted
from pacsvm.data.answers import EXPECTED
from pacsvm.data.dataset import Dataset


def conditions_of(dataset: Dataset, evaluation: Evaluation) -> Findings:
    request, evidence, assumptions = evaluation.request, evaluation.evidence, []
    if request.require:
        assumptions.append("The requirements were stated before any result on these rows was seen.")
    if request.threshold is not None:
        assumptions.append("The threshold was fixed without these rows.")
    if evidence.rival_is_right is not None:
        assumptions.append("The rival had not seen these rows either.")
    if evidence.prevalence is not None:
        labels = map(quote, evidence.labels)
        shares = zip_longest(labels, evidence.prevalence, fillvalue="a class without rows")
        stated = listing((f"{label} {share:.6g}" for label, share in shares), 30)
        assumptions.append(f"Among future rows, the classes have these shares: {stated}.")
    findings = Findings(tuple(assumptions))
    scores, fixed = evidence.scores, request.threshold
    if scores is not None and fixed is not None and not scores.min() <= fixed <= scores.max():
        warning = (
            f"The threshold {fixed:g} lies outside the scores, which run from {scores.min():g} to "
            f"{scores.max():g}."
        )
        findings += Findings(warnings=(warning,))
    if evidence.is_of_one_class and dataset.label != EXPECTED:
        warning = (
            f"Every row is of class {quoted(dataset.classes.tolist())}, so this bounds that "
            "class's recall, and says nothing of false alarms or precision."
        )
        findings += Findings(warnings=(warning,))
    findings += _without_a_threshold(evaluation)
    return findings + _of_the_rest(dataset, evaluation) + _of_subgroups(dataset, evaluation)


def precision_notes(evaluation: Evaluation, threshold: float | None) -> list[str]:
    """Probabilities very near 1 can differ only in digits that a float32 lacks."""
    scores = evaluation.evidence.scores
    if (
        evaluation.walk is None
        or scores is None
        or threshold is None
        or not 0.999 < threshold < 1.001
    ):
        return []
    with np.errstate(over="ignore"):
        changed = int(np.sum((scores.astype(np.float32) >= threshold) != (scores >= threshold)))
    if not changed:
        return []
    return [
        "The threshold holds only for float64 scores: in float32, "
        f"{counted(changed, 'tested row')} would get another answer. Log odds are safe in both."
    ]


def _without_a_threshold(evaluation: Evaluation) -> Findings:
    """A fit's requirement on a class usually sets one. Say why this one did not."""
    request, known = evaluation.request, evaluation.evidence.known_classes
    is_on_a_class = any(":" in name for name in request.require)
    if (
        request.source not in ("fit", "estimator")
        or evaluation.rule is not None
        or not is_on_a_class
    ):
        return Findings()
    why = "the estimator gives no scores, or the prior part lacks the required class"
    if known != 2:
        why = f"that takes two classes, and the prior part has {known}"
    warning = f"No threshold was set: {why}. So the usual answers were tested."
    return Findings(warnings=(warning,))


def _of_the_rest(dataset: Dataset, evaluation: Evaluation) -> Findings:
    rest = dataset.rest
    if rest is None:
        return Findings()
    name = quote(f"not {rest.positive}")
    merged = listing((f"{quote(label)} ({rows:,})" for label, rows in rest.rows.items()), 30)
    findings = Findings(warnings=(f"These classes became {name}: {merged}.",))
    if evaluation.evidence.prevalence is not None:
        mix = f"Among future rows, the classes within {name} are mixed as they are in these rows."
        warning = f"The prevalence is stated for {name} as a whole, so this assumes: {mix}"
        findings += Findings((mix,), warnings=(warning,))
    if rest.look_alikes:
        doubt = (
            f"{quoted(rest.look_alikes)} counts as {name}, and may be {quote(rest.positive)} by "
            "another name. If so, spell them alike. If not, name the label column with "
            "--categorical; in Python, merge the other classes yourself."
        )
        findings += Findings(doubts=(doubt,))
    return findings


def _of_subgroups(dataset: Dataset, evaluation: Evaluation) -> Findings:
    if dataset.subgroups is None:
        return Findings()
    listed, names = evaluation.evidence.subgroup_names, dataset.subgroups.names
    assumed = (
        f"The claims, and a pass, cover the {counted(len(listed), 'subgroup')} that the record "
        "lists, and no other."
    )
    findings = Findings((assumed,))
    if evaluation.walk is not None:
        findings += Findings(("The listed subgroups are all that there are.",))
    if absent := sorted(set(names) - set(listed)):
        warning = f"No tested row is in the subgroup {quoted(absent)}, so nothing is claimed of it."
        findings += Findings(warnings=(warning,))
        if evaluation.walk is not None:
            doubt = (
                f"a threshold's proof needs every subgroup to be tested, and {quoted(absent)} is "
                "not. Merge such small subgroups into others, or fix the threshold."
            )
            findings += Findings(doubts=(doubt,))
    if dataset.groups is not None and evaluation.request.require:
        early = np.bincount(
            dataset.subgroups.codes[evaluation.partition.prior_part], None, len(names)
        )
        if late := [name for name, rows in zip(names, early, strict=True) if not rows]:
            warning = (
                f"The subgroup {quoted(late)} is not in the prior part. It had to meet the "
                "requirements too, and each of its claims holds by itself; but with groups, the "
                "confidence of the pass as a whole covers only the others."
            )
            findings += Findings(warnings=(warning,))
    return findings
