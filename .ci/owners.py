#!/usr/bin/python3
"""Checks that `loop->NAME` is written only by the scheduler's NAME.c and NAME.h.

A part is known by its struct, so a write through a pointer to it counts too. So does taking a
pointer to one of its fields, unless that is a pointer to const.
"""

import argparse
import sys
from collections.abc import Iterator
from pathlib import Path

from clang.cindex import Cursor, CursorKind, Diagnostic, Index, Type, TypeKind

ROOT = Path(__file__).resolve().parent.parent


def parse(root: Path, source: Path) -> Cursor:
    folders = [root, root / "scheduler/include", root / "webapi/include"]
    unit = Index.create().parse(source, ["-std=c11", *(f"-I{folder}" for folder in folders)])
    for diagnostic in unit.diagnostics:
        if diagnostic.severity >= Diagnostic.Error:
            sys.exit(str(diagnostic))
    return unit.cursor


def find_parts(root: Path) -> dict[str, str]:
    """Maps the struct of each part to the part's name."""
    declarations = parse(root, root / "scheduler/state.h").get_children()
    loop = next(
        each
        for each in declarations
        if each.kind == CursorKind.STRUCT_DECL and each.spelling == "floop" and each.is_definition()
    )
    fields = loop.type.get_fields()
    return {f.type.spelling: f.spelling for f in fields if f.type.spelling.startswith("struct ")}


def paths_from(path: list[Cursor]) -> Iterator[list[Cursor]]:
    """Yields each node under path[0], followed by the nodes around it, innermost first."""
    yield path
    for child in path[0].get_children():
        yield from paths_from([child, *path])


def pointee(pointer: Cursor) -> Type:
    return pointer.type.get_canonical().get_pointee()


def is_conversion(node: Cursor) -> bool:
    return node.kind == CursorKind.UNEXPOSED_EXPR


def can_write_through(path: list[Cursor]) -> bool:
    """True unless the pointer path[0] is, or at once becomes, a pointer to const."""
    pointer = path[1] if is_conversion(path[1]) else path[0]
    return not pointee(pointer).is_const_qualified()


def is_written(path: list[Cursor]) -> bool:
    """True if the object path[0] is changed, or handed out in a way that allows it."""
    node, parent = path[:2]
    if parent.kind in (CursorKind.PAREN_EXPR, CursorKind.MEMBER_REF_EXPR):
        return is_written(path[1:])
    if parent.kind == CursorKind.CXX_UNARY_EXPR:  # sizeof
        return False
    if is_conversion(parent):
        # To read an object is to convert it to its value, but an array becomes a pointer.
        if path[2].kind == CursorKind.ARRAY_SUBSCRIPT_EXPR and pointee(parent).spelling:
            return is_written(path[2:])
        return node.type.kind == TypeKind.CONSTANTARRAY and can_write_through(path[1:])
    takes_address = parent.kind == CursorKind.UNARY_OPERATOR and parent.type != node.type
    return not takes_address or can_write_through(path[1:])


def struct_written_at(path: list[Cursor]) -> str | None:
    """The struct that path[0] writes to, if there is one."""
    node = path[0]
    if node.kind == CursorKind.MEMBER_REF_EXPR and is_written(path):
        struct = node.referenced.semantic_parent.type.spelling
        if struct != "struct floop":
            return struct
    if node.kind in (CursorKind.MEMBER_REF_EXPR, CursorKind.UNARY_OPERATOR):
        if path[1].kind == CursorKind.BINARY_OPERATOR:  # It is assigned as a whole.
            return node.type.get_canonical().spelling
    if is_conversion(node) and pointee(node).spelling == "void":  # as for memset
        return next((pointee(operand).spelling for operand in node.get_children()), None)
    return None


def functions_of_scheduler(root: Path) -> Iterator[tuple[Path, Cursor]]:
    seen = set()
    scheduler = root / "scheduler"
    for source in sorted(scheduler.rglob("*.c")):
        if source.is_relative_to(scheduler / "platform"):
            continue
        for each in parse(root, source).get_children():
            if each.kind != CursorKind.FUNCTION_DECL or not each.is_definition():
                continue
            file = Path(each.location.file.name)
            if file.is_relative_to(scheduler) and (file, each.spelling) not in seen:
                seen.add((file, each.spelling))
                yield file, each


def belongs_to(file: Path, part: str) -> bool:
    """A part that has outgrown one file is a folder: NAME/NAME.c and the files beside it."""
    return file.stem == part or (file.parent.name == part and file.with_name(f"{part}.c").exists())


def find_faults(root: Path) -> Iterator[str]:
    parts = find_parts(root)
    for file, function in functions_of_scheduler(root):
        for path in paths_from([function]):
            part = parts.get(struct_written_at(path) or "")
            if part and not belongs_to(file, part):
                where = f"{file.relative_to(root)}:{path[0].location.line}"
                yield f"{where}: only {part}.c and {part}.h may write loop->{part}"


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("source", nargs="?", type=Path, default=ROOT)
    faults = dict.fromkeys(find_faults(parser.parse_args().source.resolve()))
    sys.exit("\n".join(faults) or None)
