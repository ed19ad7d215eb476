"""Writes judged rows as Markdown tables, padded so that they also read well in a terminal."""

from results import OURS


def number(value):
    """Three significant digits, but never an exponent or a rounded whole part."""
    if abs(value) >= 100:
        return f"{value:,.0f}"
    return f"{round(value, 4):.3g}"


def quantity(value, unit):
    return f"{number(value)}{'' if unit == '%' else ' '}{unit}".strip()


def figure(row, subject):
    median = row["medians"].get(subject)
    return "" if median is None else quantity(median, row["unit"])


def goal(row, target):
    if row["goal"] == "ratio":
        return f"{number(target)}×"
    if row["goal"] == "margin":
        return f"within {quantity(target, row['unit'])}"
    return f"{'≥' if row['higher_is_better'] else '≤'} {quantity(target, row['unit'])}"


def verdict(row, target, met):
    return "" if met is None else f"{goal(row, target)}: {'met' if met else 'MISSED'}"


def cells(row, subjects):
    return {
        "Work": row["name"],
        **{subject: figure(row, subject) for subject in subjects},
        "Lead": "" if row["ratio"] is None else f"{number(row['ratio'])}×",
        "Target": verdict(row, row["target"], row["met"]),
        "Aim": verdict(row, row["aim"], row["aim_met"]),
    }


def table(rows):
    subjects = dict.fromkeys([OURS] + [subject for row in rows for subject in row["medians"]])
    body = [cells(row, subjects) for row in rows]
    widths = {
        heading: max(len(heading), *(len(line[heading]) for line in body))
        for heading in body[0]
        if any(line[heading] for line in body)
    }
    headings = {heading: heading for heading in widths}
    rule = {heading: "-" * width for heading, width in widths.items()}
    return "\n".join(
        "| " + " | ".join(line[heading].ljust(width) for heading, width in widths.items()) + " |"
        for line in [headings, rule, *body]
    )


def all_tables(rows):
    titles = dict.fromkeys(row["table"] for row in rows)
    return "\n\n".join(
        f"### {title}\n\n" + table([row for row in rows if row["table"] == title])
        for title in titles
    )
