#!/usr/bin/env python3
"""usage: examples.py BUILD C_COMMAND CPP_COMMAND

Tests each block of C or C++ in the docs. One that follows `<!-- from: PATH -->` must be an excerpt
of that file, which the build must compile. Any other must be a whole program that exits with 0.
"""

import json
import os
import re
import shlex
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path
from textwrap import dedent

from pages import FENCED_BLOCK, PAGES, ROOT, Failure, Skip, report

BUILD = Path(sys.argv[1]).resolve()
COMPILERS = {"c": sys.argv[2].splitlines(), "cpp": sys.argv[3].splitlines()}
WARNINGS = ["-Wall", "-Wextra", "-Wno-unused-parameter", "-Werror"]
PACKAGE_OF_HEADER = {
    "frameloop/fetch.h": "frameloop-fetch",
    "frameloop/glib.h": "frameloop-glib",
    "frameloop/sdl.h": "frameloop-sdl2",
    "frameloop/uv.h": "libuv",
    "cmocka.h": "cmocka",
}


def run(command, **options):
    try:
        done = subprocess.run(
            command, stdin=subprocess.DEVNULL, capture_output=True, text=True, timeout=60, **options
        )
    except subprocess.TimeoutExpired as error:
        raise Failure(error) from error
    if done.returncode != 0:
        raise Failure(f"{command[0]} exited with {done.returncode}\n{done.stdout}{done.stderr}")
    return done.stdout


def flags_for(code):
    included = re.findall(r"#include <(.*?\.h)(?:pp)?>", code)
    packages = ["frameloop", *(PACKAGE_OF_HEADER[h] for h in included if h in PACKAGE_OF_HEADER)]
    uninstalled = BUILD / "meson-uninstalled"
    for package in packages:
        if "frameloop" in package and not (uninstalled / f"{package}-uninstalled.pc").exists():
            raise Skip(f"{package} is not built")
    query = ["pkg-config", f"--with-path={uninstalled}", "--cflags", "--libs", *packages]
    return [*shlex.split(run(query)), f"-Wl,-rpath,{BUILD}", "-pthread", "-lm"]


def check_program(code, language):
    compiler, source = COMPILERS[language], f"example.{language}"
    if not compiler:
        raise Skip("there is no C++ compiler")
    if language == "cpp":
        compiler = [*compiler, "-std=c++20" if "co_await" in code else "-std=c++17"]
    environment = {k: v for k, v in os.environ.items() if k not in ("DISPLAY", "WAYLAND_DISPLAY")}
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, source).write_text(code)
        run([*compiler, *WARNINGS, source, "-o", "example", *flags_for(code)], cwd=folder)
        run(["./example"], cwd=folder, env=environment)


def check_excerpt(code, origin):
    source = ROOT / origin
    if not source.is_file():
        raise Failure(f"there is no {origin}")
    lines, length = source.read_text().splitlines(keepends=True), code.count("\n")
    if not any(dedent("".join(lines[at : at + length])) == code for at in range(len(lines))):
        raise Failure(f"it is not an excerpt of {origin}")
    if "#include <windows.h>\n" in lines or "#include <emscripten.h>\n" in lines:
        return  # That system's build compiles and runs it, and has no test of the docs.
    if "#include <frameloop/sdl3.h>\n" in lines:
        return  # SDL3 may be absent. Where it is found, the window tests build and run this.
    commands = json.loads((BUILD / "compile_commands.json").read_text())
    if source.suffix in (".c", ".cpp") and all((BUILD / c["file"]).resolve() != source for c in commands):
        raise Skip(f"{origin} is not built")


def examples_in(page):
    text = page.read_text()
    for block in FENCED_BLOCK.finditer(text):
        line = text.count("\n", 0, block.start("code"))
        name, code = f"{page.relative_to(ROOT)}:{line}", dedent(block["code"])
        if block["origin"]:
            yield name, partial(check_excerpt, code, block["origin"])
        elif block["language"] in COMPILERS:
            yield name, partial(check_program, code, block["language"])


if __name__ == "__main__":
    written = [page for page in PAGES if page.name != "api.md"]
    sys.exit(report([example for page in written for example in examples_in(page)]))
