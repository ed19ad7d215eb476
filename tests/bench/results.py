"""Gathers figures into rows, and compares our figure in each row with the peers'."""

import statistics
from collections.abc import Iterable
from typing import Any

OURS = "frameloop"
ROW_FIELDS = ("benchmark", "table", "name", "unit", "higher_is_better")

# A row has the ROW_FIELDS, and each subject's "samples" and "medians".
Row = dict[str, Any]
# What the driver prints with --json.
Result = dict[str, Any]


def summarise(figures: Iterable[dict[str, Any]]) -> list[Row]:
    """Turns reported figures into rows, in the order of their first report."""
    rows: dict[tuple[str, str], Row] = {}
    for figure in figures:
        row = rows.setdefault((figure["table"], figure["name"]), {"samples": {}})
        row.update({field: figure[field] for field in ROW_FIELDS if field in figure})
        row["samples"].setdefault(figure["subject"], []).append(figure["value"])
    for row in rows.values():
        row["medians"] = {who: statistics.median(each) for who, each in row["samples"].items()}
    # A script's figure brings no unit, so it is nothing without the row that it joins.
    return [row for row in rows.values() if "unit" in row]


def best_peer(row: Row) -> str | None:
    peers = [subject for subject in row["medians"] if subject != OURS]
    best = max if row["higher_is_better"] else min
    return best(peers, key=row["medians"].get, default=None)


def ratio(row: Row) -> float | None:
    """How many times as good as the best peer we are, or None if that has no meaning."""
    ours, peer = (row["medians"].get(subject, 0) for subject in (OURS, best_peer(row)))
    if ours <= 0 or peer <= 0:
        return None
    return ours / peer if row["higher_is_better"] else peer / ours


def only(result: Result, benchmarks: set[str]) -> Result:
    return {
        **result,
        "benchmarks": [name for name in result["benchmarks"] if name in benchmarks],
        "rows": [row for row in result["rows"] if row["benchmark"] in benchmarks],
        "failures": [each for each in result["failures"] if each["benchmark"] in benchmarks],
    }


def updated(history: list[Result], fresh: Result) -> list[Result]:
    """Adds `fresh` to older results. They lose what it ran again, and what no longer exists."""
    untouched = set(fresh["all_benchmarks"]).difference(fresh["benchmarks"])
    older = (only(result, untouched) for result in history)
    return [*(result for result in older if result["benchmarks"]), fresh]


def all_rows(history: list[Result]) -> list[Row]:
    """Every row, in the order of a whole run."""
    rows = (row for result in history for row in result["rows"])
    return sorted(rows, key=lambda row: history[-1]["all_benchmarks"].index(row["benchmark"]))
