"""The model files that LIBSVM's svm-train writes."""

import math
from dataclasses import dataclass, replace

import numpy as np
from scipy import sparse

from pacsvm.core.arrays import Array, Matrix
from pacsvm.core.classifier import with_width
from pacsvm.core.kernels import Kernel
from pacsvm.core.machine import KernelMachine
from pacsvm.formats.atomic import PathLike
from pacsvm.formats.libsvm import read_rows, usual_but_absent
from pacsvm.formats.text import decode, naming, read_bytes

_KERNELS = {
    "linear": ("linear", ()),
    "polynomial": ("poly", ("gamma", "coef0", "degree")),
    "rbf": ("rbf", ("gamma",)),
    "sigmoid": ("sigmoid", ("gamma", "coef0")),
}
_Header = dict[str, list[str]]


@dataclass(frozen=True, eq=False)
class LibsvmModel:
    machine: KernelMachine  # column i is index i; positive for classes[1]
    classes: Array
    base: int

    def aligned(self, rows: Matrix, base: int | None) -> KernelMachine:
        """The machine over the columns of ``rows``, whose first has index ``base``, if any."""
        rows, support = sparse.csr_array(rows), self.machine.support
        if base is None:
            base, width = self.base, support.shape[1] - self.base
            if width > rows.shape[1]:
                raise ValueError(f"the model has {width} features, but the data {rows.shape[1]}")
        if self.base < base:
            raise ValueError("the model uses index 0, but the data's indices start at 1")
        support = support[:, base:]
        for side, other, name in ((support, rows, "data"), (rows, support, "model")):
            if (column := usual_but_absent(side, other.indices)) is not None:
                raise ValueError(
                    f"the features do not match: the {name} never use index {column + base}; does "
                    "one side count from 0 and the other from 1?"
                )
        return replace(
            self.machine, support=with_width(support, max(support.shape[1], rows.shape[1]))
        )


def read_model(path: PathLike) -> LibsvmModel:
    with naming(path):
        return _parse(read_bytes(path))


def _parse(content: bytes) -> LibsvmModel:
    if b"svm_type" not in content[:200].replace(b"\0", b""):
        raise ValueError(
            "this is not a LIBSVM model file. A pickle is never loaded; for a scikit-learn model, "
            "call pacsvm.certify from Python"
        )
    lines = [line.strip() for line in decode(content, None)[0].split("\n")]
    if "SV" not in lines:
        raise ValueError("the model has no SV line; the file may be cut short")
    end = lines.index("SV")
    header = {words[0]: words[1:] for line in lines[:end] if (words := line.split())}
    kind = " ".join(header.get("svm_type", []))
    if kind not in ("c_svc", "nu_svc"):
        what = "a regression model" if "svr" in kind else "not a two-class classifier"
        raise ValueError(f"svm_type {kind!r} is {what}; only c_svc and nu_svc can be certified")
    if (classes := _numbers(header, "nr_class")[0]) != 2:
        raise ValueError(f"the model has {classes:g} classes; only two can be certified")
    kernel = _kernel(header)

    rows = read_rows(lines[end + 1 :], first_line=end + 2)
    if len(rows.heads) != (declared := _numbers(header, "total_sv")[0]) or not rows.heads:
        raise ValueError(f"total_sv is {declared:g}, but {len(rows.heads)} support vectors follow")
    weights = np.array(_numbers({"weight": rows.heads}, "weight", len(rows.heads)))
    machine = KernelMachine(kernel, rows.matrix, weights, -_numbers(header, "rho")[0])
    first, second = (int(v) if v.is_integer() else v for v in _numbers(header, "label", 2))
    return LibsvmModel(machine, np.array([second, first]), rows.base)  # f > 0 means the first


def _kernel(header: _Header) -> Kernel:
    kind = " ".join(header.get("kernel_type", []))
    if kind not in _KERNELS:
        raise ValueError(f"kernel_type {kind!r} cannot be evaluated from the rows' features")
    name, needed = _KERNELS[kind]
    values = {key: _numbers(header, key)[0] for key in needed}
    degree = values.pop("degree", 3.0)
    if degree < 0 or not degree.is_integer() or values.get("gamma", 0) < 0:
        raise ValueError(
            "the kernel's degree should be a whole number, and it and gamma at least 0"
        )
    return Kernel(name, degree=int(degree), **values)


def _numbers(header: _Header, key: str, count: int = 1) -> list[float]:
    if key not in header:
        raise ValueError(f"the model lacks its {key} line")
    try:
        values = [float(word) for word in header[key]]
    except ValueError:
        values = []
    if len(values) != count or not all(map(math.isfinite, values)):
        raise ValueError(f"the model's {key} should be {count} finite number(s)")
    return values
