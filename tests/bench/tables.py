"""Writes rows as Markdown tables, padded so that they also read well in a terminal."""

from results import OURS, Row, ratio

COUNTED_UNITS = {"bytes", "calls", "frames", "wake-ups"}


def number(value):
    """Three significant digits, but never an exponent or a rounded whole part."""
    if abs(value) >= 100:
        return f"{value:,.0f}"
    return f"{round(value, 4):.3g}"


def quantity(value: float, unit: str) -> str:
    shown = number(value)
    if shown == "1" and unit in COUNTED_UNITS:
        unit = unit.removesuffix("s")
    return f"{shown}{'' if unit == '%' else ' '}{unit}".strip()


def figure(row, subject):
    median = row["medians"].get(subject)
    return "" if median is None else quantity(median, row["unit"])


def lead(row: Row) -> str:
    times = ratio(row)
    return "" if times is None else f"{number(times)}×"


def cells(row, subjects):
    return {
        "Work": row["name"],
        **{subject: figure(row, subject) for subject in subjects},
        "Lead": lead(row),
    }


def markdown(body: list[dict[str, str]]) -> str:
    """A table of these lines, without the columns that are empty."""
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


def table(rows: list[Row]) -> str:
    subjects = dict.fromkeys([OURS] + [subject for row in rows for subject in row["medians"]])
    return markdown([cells(row, subjects) for row in rows])


def by_title(rows: list[Row]) -> dict[str, str]:
    titles = dict.fromkeys(row["table"] for row in rows)
    return {title: table([row for row in rows if row["table"] == title]) for title in titles}


def all_tables(rows: list[Row]) -> str:
    return "\n\n".join(f"### {title}\n\n{text}" for title, text in by_title(rows).items())
