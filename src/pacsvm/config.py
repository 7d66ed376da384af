"""The workflow's configuration, validated before any job starts. config.yaml explains each key."""

import re
from collections import Counter
from collections.abc import Mapping
from difflib import get_close_matches
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    ValidationError,
    model_validator,
)

from pacsvm.certificates import METHOD_NAMES
from pacsvm.core.kernels import KERNEL_NAMES
from pacsvm.core.synthetic import GENERATORS
from pacsvm.studies.catalogue import BUILT_IN, PUBLISHED


def _number(value: Any) -> Any:
    """YAML reads 1e-3 as text, and `no` as a boolean that Python would take for 0."""
    if isinstance(value, bool):
        raise ValueError("should be a number")
    if isinstance(value, str) and re.fullmatch(r"[-+]?[\d.]+[eE][-+]?\d+", value):
        return float(value)
    return value


def _folder_name(name: str) -> str:
    if not re.fullmatch(r"\w([\w .+-]{0,98}[\w+-])?", name):
        raise ValueError(
            "a name starts with a letter or digit, and holds only those, spaces and . _ + -"
        )
    return name


def _trackable(path: str) -> str:
    if "{" in path or "}" in path:
        raise ValueError("Snakemake takes braces in a path for wildcards; rename the file")
    return path


def _one_of(*choices: str) -> AfterValidator:
    def check(value: str) -> str:
        if value not in choices:
            raise ValueError(f"should be one of {', '.join(choices)}")
        return value

    return AfterValidator(check)


Number = Annotated[float, BeforeValidator(_number), Field(allow_inf_nan=False)]
Whole = Annotated[int, BeforeValidator(_number)]
Positive = Annotated[Number, Field(gt=0)]
Count = Annotated[Whole, Field(ge=1)]
Seed = Annotated[Whole, Field(ge=0)]
Delta = Annotated[Number, Field(gt=0, lt=1)]
Name = Annotated[str, AfterValidator(_folder_name)]
File = Annotated[str, Field(min_length=1), AfterValidator(_trackable)]
Columns = Annotated[list[str], BeforeValidator(lambda v: v if isinstance(v, list) else [v])]
KernelName = Annotated[str, _one_of(*KERNEL_NAMES)]


class Section(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, coerce_numbers_to_str=True)


class Reading(Section):
    """The options of ``read_dataset``."""

    label: str | None = None
    positive: str | None = None
    drop: Columns = []
    categorical: Columns = []
    impute: bool = False
    header: bool | None = None
    separator: str | None = None
    decimal: Literal[".", ","] | None = None
    encoding: str | None = None
    sheet: str | None = None


class Dataset(Reading):
    """Literal rows, a seeded generator or a file."""

    file: File | None = None

    rows: list[list[Number]] | None = None
    labels: list[Whole] | None = None
    generator: Annotated[str, _one_of(*GENERATORS)] | None = None
    size: Annotated[Whole, Field(ge=2)] | None = None
    seed: Seed = 0
    mu: Positive | None = None

    @model_validator(mode="after")
    def _has_one_source(self) -> Self:
        given = {key for key in self.model_fields_set if getattr(self, key) is not None} - {"mu"}
        is_file = given - set(Reading.model_fields) == {"file"}
        if not (
            is_file or given == {"rows", "labels"} or given - {"seed"} == {"generator", "size"}
        ):
            raise ValueError(
                "give either rows and labels, or generator and size, or file; "
                f"found {', '.join(sorted(given)) or 'none of them'}"
            )
        if self.rows is not None and self.labels is not None:
            if len({len(row) for row in self.rows}) != 1 or not self.rows[0]:
                raise ValueError("the rows should all have the same number of values")
            if len(self.labels) != len(self.rows):
                raise ValueError(f"{len(self.rows)} rows have {len(self.labels)} labels")
            if set(self.labels) != {-1, 1}:
                raise ValueError("the labels should be -1 and 1, with at least one of each")
        return self


class Limits(Section):
    sampling: Count
    density: Count


class Comparison(Section):
    folder: File
    splits: Count
    delta: Delta
    datasets: Annotated[list[Annotated[str, _one_of(*BUILT_IN, *PUBLISHED)]], Field(min_length=1)]


class Coverage(Section):
    trials: Count
    deltas: Annotated[list[Delta], Field(min_length=1)]


class UserFile(Reading):
    """A file to certify, with the options of ``pacsvm certify``. A bare path will do."""

    file: File
    name: Name | None = None
    method: Annotated[str, _one_of(*METHOD_NAMES)] | None = None
    kernel: KernelName | None = None
    delta: Delta | None = None
    seed: Seed | None = None
    repeats_are_real: bool = False
    model: File | None = None
    unseen: bool = False
    trained_on: bool = False
    kernel_choices: Count | None = None

    @model_validator(mode="before")
    @classmethod
    def _from_path(cls, value: Any) -> Any:
        return {"file": value} if isinstance(value, str) else value

    @property
    def title(self) -> str:
        """The name, or else the file's name without its extensions."""
        return self.name or Path(re.sub(r"\.(gz|bz2|xz)$", "", self.file)).stem

    @property
    def folder(self) -> str:
        return re.sub(r"[^\w .+-]|^\W|[ .]$", "_", self.title)


class Config(Section):
    seed: Seed
    delta: Delta
    draws: Annotated[Whole, Field(ge=50)]
    runs: Annotated[Whole, Field(ge=2)]
    kernel: KernelName
    C: Positive
    gamma: Positive | Literal["auto"]
    coef0: Annotated[Number, Field(ge=0)]
    degree: Count
    rho: Annotated[Number, Field(gt=-1, lt=1)]
    bandwidth: Annotated[Number, Field(ge=1e-3)] | Literal["scott", "silverman"]
    max_support_vectors: Limits
    datasets: dict[Name, Dataset]
    select: list[Name]
    comparison: Comparison
    coverage: Coverage
    certificates: list[UserFile]

    @model_validator(mode="after")
    def _names_each_file_once(self) -> Self:
        folders = Counter(entry.folder.casefold() for entry in self.certificates)
        folders.update(f"summary.{suffix}" for suffix in ("csv", "md", "tex"))
        if taken := [folder for folder, count in folders.items() if count > 1]:
            raise ValueError(f"certificates: {taken[0]!r} is taken; give each file its own name")
        return self

    @model_validator(mode="after")
    def _selects_known_data(self) -> Self:
        if unknown := [name for name in self.select if name not in self.datasets]:
            raise ValueError(f"select: {unknown[0]!r} is not defined under datasets")
        return self

    @property
    def selected(self) -> list[str]:
        return list(dict.fromkeys(self.select or self.datasets))

    def limit(self, method: str) -> int:
        """The most support vectors for which a sampling method is run."""
        limits = self.max_support_vectors
        return min(limits.sampling, limits.density) if method == "E" else limits.sampling


def parse_config(raw: Mapping[str, Any]) -> Config:
    """Raise one ValueError that names every unknown key and bad value."""
    try:
        return Config.model_validate(raw)
    except ValidationError as error:
        problems: dict[str, str] = {}
        for problem in error.errors():
            place = _key_path(raw, problem["loc"], missing=problem["type"] == "missing")
            text = _describe(problem)
            problems[place] = f"{problems[place]}; or {text}" if place in problems else text
        lines = [f"  {place}: {text}" if place else f"  {text}" for place, text in problems.items()]
        raise ValueError("\n".join(["The configuration is not valid.", *lines])) from None


def _key_path(raw: Any, location: tuple[Any, ...], missing: bool) -> str:
    """The keys of an error's location, without the names that Pydantic gives a union's branches."""
    keys = []
    for key in location:
        if (isinstance(raw, Mapping) and key in raw) or (
            isinstance(raw, list) and isinstance(key, int)
        ):
            keys.append(key)
            raw = raw[key]
    return ".".join(map(str, [*keys, location[-1]] if missing else keys))


def _describe(problem: Mapping[str, Any]) -> str:
    if problem["type"] == "extra_forbidden":
        sections = [*Section.__subclasses__(), *Reading.__subclasses__()]
        known = {key for section in sections for key in section.model_fields}
        close = get_close_matches(str(problem["loc"][-1]), sorted(known - {problem["loc"][-1]}), 1)
        return f"unknown key; did you mean {close[0]}?" if close else "unknown key"
    text: str = problem["msg"].removeprefix("Value error, ").removeprefix("Input ")
    return text if isinstance(problem["input"], Mapping) else f"{text} (got {problem['input']!r})"
