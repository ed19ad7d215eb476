#!/usr/bin/env python3
"""Tests that figures are compared, merged and shown truthfully."""

import unittest
from xml.etree import ElementTree

import chart
import headlines
import publish
import results


def row(samples, **fields):
    common = {"benchmark": "b", "table": "T", "name": "N", "unit": "ns", "higher_is_better": False}
    (only,) = results.summarise(
        {**common, **fields, "subject": subject, "value": value}
        for subject, values in samples.items()
        for value in values
    )
    return only


def result(ran, value=1, existing="abc", processor="old", failed=""):
    """Each letter is a benchmark, with one row in a table of the same name."""
    return {
        "machine": {"Processor": processor},
        "runs": 5,
        "all_benchmarks": list(existing),
        "benchmarks": list(ran),
        "rows": [row({"frameloop": [value]}, benchmark=name, table=name) for name in ran],
        "failures": [{"benchmark": name} for name in failed],
    }


def figures(history):
    return [(each["table"], each["medians"]["frameloop"]) for each in results.all_rows(history)]


class Report(unittest.TestCase):
    def test_the_ratio_compares_our_median_with_the_best_peers(self):
        ahead = row({"frameloop": [10, 1, 500], "slow": [90], "fast": [25]})
        self.assertEqual(results.ratio(ahead), 2.5)
        self.assertEqual(headlines.peer_cell(ahead), "25 ns (fast)")

    def test_where_higher_is_better_the_highest_peer_is_the_best(self):
        behind = row({"frameloop": [50], "low": [10], "high": [100]}, higher_is_better=True)
        self.assertEqual(results.ratio(behind), 0.5)
        self.assertEqual(headlines.peer_cell(behind), "**100 ns** (high)")

    def test_there_is_no_ratio_when_a_figure_is_absent(self):
        self.assertIsNone(results.ratio(row({"frameloop": [1]})))
        self.assertIsNone(results.ratio(row({"peer": [1]})))

    def test_a_second_run_replaces_only_its_own_benchmarks(self):
        history = results.updated([result("abc", failed="b")], result("b", 2))
        self.assertEqual(figures(history), [("a", 1), ("b", 2), ("c", 1)])
        self.assertEqual([each["failures"] for each in history], [[], []])

    def test_a_benchmark_that_no_longer_exists_loses_its_rows(self):
        history = results.updated([result("abc")], result("c", 2, existing="ac"))
        self.assertEqual(figures(history), [("a", 1), ("c", 2)])

    def test_another_machine_is_named_for_as_long_as_it_has_rows(self):
        history = results.updated([result("abc")], result("ab", processor="new"))
        self.assertIn("“c” were measured with:\n\n- Processor: old", publish.machines(history))
        history = results.updated(history, result("c", processor="new"))
        self.assertNotIn("old", publish.machines(history))

    def test_the_chart_keeps_a_label_as_text(self):
        svg = chart.draw({"<a> & b": row({"frameloop": [1], "peer": [3]})})
        self.assertIn("<a> & b", list(ElementTree.fromstring(svg).itertext()))

    def test_the_pages_show_the_published_figures(self):
        for path, text in publish.pages(publish.published()).items():
            self.assertEqual(path.read_text(encoding="utf-8"), text, "run publish.py")


if __name__ == "__main__":
    unittest.main()
