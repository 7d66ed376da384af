"""From a classifier to the tree that `schema.py` describes."""

from functools import singledispatch
from typing import Any

from pacsvm.certificates.store.packing import digest, pack
from pacsvm.models.classifier import Classifier
from pacsvm.models.ensemble import Ensemble
from pacsvm.models.kernels import Kernel
from pacsvm.models.perturbations import Perturbed, Vote
from pacsvm.models.svm import PairwiseSvm, Svm
from pacsvm.models.views import View

Tree = dict[str, Any]
_COLUMNS = ("width", "names", "text_columns", "index_base", "file_columns", "verbatim_columns")
_STEPS = ("kept", "fills", "centres", "scales", "levels", "sparse", "clip")


def is_plain_label(label: object) -> bool:
    return isinstance(label, str | int | float)


def classifier_hash(classifier: Classifier) -> str | None:
    """None if it cannot be saved."""
    return digest(*pack(encode(classifier))) if _has_plain_labels(classifier) else None


def encode(classifier: Classifier) -> Tree:
    if not _has_plain_labels(classifier):
        label = classifier.classes_[0]
        raise ValueError(f"only numbers and text can be saved as labels, not {label!r}")
    return {
        "classes": classifier.classes_.tolist(),
        "class_type": classifier.classes_.dtype.str,
        "places": classifier.places.tolist(),
        "columns": _fields(classifier.schema, *_COLUMNS),
        "preprocessing": classifier.preprocessing and _fields(classifier.preprocessing, *_STEPS),
        "predictor": _tree(classifier.predictor),
        **_fields(classifier, "ranges", "witnesses"),
    }


def _has_plain_labels(classifier: Classifier) -> bool:
    labels = pack(classifier.classes_.tolist())[0]
    return classifier.classes_.dtype.kind not in "mM" and all(map(is_plain_label, labels))


def _fields(thing: object, *names: str) -> Tree:
    return {name: _tree(getattr(thing, name)) for name in names}


@singledispatch
def _tree(value: object) -> Any:
    return value


@_tree.register
def _(kernel: Kernel) -> Tree:
    numbers = {"gamma": float(kernel.gamma), "coef0": float(kernel.coef0)}
    return _fields(kernel, "name", "degree") | numbers


@_tree.register
def _(view: View) -> Tree:
    return _fields(view, "knots", "ranks", "metric")


@_tree.register
def _(svm: Svm) -> Tree:
    return {"kind": "svm", **_fields(svm, "kernel", "support", "weights", "intercept")}


@_tree.register
def _(svm: PairwiseSvm) -> Tree:
    return {
        "kind": "pairwise",
        **_fields(svm, "kernel", "support", "sizes", "weights", "intercepts"),
    }


@_tree.register
def _(ensemble: Ensemble) -> Tree:
    views = list(dict.fromkeys(member.view for member in ensemble.members))
    return {
        "kind": "ensemble",
        "views": list(map(_tree, views)),
        "members": [
            {"view": views.index(member.view), **_fields(member, "kernel", "weights", "share")}
            for member in ensemble.members
        ],
        **_fields(ensemble, "support", "slopes", "offsets"),
    }


@_tree.register
def _(perturbed: Perturbed) -> Tree:
    return {"kind": "perturbed", **_fields(perturbed, "centre", "scale", "view", "nudge")}


@_tree.register
def _(vote: Vote) -> Tree:
    return {
        "kind": "vote",
        **_fields(vote, "centre", "scales", "means", "shares"),
        **_fields(vote.features, "view", "kernel", "landmarks", "whitener"),
    }
