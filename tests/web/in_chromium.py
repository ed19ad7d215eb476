#!/usr/bin/env python3
"""usage: in_chromium.py PROGRAM.js [ARG...]

Runs a program in a page, acts as its user when it asks, and exits with its status.
"""

import sys
from pathlib import Path

from chromium import Chromium
from server import serving


def main(program, *arguments):
    with serving(Path(program).parent) as address, Chromium() as browser:
        browser.open("/".join([address, "run", Path(program).name, *arguments]))
        actions = {
            "print": lambda line: print(line, flush=True),
            "press": browser.press,
            "click": lambda place: browser.click(*map(int, place.split())),
            "hide": lambda _: browser.hide(),
            "show": lambda _: browser.show(),
        }
        while (told := browser.hear())[0] != "exit":
            actions[told[0]](told[1])
        return int(told[1])


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
