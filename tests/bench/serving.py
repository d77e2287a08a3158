"""Races broncad under wrk, on the loopback address: see serving.mk."""

import argparse
import contextlib
import gzip
import itertools
import json
import os
import random
import re
import select
import socket
import statistics
import subprocess
import sys
import time
from collections.abc import Iterator
from pathlib import Path

from harness import ANALYZE, Server, comment, megabytes, request_bytes, sample_posts, until

HERE = Path(__file__).parent
CORES = len(os.sched_getaffinity(0))
CONNECTIONS = 32
ROUNDS = 3
NGINX = """
daemon off; worker_processes {cores}; pid nginx.pid; error_log stderr;
events {{}}
http {{
    access_log off; keepalive_requests 1000000000; default_type application/json;
    client_body_temp_path .; proxy_temp_path .; fastcgi_temp_path .;
    uwsgi_temp_path .; scgi_temp_path .;
    server {{ listen 127.0.0.1:{port} reuseport; return 200 {reply}; }}
}}
"""


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


@contextlib.contextmanager
def peer(port: int, *command: object) -> Iterator[int]:
    """Runs a server that listens on this port, and gives its process number."""

    def listens() -> bool:
        assert process.poll() is None, f"{command[0]} did not start"
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", port)) == 0

    with subprocess.Popen([str(word) for word in command]) as process:
        try:
            until(listens)
            yield process.pid
        finally:
            process.terminate()


def rate(port: int, bodies: Path, seconds: int) -> float:
    load = [f"-t{CORES}", f"-c{CONNECTIONS}", f"-d{seconds}s", "--timeout=20s"]
    target = [f"-s{HERE / 'serving.lua'}", f"http://127.0.0.1:{port}{ANALYZE}", str(bodies)]
    report = subprocess.check_output(["wrk", *load, *target], text=True)
    assert "Non-2xx" not in report and "Socket errors" not in report, report
    return float(re.findall(r"Requests/sec: *(\S+)", report)[0])


def race(ports: list[int], bodies: Path, seconds: int) -> list[float]:
    """The median rate of each server, over rounds in which they take turns."""
    rounds = [[rate(port, bodies, seconds) for port in ports] for _ in range(ROUNDS)]
    return [statistics.median(rates) for rates in zip(*rounds, strict=True)]


def latencies(server: Server, posts: list[str], per_second: float, seconds: int) -> list[float]:
    """Requests fall due at random, whatever the replies do, and are timed from then. wrk waits for
    each reply before it sends again, which would hide a queue."""
    chance = random.Random(1)
    count = int(per_second * seconds)
    requests = [request_bytes(ANALYZE, comment(posts[i % len(posts)])) for i in range(count)]
    free = [server.connect() for _ in range(200)]
    gaps = (chance.expovariate(per_second) for _ in range(count))
    due = list(itertools.accumulate(gaps, initial=time.monotonic() + 0.1))
    busy: dict[socket.socket, float] = {}
    taken: list[float] = []
    while len(taken) < count:
        assert time.monotonic() < due[-1] + 60, "the replies stopped"
        sent = len(taken) + len(busy)
        wait = due[sent] - time.monotonic() if free and sent < count else 1
        for connection in select.select(busy, [], [], max(wait, 0))[0]:
            reply = connection.recv(4096)
            assert reply.startswith(b"HTTP/1.1 200") and reply.endswith(b"}\n"), reply
            taken.append(time.monotonic() - busy.pop(connection))
            free.append(connection)
        if wait <= 0:
            free[-1].sendall(requests[sent])
            busy[free.pop()] = due[sent]
    return taken


def put_row(name: str, rates: list[float], other: str, server: Server) -> None:
    ours, theirs = rates
    peak = megabytes(server.process.pid, "VmHWM")
    print(f"| {name} | {ours:,.0f} | {peak:.0f} | {other} | {theirs:,.0f} | {ours / theirs:.2f} |")


def against_nginx(posts: list[str], bodies: Path, seconds: int) -> None:
    port, settings = free_port(), bodies.with_name("nginx.conf")
    with Server("--fast") as server:
        size = statistics.median_low(len(server.call(ANALYZE, comment(p)).body) for p in posts[:99])
        settings.write_text(NGINX.format(cores=CORES, port=port, reply="x" * size))
        with peer(port, "/usr/sbin/nginx", "-p", settings.parent, "-c", settings):
            rates = race([server.port, port], bodies, seconds)
        put_row("`--fast`", rates, f"nginx, {size} fixed bytes", server)


def against_encoder(posts: list[str], bodies: Path, seconds: int, checkpoint: Path) -> None:
    port, model = free_port(), bodies.with_name(checkpoint.name + ".onnx")
    command = [sys.executable, "-B", str(HERE / "encoder_server.py"), str(checkpoint), str(model)]
    if not model.exists():
        subprocess.run(command, check=True)
    with Server() as server:
        with peer(port, *command, port, CORES) as process:
            rates = race([server.port, port], bodies, seconds)
            name = f"{checkpoint.name} in ONNX Runtime, {megabytes(process):,.0f} MB"
        cuts = statistics.quantiles(latencies(server, posts, rates[0] / 2, 2 * seconds), n=100)
        put_row("both models", rates, name, server)
        assert server.reload()
        peak = megabytes(server.process.pid, "VmHWM")
        print(
            f"\nBoth models at half that load: median {1000 * cuts[49]:.1f} ms, 99th percentile"
            f" {1000 * cuts[98]:.1f} ms. Peak in a reload: {peak:.0f} MB."
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tweets", type=Path)
    parser.add_argument("--checkpoint", type=Path)
    parser.add_argument("--cache", type=Path, default=Path("build/bench"))
    parser.add_argument("--seconds", type=int, default=6)
    options = parser.parse_args()

    posts = sample_posts()
    if options.tweets:
        data = options.tweets.read_bytes()
        text = (gzip.decompress(data) if options.tweets.suffix == ".gz" else data).decode()
        posts = [line for line in text.split("\n") if line]
    posts = random.Random(1).sample(posts, min(len(posts), 100_000))
    bodies = options.cache.resolve() / "serving/bodies.jsonl"
    bodies.parent.mkdir(parents=True, exist_ok=True)
    bodies.write_text("".join(json.dumps(comment(p), ensure_ascii=False) + "\n" for p in posts))

    print(
        "| broncad | Requests/s | Peak MB | Peer | Requests/s | Ratio |\n|---|---|---|---|---|---|"
    )
    against_nginx(posts, bodies, options.seconds)
    if options.checkpoint:
        against_encoder(posts, bodies, options.seconds, options.checkpoint)


if __name__ == "__main__":
    main()
