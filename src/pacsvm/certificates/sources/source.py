"""What every source of answers provides."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Protocol

from pacsvm.certificates.claims.evidence import Evidence
from pacsvm.certificates.claims.guarantees import AtLevel, VoteBound
from pacsvm.certificates.claims.results import FixedSequence
from pacsvm.certificates.record.certificate import Certificate
from pacsvm.certificates.request import Request
from pacsvm.certificates.sources.partition import Partition
from pacsvm.certificates.thresholds.rule import ThresholdRule
from pacsvm.core.arrays import Floats, Integers
from pacsvm.core.findings import Finding
from pacsvm.core.progress import Progress
from pacsvm.data.dataset import Dataset
from pacsvm.models.classifier import Classifier


@dataclass(frozen=True, eq=False, kw_only=True)
class Evaluation:
    request: Request  # with its defaults filled in
    partition: Partition
    method: str
    evidence: Evidence
    guarantee: AtLevel | VoteBound
    findings: Sequence[Finding]
    rule: ThresholdRule | None = None  # if a threshold gives the answers
    walk: FixedSequence | None = None  # and if a requirement chooses it
    holdout_answers: Integers | None = None  # of a classifier that has not seen the bound part
    classifier: Classifier | None = None  # where it can be saved
    fitted: Any = None  # the user's own object, as fitted on the prior part
    made_of: tuple[str, ...] = ()  # where no classifier can describe itself
    trace: Floats | None = None  # the chain's error after each step


class Source(Protocol):
    def examine(self, dataset: Dataset, request: Request, progress: Progress) -> Evaluation:
        """Divide the rows, and answer those of the bound part."""


class FileSource(Source, Protocol):
    """One that a request alone describes, and that `verify` can repeat."""

    def replay(self, record: Certificate, classifier: Classifier | None) -> Source:
        """The same source, with what was saved in the place of what it fits or reads."""
