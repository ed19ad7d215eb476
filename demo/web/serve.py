#!/usr/bin/env python3
"""usage: serve.py FOLDER [ARG...]

Serves a folder on loopback, and prints the address that gives its page those arguments.
"""

import sys
from contextlib import suppress
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import quote


def main(folder: str, *arguments: str) -> None:
    handler = partial(SimpleHTTPRequestHandler, directory=folder)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server, suppress(KeyboardInterrupt):
        query = "&".join(quote(argument, safe="=") for argument in arguments)
        print(f"Serving {folder} until Ctrl+C. Open this in a browser:", file=sys.stderr)
        print(f"http://127.0.0.1:{server.server_port}/{'?' if query else ''}{query}", flush=True)
        server.serve_forever()


if __name__ == "__main__":
    main(*sys.argv[1:])
