"""The refined chain, with a kernel density estimate of its law."""

from dataclasses import replace

from pacsvm.paper.samplers import refined

SAMPLER = replace(refined.SAMPLER, caption="refined MCMC with KDE", estimates_density=True)
