"""A classifier that we fit ourselves."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from pacsvm.certificates.claims.allocation import Level
from pacsvm.certificates.claims.results import FixedSequence
from pacsvm.certificates.methods.method import BoundPart, Choice, Method, method_named
from pacsvm.certificates.record.certificate import Certificate
from pacsvm.certificates.request import Request
from pacsvm.certificates.sources.evidence import bound_evidence, empty_evidence, smallest_part
from pacsvm.certificates.sources.fit_threshold import scored
from pacsvm.certificates.sources.growth import shares_from
from pacsvm.certificates.sources.preparation import Prepared, Setup, grown, prepare, set_up
from pacsvm.certificates.sources.source import Evaluation
from pacsvm.certificates.thresholds.goal import ThresholdGoal
from pacsvm.certificates.thresholds.starts import Pilot, needs_a_pilot, plan_sequence
from pacsvm.core.features import as_features
from pacsvm.core.findings import Finding, assumption, warning
from pacsvm.core.parallel import own_threads
from pacsvm.core.progress import Progress
from pacsvm.core.seeds import stream
from pacsvm.core.wording import listing
from pacsvm.data.cells import cited
from pacsvm.data.dataset import Dataset
from pacsvm.models.classifier import Classifier, ranges_of
from pacsvm.models.predictor import predicted_leads, predictions
from pacsvm.models.training import HeldOut
from pacsvm.models.transformers import fit_transformer, take

WITNESSES = 100
ASSUMPTIONS = (
    assumption("unseen", "Nothing was fitted to, or selected by, these rows beforehand."),
    assumption(
        "fixed_settings",
        "The seed, δ and other settings were not chosen by comparing results on these rows.",
    ),
)


@dataclass(frozen=True, eq=False, kw_only=True)
class Fit:
    transformer: Any = None  # the user's, unfitted; its output is not standardised again
    # For studies: by kernel, what fits of the same rows and seed share; and a method of their own.
    shared: dict[str, Prepared] | None = None
    method: Method | None = None

    def examine(self, dataset: Dataset, request: Request, progress: Progress) -> Evaluation:
        setup, transformer = self._set_up(dataset, request), None
        features, partition = dataset.features, setup.partition
        if self.transformer is not None:
            rows, rng = partition.prior_part, stream(setup.seed, "prior")
            X, y = take(dataset.X, rows), dataset.y[rows]
            transformer = fit_transformer(self.transformer, X, y, rng)
            features = as_features(transformer.transform(dataset.X))

        shared = {} if self.shared is None else self.shared
        method = self.method or method_named(setup.method)
        with own_threads():
            if setup.kernel not in shared:
                shared[setup.kernel] = prepare(features, setup, progress, scale=transformer is None)
            steps, prior_fit = shared[setup.kernel].preprocessing, shared[setup.kernel].prior_fit
            progress("Scoring the bound part", 0)
            holdout_answers, level = prior_fit.f0_answers, Level.whole(request.delta)
            choice = method.choose(prior_fit, level, stream(setup.seed, setup.method), progress)

            seen = partition.prior_part[:WITNESSES]
            if setup.chooses_threshold or choice.predictor is not prior_fit.learnt.f0:
                seen = np.concatenate([seen, partition.bound_part[:WITNESSES]])
            classifier = Classifier(
                schema=dataset.schema or features.schema,
                preprocessing=steps,
                predictor=choice.predictor,
                classes_=dataset.classes,
                places=np.searchsorted(dataset.classes, partition.labels),
                ranges=ranges_of(features[partition.prior_part]),
                witnesses=steps.apply(features[seen]),
            )
            evaluation = _justified(dataset, setup, method, choice, prior_fit.part, classifier)
        if setup.goal is None:
            return replace(evaluation, holdout_answers=holdout_answers, fitted=transformer)
        walk = _walk(dataset, setup, setup.goal, prior_fit.learnt.held_out)
        return replace(evaluation, walk=walk, fitted=transformer)

    def replay(self, record: Certificate, classifier: Classifier | None) -> "SavedFit":
        assert classifier is not None
        stored = record.threshold if record.is_before_0_4 else None
        return SavedFit(classifier, record.terms, record.walk, record.prior_share, stored)

    def _set_up(self, dataset: Dataset, request: Request) -> Setup:
        setup = set_up(dataset, request)
        if self.shared is not None and setup.kernel in self.shared:
            return set_up(dataset, setup.request, self.shared[setup.kernel].share)
        if self.transformer is not None:
            return setup
        with own_threads():
            return grown(dataset, setup)


@dataclass(frozen=True, eq=False)
class SavedFit:
    classifier: Classifier
    terms: Mapping[str, float]
    walk: FixedSequence | None
    share: float | None  # None in a record from before the prior part could grow
    stored: float | None = None  # see ThresholdRule
    method: Method | None = None  # in the place of today's of that name

    def examine(self, dataset: Dataset, request: Request, progress: Progress) -> Evaluation:
        setup, classifier = set_up(dataset, request), self.classifier
        if self.share is not None and self.share != (first := setup.partition.share):
            if first is None or self.share not in shares_from(first):
                raise ValueError(f"no fit of these data has the prior share {self.share}")
            setup = set_up(dataset, request, self.share)
        method, predictor = self.method or method_named(setup.method), classifier.predictor
        if not isinstance(predictor, method.returns):
            raise ValueError(f"the classifier is not of the kind that {setup.method} returns")
        labels = setup.partition.labels.tolist()
        if (own := classifier.classes_[classifier.places].tolist()) != labels:
            raise ValueError(
                f"the labels are swapped or renamed, or the seed is another: the data have "
                f"{labels[:6]} where the classifier has {own[:6]}"
            )
        with own_threads():
            part = setup.bound_part(classifier.rows_of(dataset.X)[setup.partition.bound_part])
            choice = Choice(predictor, predictions(predictor, part.rows), self.terms)
            evaluation = _justified(dataset, setup, method, choice, part, classifier)
            if setup.goal is not None:
                if setup.goal.claim != (self.walk and self.walk.claim):
                    raise ValueError("its threshold was chosen for another requirement")
                rule = replace(setup.goal.rule, stored=self.stored)
                return replace(evaluation, walk=self.walk, rule=rule)
            if not method.keeps_f0:
                return evaluation
            return replace(evaluation, holdout_answers=choice.f0_answers(part))


def _walk(
    dataset: Dataset, setup: Setup, goal: ThresholdGoal, held_out: HeldOut | None
) -> FixedSequence | None:
    if goal.claim is None:
        return None
    request, pilot = setup.request, None
    if needs_a_pilot(goal.claim, dataset.groups is not None):
        rows, scores = (
            empty_evidence(dataset, request, setup.partition.plain_labels),
            np.zeros((0, 2)),
        )
        if held_out is not None:
            rows = replace(rows, truth=held_out.tested.classes, groups=held_out.tested.groups)
            scores = held_out.scores
        pilot = Pilot(scored(rows, scores, goal.rule), smallest_part(dataset, setup.partition))
    return plan_sequence(goal.claim, goal.limit, goal.rule, pilot, request.delta)


def _justified(
    dataset: Dataset,
    setup: Setup,
    method: Method,
    choice: Choice,
    part: BoundPart,
    classifier: Classifier,
) -> Evaluation:
    guarantee = method.justify(choice, part, Level.whole(setup.request.delta))
    on_trust: tuple[str, ...] = (
        "that only the prior part trained f₀ and set its share; the report's command repeats that",
        *guarantee.on_trust,
    )
    evidence = bound_evidence(dataset, setup.request, setup.partition, choice.answers)
    evidence, rule = replace(evidence, known_classes=part.known_classes), None
    if setup.goal is not None:
        rule = setup.goal.rule
        evidence = replace(
            evidence, scores=predicted_leads(choice.predictor, part.rows, rule.above)
        )
        on_trust += ("that the prior part alone set the thresholds from which a walk starts",)
    return Evaluation(
        request=setup.request,
        partition=setup.partition,
        method=setup.method,
        evidence=evidence,
        rule=rule,
        guarantee=replace(guarantee, on_trust=on_trust),
        findings=[*ASSUMPTIONS, *_text_notes(dataset, classifier)],
        classifier=classifier,
        trace=choice.trace,
    )


def _text_notes(dataset: Dataset, classifier: Classifier) -> Iterator[Finding]:
    """The prior part alone decides what is free text, so it may differ from all the rows."""
    schema, steps = classifier.schema, classifier.preprocessing
    places = () if steps is None else steps.free_texts
    if scored := [schema.name(schema.text_columns[place]) for place in places]:
        yield warning(
            "free_text",
            f"Read as free text: column {listing(scored)}. A saved classifier holds words from it.",
        )
    prose = [cited(column.name) for column in dataset.cells.prose if column.is_feature]
    if len(prose) > len(scored) and not dataset.is_opaque:
        missed = listing(name for name in prose if name not in scored)
        yield warning(
            "one_hot_text",
            f"One-hot encoded, since the training rows have too few sentences: column {missed}. "
            "If it is free text, say so with --text.",
        )
