"""The default learner: a sum of least-squares SVMs. docs/learner.md describes it."""
