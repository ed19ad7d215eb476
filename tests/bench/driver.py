#!/usr/bin/env python3
"""Runs the benchmarks against a staged install, and prints the medians and ratios.

Exits with 1 if a benchmark fails its own checks.
"""

import argparse
import json
import os
import signal
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import machine
import results
import tables

SKIPPED = 77


class BenchmarkError(Exception):
    pass


def parse_arguments():
    parser = argparse.ArgumentParser(prog="tests/run bench", description=__doc__)
    parser.add_argument("--build", type=Path, required=True, help="a built Meson directory")
    parser.add_argument("--json", action="store_true", help="print JSON instead of tables")
    parser.add_argument("--runs", type=int, default=5, metavar="N", help="runs of each (5)")
    parser.add_argument("--list", action="store_true", help="list the benchmarks and stop")
    parser.add_argument("names", nargs="*", metavar="NAME", help="a benchmark, or a whole suite")
    arguments = parser.parse_intermixed_args()
    if arguments.runs < 1:
        parser.error("--runs must be 1 or more")
    return arguments


def name_of(program):
    return program["name"].partition("/")[0]


def labels_of(program):
    suites = (suite.partition(":")[2] for suite in program["suite"])
    return {program["name"], name_of(program), *suites}


def select(programs, names):
    """Groups the chosen programs by benchmark: one for each subject."""
    unknown = set(names).difference(*map(labels_of, programs))
    if unknown:
        sys.exit(f"no benchmark is named {', '.join(sorted(unknown))}; --list shows them")
    benchmarks = {}
    for program in programs:
        if not names or labels_of(program).intersection(names):
            benchmarks.setdefault(name_of(program), []).append(program)
    return benchmarks


def install(build, stage):
    """Installs under `stage`, and returns the folder that holds the shared libraries."""
    command = ["meson", "install", "-C", build, "--no-rebuild", "--quiet", "--destdir", stage]
    subprocess.run(command, check=True, stdout=sys.stderr)
    library = next(Path(stage).rglob("libframeloop.so"), None)
    if not library:
        sys.exit(f"{build} installs no shared library; configure it with -Ddefault_library=shared")
    return library.parent


def run_once(program, build, libraries):
    """Runs one program in a fresh process, and returns the figures that it reports."""
    with subprocess.Popen(
        program["cmd"],
        cwd=program["workdir"] or build,
        env={**os.environ, **program["env"], "LD_LIBRARY_PATH": str(libraries)},
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        start_new_session=True,
    ) as process:
        try:
            output, errors = process.communicate(timeout=program["timeout"])
        except subprocess.TimeoutExpired as timeout:
            raise BenchmarkError(f"no result after {program['timeout']} s") from timeout
        finally:
            if process.returncode is None:
                os.killpg(process.pid, signal.SIGKILL)  # with any display that it started
    if process.returncode == SKIPPED:
        print(f"{program['name']} skipped: {errors.strip()}", file=sys.stderr)
        return []
    figures = [json.loads(line) for line in output.splitlines() if line.startswith('{"table"')]
    if process.returncode != 0 or not figures:
        problem = f"exit status {process.returncode}" if process.returncode else "no figures"
        raise BenchmarkError(f"{problem}: {errors.strip()}")
    return [{**figure, "benchmark": name_of(program)} for figure in figures]


def measure(programs, runs, build, libraries):
    """Takes the subjects in turn, so that a slow spell of the machine falls on all of them."""
    figures, failures = [], {}
    for program in programs * runs:
        if program["name"] in failures:
            continue
        try:
            figures += run_once(program, build, libraries)
        except BenchmarkError as error:
            message = f"{program['name']}: {error}"
            failures[program["name"]] = {"benchmark": name_of(program), "message": message}
    return results.summarise(figures), list(failures.values())


def measure_all(benchmarks, build, runs):
    result = {
        "machine": machine.describe(build),
        "runs": runs,
        "benchmarks": list(benchmarks),
        "rows": [],
        "failures": [],
    }
    with tempfile.TemporaryDirectory(prefix="frameloop-bench-") as stage:
        libraries = install(build, stage)
        for name, programs in benchmarks.items():
            start = time.monotonic()
            rows, failures = measure(programs, runs, build, libraries)
            result["rows"] += rows
            result["failures"] += failures
            print(f"{name}: {time.monotonic() - start:.1f} s", file=sys.stderr)
    return result


def main():
    arguments = parse_arguments()
    programs = machine.introspect(arguments.build, "benchmarks")
    benchmarks = select(programs, arguments.names)
    if arguments.list:
        print("\n".join(benchmarks))
        return 0
    result = measure_all(benchmarks, arguments.build, arguments.runs)
    result["all_benchmarks"] = list(select(programs, []))
    print(json.dumps(result, indent=1) if arguments.json else tables.all_tables(result["rows"]))
    for failure in result["failures"]:
        print(f"FAILED {failure['message']}", file=sys.stderr)
    return 1 if result["failures"] else 0


if __name__ == "__main__":
    sys.exit(main())
