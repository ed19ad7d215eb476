#!/usr/bin/env python3
"""floop-game in a real window, with real key presses. Needs a managed or a Wine display."""

import json
import shutil
import signal
import subprocess
import time
from pathlib import Path

from demo_case import NO_DISPLAY, ON_WINDOWS, PATIENCE, PROGRAM, DemoCase, launch, main


def xdotool(*arguments):
    command = ["xdotool", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, timeout=PATIENCE).stdout.strip()


class Game(DemoCase):
    def setUp(self):
        super().setUp()
        data = launch.windows_folder("APPDATA") if ON_WINDOWS else self.folder
        self.scores = data / "frameloop" / "drift"
        shutil.rmtree(self.scores, ignore_errors=True)

    def wait_until(self, condition, what):
        deadline = time.monotonic() + PATIENCE
        while not (result := condition()):
            self.assertLess(time.monotonic(), deadline, f"still waiting for {what}")
            time.sleep(0.02)
        return result

    def wait_for_scene(self, name):
        title = f"Drift: {name}"
        self.wait_until(lambda: xdotool("getwindowname", self.window) == title, title)

    def open(self, *arguments, scene="menu"):
        self.game = self.start("--seed", 1, *arguments)
        search = ("search", "--onlyvisible", "--name", "^Drift: ")
        self.window = self.wait_until(lambda: xdotool(*search), "a window")
        xdotool(launch.focus_action(PROGRAM), "--sync", self.window)
        self.wait_for_scene(scene)

    def press(self, key, scene):
        xdotool("key", key)
        self.wait_for_scene(scene)

    def quit(self):
        if ON_WINDOWS:
            xdotool("key", "alt+F4")
        else:
            self.game.send_signal(signal.SIGTERM)
        return self.finish(self.game)

    def is_asleep(self):
        """Whether half a second passes in which no thread of the game runs."""

        def activity():
            threads = Path(f"/proc/{self.game.pid}/task").glob("*/status")
            lines = (line for thread in threads for line in thread.read_text().splitlines())
            return [line for line in lines if "ctxt_switches" in line or line.startswith("State")]

        before = activity()
        time.sleep(0.5)
        return activity() == before and "running" not in "".join(before)

    def test_keys_lead_through_every_scene_and_out(self):
        self.open()
        self.press("Return", "playing")
        self.press("Escape", "paused")
        self.press("p", "playing")
        self.press("p", "paused")
        self.press("q", "menu")
        xdotool("key", "Escape")
        self.finish(self.game)

    def test_held_keys_score_and_the_score_is_there_next_time(self):
        self.open()
        self.press("Return", "playing")
        self.addCleanup(xdotool, "keyup", "space", "Left")
        xdotool("keydown", "space", "Left")
        saved = self.scores / "high-score.json"

        def pause_saves_a_score():
            time.sleep(0.5)
            self.press("p", "paused")
            self.press("p", "playing")
            return saved.exists()

        self.wait_until(pause_saves_a_score, "a score")
        self.quit()
        score = json.loads(saved.read_text())["score"]
        self.assertGreater(score, 0)
        out, _ = self.run_demo("--seconds", 0.5, env=NO_DISPLAY)
        self.assertIn(f"score 0, best {score};", out)

    def test_score_that_is_not_whole_is_named_and_its_file_is_kept(self):
        text = '{"version": 1.0, "score": 12.5}'
        self.scores.mkdir(parents=True)
        (self.scores / "high-score.json").write_text(text)
        _, err = self.run_demo("--seconds", 0.1, env=NO_DISPLAY)
        self.assertIn("its score, 12.5, is not a whole number from 0 to 2147483647", err)
        self.assertEqual([kept.read_text() for kept in self.scores.glob("*.damaged-*")], [text])

    def test_it_sleeps_when_paused(self):
        self.open()
        self.press("Return", "playing")
        self.assertFalse(self.is_asleep())
        self.press("Escape", "paused")
        self.wait_until(self.is_asleep, "sleep")
        self.press("Escape", "playing")
        self.assertFalse(self.is_asleep())
        self.quit()

    if not ON_WINDOWS:  # Wine's display has no window manager to minimise a window.

        def test_minimising_pauses_a_player(self):
            self.open()
            self.press("Return", "playing")
            xdotool("windowminimize", self.window)
            self.wait_for_scene("paused")
            self.quit()

        def test_it_sleeps_when_minimised_and_goes_on_when_restored(self):
            self.open("--autoplay", scene="playing")
            xdotool("windowminimize", self.window)
            self.wait_until(self.is_asleep, "sleep")
            xdotool("windowactivate", "--sync", self.window)
            self.assertFalse(self.is_asleep())
            self.quit()

    def test_autoplay_ends_by_itself_with_a_picture(self):
        picture = self.folder / "Zoë 日本.png"
        out, _ = self.run_demo("--autoplay", "--seconds", 2, "--screenshot", picture)
        self.assertRegex(out, r"[1-9]\d* frames")
        self.assert_picture(picture, (800, 560))
        self.assertFalse((self.scores / "high-score.json").exists())

    def test_with_no_display_it_says_so_and_ends(self):
        _, err = self.run_demo(env=NO_DISPLAY)
        self.assertIn("no display", err)

    def test_screenshot_that_cannot_be_saved_is_an_error(self):
        path = self.folder / "missing" / "Zoë 日本.png"
        _, err = self.run_demo("--seconds", 0.1, "--screenshot", path, env=NO_DISPLAY, status=1)
        self.assertIn(str(path), err)

    def test_command_line(self):
        self.assertIn("--autoplay", self.run_demo("--help")[0])
        self.assert_refuses(["--fast"], ["--seconds"], ["--seconds", "-1"], ["--seed", "x"], ["x"])


main()
