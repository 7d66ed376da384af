"""Saved classifiers and records. docs/saved-format.md describes them. None holds a pickle."""
