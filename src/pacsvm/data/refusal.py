"""All that is wrong with a file, in one message that ends with the options to add."""

import shlex
from collections.abc import Sequence
from dataclasses import dataclass

_SHOWN = 20


@dataclass(eq=False)
class Problem(ValueError):
    cause: str
    option: str | None = None  # that settles it; None if only a change to the file does
    value: str | None = None
    is_minor: bool = False  # by itself it is only a warning
    advice: str | None = None  # on that option

    def __str__(self) -> str:
        return self.cause if self.advice is None else f"{self.cause}; {self.advice}"

    @property
    def remedy(self) -> str:
        if self.value is None:
            return self.option or ""
        return f"{self.option}{'=' if self.value.startswith('-') else ' '}{shlex.quote(self.value)}"


def refuse(problems: Sequence[Problem], note: str | None = None) -> None:
    """Does nothing if there are none."""
    if not problems:
        return
    lines = [str(problem) for problem in problems[:_SHOWN]]
    if len(problems) > 1:
        if len(problems) > _SHOWN:
            lines.append(f"and {len(problems) - _SHOWN:,} more")
        lines = [f"{len(problems):,} problems:", *(f"  {line}" for line in lines)]
    if note is not None:
        lines.append(note)
    if remedies := dict.fromkeys(problem.remedy for problem in problems if problem.option):
        is_enough = all(problem.option for problem in problems)
        start = "To go on, add" if is_enough else "Correct the file and, for the rest, add"
        lines.append(f"{start}: {' '.join(remedies)}")
    raise ValueError("\n".join(lines))
