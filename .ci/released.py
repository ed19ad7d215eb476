#!/usr/bin/env python3
"""usage: released.py BUILD WORK

Runs the tests of each release in released.ini, built as they were then, on the libraries in BUILD.
The releases are built under WORK, once.
"""

import configparser
import json
import re
import shutil
import subprocess
import sys
from pathlib import Path
from typing import Any, Iterable, Mapping

HERE = Path(__file__).resolve().parent
EVERYTHING = [f"-D{part}=enabled" for part in ("sdl2", "glib", "fetch", "demos", "tests")]

# The stress tests load their own build of the core, which counts allocations.
LIBRARIES = ["libframeloop*.so.1", "tests/stress/libcounted-core.so"]

# The formats are cmocka's, TAP, and the conformance runner's.
BAD_CASE = re.compile(
    r"^\[  (?:FAILED |SKIPPED) \] (\w+)$|^not ok \d+ (?:- )?(.*)$|^ok \d+ (?:- )?(.*) # SKIP"
    r"|^(?:FAIL|SKIP) (\S+) \(",
    re.MULTILINE,
)


def build_release(commit: str, folder: Path) -> Path:
    """Builds the release with its tests, unless that has been done, and returns the build."""
    source, build, stamp = folder / "source", folder / "build", folder / "built-from"
    if stamp.exists() and stamp.read_text() == commit:
        return build
    shutil.rmtree(folder, ignore_errors=True)
    source.mkdir(parents=True)
    archive = subprocess.run(["git", "-C", HERE.parent, "archive", commit], stdout=subprocess.PIPE)
    if archive.returncode:
        sys.exit(f"this checkout lacks commit {commit}; run git fetch --unshallow")
    subprocess.run(["tar", "-x", "-C", source], input=archive.stdout, check=True)
    subprocess.run(["meson", "setup", build, source, *EVERYTHING], check=True,
                   stdout=subprocess.DEVNULL)
    subprocess.run(["ninja", "--quiet", "-C", build, "all", "meson-test-prereq"], check=True)
    stamp.write_text(commit)
    return build


def swap_libraries(old_build: Path, new_build: Path) -> None:
    for pattern in LIBRARIES:
        found = list(old_build.glob(pattern))
        if not found:
            sys.exit(f"{old_build} has no {pattern}")
        for library in found:
            shutil.copy(new_build / library.relative_to(old_build), library.resolve())


def run_tests(build: Path, not_run: Iterable[str]) -> dict[str, dict[str, Any]]:
    """Returns the entry in Meson's log of each program, by its name."""
    introspection = json.loads((build / "meson-info/intro-tests.json").read_text())
    names = {test["name"] for test in introspection}
    for unknown in set(not_run) - names:
        sys.exit(f"released.ini names '{unknown}', which is no test of that release")
    names -= set(not_run)

    log = build / "meson-logs/testlog.json"
    log.unlink(missing_ok=True)
    subprocess.run(["meson", "test", "-C", build, "--no-rebuild", "--quiet", *sorted(names)])
    entries = [json.loads(line) for line in log.read_bytes().splitlines()]
    results = {entry["name"].rpartition(" / ")[2]: entry for entry in entries}
    for missing in names - results.keys():
        sys.exit(f"'{missing}' did not run")
    return results


def failures_of(name: str, entry: Mapping[str, Any]) -> set[str]:
    """Returns "PROGRAM / CASE" for each bad case, or "PROGRAM" if the program failed as a whole."""
    cases = {f"{name} / {''.join(found)}" for found in BAD_CASE.findall(entry.get("stdout", ""))}
    ran_to_its_end = entry["result"] != "TIMEOUT" and 0 <= entry["returncode"] < 128
    if entry["result"] == "OK" or (cases and ran_to_its_end):
        return cases
    return cases | {name}


def check_release(release: str, listing: configparser.ConfigParser, new_build: Path,
                  work: Path) -> bool:
    old_build = build_release(listing["releases"][release], work / release)
    swap_libraries(old_build, new_build)
    results = run_tests(old_build, listing[f"{release} not run"])
    corrected = set(listing[f"{release} corrected"])

    failed: set[str] = set()
    for name, entry in results.items():
        failures = failures_of(name, entry)
        if failures - corrected:
            print(entry.get("stdout", "")[-4000:], entry.get("stderr", "")[-4000:], sep="\n")
        failed |= failures
    for test in sorted(failed - corrected):
        print(f"{release}: '{test}' fails on today's libraries")
    for test in sorted(corrected - failed):
        print(f"{release}: '{test}' is listed as corrected, but does not fail")
    print(f"{release}: ran {len(results)} programs; {len(failed - corrected)} failures, and "
          f"{len(failed & corrected)} results that have been corrected since")
    return failed == corrected


def main(build: str, work: str) -> int:
    listing = configparser.ConfigParser(delimiters=["="], interpolation=None)
    listing.optionxform = str  # type: ignore[assignment]
    listing.read_string((HERE / "released.ini").read_text())
    for section in listing.values():
        for test in (test for test, reason in section.items() if not reason):
            sys.exit(f"released.ini gives no reason for '{test}'")
    passed = [check_release(release, listing, Path(build), Path(work))
              for release in listing["releases"]]
    return 0 if all(passed) else 1


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    sys.exit(main(*sys.argv[1:]))
