"""Runs a program on the X11 display, presses keys in its window and reads the window's pixels."""

import contextlib
import ctypes
import os
import subprocess
import tempfile
import time
import unittest
from pathlib import Path

PATIENCE = 30
CELL, COLUMNS, ROWS = 40, 16, 9
WIDTH, HEIGHT = CELL * COLUMNS, CELL * ROWS
PLAYER, COIN, WALL = (70, 215, 150), (250, 190, 60), (60, 80, 130)


class XImage(ctypes.Structure):
    _fields_ = [("size_offset_and_format", ctypes.c_int * 4), ("data", ctypes.c_void_p)]


ALL_PLANES, Z_PIXMAP = 0xFFFFFF, 2
xlib = ctypes.CDLL("libX11.so.6")
xlib.XOpenDisplay.restype = ctypes.c_void_p
xlib.XGetImage.restype = ctypes.POINTER(XImage)
xlib.XGetImage.argtypes = [ctypes.c_void_p, ctypes.c_ulong, *[ctypes.c_int] * 4, ctypes.c_ulong, ctypes.c_int]
display = xlib.XOpenDisplay(None)
if not display:
    raise SystemExit("run this through tests/display/on-x11-display --managed")

# Xlib would otherwise end the process when it is asked about a window that has gone.
ignore_error = ctypes.CFUNCTYPE(ctypes.c_int, ctypes.c_void_p, ctypes.c_void_p)(lambda *_: 0)
xlib.XSetErrorHandler(ignore_error)


def xdotool(*arguments):
    return subprocess.run(["xdotool", *arguments], capture_output=True, text=True, timeout=PATIENCE, check=False)


class Picture:
    def __init__(self, pixels):
        self.pixels = pixels

    def color_at(self, x, y):
        start = 4 * (y * WIDTH + x)
        return tuple(reversed(self.pixels[start : start + 3]))

    def cells(self, color):
        """The cells that have this colour at their centre."""
        every_cell = ((x, y) for x in range(COLUMNS) for y in range(ROWS))
        return {(x, y) for x, y in every_cell if self.color_at(x * CELL + CELL // 2, y * CELL + CELL // 2) == color}

    def area(self, color):
        return self.pixels.count(bytes(reversed(color)))


def picture_of(window):
    image = xlib.XGetImage(display, window, 0, 0, WIDTH, HEIGHT, ALL_PLANES, Z_PIXMAP)
    if not image:
        return Picture(bytes(4 * WIDTH * HEIGHT))
    pixels = ctypes.string_at(image.contents.data, 4 * WIDTH * HEIGHT)
    xlib.XDestroyImage(image)
    return Picture(pixels)


class Game:
    """A running program. Each wait is for a state that lasts, so a slow machine only takes longer."""

    def __init__(self, process, log):
        self.process, self.log = process, log
        self.window = 0
        self.until("a focused window that shows the player", self.find_window)

    def find_window(self):
        """SDL may replace its first window, so only one that has been drawn in counts."""
        found = xdotool("getactivewindow", "getwindowpid", "getactivewindow").stdout.split()
        if len(found) != 2 or int(found[0]) != self.process.pid:
            return False
        self.window = int(found[1])
        return self.picture().cells(PLAYER)

    def picture(self):
        return picture_of(self.window)

    def errors(self):
        return self.log.read_text()

    def until(self, what, condition):
        deadline = time.monotonic() + PATIENCE
        while not condition():
            if self.process.poll() is not None or time.monotonic() > deadline:
                raise AssertionError(f"never saw {what}; status {self.process.poll()}\n{self.errors()}")
            time.sleep(0.01)

    def until_cells(self, color, cells):
        self.until(f"{color} in {cells}", lambda: self.picture().cells(color) == cells)

    def press(self, *keys):
        xdotool("key", *keys).check_returncode()

    @contextlib.contextmanager
    def holding(self, key):
        xdotool("keydown", key).check_returncode()
        try:
            yield
        finally:
            xdotool("keyup", key)

    def close(self):
        """Closes the window as a user would, and returns the exit status."""
        if self.process.poll() is None:
            self.press("alt+F4")
        return self.process.wait(PATIENCE)


class GameCase(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    @contextlib.contextmanager
    def playing(self, *command, **variables):
        """Runs the command in the test's folder, in the checked mode. It must end well when closed."""
        log = self.folder / "errors"
        # The software renderer starts several times sooner than Mesa's.
        software = {"SDL_RENDER_DRIVER": "software", "SDL_FRAMEBUFFER_ACCELERATION": "0"}
        environment = {**os.environ, **software, "FLOOP_CHECK": "1", **variables}
        with log.open("w") as errors, subprocess.Popen(
            command, cwd=self.folder, env=environment, stderr=errors
        ) as process:
            try:
                game = Game(process, log)
                yield game
                self.assertEqual(game.close(), 0, game.errors())
            finally:
                process.kill()
        # A busy machine can make any callback slow, and each test checks its own rejections.
        reports = [line for line in game.errors().splitlines() if line.startswith("frameloop:")]
        expected = ("long task", "missed", "unhandled rejection from load_level")
        self.assertEqual([line for line in reports if not any(kind in line for kind in expected)], [])
