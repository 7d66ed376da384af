"""How to read a file. Each field is at once a flag, a configuration key and a keyword."""

from collections.abc import Mapping
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator

from pacsvm.core.options import Options, option

RECORDED = "recorded"  # the context in which a stored request is validated


def _listed(value: Any) -> Any:
    return [value] if isinstance(value, str | int | float) else value


def _equations(value: Any) -> Any:
    """NAME=VALUE texts, also from a mapping whose values may be lists."""
    if isinstance(value, Mapping):
        return [f"{name}={one}" for name, some in value.items() for one in _listed(some) or [""]]
    for text in _listed(value) if isinstance(value, str | list) else ():
        if "=" not in str(text):
            raise ValueError(f"{text!r} should be a name, =, and a value")
    return _listed(value)


ColumnKey = int | str  # a number from 1; or a name, which failing that may be a number
# A column with a role. All but the label have a reader in ``role_columns.READERS``.
Role = Annotated[ColumnKey | None, "role"]
ColumnKeys = Annotated[list[ColumnKey], BeforeValidator(_listed)]
Equations = Annotated[list[str], BeforeValidator(_equations)]


class Dialect(Options):
    """How a file is written. Whatever is None is worked out from the file."""

    header: bool | None = option("Whether the table has a header.")
    separator: str | None = option("A character, tab or space.", "CHAR")
    decimal: Literal[".", ","] | None = option("The decimal mark: a point or a comma.", "CHAR")
    encoding: str | None = option("Such as cp1251 or shift_jis.", "NAME")
    sheet: str | None = option("The workbook's sheet.", "NAME")


class ReadingOptions(Dialect):
    """What the columns are for."""

    label: Role = option("The label column: a name, or a number from 1.", "COLUMN")
    positive: str | None = option(
        "Set this class against the rest; a high score means it.", "CLASS"
    )
    group: Role = option("Rows that share this, such as a patient.", "COLUMN")
    predicted: Role = option("Certify these predictions; fit nothing.", "COLUMN")
    score: Role = option("A model's scores; with --abstain, its confidence.", "COLUMN")
    against: Role = option("Bound the gain over this rival's predictions.", "COLUMN")
    by: Role = option("Repeat each claim within each site, sex or device.", "COLUMN")
    count: Role = option("How many cases each line of predictions stands for.", "COLUMN")
    where: Equations = option("Use only such rows; may be repeated.", "COLUMN=VALUE", [])
    map: Equations = option("Rename or merge a class; may be repeated.", "FROM=TO", [])
    skip_unlabelled: bool = option("Leave out the rows that have no label.", default=False)
    harmless: ColumnKeys = option("State that a doubted column does no harm.", "COLUMN", [])
    abstain: int | str | None = option("The answer that hands a case to a person.", "WORD")
    drop: ColumnKeys = option("Leave a column out; may be repeated.", "COLUMN", [])
    categorical: ColumnKeys = option("Read a column as categories; may be repeated.", "COLUMN", [])
    text: ColumnKeys = option("Read a column as free text; may be repeated.", "COLUMN", [])
    impute: bool = option("Fill in missing numbers.", default=False)
    rules: Literal[2, 3] = 3  # no flag: a record holds it, to be read again as it was then

    @classmethod
    def recorded(cls, request: Mapping[str, Any], heading: str = "") -> Self:
        """From a record's request. Those of pacsvm 0.2 and before name no rules."""
        return cls.checked({"rules": 2, **request}, heading, RECORDED)

    @property
    def roles(self) -> dict[str, ColumnKey]:
        """The columns that the user has named, by their role."""
        names = [name for name, f in ReadingOptions.model_fields.items() if "role" in f.metadata]
        return {name: key for name in names if (key := getattr(self, name)) is not None}

    @property
    def named_columns(self) -> list[ColumnKey]:
        """Those that help to find a header, and any that may be a nested field."""
        conditions = [text.partition("=")[0].strip() for text in self.where]
        listed = [*self.drop, *self.categorical, *self.text, *self.harmless]
        return [*self.roles.values(), *conditions, *(key for key in listed if "." in str(key))]

    @property
    def has_old_rules(self) -> bool:
        return self.rules == 2

    @property
    def has_answers(self) -> bool:
        """Whether the file holds a model's answers or scores, and so needs no features."""
        return self.predicted is not None or self.score is not None

    @property
    def takes_one_class(self) -> bool:
        return self.has_answers

    @property
    def needs_plain_numbers(self) -> bool:
        """Whether gaps and text are ruled out, so that a refusal must not suggest them."""
        return False
