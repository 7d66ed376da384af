"""Print api.md from the docstrings. Usage: python docs/make_api.py > docs/api.md"""

import inspect
import re
from typing import Any

import pacsvm
from pacsvm.core.density import kde_logpdf

PUBLIC = {f"pacsvm.{name}": getattr(pacsvm, name) for name in vars(pacsvm)["__all__"]}
PUBLIC["pacsvm.core.density.kde_logpdf"] = kde_logpdf
RETURNED = (pacsvm.Certificate, pacsvm.Dataset)  # which users do not construct
METHODS = ("fit", "predict", "predict_proba", "decision_function", "to_dict")


def parameters(thing: Any) -> list[inspect.Parameter]:
    found = [] if thing in RETURNED else inspect.signature(thing).parameters.values()
    return [one.replace(annotation=one.empty) for one in found if one.name != "self"]


def call(name: str, thing: Any) -> str:
    return name if thing in RETURNED else f"{name}{inspect.Signature(parameters(thing))}"


def as_markdown(docstring: str, described: set[str]) -> str:
    """Without its examples, and without describing again what is in ``described``."""
    introduction, *parts = re.split(r"\n(\w+)\n-+\n", docstring.replace("``", "`"))
    blocks = [introduction.strip()]
    for heading, body in zip(parts[::2], parts[1::2], strict=True):
        if heading != "Examples":
            entries = re.sub(r"\n +", " ", body).strip().splitlines()
            lines = [
                re.sub(r"^(.*?) : ", r"- `\1`: ", one) for one in entries if one not in described
            ]
            if repeated := [one.partition(" : ")[0] for one in entries if one in described]:
                lines.append(f"- `{'`, `'.join(repeated)}`: as above")
            described.update(entries)
            blocks += [f"**{heading}**", "\n".join(lines)]
    return "\n\n".join(blocks)


def section(name: str, thing: Any, described: set[str]) -> str:
    blocks = [f"## `{name.rpartition('.')[2]}`", f"```text\n{call(name, thing)}\n```"]
    blocks.append(as_markdown(inspect.getdoc(thing) or "", described))
    for method in (getattr(thing, one) for one in METHODS if one in vars(thing)):
        blocks.append(f"### `{call(method.__name__, method)}`")
        blocks.append(as_markdown(inspect.getdoc(method) or "", described))
    return "\n\n".join(blocks)


def reference() -> str:
    heading = (
        "# API reference\n\nThis is made from the docstrings. `help()` shows each with an example."
    )
    described: set[str] = set()
    return "\n\n".join([heading, *(section(*item, described) for item in PUBLIC.items())])


if __name__ == "__main__":
    print(reference())
