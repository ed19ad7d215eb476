#!/usr/bin/env python3
"""usage: steps_test.py STEP...

Plays each step of docs/tutorial.md, and checks what the step teaches.
"""

import errno
import json
import os
import re
import sys
import time
import unittest
from pathlib import Path

sys.dont_write_bytecode = True
from window import COIN, PLAYER, WALL, GameCase  # noqa: E402

STEPS = {Path(path).name.removeprefix("floop-"): Path(path).resolve() for path in sys.argv[1:]}
LEVEL = Path(__file__).resolve().parents[3] / "demo/tutorial/level.txt"
IN_A_ROUND, BETWEEN_ROUNDS = (14, 17, 23), (70, 17, 23)
DROP_SECONDS = 0.4


def has_reader(fifo):
    try:
        os.close(os.open(fifo, os.O_WRONLY | os.O_NONBLOCK))
    except OSError as error:
        if error.errno != errno.ENXIO:
            raise
        return False
    return True


def until_background(game, color):
    game.until(f"a background of {color}", lambda: game.picture().color_at(0, 0) == color)


def until_coins(game, count):
    game.until(f"{count} coins", lambda: len(game.picture().cells(COIN)) >= count)


class Steps(GameCase):
    def slow_level(self):
        """A file whose read lasts until the test writes to it."""
        path = self.folder / "level.txt"
        os.mkfifo(path)
        return path

    def test_1_the_square_pulses(self):
        with self.playing(STEPS["step1"]) as game:
            self.assertEqual(game.picture().cells(PLAYER), {(8, 4)})
            sizes = set()
            game.until("three sizes", lambda: sizes.add(game.picture().area(PLAYER)) or len(sizes) >= 3)

    def test_2_arrow_keys_move_the_player_as_far_as_the_edge(self):
        with self.playing(STEPS["step2"]) as game:
            game.press("Right", "Right", "Down", "a")
            game.until_cells(PLAYER, {(10, 5)})
            game.press(*["Up"] * 7, "Left")
            game.until_cells(PLAYER, {(9, 0)})

    def test_3_the_timer_drops_coins_and_the_player_takes_them(self):
        with self.playing(STEPS["step3"]) as game:
            first, second = (11, 3), (6, 7)
            game.until("two coins", lambda: game.picture().cells(COIN) >= {first, second})
            game.press("Up", *["Right"] * 4)
            game.until_cells(PLAYER, {(12, 3)})
            self.assertNotIn(first, game.picture().cells(COIN))

    def test_4_the_game_goes_on_while_the_level_loads_and_then_has_its_walls(self):
        level = self.slow_level()
        rows = LEVEL.read_text().splitlines()
        walls = {(x, y) for y, row in enumerate(rows) for x, cell in enumerate(row) if cell == "#"}
        with self.playing(STEPS["step4"]) as game:
            game.press("Right")
            game.until_cells(PLAYER, {(9, 4)})
            self.assertEqual(game.picture().cells(WALL), set())
            level.write_text(LEVEL.read_text())
            game.until_cells(WALL, walls)
            game.press("Right", "Up")
            game.until_cells(PLAYER, {(9, 3)})
        self.assertNotIn("rejection", game.errors())

    def test_4_a_missing_level_is_told_as_the_page_says(self):
        page = (LEVEL.parents[2] / "docs/tutorial.md").read_text()
        told = re.search("^frameloop: unhandled rejection.*", page, re.MULTILINE)[0]
        self.assertIn("nowhere.txt", told)
        with self.playing(STEPS["step4"], "nowhere.txt") as game:
            game.until(told, lambda: told in game.errors())

    def test_5_the_abort_ends_the_keys_the_timer_and_the_load(self):
        level = self.slow_level()
        with self.playing(STEPS["step5"]) as game:
            # With a writer that stays, looking for a reader does not end the file.
            with level.open("w"):
                until_coins(game, 1)
                self.assertTrue(has_reader(level))
                game.press("Escape")
                until_background(game, BETWEEN_ROUNDS)
                game.until("the load end", lambda: not has_reader(level))
            coins = game.picture().cells(COIN)
            game.press("Left")
            time.sleep(1.5 * DROP_SECONDS)
            self.assertEqual(game.picture().cells(COIN), coins)

            game.press("space", "Down")
            until_background(game, IN_A_ROUND)
            game.until_cells(PLAYER, {(8, 5)})
        self.assertNotIn("rejection", game.errors())

    def test_6_the_reports_and_the_trace_name_the_slow_callback(self):
        with self.playing(STEPS["step6"], LEVEL, FLOOP_TRACE="trace.json") as game:
            for report in ["long task: drop_coin", r"missed \d+ frames: the longest callback was drop_coin"]:
                game.until(report, lambda: re.search(report, game.errors()))
        events = json.loads((self.folder / "trace.json").read_text())["traceEvents"]
        self.assertIn("drop_coin", [e["args"]["blame"] for e in events if e.get("name") == "missed vsync"])

    def test_6b_coins_come_without_holding_up_the_loop(self):
        with self.playing(STEPS["step6b"], LEVEL) as game:
            until_coins(game, 2)
        # On the loop's thread every coin would be reported. A busy machine may stretch one.
        self.assertLess(len(re.findall("long task: (drop|place)_coin", game.errors())), 2)


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1])
