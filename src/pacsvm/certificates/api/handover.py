"""A certificate as Python returns it: with all that ``write_results`` needs."""

import warnings
from dataclasses import replace

from pacsvm.certificates.record.certificate import Certificate
from pacsvm.certificates.record.sentences import ESTIMATE
from pacsvm.certificates.road import Issued
from pacsvm.certificates.store.rows import rows_file_of
from pacsvm.certificates.store.seals import sealed


def handed_over(issued: Issued) -> Certificate:
    """It lists its rows if `verify` could not get them again from a file and a saved classifier."""
    certificate, exhibit, dataset = issued.certificate, issued.exhibit, issued.dataset
    if certificate.classifier_hash is None or issued.outcome.fitted is not None:
        exhibit = replace(exhibit, classifier=None)
        certificate = replace(certificate, classifier_hash=None)
    if exhibit.classifier is None or dataset.groups is not None or dataset.subgroups is not None:
        certificate = sealed(replace(certificate, rows_file=rows_file_of(exhibit)))
    for doubt in issued.doubts:
        warnings.warn(f"{ESTIMATE} {doubt}", stacklevel=3)
    object.__setattr__(certificate, "_exhibit", exhibit)
    return certificate
