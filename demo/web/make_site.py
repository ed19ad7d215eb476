#!/usr/bin/env python3
"""usage: make_site.py FOLDER PAGE PROGRAM.js [FILE...]

Fills a new folder with all that a web server needs for the program.
"""

import shutil
import sys
from pathlib import Path


def main(folder: Path, page: Path, program: Path, *others: Path) -> None:
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()
    (folder / "index.html").write_text(page.read_text().replace("@program@", program.stem))
    for file in (program, program.with_suffix(".wasm"), *others):
        shutil.copy(file, folder)


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
