"""The one split that all methods share: a prior part that decides, and a bound part that tests."""

from dataclasses import dataclass
from functools import cached_property

from pacsvm.certificates.prior import Prior, fit_prior
from pacsvm.certificates.progress import Progress, silent
from pacsvm.core.arrays import Floats, Integers, Matrix
from pacsvm.core.concepts import ConceptSpace
from pacsvm.core.features import Features
from pacsvm.core.preprocessing import Preprocessing, fit_preprocessing
from pacsvm.core.seeds import stream

PRIOR_SHARE, TRAINED_ROWS = 0.3, 10_000
LANDMARKS, MAPPED_CELLS = 300, 60_000_000  # fewer landmarks where g(bound part) would be larger


@dataclass(frozen=True, eq=False)
class Split:
    """All rows, shuffled and preprocessed. The bound part starts at ``start``."""

    rows: Matrix
    signs: Floats
    start: int
    preprocessing: Preprocessing
    prior: Prior

    @cached_property
    def bound_rows(self) -> Matrix:
        return self.rows[self.start :]

    @property
    def bound_signs(self) -> Floats:
        return self.signs[self.start :]

    @cached_property
    def prior_margins(self) -> Floats:
        """y·f₀(x) on the bound part."""
        return self.bound_signs * self.prior.machine.decision(self.bound_rows)

    @cached_property
    def space(self) -> ConceptSpace:
        landmarks = min(LANDMARKS, MAPPED_CELLS // len(self.bound_signs))
        return ConceptSpace.around(self.prior.machine, landmarks)

    @cached_property
    def directions(self) -> Floats:
        """y·g(x) on the bound part: how each row's margin moves with u."""
        mapped = self.space.features(self.bound_rows)
        mapped *= self.bound_signs[:, None]
        return mapped


def shuffle(count: int, seed: int) -> Integers:
    """The order of the rows. It never looks at them."""
    return stream(seed, "split").permutation(count)


def deciding_rows(count: int) -> slice:
    """The rows of the prior part that are used."""
    return slice(min(int(PRIOR_SHARE * count), TRAINED_ROWS))


def make_split(
    shuffled: Features,
    signs: Floats,
    kernel_name: str,
    *,
    impute: bool = False,
    scale: bool = True,
    progress: Progress = silent,
) -> Split:
    count = len(signs)
    deciding = deciding_rows(count)
    preprocessing = fit_preprocessing(
        shuffled[deciding], impute=impute, scale=scale, total_rows=count
    )
    rows = preprocessing.apply(shuffled)
    prior = fit_prior(rows[deciding], signs[deciding], kernel_name, progress)
    return Split(rows, signs, int(PRIOR_SHARE * count), preprocessing, prior)
