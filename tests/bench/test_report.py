#!/usr/bin/env python3
"""Tests that figures are judged, merged and shown truthfully."""

import unittest
from xml.etree import ElementTree

import chart
import publish
import results


def row(samples, goal="ratio", target=2, **fields):
    common = {"benchmark": "b", "table": "T", "name": "N", "unit": "ns", "higher_is_better": False}
    common |= {"goal": goal, "target": target, "aim": 0, **fields}
    (only,) = results.summarise(
        {**common, "subject": subject, "value": value}
        for subject, values in samples.items()
        for value in values
    )
    return only


class Report(unittest.TestCase):
    def test_the_ratio_compares_our_median_with_the_best_peers(self):
        judged = row({"frameloop": [10, 1, 500], "slow": [90], "fast": [25]}, aim=3)
        self.assertEqual((judged["best_peer"], judged["ratio"]), ("fast", 2.5))
        self.assertEqual((judged["met"], judged["aim_met"]), (True, False))

    def test_where_higher_is_better_the_highest_peer_is_the_best(self):
        judged = row({"frameloop": [50], "low": [10], "high": [100]}, higher_is_better=True)
        self.assertEqual((judged["ratio"], judged["met"]), (0.5, False))
        self.assertIn("behind high (100 ns)", publish.shortcoming(judged))

    def test_a_bound_and_a_margin_include_their_end_points(self):
        self.assertTrue(row({"frameloop": [0]}, "bound", 0)["met"])
        self.assertFalse(row({"frameloop": [1]}, "bound", 0)["met"])
        self.assertTrue(row({"frameloop": [70], "peer": [20]}, "margin", 50)["met"])
        self.assertFalse(row({"frameloop": [71], "peer": [20]}, "margin", 50)["met"])

    def test_a_target_is_missed_when_a_figure_is_absent(self):
        self.assertIs(row({"frameloop": [1]})["met"], False)
        self.assertIs(row({"peer": [1]}, "bound")["met"], False)

    def test_a_second_run_replaces_only_its_own_benchmarks(self):
        old, kept, new = (row({"frameloop": [n]}, benchmark=name) for n, name in enumerate("aba"))
        saved = {"benchmarks": ["a", "b"], "rows": [old, kept], "failures": [{"benchmark": "a"}]}
        merged = results.merged(saved, {"benchmarks": ["a"], "rows": [new], "failures": []})
        self.assertEqual((merged["rows"], merged["failures"]), ([new, kept], []))

    def test_the_chart_keeps_a_name_as_text(self):
        svg = chart.draw([row({"frameloop": [1], "peer": [3]}, name="<a> & b")])
        self.assertIn("<a> & b", list(ElementTree.fromstring(svg).itertext()))


if __name__ == "__main__":
    unittest.main()
