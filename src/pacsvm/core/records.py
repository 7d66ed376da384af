"""Frozen records that are stored as JSON."""

from collections.abc import Iterator, Mapping
from typing import Any


class AsMapping(Mapping[str, Any]):
    """A record that also reads as a mapping, as its JSON does."""

    def __getitem__(self, name: str) -> Any:
        return vars(self)[name]

    def __iter__(self) -> Iterator[str]:
        return iter(vars(self))

    def __len__(self) -> int:
        return len(vars(self))
