"""The record of a bound, and the sentence that states it."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, fields
from decimal import Context, Decimal
from typing import Any

from pacsvm.core.bounds import round_up


class Terms(Mapping[str, float]):
    """A mapping that cannot be changed, and that can be pickled and hashed."""

    def __init__(self, values: Mapping[str, float]) -> None:
        self._values = dict(values)

    def __getitem__(self, name: str) -> float:
        return self._values[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._values)

    def __len__(self) -> int:
        return len(self._values)

    def __hash__(self) -> int:
        return hash(frozenset(self.items()))

    def __repr__(self) -> str:
        return repr(self._values)


@dataclass(frozen=True, kw_only=True)
class Certificate:
    """An upper bound on a classifier's true error. docs/certificates.md describes each field."""

    bound: float
    randomised_bound: float | None
    delta: float
    kind: str  # "certificate", or "estimate" with the reason among the warnings
    method: str
    covers: str
    theorem: str
    terms: Mapping[str, float]
    rows: int
    prior_rows: int
    bound_rows: int
    seed: int | None
    data_hash: str
    holdout_bound: float | None
    majority_error: float
    assumptions: tuple[str, ...]
    warnings: tuple[str, ...]

    def __post_init__(self) -> None:
        object.__setattr__(self, "terms", Terms(self.terms))
        object.__setattr__(self, "assumptions", tuple(self.assumptions))
        object.__setattr__(self, "warnings", tuple(self.warnings))

    def to_dict(self) -> dict[str, Any]:
        """The fields, ready for ``json.dumps``."""
        values = {field.name: getattr(self, field.name) for field in fields(self)}
        return values | {"terms": dict(self.terms)}

    def __str__(self) -> str:
        bound = round_up(self.bound, 4)
        if self.kind == "certificate":
            confidence = Context(prec=400).subtract(1, Decimal(repr(self.delta)))
            seed = "" if self.seed is None else " and the seed"
            sentence = (
                f"With probability at least {confidence:f} over the draw of the {self.rows:,} rows"
                f"{seed}, the true error of {self.covers} is at most {bound} ({self.theorem})"
            )
        else:
            sentence = (
                f"As an estimate only, which no theorem guarantees, the true error of "
                f"{self.covers} is at most {bound} ({self.rows:,} rows, δ = {self.delta:g})"
            )
        if float(bound) >= self.majority_error:
            sentence += (
                f", which is {'vacuous, and ' if float(bound) >= 1 else ''}no better than always "
                f"guessing the majority class (error {self.majority_error:.4f} on these rows)"
            )
        return sentence + "."
