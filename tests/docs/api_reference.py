#!/usr/bin/env python3
"""Writes docs/api.md from the public headers, or with --check tests that it is current.

A header opens with a comment on its subject. Blank lines part the rest into entries, each a
comment and the declarations that it describes.
"""

import re
import sys
from pathlib import Path
from textwrap import dedent

ROOT = Path(__file__).resolve().parents[2]
PAGE = ROOT / "docs/api.md"

# Headers that a reader needs first. The others follow by library and name.
READING_ORDER = """
    base loop error timers tasks frames fixed_step timeline result promise async abort events sender
    work files file_watch source net tcp udp os_signal watch inspect embed extend uv version
""".split()

# One only includes the others, and one is for the C++ header alone.
LEFT_OUT = ["frameloop", "cxx_support"]

INTRODUCTION = """\
# API reference

Made from the public headers by `tests/docs/api_reference.py`: change those, not this page.
`<frameloop/frameloop.h>` includes all of `frameloop` but `<frameloop/uv.h>`.
[C++](cpp.md) has a page of its own.

| Header | Library | Subject |
|---|---|---|"""

COMMENT = re.compile(r"/\*(.*?)\*/\n?", re.DOTALL)
BOILERPLATE = re.compile(
    r"^(#include .*|#ifndef FRAMELOOP_.*|#define FRAMELOOP_.*|#endif(?=\n\Z)|FLOOP_(BEGIN|END)_DECLS"
    r"|/\* clang-format off (?s:.*?) clang-format on \*/)$\n?",
    re.MULTILINE,
)
FORWARD_DECLARATION = re.compile(r"^typedef struct (\w+) \1;\n(?=(?s:.*)^struct \1 \{)", re.MULTILINE)
NAME_CAPTURE_MACRO = re.compile(r"^(#define floop_(.*\\\n)*.*|#endif)\n?", re.MULTILINE)
INDENTED_LINES = re.compile(r"((?:^  .*\n*)+)", re.MULTILINE)
CODE_IN_PROSE = re.compile(r"`[^`]*`|<[\w/]+\.h>|\b(?:floop|FLOOP|SDL)_\w+(?:\(.*?\)+)?")
DECLARED_NAME = re.compile(
    r"^(?:FLOOP_API .*?(\w+)\(|typedef \w.*?(\w+)[(;]|(?:typedef )?(?:struct|enum) (\w+) \{"
    r"|#define (\w+))",
    re.MULTILINE,
)


def prose(comment):
    def as_code(match):
        return "`" + match[0].strip("`") + "`"

    text = re.sub(r"^ \* ?", "", comment.strip(), flags=re.MULTILINE)
    parts = [
        f"```text\n{dedent(part).rstrip()}\n```"
        if INDENTED_LINES.match(part)
        else CODE_IN_PROSE.sub(as_code, part).strip()
        for part in INDENTED_LINES.split(text)
    ]
    return "\n\n".join(part for part in parts if part)


def listing(code):
    """The declarations without FLOOP_API, their continuation lines still aligned."""
    marker = "FLOOP_API "
    lines = []
    for line in code.strip("\n").splitlines():
        lines.append(line.removeprefix(marker).removeprefix(" " * len(marker)))
    return "```c\n" + "\n".join(lines) + "\n```"


def entry(block):
    comment = COMMENT.match(block)
    text = prose(comment[1]) if comment else ""
    code = block[comment.end() :] if comment else block
    if not code.strip():
        return [f"**{text}**"]
    if text.startswith("Name capture"):
        return ["### Name capture", listing(NAME_CAPTURE_MACRO.sub("", code))]
    names = dict.fromkeys("".join(groups) for groups in DECLARED_NAME.findall(code))
    heading = "### " + ", ".join(f"`{name}`" for name in names) if names else ""
    return [part for part in (heading, listing(code), text) if part]


def blocks(source):
    """Splits at blank lines, but not at those inside a struct."""
    block = ""
    for piece in re.split(r"\n{2,}", source.strip("\n")):
        block += piece
        if block.count("{") > block.count("}"):
            block += "\n\n"
        elif block:
            yield block
            block = ""


def library_of(header):
    """The first library that lists the header's folder. The top meson.build describes the core."""
    folder = header.parents[2].relative_to(ROOT)
    build_file = ROOT.joinpath(*folder.parts[:2], "meson.build").read_text()
    described = re.search(rf"'name': '([\w-]*)'[^}}]*'{folder}'", build_file)
    return described[1] if described else "frameloop"


def rank(header):
    first = header.stem in READING_ORDER
    place = READING_ORDER.index(header.stem) if first else len(READING_ORDER)
    return place, library_of(header), header.name


def render():
    headers = {*ROOT.glob("*/include/frameloop/*.h"), *ROOT.glob("webapi/**/include/frameloop/*.h")}
    index, sections = [INTRODUCTION], []
    for header in sorted((h for h in headers if h.stem not in LEFT_OUT), key=rank):
        source = header.read_text()
        opening = COMMENT.match(source)
        if not opening:
            sys.exit(f"{header} must open with a comment on its subject")
        introduction = prose(opening[1])
        subject = " ".join(re.split(r"\.(?:\s|$)", introduction)[0].split())
        index.append(f"| [{header.name}](#{header.stem}h) | {library_of(header)} | {subject} |")
        sections += [f"## {header.name}", introduction]
        body = FORWARD_DECLARATION.sub("", BOILERPLATE.sub("", source[opening.end() :]))
        for block in blocks(body):
            sections += entry(block)
    return "\n\n".join(["\n".join(index), *sections]) + "\n"


if __name__ == "__main__":
    if sys.argv[1:] != ["--check"]:
        PAGE.write_text(render())
    elif PAGE.read_text() != render():
        sys.exit("docs/api.md is out of date: run tests/docs/api_reference.py")
