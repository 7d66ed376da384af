"""The saved classifier: a zip of plain arrays and one JSON document. It holds no pickle.

docs/architecture.md describes the format. Every version of it must stay readable.
"""

import io
import json
import zipfile
import zlib
from pathlib import Path
from typing import Any

import numpy as np
from scipy import sparse

from pacsvm.core.arrays import Array, is_sparse
from pacsvm.core.certificate import Certificate
from pacsvm.core.classifier import Classifier
from pacsvm.core.concepts import ConceptSpace, Vote
from pacsvm.core.features import Schema
from pacsvm.core.kernels import Kernel
from pacsvm.core.machine import KernelMachine
from pacsvm.core.preprocessing import Preprocessing
from pacsvm.formats.atomic import PathLike, replacing

FORMAT, VERSION = "pacsvm classifier", 1
FILE_NAME = "classifier.npz"


def save(classifier: Any, path: PathLike) -> None:
    """Write a fitted ``CertifiedSVC``, or a loaded classifier, to a file or into a folder."""
    if (transformer := getattr(classifier, "_transformer", None)) is not None:
        raise ValueError(
            f"the preprocessor {type(transformer).__name__} cannot be saved: only the built-in "
            "preprocessing can be stored without a pickle"
        )
    whole = getattr(classifier, "_classifier", classifier)
    if not isinstance(whole, Classifier):
        raise ValueError(f"only a fitted CertifiedSVC can be saved, not {classifier!r}")
    content = serialise(whole)
    with replacing(_file(path)) as file:
        file.write(content)


def load(path: PathLike) -> Classifier:
    """The result has ``predict``, ``decision_function``, ``classes_`` and ``certificate_``."""
    content = _file(path).read_bytes()
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            document = json.loads(archive.read("classifier.json"))
            arrays = {
                name.removesuffix(".npy"): np.load(
                    io.BytesIO(archive.read(name)), allow_pickle=False
                )
                for name in archive.namelist()
                if name.endswith(".npy")
            }
        if (document["format"], document["version"]) == (FORMAT, VERSION):
            return _build(document, arrays)
    except (
        zipfile.BadZipFile,
        zlib.error,
        EOFError,
        LookupError,
        TypeError,
        ValueError,
        RuntimeError,
    ) as error:
        raise ValueError(f"{path} is not a saved classifier, or is damaged ({error!r})") from None
    raise ValueError(
        f"{path} has format version {document['version']!r}, which needs a newer pacsvm"
    )


def _file(path: PathLike) -> Path:
    return Path(path) / FILE_NAME if Path(path).is_dir() else Path(path)


def serialise(classifier: Classifier) -> bytes:
    rule, steps, schema = classifier.rule, classifier.preprocessing, classifier.schema
    machine = rule.space.centre if isinstance(rule, Vote) else rule
    support, kernel = machine.support, machine.kernel
    arrays: dict[str, Array] = {"weights": machine.weights}
    if is_sparse(support):
        arrays |= {"values": support.data, "indices": support.indices, "starts": support.indptr}
    else:
        arrays["support"] = support
    if isinstance(rule, Vote):
        arrays |= {"whitener": rule.space.whitener, "etas": rule.scales}
        arrays |= {"means": rule.means, "shares": rule.shares}
    if steps is not None:
        arrays |= {"kept": steps.kept, "centres": steps.centres, "scales": steps.scales}
        arrays |= {} if steps.fills is None else {"fills": steps.fills}

    classes = [c.item() if isinstance(c, np.generic) else c for c in classifier.classes_.tolist()]
    if classifier.classes_.dtype.kind in "mM" or not all(
        isinstance(c, str | int | float) for c in classes
    ):
        raise ValueError(f"only numbers and text can be saved as labels, not {classes[0]!r}")
    document = {
        "format": FORMAT,
        "version": VERSION,
        "classes": classes,
        "class_type": classifier.classes_.dtype.str,
        "columns": vars(schema),
        "preprocessing": steps
        and {"levels": steps.levels, "sparse": steps.sparse, "clip": steps.clip},
        "kernel": vars(kernel),
        "intercept": machine.intercept,
        "support_shape": support.shape,
        "certificate": classifier.certificate_.to_dict(),
    }
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        with archive.open("classifier.json", "w") as member:
            member.write(json.dumps(document, indent=1).encode())
        for name, array in arrays.items():
            with archive.open(f"{name}.npy", "w", force_zip64=True) as member:
                np.save(member, array, allow_pickle=False)
    return buffer.getvalue()


def _build(document: dict[str, Any], arrays: dict[str, Array]) -> Classifier:
    support: Any = arrays.get("support")
    if support is None:
        parts = arrays["values"], arrays["indices"], arrays["starts"]
        support = sparse.csr_array(parts, shape=tuple(document["support_shape"]))
        support.check_format(full_check=True)
    if arrays["weights"].shape != support.shape[:1]:
        raise ValueError("its weights and support vectors do not match")
    machine = KernelMachine(
        Kernel(**document["kernel"]), support, arrays["weights"], document["intercept"]
    )
    rule: KernelMachine | Vote = machine
    if "shares" in arrays:
        space = ConceptSpace(machine, arrays["whitener"])
        rule = Vote(space, arrays["etas"], arrays["means"], arrays["shares"])
    steps = document["preprocessing"] and Preprocessing(
        kept=arrays["kept"],
        fills=arrays.get("fills"),
        centres=arrays["centres"],
        scales=arrays["scales"],
        levels=tuple(map(tuple, document["preprocessing"]["levels"])),
        sparse=document["preprocessing"]["sparse"],
        clip=document["preprocessing"]["clip"],
    )
    columns: dict[str, Any] = {
        key: tuple(value) if isinstance(value, list) else value
        for key, value in document["columns"].items()
    }
    classes = np.array(document["classes"], dtype=document["class_type"])
    return Classifier(
        Schema(**columns), steps, rule, classes, Certificate(**document["certificate"])
    )
