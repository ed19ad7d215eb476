#!/usr/bin/env python3
"""Tests that a reader can type along: the tutorial shows each line that a step adds."""

import re
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[3]


class Page(unittest.TestCase):
    def test_each_step_shows_all_of_its_new_lines(self):
        sections = re.split(r"^## \d\. ", (ROOT / "docs/tutorial.md").read_text(), flags=re.MULTILINE)
        steps = sorted(ROOT.glob("demo/tutorial/step*.c"))
        self.assertEqual({int(step.name[4]) for step in steps}, set(range(1, len(sections))))
        earlier = set()
        for step in steps:
            _title, *lines = (line.strip() for line in step.read_text().splitlines())
            section = sections[int(step.name[4])]
            with self.subTest(step.name):
                self.assertEqual([line for line in lines if line not in earlier and line not in section], [])
            earlier = set(lines)


if __name__ == "__main__":
    unittest.main()
