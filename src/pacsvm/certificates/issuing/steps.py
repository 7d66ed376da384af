"""The one road to a certificate. The command, Python, the workflow and `verify` all take it."""

from dataclasses import dataclass, replace

from pacsvm.certificates.claims.evidence import Evidence
from pacsvm.certificates.claims.guarantees import AtLevel
from pacsvm.certificates.guards.independence import check_independence
from pacsvm.certificates.issuing.conditions import conditions_of
from pacsvm.certificates.issuing.recording import build_certificate
from pacsvm.certificates.record.certificate import Certificate
from pacsvm.certificates.report_data import ReportData
from pacsvm.certificates.request import Request
from pacsvm.certificates.requirements import Requirements, check_combination, requirements_of
from pacsvm.certificates.sources.fit import Fit
from pacsvm.certificates.sources.libsvm import LibsvmFile
from pacsvm.certificates.sources.predictions import Predictions
from pacsvm.certificates.sources.source import Evaluation, FileSource, Source
from pacsvm.certificates.thresholds.selection import Selection, after_a_walk, as_it_is
from pacsvm.core.findings import Finding, doubts_among
from pacsvm.core.parallel import own_threads
from pacsvm.core.progress import Progress, silent
from pacsvm.data.dataset import Dataset
from pacsvm.models.threshold import Threshold

_FILE_SOURCES: dict[str, FileSource] = {
    "fit": Fit(),
    "model": LibsvmFile(),
    "predictions": Predictions(),
}


@dataclass(frozen=True, eq=False)
class Result:
    """A certificate, with all that led to it."""

    dataset: Dataset
    evaluation: Evaluation
    evidence: Evidence  # with the answers as they are certified
    threshold: Threshold | None
    doubts: list[Finding]
    certificate: Certificate

    @property
    def report_data(self) -> ReportData:
        evaluation, classifier = self.evaluation, self.evaluation.classifier
        return ReportData(
            request=evaluation.request,
            reading=str(self.dataset),
            evidence=evaluation.evidence,
            answers=self.evidence.answers,
            rule=evaluation.rule,
            trace=evaluation.trace,
            classifier=classifier,
            made_of=evaluation.made_of if classifier is None else tuple(classifier.describe()),
        )


def source_of(request: Request) -> FileSource:
    return _FILE_SOURCES[request.source]


def issue(
    source: Source, dataset: Dataset, request: Request, progress: Progress = silent
) -> Result:
    try:
        check_combination(request, dataset)
        evaluation = source.examine(dataset, request, progress)
        requirements = requirements_of(request, evaluation.evidence)
    except ValueError as error:
        if dataset.label_guess is None:
            raise
        raise ValueError(f"{error}\n{dataset.label_guess}") from None
    selection = _selection(evaluation, requirements)
    threshold = None
    if evaluation.rule is not None and selection.threshold is not None:
        threshold = Threshold(selection.threshold, evaluation.rule.above, request.abstain)
    if evaluation.classifier is not None:
        evaluation = replace(
            evaluation, classifier=replace(evaluation.classifier, threshold=threshold)
        )

    progress("Checking the rows", 0)
    with own_threads():
        findings = check_independence(dataset, request.repeats_are_real, bool(request.prevalence))
    findings = [
        *findings,
        *evaluation.findings,
        *conditions_of(dataset, evaluation),
        *dataset.findings,
    ]
    certificate = build_certificate(dataset, evaluation, selection, requirements, findings)
    return Result(
        dataset, evaluation, selection.evidence, threshold, doubts_among(findings), certificate
    )


def _selection(evaluation: Evaluation, requirements: Requirements) -> Selection:
    evidence, rule, fixed = evaluation.evidence, evaluation.rule, evaluation.request.threshold
    if not isinstance(evaluation.guarantee, AtLevel):
        return as_it_is(evidence, None)
    if rule is not None and evaluation.walk is not None:
        return after_a_walk(
            evaluation.walk, rule, requirements, evidence, evaluation.guarantee.level
        )
    if rule is not None and fixed is not None:
        evidence = rule.apply(fixed, evidence)
    return as_it_is(evidence, evaluation.guarantee.level, fixed)
