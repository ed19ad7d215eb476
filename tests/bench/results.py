"""Gathers figures into rows, and judges each row against its peers and its target."""

import statistics

OURS = "frameloop"
TIE = 0.02  # figures that differ by less than this share are level
ROW_FIELDS = ("table", "name", "unit", "higher_is_better", "goal", "target", "aim")


def row_key(row):
    return row["table"], row["name"]


def summarise(figures):
    """Turns reported figures into judged rows, in the order of their first report."""
    rows = {}
    for figure in figures:
        row = rows.setdefault(row_key(figure), {"benchmark": figure["benchmark"], "samples": {}})
        row.update({field: figure[field] for field in ROW_FIELDS if field in figure})
        row["samples"].setdefault(figure["subject"], []).append(figure["value"])
    # A script's figure brings no unit or goal, so it is nothing without the row that it joins.
    return [judged(row) for row in rows.values() if "goal" in row]


def judged(row):
    medians = {subject: statistics.median(values) for subject, values in row["samples"].items()}
    peers = [subject for subject in medians if subject != OURS]
    best = max if row["higher_is_better"] else min
    row = {**row, "medians": medians, "best_peer": best(peers, key=medians.get, default=None)}
    row["ratio"] = ratio(row)
    row["met"] = None if row["goal"] == "shown" else reaches(row, row["target"])
    row["aim_met"] = reaches(row, row["aim"]) if row["aim"] else None
    return row


def is_compared(row):
    return OURS in row["medians"] and row["best_peer"] is not None


def ratio(row):
    """How many times as good as the best peer we are, or None if that has no meaning."""
    if not is_compared(row):
        return None
    ours, peer = row["medians"][OURS], row["medians"][row["best_peer"]]
    if ours <= 0 or peer <= 0:
        return None
    return ours / peer if row["higher_is_better"] else peer / ours


def shortfall(row, mark):
    """By how much our figure is worse than `mark`; negative if it is better."""
    ours = row["medians"][OURS]
    return mark - ours if row["higher_is_better"] else ours - mark


def reaches(row, target):
    """Whether the row reaches `target`. One that lacks a figure that it needs does not."""
    if row["goal"] == "bound":
        return OURS in row["medians"] and shortfall(row, target) <= 0
    if row["goal"] == "margin":
        return is_compared(row) and shortfall(row, row["medians"][row["best_peer"]]) <= target
    return row["ratio"] is not None and row["ratio"] >= target


def loses(row):
    if not is_compared(row):
        return False
    peer = row["medians"][row["best_peer"]]
    return shortfall(row, peer) > TIE * abs(peer)


def merged(saved, fresh):
    """`saved`, with every benchmark that `fresh` ran replaced in place by its new outcome."""
    names = dict.fromkeys(saved["benchmarks"] + fresh["benchmarks"])

    def newest(part):
        return [
            item
            for name in names
            for item in (fresh if name in fresh["benchmarks"] else saved)[part]
            if item["benchmark"] == name
        ]

    return {
        **saved,
        "benchmarks": list(names),
        "rows": newest("rows"),
        "failures": newest("failures"),
    }
