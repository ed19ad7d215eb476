"""Chooses the rows that the README and the chart show."""

from results import OURS, Row, best_peer, ratio
from tables import figure, markdown

TASKS, PROMISES, WESTON = "Tasks and timers", "Microtasks and promises", "Pacing on Weston"

# Each is a table, a row, and a label if the row's name needs its table to be understood.
PACING = [
    ("Waiting", "Idle window for 2 s, Wayland", "An idle window, for 2 s"),
    (WESTON, "2 ms of drawing: the display's frames made", "Endless tasks on Weston: frames made"),
    (WESTON, "2 ms of drawing: time given to tasks", "The same: time given to tasks"),
    (WESTON, "2 ms of drawing: input to screen, median", "The same: from input to the screen"),
]
SPEED = [
    (TASKS, "A task that posts the next", ""),
    (TASKS, "1,000 tasks posted, then run", ""),
    (TASKS, "1,000 timers set and cancelled, libev never early", ""),
    (TASKS, "1,000 timers set and cancelled, libev on cached time", ""),
    (TASKS, "A million timers set and fired", ""),
    (PROMISES, "Resolve and then, one at a time", ""),
    (PROMISES, "Await a pending promise", ""),
    ("I/O", "TCP echo of 64 bytes, 1,000 connections", ""),
]
SPAWN = [
    ("I/O", "Time in the call that starts a child, from a process of 256 MiB", ""),
]


def chosen(rows: list[Row], choices: list[tuple[str, str, str]]) -> dict[str, Row]:
    """The chosen rows by their labels. Raises KeyError if one is missing."""
    by_name = {(row["table"], row["name"]): row for row in rows}
    return {label or name: by_name[table, name] for table, name, label in choices}


def peer_cell(row: Row) -> str:
    peer = best_peer(row)
    if peer is None:
        return ""
    shown = figure(row, peer)
    wins = (ratio(row) or 1) < 1 and shown != figure(row, OURS)
    return f"**{shown}** ({peer})" if wins else f"{shown} ({peer})"


def table(rows: list[Row]) -> str:
    return markdown(
        [
            {"Work": label, OURS: figure(row, OURS), "Best peer": peer_cell(row)}
            for label, row in chosen(rows, PACING + SPEED + SPAWN).items()
        ]
    )
