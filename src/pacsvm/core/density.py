"""The public path of ``kde_logpdf``, which lives with the paper's methods."""

from pacsvm.paper.density import kde_logpdf

__all__ = ["kde_logpdf"]
