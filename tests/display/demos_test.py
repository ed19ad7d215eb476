#!/usr/bin/env python3
"""Runs floop-compare and floop-square as a user would.

Usage: demos_test.py COMPARE SQUARE Headless|X11|Vsync, on the display that the last word names.
"""

import contextlib
import json
import os
import signal
import struct
import subprocess
import sys
import tempfile
import time
import unittest

PATIENCE = 60
LANES = ["timeout_16", "timeout_0", "interval_16", "animation_frame"]
COMPARE, SQUARE = sys.argv[1:3]


def compare(*flags):
    return subprocess.run(
        [COMPARE, *flags], capture_output=True, text=True, timeout=PATIENCE, check=False
    )


def xdotool(*arguments):
    subprocess.run(["xdotool", *arguments], check=True, timeout=PATIENCE, capture_output=True)


@contextlib.contextmanager
def running(*command):
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            yield process
        finally:
            process.kill()


def await_window(title, *then):
    xdotool("search", "--sync", "--onlyvisible", "--name", title, *then)


class DemoCase(unittest.TestCase):
    def results(self, *flags):
        """Runs floop-compare, checks what must hold on any display, and returns its JSON."""
        run = compare("--json", *flags)
        self.assertEqual(run.returncode, 0, run.stderr)
        results = json.loads(run.stdout)
        self.assertEqual(list(results), ["paced_by", "hz", "frames", "lanes"])
        self.assertEqual(list(results["lanes"]), LANES)
        frames = results["frames"]
        self.assertGreater(frames, 1)
        self.assertEqual(
            results["lanes"]["animation_frame"], {"updates": frames, "skipped": 0, "doubled": 0}
        )
        for lane in results["lanes"].values():
            self.assertGreaterEqual(lane["updates"], frames - lane["skipped"] + lane["doubled"])
        return results


class Headless(DemoCase):
    def test_with_no_display_it_says_so_ends_by_itself_and_prints_the_table(self):
        run = compare()
        self.assertEqual(run.returncode, 0, run.stderr)
        self.assertIn("no display", run.stderr)
        self.assertIn("paced by timer", run.stdout)
        self.assertRegex(run.stdout, r"requestAnimationFrame +[1-9]\d* +0 +0\n")

    def test_clamp_limits_the_zero_timeout(self):
        flags = ["--seconds", "1", "--load", "0", "--clamp"]
        self.assertLessEqual(self.results(*flags, "always")["lanes"]["timeout_0"]["updates"], 250)
        self.assertGreater(self.results(*flags, "none")["lanes"]["timeout_0"]["updates"], 250)

    def test_screenshot_is_a_png_of_the_window(self):
        with tempfile.TemporaryDirectory() as folder:
            path = os.path.join(folder, "shot.png")
            self.assertEqual(compare("--seconds", "0.1", "--screenshot", path).returncode, 0)
            with open(path, "rb") as image:
                self.assertEqual(struct.unpack(">x3s12xII", image.read(24)), (b"PNG", 960, 540))

            run = compare("--seconds", "0.1", "--screenshot", os.path.join(path, "no.png"))
            self.assertEqual(run.returncode, 1)
            self.assertIn("no.png", run.stderr)
            self.assertIn("skipped", run.stdout)

    def test_help_names_every_flag(self):
        run = compare("--help")
        self.assertEqual(run.returncode, 0)
        for flag in ["--seconds", "--load", "--clamp", "--screenshot", "--json"]:
            self.assertIn(flag, run.stdout)

    def test_bad_command_line_is_refused_by_name(self):
        for flags in [
            ["--seconds", "1x"],
            ["--seconds", "nan"],
            ["--seconds", "-1"],
            ["--seconds"],
            ["--load", "101"],
            ["--load", ""],
            ["--clamp", "sometimes"],
            ["--unknown"],
            ["stray"],
        ]:
            with self.subTest(flags):
                run = compare(*flags)
                self.assertEqual((run.returncode, run.stdout), (2, ""))
                self.assertIn(flags[0], run.stderr)


class X11(DemoCase):
    def test_timers_skip_and_double_under_load_and_frames_do_not(self):
        results = self.results("--seconds", "2", "--load", "80")
        self.assertEqual(results["paced_by"], "timer")
        self.assertLess(results["hz"], 62)
        timers = [results["lanes"][key] for key in ["timeout_16", "interval_16"]]
        self.assertGreater(sum(lane["skipped"] + lane["doubled"] for lane in timers), 0)

    def test_keys_change_the_load_and_escape_quits(self):
        with running(COMPARE, "--load", "40") as process:
            await_window("^floop-compare$", "windowactivate", "--sync")
            xdotool("key", "Up", "Up", "Up", "Down", "Escape")
            self.assertIn("load 60%", process.communicate(timeout=PATIENCE)[0])
            self.assertEqual(process.returncode, 0)

    def test_square_ends_when_its_window_is_closed(self):
        with running(SQUARE) as process:
            await_window("^Square$")
            self.assertIsNone(process.poll())
            # SDL may replace its first window when it makes the renderer.
            deadline = time.monotonic() + PATIENCE
            while process.poll() is None and time.monotonic() < deadline:
                xdotool("key", "alt+F4")
                time.sleep(0.2)
            self.assertEqual(process.poll(), 0)

    def test_square_ends_cleanly_when_it_is_told_to_terminate(self):
        with running(SQUARE) as process:
            await_window("^Square$")
            process.send_signal(signal.SIGTERM)
            self.assertEqual(process.wait(PATIENCE), 0)


class Vsync(DemoCase):
    def test_frames_follow_the_real_rate(self):
        results = self.results("--seconds", "3", "--load", "20")
        self.assertLess(results["hz"], 57)


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1] + sys.argv[3:])
