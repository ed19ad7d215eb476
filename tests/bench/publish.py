#!/usr/bin/env python3
"""Writes saved results of `tests/run bench --json` into docs/benchmarks.md and its chart."""

import argparse
import functools
import json
import re
import sys
from pathlib import Path

import chart
import results
import tables

DOCS = Path(__file__).resolve().parents[2] / "docs"


def shortcoming(row):
    """How the row misses or loses, in words; empty if it does neither."""
    faults = []
    if row["met"] is False:
        faults.append(f"misses the target of {tables.goal(row, row['target'])}")
    elif row["aim_met"] is False:
        faults.append(f"meets the target, but not the aim of {tables.goal(row, row['aim'])}")
    if results.loses(row):
        faults.append(f"behind {row['best_peer']} ({tables.figure(row, row['best_peer'])})")
    if not faults:
        return ""
    lead = f" ({tables.number(row['ratio'])}×)" if row["goal"] == "ratio" and row["ratio"] else ""
    ours = tables.figure(row, results.OURS) or "no figure"
    return f"{row['table']}, “{row['name']}”: {ours}{lead}; {'; '.join(faults)}."


def bullets(lines):
    return "\n".join(f"- {line}" for line in lines)


def sections(result):
    machine = {**result["machine"], "Figures": f"the median of {result['runs']}"}
    worst_first = sorted(result["rows"], key=lambda row: row["met"] is not False)
    return {
        "machine": bullets(f"{part}: {words}" for part, words in machine.items()),
        "results": tables.all_tables(result["rows"]),
        "misses": bullets(filter(None, map(shortcoming, worst_first))) or "None.",
    }


def filled(page, name, content):
    begin, end = f"<!-- begin {name} -->", f"<!-- end {name} -->"
    page, count = re.subn(
        f"{begin}.*{end}", lambda _: f"{begin}\n\n{content}\n\n{end}", page, flags=re.DOTALL
    )
    if count != 1:
        sys.exit(f"the page lacks the markers {begin} and {end}")
    return page


def load(path):
    try:
        return json.loads(Path(path).read_text(encoding="utf-8"))
    except (OSError, ValueError) as error:
        raise argparse.ArgumentTypeError(f"cannot read {path}: {error}") from error


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "results",
        nargs="+",
        type=load,
        metavar="FILE",
        help="a later file replaces the benchmarks that it ran again",
    )
    arguments = parser.parse_args()
    first = arguments.results[0]
    if any(other[key] != first[key] for other in arguments.results for key in ("machine", "runs")):
        sys.exit("the results differ in their machine, their versions or their number of runs")
    result = functools.reduce(results.merged, arguments.results)
    if result["failures"]:
        messages = bullets(failure["message"] for failure in result["failures"])
        sys.exit(f"these benchmarks failed, so nothing was written:\n{messages}")

    path = DOCS / "benchmarks.md"
    page = path.read_text(encoding="utf-8")
    for name, content in sections(result).items():
        page = filled(page, name, content)
    path.write_text(page, encoding="utf-8")
    (DOCS / "images" / "benchmarks.svg").write_text(chart.draw(result["rows"]), encoding="utf-8")


if __name__ == "__main__":
    main()
