"""Choosing a threshold on the test rows by fixed-sequence testing, as in Learn then Test."""
