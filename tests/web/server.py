"""Serves a folder on loopback, and under /test/ the answers that tests/web/fetch.c asks for."""

import gzip
import threading
from contextlib import contextmanager, suppress
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

BLANK_PAGE = """<!doctype html><link rel="icon" href="data:,"><body style="margin: 0">
<canvas id="canvas"></canvas>
<script>var Module = {canvas: document.getElementById("canvas"), arguments: %s};</script>
<script src="/%s"></script>"""

# Without these a page's clock moves in steps of 0.1 ms, which hide the cost of a task.
FINE_CLOCK = {"Cross_Origin_Opener_Policy": "same-origin", "Cross_Origin_Embedder_Policy": "require-corp"}

hang_ups = threading.Semaphore(0)


def pattern(size):
    return (bytes(range(251)) * (size // 251 + 1))[:size]


class Handler(SimpleHTTPRequestHandler):
    def log_message(self, *arguments):
        pass

    def answer(self, body, status=200, length=None, **headers):
        self.send_response(status)
        self.send_header("Content-Length", length or len(body))
        headers = {"Content_Type": "application/octet-stream", "Cache_Control": "no-store", **headers}
        for name, value in headers.items():
            self.send_header(name.replace("_", "-"), value)
        self.end_headers()
        self.wfile.write(body)

    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"]))
        self.answer(body, X_Method=self.command, X_Echo=self.headers.get("X-Echo", ""))

    do_PUT = do_POST

    def do_GET(self):
        with suppress(ConnectionError):
            self.route(*self.path.split("/")[1:])

    def route(self, *path):
        match path:
            case ["run" | "time" as purpose, program, *arguments]:
                page = (BLANK_PAGE % (arguments, program)).encode()
                self.answer(page, Content_Type="text/html", **(FINE_CLOCK if purpose == "time" else {}))
            case ["test", "text", text]:
                self.answer(text.encode())
            case ["test", "status", status]:
                self.answer(b"", int(status))
            case ["test", "pattern", size]:
                self.answer(pattern(int(size)))
            case ["test", "gzip", size]:
                self.answer(gzip.compress(pattern(int(size))), Content_Encoding="gzip")
            case ["test", "redirect"]:
                self.answer(b"", 302, Location="/test/text/moved")
            case ["test", "cut"]:
                self.protocol_version = "HTTP/1.1"  # Under 1.0, Firefox accepts a short body.
                self.answer(b"half", length=8)
            case ["test", "nothing"]:
                pass
            case ["test", "stall"]:
                self.answer(b"half", length=8)
                self.rfile.read(1)
                hang_ups.release()
            case ["test", "hung-up"]:
                self.answer(b"yes" if hang_ups.acquire(timeout=60) else b"no")
            case _:
                super().do_GET()


class Server(ThreadingHTTPServer):
    request_queue_size = 64


@contextmanager
def serving(folder):
    """Gives the server's address."""
    with Server(("127.0.0.1", 0), partial(Handler, directory=folder)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()
