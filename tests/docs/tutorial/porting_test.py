#!/usr/bin/env python3
"""usage: porting_test.py STAGE...

Plays the game of docs/porting.md at each stage of its port. All must behave alike.
"""

import sys
import unittest
from pathlib import Path

sys.dont_write_bytecode = True
from window import COIN, PATIENCE, PLAYER, WALL, GameCase  # noqa: E402

STAGES = [Path(path).resolve() for path in sys.argv[1:]]


def pause(game):
    def is_dimmed():
        green = game.picture().color_at(620, 340)[1]
        return abs(green - PLAYER[1] / 2) < 3

    game.press("p")
    game.until("the pause menu", is_dimmed)


class Stages(GameCase):
    def test_each_stage_loads_paints_blinks_moves_pauses_and_quits_from_the_menu(self):
        (self.folder / "level.txt").write_text("..#\n.#\n")
        self.assertTrue(STAGES)
        for stage in STAGES:
            with self.subTest(stage.name), self.playing(stage) as game:
                game.until_cells(WALL, {(2, 0), (1, 1)})
                game.until("the sky", lambda: game.picture().color_at(320, 180)[2] > 0)
                with game.holding("Right"):
                    game.until("the player at the edge", lambda: game.picture().color_at(639, 340) == PLAYER)
                game.until_cells(COIN, {(0, 0)})
                game.until_cells(COIN, set())
                pause(game)
                game.press("p")
                game.until_cells(PLAYER, {(15, 8)})
                pause(game)
                # SDL makes a quit event of this. The keys that close a window would end the menu first.
                game.process.terminate()
                game.process.wait(PATIENCE)


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1])
