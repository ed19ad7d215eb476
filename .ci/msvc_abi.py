#!/usr/bin/python3
"""Checks that Microsoft's compiler and MinGW read the public headers alike.

The DLLs are built by one and used from the other, so each type, offset and error code must agree.
"""

import argparse
import sys
from pathlib import Path

from abi import MINGW, declarations_in, facts_of, flags_for_target


def facts_for(target: str, package: Path, system_flags: list[str]) -> set[str]:
    include = package / "include"
    flags = [*flags_for_target(target), f"-I{include}", f"-I{include}/SDL2", *system_flags]
    return facts_of(declarations_in(sorted(include.glob("frameloop/*.h")), flags))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("package", type=Path, help="the unpacked Windows package")
    parser.add_argument("flags", nargs=argparse.REMAINDER, help="for headers like Visual Studio's")
    arguments = parser.parse_args()

    mingw = facts_for(MINGW, arguments.package, [])
    msvc = facts_for("x86_64-pc-windows-msvc", arguments.package, arguments.flags)
    for fact in sorted(mingw ^ msvc):
        print(f"only with {'MinGW' if fact in mingw else 'MSVC'}: {fact}")
    print(f"{len(mingw & msvc)} facts agree")
    return 0 if mingw and mingw == msvc else 1


if __name__ == "__main__":
    sys.exit(main())
