"""Saved format version 2. Each entry checks its content, and builds the object that it stands for.

It is kept apart from those objects, so that they can change while the format does not.
"""

import math
from typing import Annotated, Any, Literal

import numpy as np
from pydantic import AfterValidator, ConfigDict, Field

from pacsvm.core.arrays import is_sparse
from pacsvm.core.features import Schema
from pacsvm.core.options import Options, one_of
from pacsvm.models.classifier import Classifier
from pacsvm.models.ensemble import Ensemble, Member
from pacsvm.models.kernels import KERNEL_NAMES, Kernel
from pacsvm.models.perturbations import FeatureMap, Perturbed, Vote
from pacsvm.models.preprocessing import Preprocessing
from pacsvm.models.svm import PairwiseSvm, Svm
from pacsvm.models.views import View

FORMAT, VERSION = "pacsvm classifier", 2


def _array(kinds: str, *dimensions: int) -> AfterValidator:
    def check(value: Any) -> Any:
        is_array = isinstance(value, np.ndarray) or is_sparse(value)
        if not (is_array and value.dtype.kind in kinds and value.ndim in dimensions):
            raise ValueError("should be an array of another type or shape")
        if not np.isfinite(value.data if is_sparse(value) else value).all():
            raise ValueError("holds NaN or infinity")
        return value

    return AfterValidator(check)


Vector = Annotated[Any, _array("f", 1)]
Rows = Annotated[Any, _array("f", 2)]
Indices = Annotated[Any, _array("iu", 1)]
Natural = Annotated[int, Field(ge=0)]
Probability = Annotated[float, Field(ge=0, le=1)]
StoredLabel = bool | int | float | str


def _require_shape(name: str, array: Any, *shape: int) -> None:
    if array is not None and array.shape != shape:
        raise ValueError(f"{name}: the shape is {array.shape}, which does not match {shape}")


class Entry(Options):
    model_config = ConfigDict(allow_inf_nan=False, coerce_numbers_to_str=False)


class KernelEntry(Entry):
    name: Annotated[str, one_of(*KERNEL_NAMES)]
    gamma: Annotated[float, Field(ge=0)]
    coef0: float
    degree: Natural

    def build(self) -> Kernel:
        return Kernel(self.name, self.gamma, self.coef0, self.degree)


class ViewEntry(Entry):
    knots: Rows | None
    ranks: Rows | None
    metric: Annotated[Any, _array("f", 1, 2)] | None

    def build(self, width: int) -> View:
        if self.knots is not None:
            _require_shape("ranks", np.asarray(self.ranks), *self.knots[:width].shape)
        if self.metric is not None:
            _require_shape("metric", self.metric, *[width] * self.metric.ndim)
        return View(self.knots, self.ranks, self.metric)


class SvmEntry(Entry):
    kind: Literal["svm"]
    kernel: KernelEntry
    support: Rows
    weights: Vector
    intercept: float

    def build(self, width: int) -> Svm:
        _require_shape("support", self.support, self.support.shape[0], width)
        _require_shape("weights", self.weights, self.support.shape[0])
        return Svm(self.kernel.build(), self.support, self.weights, self.intercept)


class PairwiseEntry(Entry):
    kind: Literal["pairwise"]
    kernel: KernelEntry
    support: Rows
    sizes: Indices
    weights: Rows
    intercepts: Vector

    def build(self, width: int) -> PairwiseSvm:
        count, classes = int(np.abs(self.sizes).sum()), len(self.sizes)
        _require_shape("support", self.support, count, width)
        _require_shape("weights", self.weights, count, classes - 1)
        _require_shape("intercepts", self.intercepts, math.comb(classes, 2))
        kernel = self.kernel.build()
        return PairwiseSvm(kernel, self.support, self.sizes, self.weights, self.intercepts)


class MemberEntry(Entry):
    view: Natural
    kernel: KernelEntry
    weights: Rows
    share: Probability


class EnsembleEntry(Entry):
    kind: Literal["ensemble"]
    support: Rows
    views: list[ViewEntry]
    members: Annotated[list[MemberEntry], Field(min_length=1)]
    slopes: Rows | None
    offsets: Vector

    def build(self, width: int) -> Ensemble:
        count, views = self.support.shape[0], [view.build(width) for view in self.views]
        _require_shape("support", self.support, count, width)
        _require_shape("slopes", self.slopes, width, len(self.offsets))
        for member in self.members:
            _require_shape("weights", member.weights, count, len(self.offsets))
        members = (
            Member(views[m.view], m.kernel.build(), m.weights, m.share) for m in self.members
        )
        return Ensemble(self.support, tuple(members), self.slopes, self.offsets)


CentreEntry = Annotated[SvmEntry | EnsembleEntry, Field(discriminator="kind")]


class PerturbedEntry(Entry):
    kind: Literal["perturbed"]
    centre: CentreEntry
    scale: Annotated[float, Field(gt=0)]
    view: ViewEntry
    nudge: SvmEntry

    def build(self, width: int) -> Perturbed:
        centre, view, nudge = (
            self.centre.build(width),
            self.view.build(width),
            self.nudge.build(width),
        )
        return Perturbed(centre, self.scale, view, nudge)


class VoteEntry(Entry):
    kind: Literal["vote"]
    centre: CentreEntry
    view: ViewEntry
    kernel: KernelEntry
    landmarks: Rows
    whitener: Rows
    scales: Vector
    means: Rows
    shares: Vector

    def build(self, width: int) -> Vote:
        count = self.landmarks.shape[0]
        _require_shape("landmarks", self.landmarks, count, width)
        _require_shape("whitener", self.whitener, count, count)
        _require_shape("means", self.means, len(self.scales), count + 1)
        _require_shape("shares", self.shares, len(self.scales))
        if self.shares.min() < 0 or abs(self.shares.sum() - 1) > 1e-9:
            raise ValueError("shares: should be probabilities that sum to 1")
        view, kernel = self.view.build(width), self.kernel.build()
        features = FeatureMap(view, kernel, self.landmarks, self.whitener)
        return Vote(self.centre.build(width), features, self.scales, self.means, self.shares)


class ColumnsEntry(Entry):
    width: Natural
    names: tuple[str, ...] | None
    text_columns: tuple[Natural, ...]
    index_base: Literal[0, 1] | None
    file_columns: tuple[str, ...] | None
    verbatim_columns: tuple[Natural, ...]

    def build(self) -> Schema:
        named = self.width if self.names is None else len(self.names)
        if named != self.width or max(self.text_columns, default=-1) >= self.width:
            raise ValueError("columns: the names or text columns do not match the width")
        return Schema(**dict(self))


class PreprocessingEntry(Entry):
    kept: Indices
    fills: Vector | None
    centres: Vector
    scales: Vector
    levels: tuple[tuple[str, ...], ...]
    sparse: bool
    clip: Annotated[float, Field(gt=0)] | None

    def build(self, numbers: int, texts: int) -> Preprocessing:
        for name in ("fills", "centres", "scales"):
            _require_shape(name, getattr(self, name), len(self.kept))
        is_known = (self.kept >= 0) & (self.kept < numbers)
        if len(self.levels) != texts or not np.all(is_known & (self.scales > 0)):
            raise ValueError(
                "preprocessing: does not match the columns, or a scale is not positive"
            )
        return Preprocessing(**dict(self))


class ClassifierEntry(Entry):
    classes: Annotated[list[StoredLabel], Field(min_length=2)]
    class_type: str
    places: list[Natural]
    columns: ColumnsEntry
    preprocessing: PreprocessingEntry | None
    predictor: Annotated[
        SvmEntry | PairwiseEntry | EnsembleEntry | PerturbedEntry | VoteEntry,
        Field(discriminator="kind"),
    ]
    ranges: Rows | None
    witnesses: Rows

    def build(self) -> Classifier:
        schema, texts = self.columns.build(), len(self.columns.text_columns)
        steps = (
            self.preprocessing.build(schema.width - texts, texts) if self.preprocessing else None
        )
        width = schema.width if steps is None else steps.width
        predictor, count = self.predictor.build(width), len(self.classes)
        _require_shape("ranges", self.ranges, 2, schema.width - texts)
        _require_shape("witnesses", self.witnesses, self.witnesses.shape[0], width)
        scored = predictor.scores(predictor.support[:1]).shape[1]
        is_whole = (
            sorted(self.places) == list(range(len(set(self.classes)))) and len(self.places) == count
        )
        if not is_whole or scored > count:
            raise ValueError("classes: do not match their places, or the predictor")
        classes, places = np.array(self.classes, dtype=self.class_type), np.array(self.places)
        return Classifier(schema, steps, predictor, classes, places, self.ranges, self.witnesses)


class ClassRatesEntry(Entry):
    label: StoredLabel
    rows: Natural
    recall: Probability | None
    recall_bound: Probability | None
    predicted: Natural
    precision: Probability | None
    precision_bound: Probability | None


class RecordEntry(Entry):
    """certificate.json. The fields with defaults are those that version 1 lacked."""

    bound: Probability
    randomised_bound: Probability | None
    delta: Annotated[float, Field(gt=0, lt=1)]
    kind: Literal["certificate", "estimate"]
    method: str
    covers: str
    theorem: str
    terms: dict[str, int | float]
    rows: Natural
    prior_rows: Natural
    bound_rows: Natural
    seed: Natural | None
    data_hash: str
    holdout_bound: Probability | None
    majority_error: Probability
    assumptions: list[str]
    warnings: list[str]
    version: str | None = None
    observed_error: Probability | None = None
    groups: Natural | None = None
    per_class: list[ClassRatesEntry] = []
    request: dict[str, Any] | None = None
    classifier_hash: str | None = None
