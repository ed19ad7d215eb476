#!/usr/bin/env python3
"""usage: measure.py BUILD

Prints the web's table of docs/benchmarks.md: frames and tasks under endless load, and a size.
"""

import gzip
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import median

HERE = Path(__file__).resolve().parent
sys.path.append(str(HERE.parents[1] / "web"))
from chromium import Chromium  # noqa: E402
from server import serving  # noqa: E402

RUNS = 5
DURATION_MS = 5000

# A run gives each frame's time, and then the time that its tasks took.
Run = Callable[[], list[float]]


def run_frameloop(browser: Chromium, address: str) -> list[float]:
    browser.open(f"{address}/time/floop-web-bench.js/{DURATION_MS}")
    figures = browser.hear()[1]
    if browser.hear() != ("exit", "0"):
        sys.exit(f"the benchmark failed: {figures}")
    return [float(word) for word in figures.split()]


def run_javascript(browser: Chromium, post: str) -> list[float]:
    return browser.evaluate(f"({(HERE / 'endless.js').read_text()})({DURATION_MS}, {post})")


def shares(figures: list[float], period: float) -> tuple[float, float]:
    """Gives the frames made and the time for tasks, in percent."""
    *stamps, worked = figures
    span = stamps[-1] - stamps[0]
    return 100 * (len(stamps) - 1) / round(span / period), 100 * worked / span


def main(build: Path) -> None:
    with serving(build / "tests/bench/web") as address, Chromium() as browser:
        subjects: dict[str, Run] = {"frameloop": partial(run_frameloop, browser, address)}
        for priority in ("user-visible", "background"):
            post = f"task => scheduler.postTask(task, {{priority: '{priority}'}})"
            subjects[f"JavaScript's `scheduler.postTask`, {priority}"] = partial(run_javascript, browser, post)
        idle = run_javascript(browser, "null")[:-1]
        gaps = [later - earlier for earlier, later in zip(idle, idle[1:])]
        period = (idle[-1] - idle[0]) / sum(round(gap / median(gaps)) for gap in gaps)
        runs = [[shares(run(), period) for run in subjects.values()] for _ in range(RUNS)]
        print(f"{browser.call('Browser.getVersion')['product']}, at {1000 / period:.0f} Hz\n")

    print("| Endless tasks of 1 ms | Frames made | Time for tasks |\n|---|--:|--:|")
    for name, results in zip(subjects, zip(*runs)):
        frames, tasks = map(median, zip(*results))
        print(f"| {name} | {frames:.1f}% | {tasks:.1f}% |")
    files = [file.read_bytes() for file in (build / "demo/web/square").iterdir()]
    plain, packed = sum(map(len, files)), sum(len(gzip.compress(file)) for file in files)
    print(f"\n`square` is {len(files)} files: {plain / 1000:,.0f} kB, or {packed / 1000:,.0f} kB with gzip.")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
