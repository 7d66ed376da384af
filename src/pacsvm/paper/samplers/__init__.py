"""The paper's sampled methods, by their letters."""

from dataclasses import replace

from pacsvm.paper.samplers import independent, random_walk, refined

SAMPLERS = {
    "B": independent.SAMPLER,
    "C": random_walk.SAMPLER,
    "D": refined.SAMPLER,
    "E": replace(refined.SAMPLER, caption="refined MCMC with KDE", estimates_density=True),
}
