"""A headless Chromium with one tab, driven through its DevTools pipe."""

import fcntl
import json
import os
import select
import subprocess
import tempfile
from collections import deque

PATIENCE = 60  # seconds
OPTIONS = [
    "--headless", "--remote-debugging-pipe", "--window-size=1280,900",
    "--no-sandbox",  # It refuses to start as root otherwise.
    "--disable-dev-shm-usage", "--use-angle=swiftshader", "--enable-unsafe-swiftshader",
    # It reaches nothing but loopback.
    "--no-proxy-server", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    "--no-first-run", "--disable-background-networking", "--disable-component-update",
]

# Runs before the page's own scripts, and passes on what a program prints and its exit status.
RELAY = """
Object.defineProperty(window, "Module", {configurable: true, set(module) {
    const print = line => tell("print " + line);
    Object.assign(module, {print, printErr: print, onExit: status => tell("exit " + status)});
    Object.defineProperty(window, "Module", {value: module, writable: true});
}});
"""


class Chromium:
    def __enter__(self):
        self.profile = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
        theirs_in, self.out = os.pipe()
        self.into, theirs_out = os.pipe()

        def place_pipes():
            moved = [fcntl.fcntl(end, fcntl.F_DUPFD_CLOEXEC, 10) for end in (theirs_in, theirs_out)]
            for number, end in zip((3, 4), moved):
                os.dup2(end, number)

        self.process = subprocess.Popen(
            ["chromium", *OPTIONS, f"--user-data-dir={self.profile.name}", "about:blank"],
            preexec_fn=place_pipes, close_fds=False, stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL,
        )
        os.close(theirs_in)
        os.close(theirs_out)
        self.unread, self.events, self.calls, self.session = b"", deque(), 0, None
        self.tab = self.call("Target.createTarget", url="about:blank")["targetId"]
        self.session = self.call("Target.attachToTarget", targetId=self.tab, flatten=True)["sessionId"]
        self.call("Page.enable")
        self.call("Runtime.enable")
        self.call("Runtime.addBinding", name="tell")
        self.call("Page.addScriptToEvaluateOnNewDocument", source=RELAY)
        return self

    def __exit__(self, *error):
        os.close(self.out)  # Chromium quits when its pipe closes.
        try:
            self.process.wait(10)
        except subprocess.TimeoutExpired:
            self.process.kill()
        os.close(self.into)
        self.profile.cleanup()

    def receive(self):
        while b"\0" not in self.unread:
            if not select.select([self.into], [], [], PATIENCE)[0]:
                raise TimeoutError("the page has gone silent")
            if not (more := os.read(self.into, 1 << 20)):
                raise EOFError("Chromium has ended")
            self.unread += more
        message, _, self.unread = self.unread.partition(b"\0")
        return json.loads(message)

    def call(self, method, **params):
        self.calls += 1
        message = {"id": self.calls, "method": method, "params": params}
        if not method.startswith(("Target.", "Browser.")):
            message["sessionId"] = self.session
        os.write(self.out, json.dumps(message).encode() + b"\0")
        while (answer := self.receive()).get("id") != self.calls:
            self.events.append(answer)
        if "error" in answer:
            raise RuntimeError(f"{method}: {answer['error']}")
        return answer["result"]

    def open(self, url):
        self.call("Page.navigate", url=url)

    def hear(self):
        """Waits for the page to call tell("word text"), and returns the word and the text."""
        while True:
            event = self.events.popleft() if self.events else self.receive()
            if event.get("method") == "Runtime.exceptionThrown":
                raise RuntimeError(event["params"]["exceptionDetails"]["exception"])
            if event.get("method") == "Runtime.bindingCalled":
                return event["params"]["payload"].partition(" ")[::2]

    def evaluate(self, script):
        answer = self.call("Runtime.evaluate", expression=script, awaitPromise=True, returnByValue=True)
        if "exceptionDetails" in answer:
            raise RuntimeError(answer["exceptionDetails"])
        return answer["result"].get("value")

    def press(self, letter):
        key = {"key": letter, "code": "Key" + letter.upper(), "windowsVirtualKeyCode": ord(letter.upper())}
        self.call("Input.dispatchKeyEvent", type="keyDown", text=letter, **key)
        self.call("Input.dispatchKeyEvent", type="keyUp", **key)

    def click(self, x, y):
        for kind in ("mouseMoved", "mousePressed", "mouseReleased"):
            button = "none" if kind == "mouseMoved" else "left"
            self.call("Input.dispatchMouseEvent", type=kind, x=x, y=y, button=button, clickCount=1)

    def hide(self):
        self.cover = self.call("Target.createTarget", url="about:blank")["targetId"]

    def show(self):
        self.call("Target.closeTarget", targetId=self.cover)
        self.call("Target.activateTarget", targetId=self.tab)
