"""How large an input may be. Beyond these, reading stops before memory runs out."""

LIMITS = {
    "bytes, once unpacked": 2**29,
    "lines": 5_000_000,
    "columns": 100_000,
    "cells": 50_000_000,  # of a table, or stored values of a sparse file
    "sparse features": 20_000_000,
}


def check_limit(what: str, count: int, where: str = "the file") -> None:
    if count > LIMITS[what]:
        raise ValueError(f"{where} exceeds the limit of {LIMITS[what]:,} {what}")
