"""Certificates: bounds on a classifier's true rates, each covered by a theorem.

Start with ``issuing.steps.issue``. δ is divided in ``claims.allocation``, a threshold is chosen in
``thresholds.selection``, and a metric is added in ``claims.metrics``.
docs/glossary.md has the terms.
"""
