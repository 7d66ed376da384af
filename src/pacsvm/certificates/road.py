"""The one road to a certificate. The command, Python, the workflow and `verify` all take it."""

from dataclasses import dataclass, replace

from pacsvm.certificates.claims.evidence import Evidence
from pacsvm.certificates.claims.guarantees import AtLevel
from pacsvm.certificates.exhibit import Exhibit
from pacsvm.certificates.guards.independence import check_independence
from pacsvm.certificates.record.building import build_certificate
from pacsvm.certificates.record.certificate import Certificate
from pacsvm.certificates.request import Request
from pacsvm.certificates.requirements.conditions import conditions_of
from pacsvm.certificates.requirements.demands import Demands, check_combination, demands_of
from pacsvm.certificates.requirements.judging import Standing, after_a_walk, as_it_is
from pacsvm.certificates.sources.fit import Fit
from pacsvm.certificates.sources.libsvm import LibsvmFile
from pacsvm.certificates.sources.predictions import Predictions
from pacsvm.certificates.sources.source import FileSource, Outcome, Source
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
class Issued:
    """A certificate, with all that led to it."""

    dataset: Dataset
    outcome: Outcome
    evidence: Evidence  # with the answers as they are certified
    threshold: Threshold | None
    doubts: tuple[str, ...]  # which make it an estimate
    certificate: Certificate

    @property
    def exhibit(self) -> Exhibit:
        outcome, classifier = self.outcome, self.outcome.classifier
        return Exhibit(
            request=outcome.request,
            reading=str(self.dataset),
            evidence=outcome.evidence,
            answers=self.evidence.answers,
            dial=outcome.dial,
            trace=outcome.trace,
            classifier=classifier,
            made_of=outcome.made_of if classifier is None else tuple(classifier.describe()),
        )


def source_of(request: Request) -> FileSource:
    return _FILE_SOURCES[request.source]


def issue(
    source: Source, dataset: Dataset, request: Request, progress: Progress = silent
) -> Issued:
    try:
        check_combination(request, dataset)
        outcome = source.examine(dataset, request, progress)
        demands = demands_of(request, outcome.evidence)
    except ValueError as error:
        if dataset.label_guess is None:
            raise
        raise ValueError(f"{error}\n{dataset.label_guess}") from None
    standing = _standing(outcome, demands)
    threshold = None
    if outcome.dial is not None and standing.threshold is not None:
        threshold = Threshold(standing.threshold, outcome.dial.above, request.abstain)
    if outcome.classifier is not None:
        outcome = replace(outcome, classifier=replace(outcome.classifier, threshold=threshold))

    progress("Checking the rows", 0)
    with own_threads():
        findings = check_independence(dataset, request.repeats_are_real, bool(request.prevalence))
    findings += outcome.findings + conditions_of(dataset, outcome)
    certificate = build_certificate(dataset, outcome, standing, demands, findings)
    return Issued(dataset, outcome, standing.evidence, threshold, findings.doubts, certificate)


def _standing(outcome: Outcome, demands: Demands) -> Standing:
    evidence, dial, fixed = outcome.evidence, outcome.dial, outcome.request.threshold
    if not isinstance(outcome.basis, AtLevel):
        return as_it_is(evidence, None)
    if dial is not None and outcome.walk is not None:
        return after_a_walk(outcome.walk, dial, demands, evidence, outcome.basis.level)
    if dial is not None and fixed is not None:
        evidence = dial.set_to(fixed, evidence)
    return as_it_is(evidence, outcome.basis.level, fixed)
