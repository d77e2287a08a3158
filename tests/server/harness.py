"""Starts broncad on a free loopback port, and talks to it and to nothing else."""

import http.client
import json
import re
import signal
import socket
import subprocess
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

ANALYZE = "/v1alpha1/comments:analyze"
SUGGEST = "/v1alpha1/comments:suggestscore"
MODERATIONS = "/v1/moderations"
CLASSIFY = "/v1/classify"
PATIENCE = 60
SAMPLE = Path(__file__).parents[2] / "pipelines/sample.tsv"

Json = Any


def until(condition: Callable[[], object]) -> None:
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.01)


def megabytes(process: int, field: str = "VmRSS") -> float:
    status = Path(f"/proc/{process}/status").read_text()
    return int(status.split(field + ":")[1].split()[0]) * 1024 / 1e6


def sample_posts() -> list[str]:
    return [line.split("\t")[2] for line in SAMPLE.read_text().splitlines()[1:]]


def bronca(posts: list[str], *options: str) -> list[dict[str, str]]:
    """The rows that the program gives for these posts."""
    lines = "".join(json.dumps({"text": post}) + "\n" for post in posts)
    table = subprocess.check_output(["bronca", *options], input=lines.encode()).decode()
    header, *rows = (line.split("\t") for line in table.split("\n")[:-1])
    return [dict(zip(header, row, strict=True)) for row in rows]


def comment(text: str, *attributes: str, **more: Json) -> Json:
    wanted: Json = {name: {} for name in attributes or ["TOXICITY"]}
    return {"comment": {"text": text}, "requestedAttributes": wanted, **more}


def correction(text: str, **scores: float) -> Json:
    given = {name: {"summaryScore": {"value": value}} for name, value in scores.items()}
    return {"comment": {"text": text}, "attributeScores": given}


def request_bytes(path: str, body: Json) -> bytes:
    data = json.dumps(body).encode()
    return f"POST {path} HTTP/1.1\r\nHost: x\r\nContent-Length: {len(data)}\r\n\r\n".encode() + data


@dataclass
class Reply:
    status: int
    headers: http.client.HTTPMessage
    body: bytes

    @property
    def json(self) -> Json:
        return json.loads(self.body.decode())


def read_reply(connection: socket.socket) -> Reply:
    with http.client.HTTPResponse(connection) as response:
        response.begin()
        return Reply(response.status, response.headers, response.read())


class Server:
    """Leaving its `with` block stops it, and checks that it ended well."""

    def __init__(self, *options: str, host: str = "127.0.0.1") -> None:
        self.host = host
        self.errors = tempfile.NamedTemporaryFile()
        address = f"[{host}]:0" if ":" in host else f"{host}:0"
        command = ["broncad", "--listen", address, *options]
        self.process = subprocess.Popen(command, stdout=self.errors, stderr=self.errors)
        until(lambda: "listening" in self.log or self.process.poll() is not None)
        found = re.search(r"listening on (http://.*:(\d+))", self.log)
        assert found, self.log
        self.url, self.port = found[1], int(found[2])

    def __enter__(self) -> "Server":
        return self

    def __exit__(self, *_: object) -> None:
        self.process.terminate()
        try:
            assert self.process.wait(PATIENCE) == 0, self.log
        finally:
            self.process.kill()
            self.errors.close()

    @property
    def log(self) -> str:
        return Path(self.errors.name).read_text()

    def connect(self) -> socket.socket:
        return socket.create_connection((self.host, self.port), PATIENCE)

    def call(self, path: str, body: Json = None, headers: dict[str, str] | None = None) -> Reply:
        """A dict is sent as JSON, bytes as they are, an iterator in chunks, and None as a GET."""
        data = json.dumps(body).encode() if isinstance(body, dict) else body
        connection = http.client.HTTPConnection(self.host, self.port, timeout=PATIENCE)
        try:
            connection.request("GET" if body is None else "POST", path, data, headers or {})
            with connection.getresponse() as response:
                return Reply(response.status, response.headers, response.read())
        finally:
            connection.close()

    def metrics(self, query: str = "") -> dict[str, float]:
        lines = self.call("/metrics" + query).body.decode().splitlines()
        pairs = [line.removeprefix("bronca_").rsplit(" ", 1) for line in lines if line[0] != "#"]
        assert len(dict(pairs)) == len(pairs), "a series is given twice"
        return {name: float(value) for name, value in pairs}

    def reload(self) -> bool:
        """Returns whether it took effect."""
        before = self.log.count("reloaded")
        self.process.send_signal(signal.SIGHUP)
        until(lambda: self.log.count("reloaded") > before)
        return self.log.endswith("broncad: reloaded\n")
