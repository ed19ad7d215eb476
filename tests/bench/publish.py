#!/usr/bin/env python3
"""Writes results of `tests/run bench --json` into docs/benchmarks.md, its chart and the README.

A benchmark that is in none of the files keeps the figures that published.json holds for it.
"""

import argparse
import functools
import json
import sys
from collections.abc import Iterable
from pathlib import Path

import chart
import headlines
import results
import tables
from results import Result

HERE = Path(__file__).resolve().parent
PUBLISHED = HERE / "published.json"
README = HERE.parents[1] / "README.md"
PAGE = HERE.parents[1] / "docs/benchmarks.md"
CHART = HERE.parents[1] / "docs/images/benchmarks.svg"


def bullets(lines: Iterable[str]) -> str:
    return "\n".join(f"- {line}" for line in lines)


def setup_of(result: Result) -> dict[str, str]:
    return {**result["machine"], "Figures": f"the median of {result['runs']}"}


def machines(history: list[Result]) -> str:
    """Describes the setup that gave the most rows, and then how any other differs from it."""
    usual = setup_of(max(history, key=lambda result: len(result["rows"])))
    paragraphs = [bullets(f"{part}: {words}" for part, words in usual.items())]
    for result in history:
        setup = setup_of(result).items()
        differences = [f"{part}: {words}" for part, words in setup if words != usual[part]]
        if differences:
            titles = dict.fromkeys(f"“{row['table']}”" for row in result["rows"])
            paragraphs += [f"Rows of {', '.join(titles)} were measured with:", bullets(differences)]
    return "\n\n".join(paragraphs)


def filled(path: Path, sections: dict[str, str]) -> str:
    """The page, with each section put between the markers that bear its name."""
    page = path.read_text(encoding="utf-8")
    for name, content in sections.items():
        begin, end = f"<!-- begin {name} -->", f"<!-- end {name} -->"
        if page.count(begin) != 1 or page.count(end) != 1:
            sys.exit(f"{path.name} needs the markers {begin} and {end}, once each")
        page = f"{page.partition(begin)[0]}{begin}\n\n{content}\n\n{end}{page.partition(end)[2]}"
    return page


def pages(history: list[Result]) -> dict[Path, str]:
    rows = results.all_rows(history)
    try:
        figures = headlines.table(rows)
    except KeyError as missing:
        sys.exit(f"headlines.py names a row that has no figures: {missing}")
    return {
        README: filled(README, {"figures": figures}),
        PAGE: filled(PAGE, {"machine": machines(history), **tables.by_title(rows)}),
        CHART: chart.draw(headlines.chosen(rows, headlines.SPEED)),
    }


def stored(history: list[Result]) -> str:
    """JSON without the samples, and with each row on a line, so that a change is easy to read."""
    for row in results.all_rows(history):
        row.pop("samples", None)
    text = json.dumps(history, ensure_ascii=False)
    return text.replace('}}, {', '}},\n{') + "\n"


def load(path: str) -> Result:
    try:
        return json.loads(Path(path).read_text(encoding="utf-8"))
    except (OSError, ValueError) as error:
        raise argparse.ArgumentTypeError(f"cannot read {path}: {error}") from error


def published() -> list[Result]:
    return json.loads(PUBLISHED.read_text(encoding="utf-8"))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "results",
        nargs="*",
        type=load,
        metavar="FILE",
        help="a later file replaces the benchmarks that it ran again",
    )
    history = functools.reduce(results.updated, parser.parse_args().results, published())
    failures = [failure["message"] for result in history for failure in result["failures"]]
    if failures:
        sys.exit(f"these benchmarks failed, so nothing was written:\n{bullets(failures)}")
    for path, text in {**pages(history), PUBLISHED: stored(history)}.items():
        path.write_text(text, encoding="utf-8")


if __name__ == "__main__":
    main()
