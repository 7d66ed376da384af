"""The rules by which pacsvm 0.2 made its records, where they are not today's."""

from dataclasses import dataclass, replace

from pacsvm.certificates.methods import draw
from pacsvm.certificates.record.certificate import Certificate
from pacsvm.certificates.request import Request
from pacsvm.certificates.sources.fit import SavedFit
from pacsvm.certificates.sources.source import Evaluation, Source
from pacsvm.certificates.verification.verdict import Verdict
from pacsvm.core.findings import doubts_among
from pacsvm.core.progress import Progress
from pacsvm.data.dataset import Dataset
from pacsvm.data.labels import look_alikes

_OF_A_CATEGORY = "Rows that share a value of the category"


@dataclass(frozen=True)
class AsInVersion2:
    source: Source

    def examine(self, dataset: Dataset, request: Request, progress: Progress) -> Evaluation:
        source = self.source
        if isinstance(source, SavedFit) and request.method == "mcmc":
            source = replace(source, method=draw.METHOD)  # the draw alone, with all of δ
        evaluation = source.examine(dataset, request, progress)
        # It counted the classes in all the rows, also with groups.
        return replace(evaluation, evidence=replace(evaluation.evidence, known_classes=None))


def check_unsealed_sentences(record: Certificate, verdict: Verdict) -> None:
    """A record of predictions had no seal, and always the same few sentences."""
    units = "rows" if record.groups is None else "groups"
    inequality = "Clopper–Pearson" if record.groups is None else "Waudby-Smith and Ramdas's betting"
    expected = {
        "kind": "estimate" if doubts_among(record.findings) else "certificate",
        "covers": "the model behind the predictions",
        "theorem": f"{inequality} hold-out bound",
        "assumptions": [
            f"The {units} are independent draws from the distribution that future {units} come "
            "from.",
            "The rows are unseen: they had no part in fitting, tuning or choosing the model.",
        ],
    }
    recorded = {name: getattr(record, name) for name in expected}
    recorded["assumptions"] = [a for a in record.assumptions if not a.startswith(_OF_A_CATEGORY)]
    verdict.compare("what it covers and assumes", recorded, expected, "as pacsvm 0.2 wrote")


def old_misreading(record: Certificate, dataset: Dataset) -> str:
    """The readings that made a claim wrong, and are not repeated."""
    if alike := look_alikes(list(map(str, dataset.classes.tolist()))):
        return f". Or pacsvm 0.2 merged the classes {alike}, so that its claim was wrong"
    if len(dataset.y) > record.rows:
        return ". Or pacsvm 0.2 lost rows, as it did after the first stream of a bzip2 or xz file"
    return ""
