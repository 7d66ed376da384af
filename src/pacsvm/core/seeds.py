"""Independent random streams, named by what they are for."""

import hashlib

import numpy as np


def stream(seed: int, *identity: str | int) -> np.random.Generator:
    """The generator for one job or step. It depends on nothing but the arguments."""
    digest = hashlib.sha256(repr(identity).encode()).digest()
    key = tuple(np.frombuffer(digest, dtype="<u4").tolist())
    return np.random.default_rng(np.random.SeedSequence(seed, spawn_key=key))
