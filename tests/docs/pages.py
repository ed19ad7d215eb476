"""What the checks of the docs share: the pages, and results in TAP."""

import re
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
PAGES = [*sorted(ROOT.glob("*.md")), *sorted(ROOT.glob("docs/**/*.md"))]

FENCED_BLOCK = re.compile(
    r"^(?: *<!-- from: (?P<origin>\S+) -->\n)? *```(?P<language>\w*)\n(?P<code>.*?)^ *```$",
    re.MULTILINE | re.DOTALL,
)


class Failure(Exception):
    pass


class Skip(Exception):
    pass


def report(checks):
    """Runs each (name, function), and returns an exit status."""
    print(f"1..{len(checks)}")
    status = 0 if checks else 1
    for number, (name, check) in enumerate(checks, 1):
        try:
            check()
            print(f"ok {number} {name}")
        except Skip as reason:
            print(f"ok {number} {name} # SKIP {reason}")
        except Failure as reason:
            print(f"not ok {number} {name}")
            print(f"{name}: {reason}", file=sys.stderr)
            status = 1
    return status
