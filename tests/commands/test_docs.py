"""The manual leads where it says, and shows only commands and flags that the program has."""

import functools
import re

import pytest
from conftest import ROOT, glitchwatch

PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md"), *ROOT.glob("examples/*/README.md")])


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@functools.cache
def help_of(*command):
    return glitchwatch(*command, "--help").stdout


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_links_and_commands_are_real(page):
    text = page.read_text()
    for path, anchor in re.findall(r"\]\((?!\w+:)([^)#]*)#?([^)]*)\)", text):
        target = page.parent / path if path else page
        assert target.exists() and (not anchor or anchor in anchors(target)), f"{path}#{anchor}"
    for line in re.findall(r"^ {4,}glitchwatch (.*)", text, re.MULTILINE):
        words = re.split(r" -- | # ", line)[0].split()
        assert re.search(rf"^ +{words[0]}\b", help_of(), re.MULTILINE), line
        told = help_of(words[0])
        if "SUBCOMMANDS" in told:
            told += help_of(*words[:2])
        for flag in (word for word in words if re.match(r"--?[a-z]", word)):
            assert re.search(rf"{flag}\b", told), line
