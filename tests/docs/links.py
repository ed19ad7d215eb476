#!/usr/bin/env python3
"""Tests that each relative link in the docs leads to a file, and to a heading if it names one."""

import re
import sys
from functools import partial

from pages import FENCED_BLOCK, PAGES, ROOT, Failure, report

LINK = re.compile(r'(?:\]\(|^\[.+\]: +|(?:src|href)=")(?!\w+:)([^\s)"]+)', re.MULTILINE)


def prose_of(page):
    return FENCED_BLOCK.sub("", page.read_text())


def anchors_of(page):
    headings = re.findall(r"^#+ (.*)", prose_of(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def leads_somewhere(page, link):
    path, _, anchor = link.partition("#")
    target = page.parent / path if path else page
    if not target.exists():
        return False
    return not anchor or target.suffix != ".md" or anchor in anchors_of(target)


def check_links(page):
    links = LINK.findall(re.sub(r"`[^`\n]*`", "", prose_of(page)))
    broken = [link for link in links if not leads_somewhere(page, link)]
    if broken:
        raise Failure("broken: " + ", ".join(broken))


if __name__ == "__main__":
    sys.exit(report([(page.relative_to(ROOT), partial(check_links, page)) for page in PAGES]))
