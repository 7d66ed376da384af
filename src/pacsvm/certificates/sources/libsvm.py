"""A model file that LIBSVM wrote."""

from dataclasses import dataclass, replace

import numpy as np

from pacsvm.certificates.guards.provenance import check_unseen
from pacsvm.certificates.record.certificate import Certificate
from pacsvm.certificates.request import Request
from pacsvm.certificates.sources.given import all_rows_test, on_training_rows, on_unseen_rows
from pacsvm.certificates.sources.source import Evaluation
from pacsvm.core.parallel import own_threads
from pacsvm.core.progress import Progress
from pacsvm.data.dataset import Dataset
from pacsvm.data.file_schema import as_file_schema
from pacsvm.data.formats.libsvm_model import LibsvmModel, read_model
from pacsvm.models.classifier import Classifier, ranges_of
from pacsvm.models.kernels import Kernel
from pacsvm.models.predictor import predictions
from pacsvm.models.svm import PairwiseSvm, Svm


@dataclass(frozen=True, eq=False)
class LibsvmFile:
    saved: Classifier | None = None  # in the place of the file

    def examine(self, dataset: Dataset, request: Request, progress: Progress) -> Evaluation:
        classifier = self.saved or _imported(read_model(str(request.model)), dataset)
        svm = classifier.predictor
        if request.trained_on and not isinstance(svm, Svm):
            raise ValueError(
                f"the model has {len(classifier.classes_)} classes, and on its training rows only "
                "two can be certified; give it new rows, with --unseen"
            )
        test = all_rows_test(dataset, request, "the given LIBSVM model", classifier.classes_)
        rows = classifier.rows_of(dataset.rebased(as_file_schema(classifier.schema).index_base))
        with own_threads():
            if isinstance(svm, Svm) and request.trained_on:
                evaluation = on_training_rows(test, svm, rows, signs=[])
            else:
                warnings = check_unseen(svm.support, rows)
                evaluation = on_unseen_rows(test, predictions(svm, rows), warnings)
        return replace(evaluation, classifier=classifier)

    def replay(self, record: Certificate, classifier: Classifier | None) -> "LibsvmFile":
        return LibsvmFile(classifier)


def _imported(model: LibsvmModel, dataset: Dataset) -> Classifier:
    schema = dataset.schema
    assert schema is not None
    if schema.text_columns:
        name = schema.name(schema.text_columns[0])
        raise ValueError(f"a LIBSVM model takes numbers only, but column {name} holds text")
    support, schema = model.aligned(dataset.features.numbers, schema)
    kernel = Kernel(model.kernel, **model.parameters)
    predictor: Svm | PairwiseSvm
    if len(model.labels) == 2:  # LIBSVM's f is positive for its first label
        labels, predictor = (
            model.labels[::-1],
            Svm(kernel, support, model.weights[:, 0], -float(model.rho[0])),
        )
    else:
        labels = model.labels
        predictor = PairwiseSvm(kernel, support, model.sizes, model.weights, -model.rho)
    ranges = ranges_of(dataset.features) if schema == dataset.schema else None
    return Classifier(schema, None, predictor, labels, np.arange(len(labels)), ranges, support[:0])
