"""Serves one file on the loopback, as a model hub does, but at most LIMIT bytes of it at a time.

usage: flaky_server.py FILE LIMIT SHA256
Prints its port, and then where each transfer began.
"""

import sys
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path


class Handler(BaseHTTPRequestHandler):
    def start_answer(self) -> bytes:
        whole = Path(sys.argv[1]).read_bytes()
        start = int(self.headers.get("Range", "bytes=0-").removeprefix("bytes=").rstrip("-"))
        if self.command == "GET":
            print(start, flush=True)
        self.send_response(404 if self.path != "/file" else 206 if start else 200)
        self.send_header("Content-Length", str(len(whole) - start))
        self.send_header("X-Linked-ETag", f'"{sys.argv[3]}"')
        if start:
            self.send_header("Content-Range", f"bytes {start}-{len(whole) - 1}/{len(whole)}")
        self.end_headers()
        return whole[start:]

    def do_HEAD(self) -> None:
        self.start_answer()

    def do_GET(self) -> None:
        self.wfile.write(self.start_answer()[: int(sys.argv[2])])


server = HTTPServer(("127.0.0.1", 0), Handler)
print(server.server_port, flush=True)
server.serve_forever()
