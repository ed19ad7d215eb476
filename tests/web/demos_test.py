#!/usr/bin/env python3
"""usage: demos_test.py SQUARE_SITE COMPARE_SITE

Serves the demos as demo/run does, and uses them in Chromium.
"""

import json
import subprocess
import sys
import unittest
from pathlib import Path

from chromium import Chromium

SQUARE, COMPARE = sys.argv.pop(1), sys.argv.pop(1)
SERVE = Path(__file__).resolve().parents[2] / "demo/web/serve.py"

# Gives the left edge of the green square, in the next frame that has one.
FIND_SQUARE = """new Promise(function look(resolve) {
    requestAnimationFrame(() => {
        const copy = new OffscreenCanvas(640, 360).getContext("2d");
        copy.drawImage(document.getElementById("canvas"), 0, 0);
        const row = copy.getImageData(0, 180, 640, 1).data;
        const green = row.findIndex((value, at) => at % 4 == 1 && value == 215);
        green < 0 ? setTimeout(look, 0, resolve) : resolve(green >> 2);
    });
})"""


class Demos(unittest.TestCase):
    def open(self, site, *arguments):
        server = self.enterContext(
            subprocess.Popen([SERVE, site, *arguments], stdout=subprocess.PIPE, text=True)
        )
        self.addCleanup(server.kill)
        browser = self.enterContext(Chromium())
        browser.open(server.stdout.readline().strip())
        return browser

    def finish(self, browser):
        lines = []
        while (told := browser.hear())[0] == "print":
            lines.append(told[1])
        return int(told[1]), lines

    def test_the_square_moves(self):
        browser = self.open(SQUARE)
        browser.evaluate("new Promise(done => document.readyState == 'complete' ? done() : onload = done)")
        self.assertGreater(len({browser.evaluate(FIND_SQUARE) for _ in range(20)}), 2)

    def test_compare_takes_its_options_and_frames_never_skip(self):
        status, lines = self.finish(self.open(COMPARE, "--seconds=2", "--json"))
        self.assertEqual(status, 0, lines)
        summary = json.loads(lines[-1])
        self.assertEqual(summary["paced_by"], "vsync")
        self.assertGreater(summary["frames"], 0)
        self.assertEqual(summary["lanes"]["animation_frame"], {"updates": summary["frames"], "skipped": 0, "doubled": 0})

    def test_the_status_of_a_main_that_has_waited_reaches_the_page(self):
        status, lines = self.finish(self.open(COMPARE, "--seconds=0.1", "--screenshot=/no/such.png"))
        self.assertEqual(status, 1)
        self.assertIn("cannot save /no/such.png", lines[-1])


if __name__ == "__main__":
    unittest.main()
