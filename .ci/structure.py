#!/usr/bin/python3
"""Checks the rules of docs/architecture.md on what each file of the libraries may include."""

import argparse
import re
import sys
from collections import Counter, defaultdict
from collections.abc import Iterator
from graphlib import CycleError, TopologicalSorter
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
MOST_SOURCES = 20

# Paths are matched from their start, by regular expressions.
ADD_ON = r"webapi/(sdl|glib|fetch)/"
DOOR = r"scheduler/platform/\w+\.h"
SYSTEM_FOLDER = rf"(scheduler/platform/|{ADD_ON})(?!include/|libcurl/|streaming/)\w+/"

# What a file may include of the project's private headers. The first row that fits it counts.
MAY_INCLUDE = {
    ADD_ON: r"{own_library}|scheduler/base/list\.h",
    r"webapi/": rf"(?!{ADD_ON})webapi/|scheduler/(seams|base)/|{DOOR}",
    r"scheduler/platform/\w+/": r"scheduler/(platform|base)/",
    r"scheduler/(platform|base)/": rf"scheduler/base/|{DOOR}",
    r"scheduler/seams/": rf"scheduler/(seams|base)/|{DOOR}",
    r"scheduler/": rf"(?!{SYSTEM_FOLDER})scheduler/",
}

# C's own headers but for signal.h and time.h, whose work is the platform's.
PORTABLE_HEADER = (
    r"(assert|ctype|errno|float|inttypes|limits|math|std(align|arg|atomic|bool|def|int|io|lib)"
    r"|string)\.h|frameloop/(?!uv\.h)"
)

# The files outside a system's folder that may include more, and what.
MAY_USE_LIBRARY = {
    r"webapi/net/|scheduler/platform/sockets\.h": r"(frameloop/)?uv\.h",
    r"webapi/glib/": r"glib\.h",
    r"webapi/fetch/libcurl/": r"curl/|zlib\.h",
}

# All that a condition may name outside a system's folder, apart from the header's own guard.
PORTABLE_CONDITIONS = {
    "defined", "__has_feature", "UNDER_ASAN", "__SANITIZE_ADDRESS__", "__SANITIZE_THREAD__",
    "__wasm__",
}


def private_includes(text: str) -> list[str]:
    return re.findall(r'^\s*#\s*include\s*"(.*?)"', text, re.MULTILINE)


def check_layers(name: str, text: str) -> Iterator[str]:
    allowed = next(headers for files, headers in MAY_INCLUDE.items() if re.match(files, name))
    allowed = allowed.format(own_library="/".join(name.split("/")[:2]) + "/")
    for header in private_includes(text):
        if ".." in header or not re.match(allowed, header):
            yield f'{name}: may not include "{header}"'


def check_portability(name: str, text: str) -> Iterator[str]:
    if re.match(SYSTEM_FOLDER, name):
        return
    libraries = [headers for files, headers in MAY_USE_LIBRARY.items() if re.match(files, name)]
    for header in re.findall(r"^\s*#\s*include\s*<(.*?)>", text, re.MULTILINE):
        if not re.match("|".join([PORTABLE_HEADER, *libraries]), header):
            yield f"{name}: <{header}> belongs in a system's folder"
    guard = re.sub(r"\W", "_", name).upper()
    lines = re.sub(r"\\\n|/\*.*?\*/", "", text, flags=re.DOTALL)
    for condition in re.findall(r"^\s*#\s*(?:el)?if\w*(.*)", lines, re.MULTILINE):
        for macro in set(re.findall(r"[A-Za-z_]\w*", condition)) - PORTABLE_CONDITIONS - {guard}:
            yield f"{name}: a test of {macro} belongs in a system's folder"


def check_circles(files: dict[str, str]) -> Iterator[str]:
    """In an add-on, no two files may use each other, however indirectly."""
    uses = defaultdict(set)
    for name, text in files.items():
        if re.match(ADD_ON, name):
            module = Path(name).with_suffix("")
            uses[module] |= {Path(each).with_suffix("") for each in private_includes(text)}
            uses[module].discard(module)
    try:
        TopologicalSorter(uses).prepare()
    except CycleError as error:
        yield "these use each other in a circle: " + ", ".join(map(str, error.args[1][1:]))


def check_folders(files: dict[str, str], architecture: str) -> Iterator[str]:
    """A source and its header count as one."""
    modules = {Path(name).with_suffix("") for name in files}
    for folder, count in Counter(module.parent for module in modules).items():
        if count > MOST_SOURCES:
            yield f"{folder}/: {count} sources are more than {MOST_SOURCES}"
        if f"`{folder}/`" not in architecture:
            yield f"{folder}/: docs/architecture.md does not give its job"


def find_faults(root: Path) -> Iterator[str]:
    files = {
        str(path.relative_to(root)): path.read_text()
        for folder in ("scheduler", "webapi")
        for path in sorted((root / folder).rglob("*.[ch]"))
        if path.parent.name != "frameloop"
    }
    for name, text in files.items():
        yield from check_layers(name, text)
        yield from check_portability(name, text)
    yield from check_circles(files)
    yield from check_folders(files, (root / "docs/architecture.md").read_text())


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("source", nargs="?", type=Path, default=ROOT)
    sys.exit("\n".join(find_faults(parser.parse_args().source.resolve())) or None)
