#!/usr/bin/env python3
"""Runs floop-compare and floop-square as a user would.

Usage: demos_test.py COMPARE SQUARE CLASS..., on a display that suits those classes of tests.
"""

import contextlib
import json
import os
import re
import signal
import struct
import subprocess
import sys
import tempfile
import time
import unittest
import zlib
from unittest import mock

sys.dont_write_bytecode = True
import launch  # noqa: E402

PATIENCE = 60
LANES = ["timeout_16", "timeout_0", "interval_16", "animation_frame"]
COMPARE, SQUARE = sys.argv[1:3]


def compare(*flags):
    command = launch.command(COMPARE, *flags)
    return subprocess.run(command, capture_output=True, text=True, timeout=PATIENCE, check=False)


def xdotool(*arguments):
    subprocess.run(["xdotool", *arguments], check=True, timeout=PATIENCE, capture_output=True)


@contextlib.contextmanager
def running(*command):
    with subprocess.Popen(launch.command(*command), stdout=subprocess.PIPE, text=True) as process:
        try:
            yield process
        finally:
            process.kill()


def reach_window(title, *then):
    """Whether it worked. SDL may replace its first window, even between two of xdotool's steps."""
    command = ["xdotool", "search", "--onlyvisible", "--name", title, *then]
    return subprocess.run(command, check=False, timeout=PATIENCE, capture_output=True).returncode == 0


def await_window(title, *then):
    deadline = time.monotonic() + PATIENCE
    while not reach_window(title, *then):
        if time.monotonic() > deadline:
            raise TimeoutError(f"no window is named {title}")
        time.sleep(0.05)


def without_vsync_events():
    return mock.patch.dict(os.environ, FLOOP_VSYNC_EVENTS="0")


class DemoCase(unittest.TestCase):
    def table(self, *flags):
        run = compare(*flags)
        self.assertEqual(run.returncode, 0, run.stderr)
        return run.stdout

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
    def setUp(self):
        if launch.is_for_windows(COMPARE):  # Windows always has a display.
            os.environ["SDL_VIDEODRIVER"] = "dummy"
            self.addCleanup(os.environ.pop, "SDL_VIDEODRIVER")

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

    def test_cap_limits_the_frames(self):
        results = self.results("--seconds", "1", "--cap", "20")
        self.assertLessEqual(results["frames"], 21)
        for key in ["timeout_16", "interval_16"]:
            self.assertLessEqual(results["lanes"][key]["updates"], 21)

    def test_timer_lanes_wait_one_capped_frame_and_at_least_16_ms(self):
        for cap, name, ms in [
            ("display", "display rate", 16),
            ("none", "none", 16),
            ("1000", "1000 fps", 16),
            ("30", "30 fps", 33),
            ("12.5", "12.5 fps", 80),
            ("1", "1 fps", 1000),
        ]:
            with self.subTest(cap):
                table = self.table("--seconds", "0.2", "--cap", cap)
                self.assertIn(f"cap: {name};", table)
                self.assertIn(f"setTimeout({ms})", table)
                self.assertIn(f"setInterval({ms})", table)

    def test_uneven_drawing_has_slow_frames(self):
        table = self.table("--seconds", "1", "--load", "0", "--uneven")
        slowest = re.search(r"drawing: uneven, up to ([\d.]+) ms", table)
        self.assertGreater(float(slowest[1]), 1000 / 60 / 4)

    def test_preference_is_smoothness_unless_latency_is_asked_for(self):
        flags = ["--seconds", "0.1"]
        self.assertIn("prefer: smoothness", self.table(*flags))
        self.assertIn("prefer: smoothness", self.table(*flags, "--prefer", "smoothness"))
        self.assertIn("prefer: latency", self.table(*flags, "--prefer", "latency"))

    def test_clamp_keeps_its_shortest_abbreviation(self):
        self.assertIn("--clamp takes", compare("--c", "30").stderr)

    def test_screenshot_is_a_png_of_the_window(self):
        with tempfile.TemporaryDirectory() as folder:
            path = os.path.join(folder, "Zoë 日本.png")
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
        for flag in "seconds load clamp cap uneven prefer screenshot json".split():
            self.assertIn(f"--{flag}", run.stdout)

    def test_bad_command_line_is_refused_by_name(self):
        for flags in [
            ["--seconds", "1x"],
            ["--seconds", "nan"],
            ["--seconds", "-1"],
            ["--seconds"],
            ["--load", "101"],
            ["--load", ""],
            ["--clamp", "sometimes"],
            ["--cap"],
            ["--cap", ""],
            ["--cap", "0"],
            ["--cap", "1001"],
            ["--cap", "30fps"],
            ["--cap", "nan"],
            ["--prefer", "speed"],
            ["--unknown"],
            ["stray"],
        ]:
            with self.subTest(flags):
                run = compare(*flags)
                self.assertEqual((run.returncode, run.stdout), (2, ""))
                self.assertIn(launch.name_in_refusal(COMPARE, flags[0]), run.stderr)


class Keys(DemoCase):
    """These hold on any display that xdotool reaches."""

    def test_keys_change_the_load_and_escape_quits_with_a_picture(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        picture = os.path.join(folder.name, "shot.png")
        with running(COMPARE, "--load", "40", "--screenshot", picture) as process:
            await_window("^floop-compare$", launch.focus_action(COMPARE), "--sync")
            xdotool("key", "Up", "Up", "Up", "Down", "Escape")
            self.assertIn("load 60%", process.communicate(timeout=PATIENCE)[0])
            self.assertEqual(process.returncode, 0)
        with open(picture, "rb") as image:
            rows = zlib.decompress(image.read().partition(b"IDAT")[2])
        self.assertGreater(len(set(rows)), 100, "the picture is blank")

    def test_square_ends_when_its_window_is_closed(self):
        with running(SQUARE) as process:
            await_window("^Square$")
            self.assertIsNone(process.poll())
            # The first window to be seen may not be the one that stays.
            deadline = time.monotonic() + PATIENCE
            while process.poll() is None and time.monotonic() < deadline:
                reach_window("^Square$", launch.focus_action(SQUARE))
                xdotool("key", "alt+F4")
                time.sleep(0.2)
            self.assertEqual(process.poll(), 0)


class X11(Keys):
    # The portable platform has no vsync events, and Xvfb's presents do not block.
    CLOCK, CLOCK_TEXT = (
        ("timer", "timer grid") if os.environ.get("PLATFORM") == "posix" else ("vsync", "vsync events")
    )

    def table_after(self, keys, *flags):
        """Presses the keys in the window, lets frames follow them, and returns the results."""
        with running(COMPARE, "--load", "0", *flags) as process:
            await_window("^floop-compare$", launch.focus_action(COMPARE), "--sync")
            xdotool("key", "--delay", "100", *keys, "sleep", "1", "key", "Escape")
            table = process.communicate(timeout=PATIENCE)[0]
            self.assertEqual(process.returncode, 0)
        self.assertRegex(table, r"requestAnimationFrame +\d+ +0 +0\n")
        return table

    def test_timers_skip_and_double_under_load_and_frames_do_not(self):
        results = self.results("--seconds", "2", "--load", "80")
        self.assertEqual(results["paced_by"], self.CLOCK)
        self.assertLess(results["hz"], 62)
        timers = [results["lanes"][key] for key in ["timeout_16", "interval_16"]]
        self.assertGreater(sum(lane["skipped"] + lane["doubled"] for lane in timers), 0)

    def test_it_names_its_clock(self):
        self.assertIn(f"paced by {self.CLOCK_TEXT};", self.table("--seconds", "2", "--load", "0"))

    def test_without_vsync_events_it_is_paced_by_the_timer_grid(self):
        with without_vsync_events():
            self.assertEqual(self.results("--seconds", "1")["paced_by"], "timer")
            self.assertIn("paced by timer grid;", self.table("--seconds", "1"))

    def test_uncapped_frames_leave_the_vsync(self):
        table = self.table("--seconds", "1", "--cap", "none")
        self.assertIn("paced by drawing speed alone;", table)

    def test_c_steps_through_the_caps(self):
        for presses, cap, ms in [(1, "30 fps", 33), (2, "20 fps", 50), (3, "none", 16)]:
            with self.subTest(cap):
                table = self.table_after("c" * presses)
                self.assertIn(f"cap: {cap};", table)
                self.assertIn(f"setInterval({ms})", table)

    def test_vsync_comes_back_after_uncapped_frames(self):
        table = self.table_after("c", "--cap", "none")
        self.assertIn("cap: display rate;", table)
        self.assertIn(f"paced by {self.CLOCK_TEXT};", table)

    def test_u_and_p_switch_the_drawing_and_the_preference_both_ways(self):
        self.assertRegex(self.table_after("up"), "drawing: uneven,.* prefer: latency")
        table = self.table_after("up", "--uneven", "--prefer", "latency")
        self.assertRegex(table, "drawing: steady,.* prefer: smoothness")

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
