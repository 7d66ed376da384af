"""From a data set and its split to evidence: of the bound part, and of a pilot."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from pacsvm.certificates.claims.evidence import Evidence, Label
from pacsvm.certificates.request import Request
from pacsvm.certificates.requirements import prevalence_of
from pacsvm.certificates.sources.source import Split
from pacsvm.certificates.thresholds.starts import Pilot
from pacsvm.core.arrays import Integers
from pacsvm.data.dataset import Dataset


def empty_evidence(dataset: Dataset, request: Request, labels: Sequence[Label]) -> Evidence:
    """Evidence without rows, which is enough to tell what can be claimed."""
    none = np.zeros(0, dtype=np.int64)
    return Evidence(
        labels=labels,
        truth=none,
        answers=none,
        groups=None if dataset.groups is None else none,
        rival_is_right=None if dataset.rival_is_right is None else none > 0,
        subgroups=None if dataset.subgroups is None else none,
        prevalence=prevalence_of(request.prevalence, labels),
        may_abstain=request.abstain is not None,
        is_of_one_class=len(dataset.classes) == 1,
    )


def bound_evidence(dataset: Dataset, split: Split, answers: Integers) -> Evidence:
    """``answers`` are those for the bound part."""
    partition, rival = split.partition, dataset.rival_is_right
    rows = partition.bound_part
    evidence = replace(
        empty_evidence(dataset, split.request, partition.plain_labels),
        truth=partition.truth[rows],
        answers=answers,
        groups=partition.groups_of(rows),
        counts=None if dataset.counts is None else dataset.counts[rows],
        known_classes=partition.known_classes,
        rival_is_right=None if rival is None else rival[rows],
    )
    if dataset.subgroups is None:
        return evidence
    codes, names = dataset.subgroups.codes[rows], dataset.subgroups.names
    if dataset.groups is None:  # then the list is that of the bound part
        is_listed = np.bincount(codes, minlength=len(names)) > 0
        codes = (np.cumsum(is_listed) - 1)[codes]
        names = [name for name, listed in zip(names, is_listed, strict=True) if listed]
    return replace(evidence, subgroups=codes, subgroup_names=names)


def pilot_of(dataset: Dataset, split: Split, evidence: Evidence) -> Pilot:
    """``evidence`` has rows of the prior part, scored by a model that has not seen them."""
    partition = split.partition
    groups = partition.groups_of(partition.bound_part)
    units = float(len(partition.bound_part) if groups is None else len(np.unique(groups)))
    if dataset.subgroups is not None:
        counts = np.bincount(dataset.subgroups.codes[partition.prior_part])
        units = float(units * counts[counts > 0].min() / counts.sum())
    prevalence = prevalence_of(split.request.prevalence, evidence.labels)
    return Pilot(replace(evidence, prevalence=prevalence), units)
