#!/usr/bin/env python3
"""usage: seal.py INPUT OUTPUT

Makes the hidden symbols of a WebAssembly object local, so that none can clash with a program's own.
objcopy --localize-hidden does not know this format, which the tool conventions' Linking.md gives.
"""

import sys
from collections.abc import Iterator
from pathlib import Path

HEADER_SIZE = 8
CUSTOM_SECTION, SYMBOL_TABLE = 0, 8
DATA_SYMBOL, SECTION_SYMBOL = 1, 3
WEAK, LOCAL, HIDDEN, UNDEFINED, EXPORTED, HAS_NAME, KEPT = (1 << bit for bit in (0, 1, 2, 4, 5, 6, 7))


class Reader:
    def __init__(self, data: bytearray, at: int) -> None:
        self.data, self.at = data, at

    def number(self) -> int:
        value = shift = 0
        while True:
            byte = self.data[self.at]
            self.at += 1
            value |= (byte & 0x7F) << shift
            shift += 7
            if byte < 0x80:
                return value

    def name(self) -> bytes:
        size = self.number()
        self.at += size
        return bytes(self.data[self.at - size : self.at])

    def parts(self, end: int) -> Iterator[tuple[int, int]]:
        """Stops at the start of each section or subsection, and gives its kind and its end."""
        while self.at < end:
            kind, size = self.number(), self.number()
            part_end = self.at + size
            yield kind, part_end
            self.at = part_end


def seal_symbols(reader: Reader) -> None:
    for _ in range(reader.number()):
        kind = reader.number()
        flags_at = reader.at
        flags = reader.number()
        if kind == DATA_SYMBOL:
            reader.name()
            for _ in range(0 if flags & UNDEFINED else 3):
                reader.number()
        else:
            reader.number()
            if kind != SECTION_SYMBOL and (flags & HAS_NAME or not flags & UNDEFINED):
                reader.name()
        # JavaScript finds those that are exported or kept by their names.
        if flags & HIDDEN and not flags & (WEAK | UNDEFINED | EXPORTED | KEPT):
            reader.data[flags_at] |= LOCAL


def main(source: str, target: str) -> None:
    reader = Reader(bytearray(Path(source).read_bytes()), HEADER_SIZE)
    for section, end in reader.parts(len(reader.data)):
        if section == CUSTOM_SECTION and reader.name() == b"linking":
            reader.number()  # the version
            for subsection, _ in reader.parts(end):
                if subsection == SYMBOL_TABLE:
                    seal_symbols(reader)
                    Path(target).write_bytes(reader.data)
                    return
    sys.exit(f"{source} is not a WebAssembly object with symbols")


if __name__ == "__main__":
    main(*sys.argv[1:])
