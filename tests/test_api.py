"""Every public name is documented, and the reference is made from that."""

import doctest
import inspect
import re
import runpy

import pytest
from support import ROOT

MAKER = runpy.run_path(str(ROOT / "docs" / "make_api.py"))


@pytest.mark.parametrize("name", MAKER["PUBLIC"])
def test_it_documents_each_parameter_and_has_an_example(name):
    thing = MAKER["PUBLIC"][name]
    assert doctest.DocTestParser().get_examples(inspect.getdoc(thing))
    for part in [thing, *([thing.fit] if hasattr(thing, "fit") else [])]:
        listed = re.findall(r"(?m)^(\S.*?) : ", inspect.getdoc(part).partition("Attributes\n")[0])
        documented = [word for words in listed for word in words.split(", ")]
        assert documented == [parameter.name for parameter in MAKER["parameters"](part)]


def test_the_reference_is_up_to_date():
    assert (ROOT / "docs" / "api.md").read_text() == MAKER["reference"]() + "\n"


def test_every_link_in_the_docs_leads_somewhere():
    broken = []
    for page in [ROOT / "README.md", *(ROOT / "docs").glob("*.md")]:
        for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
            target = page.parent / path if path else page
            headings = re.findall(r"(?m)^#+ (.*)", target.read_text()) if anchor else []
            anchors = [re.sub(r"[^\w -]", "", text.lower()).replace(" ", "-") for text in headings]
            if not target.exists() or (anchor and anchor not in anchors):
                broken.append(f"{page.name}: {path}#{anchor}")
    assert broken == []
