#!/usr/bin/python3
"""Checks that programs built against a release still work: each of its facts must still hold.

A fact is an exported function's type and symbol version, a typedef, an enumerator's value, a
field's type and offset, or a struct's size. New facts are welcome. Fields named `reserved` are
there to be used up, and a struct whose comment says that it "may grow" has no fixed size.
"""

import argparse
import re
import subprocess
import sys
from pathlib import Path

from clang.cindex import Cursor, CursorKind, Diagnostic, Index, TranslationUnit

ROOT = Path(__file__).resolve().parent.parent
BASELINE = ROOT / ".ci/abi.txt"


def output_of(*command):
    return subprocess.run(command, check=True, text=True, stdout=subprocess.PIPE).stdout


def public_declarations(source_root):
    folders = [*source_root.glob("*/include"), *source_root.glob("webapi/*/include")]
    headers = sorted(header for folder in folders for header in folder.glob("frameloop/*.h"))
    flags = ["-D_GNU_SOURCE", *(f"-I{each}" for each in folders)]
    others = output_of("pkg-config", "--cflags", "libuv", "sdl2", "glib-2.0").split()
    return declarations_in(headers, [*flags, *others]) + sdl3_declarations(source_root, flags)


def sdl3_declarations(source_root: Path, flags: list[str]) -> list[Cursor]:
    """SDL3 cannot be read together with SDL2. Its header declares sdl.h's calls under new names."""
    sdl = source_root / "webapi/sdl"
    headers = [sdl / "sdl3/include/frameloop/sdl3.h", sdl / "include/frameloop/sdl.h"]
    return declarations_in(headers, [*flags, *output_of("pkg-config", "--cflags", "sdl3").split()])


def declarations_in(headers: list[Path], flags: list[str]) -> list[Cursor]:
    unit = Index.create().parse(
        "all.c",
        args=flags,
        unsaved_files=[("all.c", "".join(f'#include "{header}"\n' for header in headers))],
        options=TranslationUnit.PARSE_SKIP_FUNCTION_BODIES,
    )
    for diagnostic in unit.diagnostics:
        if diagnostic.severity >= Diagnostic.Error:
            sys.exit(str(diagnostic))
    return [c for c in unit.cursor.get_children() if Path(str(c.location.file)) in headers]


def field_facts(record, members):
    for field in members.get_fields():
        if not field.spelling:
            yield from field_facts(record, field.type)
        elif not field.spelling.startswith("reserved"):
            offset = record.type.get_offset(field.spelling) // 8
            yield f"field {record.spelling}.{field.spelling} at {offset}: {field.type.spelling}"


def may_grow(record):
    lines = Path(record.location.file.name).read_text().splitlines()[: record.location.line - 1]
    comment = "\n".join(lines).rpartition("\n\n")[2]
    return re.search(r"may[\s*]+grow", comment)


def declaration_facts(declaration):
    name, kind = declaration.spelling, declaration.kind
    if kind == CursorKind.FUNCTION_DECL:
        yield f"function {name}: {declaration.type.spelling}"
    elif kind == CursorKind.TYPEDEF_DECL:
        yield f"typedef {name}: {declaration.underlying_typedef_type.spelling}"
    elif kind == CursorKind.ENUM_DECL:
        yield from (f"enum {c.spelling} = {c.enum_value}" for c in declaration.get_children())
    elif kind == CursorKind.STRUCT_DECL and declaration.is_definition():
        yield from field_facts(declaration, declaration.type)
        if not may_grow(declaration):
            yield f"size {name}: {declaration.type.get_size()}"


def spell_out_descriptor(facts: set[str]) -> set[str]:
    """1.0 wrote `int` where the headers now have floop_descriptor, which only names that type."""
    definition = "typedef floop_descriptor: "
    meaning = next(fact for fact in facts if fact.startswith(definition)).removeprefix(definition)
    return {re.sub(r"\bfloop_descriptor\b(?!:)", meaning, fact) for fact in facts}


def symbol_facts(build):
    for library in build.glob("libframeloop*.so"):
        soname = re.search(r"SONAME\s+(\S+)", output_of("objdump", "-p", library))[1]
        for symbol in output_of("nm", "-D", "--defined-only", "-j", library).split():
            yield f"symbol {soname} {symbol.replace('@@', '@')}"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path, help="a build of all the shared libraries")
    parser.add_argument("--source", type=Path, default=ROOT, help="where the headers are")
    parser.add_argument("--baseline", type=Path, default=BASELINE, help="the released facts")
    parser.add_argument("--record", action="store_true", help="rewrite the baseline")
    arguments = parser.parse_args()

    declarations = public_declarations(arguments.source.resolve())
    facts = {fact for declaration in declarations for fact in declaration_facts(declaration)}
    facts = spell_out_descriptor(facts) | set(symbol_facts(arguments.build))
    if arguments.record:
        arguments.baseline.write_text("".join(f"{fact}\n" for fact in sorted(facts)))

    released = set(arguments.baseline.read_text().splitlines())
    for fact in sorted(released - facts):
        print(f"no longer holds: {fact}")
    print(f"{len(released & facts)} of {len(released)} facts hold; {len(facts - released)} are new")
    return 0 if released <= facts else 1


if __name__ == "__main__":
    sys.exit(main())
