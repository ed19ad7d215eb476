#!/usr/bin/env python3
"""Each example of floop-order shows what its rule says."""

import re

from demo_case import DemoCase, main

# Every callback of an example, in order, as phase:name or, where the time matters, phase:name@ms.
CALLBACKS = {
    "priority": "-:on_microtask@0 frame:on_frame@0 timers:on_timeout@4",
    "clamp": "timers:on_timeout@4 " * 4,
    "late-timer": "poll:on_io@95 timers:on_timeout@105",
    "from-io": "poll:on_io poll:on_io check:on_immediate timers:on_timeout",
    "quick-main": "check:on_immediate@0 timers:on_timeout@1",
    "slow-main": "timers:on_timeout@2 check:on_immediate@2",
    "nothing-left": "",
    "tick-first": "timers:first_timeout timers:on_tick timers:on_result timers:on_timeout",
    "bad-argument": "-:on_result check:on_immediate",
    "emitter": "-:on_event",
    "refused": "pending:on_result",
    "destroy": "check:on_immediate close:on_event",
    "end": "poll:on_end poll:on_event check:on_immediate",
}

# For the others, what the printed text must match.
STORIES = {
    "pieces": r"left: 4.*frame is drawn.*input is handled.*left: 0",
    "animation": r"timeout 2 \(doubled\)",
    "no-sleep": r"check .*sleeps so far: 0",
    "one-sleep": r"timers .*sleeps so far: 1\n",
    "starvation": r"tick 1, with the C stack at (\w+).*report: .*tick_again"
    r".*tick 1000000, with the C stack at \1\n.*I/O gets its turn",
    "variable": r"tick read_variable +the variable is 2",
    "listening": r'tick .*"listening" is heard.*"connection" is heard',
    "flood": r"on the data.*frame is drawn.*on the data.*the timeout runs",
    "pool": r"the loop is free.*poll [^\n]*PBKDF2 is done",
}


def callbacks(out):
    lines = re.findall(r"^ *([\d.]+)  (\S+) +(\S.*?)  ", out, re.MULTILINE)
    return [
        f"{phase}:{stack.split()[-1]}@{float(ms):g}" for ms, phase, stack in lines if stack != "main"
    ]


class Order(DemoCase):
    def test_callbacks_run_in_their_phase_and_order(self):
        for example, expected in CALLBACKS.items():
            with self.subTest(example):
                seen = callbacks(self.run_demo(example)[0])
                if "@" not in expected:
                    seen = [callback.split("@")[0] for callback in seen]
                self.assertEqual(seen, expected.split())

    def test_stories_are_told(self):
        for example, story in STORIES.items():
            with self.subTest(example):
                self.assertRegex(self.run_demo(example)[0], re.compile(story, re.DOTALL))

    def test_timeout_animation_also_skips(self):
        self.assertIn("(skipped)", self.run_demo("animation")[0].split("\n", 5)[-1])

    def test_nested_callback_shows_the_whole_stack(self):
        self.assertIn("tick fire_ready > listener on_event", self.run_demo("emitter")[0])

    def test_every_example_is_listed_run_and_tested(self):
        listed = [line.split()[0] for line in self.run_demo("--list")[0].splitlines()]
        self.assertCountEqual(listed, [*CALLBACKS, *STORIES])
        for flags in [], ["--real-time"]:
            self.assertEqual(self.run_demo(*flags)[0].count("main" + " " * 39 + "the run returns"),
                             len(listed))

    def test_command_line(self):
        self.assertIn("--real-time", self.run_demo("--help")[0])
        self.assert_refuses(["--fast"], ["no-such-example"])


main()
