"""From a data file to a certificate, a classifier and a report."""

import json
import shlex
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from pacsvm.certificates.estimator import CertifiedSVC
from pacsvm.certificates.existing import Claim, certify_machine
from pacsvm.certificates.issuing import Evidence
from pacsvm.core.arrays import is_sparse
from pacsvm.core.certificate import Certificate
from pacsvm.core.classifier import Classifier, with_width
from pacsvm.core.features import as_features
from pacsvm.formats import saved
from pacsvm.formats.atomic import write_files
from pacsvm.formats.datasets import Dataset, read_dataset
from pacsvm.formats.libsvm_model import read_model

_FITTING = ("method", "kernel", "seed", "delta", "repeats_are_real")
_MODEL = ("model", "unseen", "trained_on", "kernel_choices")


@dataclass(frozen=True, eq=False)
class Certified:
    dataset: Dataset
    classifier: Classifier
    evidence: Evidence
    command: str  # gives the same result again

    @property
    def certificate(self) -> Certificate:
        return self.classifier.certificate_

    def json(self) -> str:
        return json.dumps(self.certificate.to_dict(), indent=2, allow_nan=False) + "\n"


def certify_file(
    path: str, options: Mapping[str, Any], announce: Callable[[str], None]
) -> Certified:
    """``options`` are those of ``pacsvm certify``, by their Python names. None means not given."""
    options = {name: value for name, value in options.items() if value is not None}
    _check_combination(options)
    reading = {name: value for name, value in options.items() if name not in _FITTING + _MODEL}
    dataset = read_dataset(path, **reading)
    announce(f"Read {path}: {dataset}.")
    classifier, evidence = (_with_model if "model" in options else _with_fit)(dataset, options)
    certificate = classifier.certificate_
    warnings = tuple(dict.fromkeys([*certificate.warnings, *dataset.warnings]))
    classifier = replace(classifier, certificate_=replace(certificate, warnings=warnings))
    return Certified(
        dataset, classifier, evidence, _command(path, options | {"seed": certificate.seed})
    )


def write_results(certified: Certified, name: str, folder: Path) -> None:
    from pacsvm.render.report import report_page  # Matplotlib is slow to import

    page = report_page(
        certified.certificate, certified.evidence, name, str(certified.dataset), certified.command
    )
    write_files(
        {
            folder / saved.FILE_NAME: saved.serialise(certified.classifier),
            folder / "report.html": page.encode(errors="replace"),
            folder / "certificate.json": certified.json().encode(),
        }
    )


def _check_combination(options: Mapping[str, Any]) -> None:
    has_model = "model" in options
    for name in ("method", "kernel", "impute") if has_model else _MODEL:
        if options.get(name, False) is not False:
            raise ValueError(
                f"{_flag(name)} {'does not go with' if has_model else 'needs'} --model"
            )
    if has_model and options.get("unseen", False) == options.get("trained_on", False):
        raise ValueError(
            "say whether the model saw these rows: give either --unseen or --trained-on"
        )


def _with_fit(dataset: Dataset, options: Mapping[str, Any]) -> tuple[Classifier, Evidence]:
    model = CertifiedSVC(
        **{name: options[name] for name in _FITTING if name in options and name != "seed"},
        preprocessor="impute" if options.get("impute") else None,
        random_state=options.get("seed"),
        verbose=True,
    ).fit(dataset.X, dataset.y)
    return replace(model._classifier, schema=dataset._schema), model._evidence


def _with_model(dataset: Dataset, options: Mapping[str, Any]) -> tuple[Classifier, Evidence]:
    claim = Claim(
        options.get("unseen", False),
        options["delta"],
        options.get("kernel_choices"),
        options.get("repeats_are_real", False),
    )
    model, schema = read_model(options["model"]), dataset._schema
    if schema.text_columns:
        name = schema.name(schema.text_columns[0])
        raise ValueError(f"a LIBSVM model takes numbers only, but column {name} holds text")
    rows = as_features(dataset.X).numbers
    machine = model.aligned(rows, schema.index_base)
    if is_sparse(rows):
        rows = with_width(rows, machine.support.shape[1])
        schema = replace(schema, width=rows.shape[1])
    X = rows if is_sparse(rows) else dataset.X
    certificate, evidence = certify_machine(machine, model.classes, X, dataset.y, claim)
    return Classifier(schema, None, machine, model.classes, certificate), evidence


def _flag(name: str) -> str:
    return "--" + name.replace("_", "-")


def _command(path: str, options: Mapping[str, Any]) -> str:
    words = ["pacsvm", "certify", f"./{path}" if path.startswith("-") else path]
    for name, value in sorted(options.items()):
        if name == "header":
            words.append("--header" if value else "--no-header")
        elif isinstance(value, bool):
            words += [_flag(name)] * value
        elif value is not None:
            for item in value if isinstance(value, list) else [value]:
                words += [_flag(name), str(item)]
    return shlex.join(words)
