#!/usr/bin/python3
"""Checks that programs built against a release still work: each of its facts must still hold.

A fact is an exported function's type and symbol version, a typedef, an enumerator's value, a
field's type and offset, or a struct's size. New facts are welcome. Fields named `reserved` are
there to be used up, and a struct whose comment says that it "may grow" has no fixed size.
A symbol version that is released takes no new symbol. Linux and Windows each have their own facts.
"""

import argparse
import re
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

from clang.cindex import Cursor, CursorKind, Diagnostic, Index, TranslationUnit, Type

ROOT = Path(__file__).resolve().parent.parent
MINGW = "x86_64-w64-mingw32"


def output_of(*command: str | Path) -> str:
    return subprocess.run(command, check=True, text=True, stdout=subprocess.PIPE).stdout


def flags_for_target(target: str) -> list[str]:
    resources = output_of("clang", "-print-resource-dir").strip()
    return [f"--target={target}", f"-resource-dir={resources}"]


def flags_of_packages(*packages: str) -> list[str]:
    return output_of("pkg-config", "--cflags", *packages).split()


def public_declarations(source_root: Path, for_windows: bool) -> list[Cursor]:
    folders = [*source_root.glob("*/include"), *source_root.glob("webapi/*/include")]
    if for_windows:  # The GLib add-on is not built there.
        folders.remove(source_root / "webapi/glib/include")
        flags, packages = flags_for_target(MINGW), ["libuv", "sdl2"]
    else:
        flags, packages = ["-D_GNU_SOURCE"], ["libuv", "sdl2", "glib-2.0"]
    flags += [f"-I{folder}" for folder in folders]
    headers = sorted(header for folder in folders for header in folder.glob("frameloop/*.h"))
    declarations = declarations_in(headers, flags + flags_of_packages(*packages))
    return declarations + sdl3_declarations(source_root, flags)


def sdl3_declarations(source_root: Path, flags: list[str]) -> list[Cursor]:
    """SDL3 cannot be read together with SDL2. Its header declares sdl.h's calls under new names."""
    sdl = source_root / "webapi/sdl"
    headers = [sdl / "sdl3/include/frameloop/sdl3.h", sdl / "include/frameloop/sdl.h"]
    return declarations_in(headers, flags + flags_of_packages("sdl3"))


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


def field_facts(record: Cursor, members: Type) -> Iterator[str]:
    for field in members.get_fields():
        if not field.spelling:
            yield from field_facts(record, field.type)
        elif not field.spelling.startswith("reserved"):
            offset = record.type.get_offset(field.spelling) // 8
            yield f"field {record.spelling}.{field.spelling} at {offset}: {field.type.spelling}"


def may_grow(record: Cursor) -> bool:
    lines = Path(record.location.file.name).read_text().splitlines()[: record.location.line - 1]
    comment = "\n".join(lines).rpartition("\n\n")[2]
    return bool(re.search(r"may[\s*]+grow", comment))


def declaration_facts(declaration: Cursor) -> Iterator[str]:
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


def facts_of(declarations: list[Cursor]) -> set[str]:
    return {fact for declaration in declarations for fact in declaration_facts(declaration)}


def spell_out_descriptor(facts: set[str]) -> set[str]:
    """1.0 wrote `int` where the headers now have floop_descriptor, which only names that type."""
    definition = "typedef floop_descriptor: "
    meaning = next(fact for fact in facts if fact.startswith(definition)).removeprefix(definition)
    return {re.sub(r"\bfloop_descriptor\b(?!:)", meaning, fact) for fact in facts}


def symbol_facts(build: Path) -> Iterator[str]:
    for library in build.glob("libframeloop*.so"):
        soname = re.search(r"SONAME\s+(\S+)", output_of("objdump", "-p", library))[1]
        for symbol in output_of("nm", "-D", "--defined-only", "-j", library).split():
            yield f"symbol {soname} {symbol.replace('@@', '@')}"
    for dll in build.glob("libframeloop*.dll"):
        for symbol in re.findall(r"Name: (\S+)", output_of("llvm-readobj", "--coff-exports", dll)):
            yield f"symbol {dll.name} {symbol}"


def symbol_version(fact: str) -> str:
    return fact.partition("@")[2]


def breaches(released: set[str], facts: set[str]) -> list[str]:
    closed = {symbol_version(fact) for fact in released} - {""}
    late = [fact for fact in sorted(facts - released) if symbol_version(fact) in closed]
    return [f"no longer holds: {fact}" for fact in sorted(released - facts)] + [
        f"belongs in a new node of frameloop.map: {fact}" for fact in late
    ]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("baseline", type=Path, help="the released facts")
    parser.add_argument("build", type=Path, help="a build of all the shared libraries or DLLs")
    parser.add_argument("--source", type=Path, default=ROOT, help="where the headers are")
    parser.add_argument("--record", action="store_true", help="add the new facts, if all is well")
    arguments = parser.parse_args()

    symbols = set(symbol_facts(arguments.build))
    if not symbols:
        sys.exit(f"{arguments.build} has no shared library")
    for_windows = any(arguments.build.glob("libframeloop*.dll"))
    declarations = public_declarations(arguments.source.resolve(), for_windows)
    facts = spell_out_descriptor(facts_of(declarations)) | symbols
    released = set(arguments.baseline.read_text().splitlines())

    problems = breaches(released, facts)
    for problem in problems:
        print(problem)
    print(f"{len(released & facts)} of {len(released)} facts hold; {len(facts - released)} are new")
    if arguments.record and not problems:
        arguments.baseline.write_text("".join(f"{fact}\n" for fact in sorted(facts)))
    return 1 if problems else 0


if __name__ == "__main__":
    sys.exit(main())
