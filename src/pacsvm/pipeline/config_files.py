"""Read the configuration as it was spelt, without YAML's guesses: 010 is not 8, nor 2.10 2.1."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any, ClassVar

import yaml

from pacsvm.pipeline.config import Config, parse_config


class _TextLoader(yaml.SafeLoader):  # type: ignore[misc]
    """Leaves all but null as text. The configuration's own types then convert it."""

    yaml_implicit_resolvers: ClassVar = {
        start: [(tag, pattern) for tag, pattern in resolvers if tag.endswith((":null", ":merge"))]
        for start, resolvers in yaml.SafeLoader.yaml_implicit_resolvers.items()
    }


def load_config(defaults: str | Path, given: Mapping[str, Any], files: Iterable[Any]) -> Config:
    """Snakemake merged ``given`` from the ``files`` and the command line."""
    guessed: Any = {}
    spelt: Any = {}
    for file in files:
        with suppress(yaml.YAMLError):  # JSON with tabs is no YAML, and guesses nothing
            text = Path(file).read_bytes()
            guessed = _merged(guessed, yaml.safe_load(text))
            spelt = _merged(spelt, yaml.load(text, _TextLoader))
    base = yaml.load(Path(defaults).read_bytes(), _TextLoader)
    return parse_config(_merged(base, _respelt(given, guessed, spelt)))


def _merged(base: Any, update: Any) -> Any:
    if not (isinstance(base, dict) and isinstance(update, dict)):
        return update
    return base | {key: _merged(base.get(key), value) for key, value in update.items()}


def _respelt(given: Any, guessed: Any, spelt: Any) -> Any:
    """``given``, with the files' own spelling wherever it holds what YAML guessed from them."""
    if not all(isinstance(one, dict) for one in (given, guessed, spelt)):
        return spelt if given == guessed else given
    found = {}
    for name, value in spelt.items():
        key = name if name in guessed else yaml.safe_load(str(name))
        if key in given:
            found[name] = value if given == guessed else _respelt(given[key], guessed[key], value)
    return found | {key: value for key, value in given.items() if key not in guessed}
