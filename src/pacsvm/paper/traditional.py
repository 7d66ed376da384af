"""Method A: Theorem 2, with KL = μ²/2."""

from functools import partial

from pacsvm.core.bounds import theorem1_bound
from pacsvm.core.margins import best_mu, gibbs_error
from pacsvm.paper.estimates import Row
from pacsvm.paper.model import Model


def traditional_row(model: Model, mu: float | None, delta: float) -> Row:
    """Without a given μ, use the one that minimises the bound."""
    bound = partial(theorem1_bound, count=len(model.signs), delta=delta)
    if mu is None:
        mu = best_mu(model.margins, bound)
    qs, kl = gibbs_error(model.margins, mu), mu**2 / 2
    return Row("A", kl=kl, qs=qs, qd_paper=bound(qs, kl), qd_theorem=bound(qs, kl))
