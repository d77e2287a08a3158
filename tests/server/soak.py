"""usage: soak.py SECONDS

Keeps broncad under a paced load, with reloads, bad requests and dropped connections. Fails if a
good request is refused or its reply changes, if memory or open files grow, or if broncad ends
badly."""

import json
import os
import random
import shutil
import socket
import statistics
import struct
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from harness import (
    ANALYZE,
    CLASSIFY,
    MODERATIONS,
    SUGGEST,
    Json,
    Server,
    comment,
    correction,
    megabytes,
    read_reply,
    request_bytes,
    sample_posts,
    until,
)

KEY = "?key=soak"
POSTS = sample_posts()
RULES = "[insult]\npresirvienta\n"
ALLOWED_GROWTH = 1.05


def good_request(chance: random.Random) -> tuple[str, Json]:
    start = chance.randrange(len(POSTS) - 40)
    post = POSTS[start]
    kinds = [
        (ANALYZE, comment(post, "TOXICITY", "THREAT")),
        (ANALYZE, comment(" ".join(POSTS[start : start + 3]), spanAnnotations=True)),
        (MODERATIONS, {"input": post}),
        (CLASSIFY, {"text": post, "explain": True}),
        (CLASSIFY, {"texts": POSTS[start : start + 40]}),
        (SUGGEST, correction(post, TOXICITY=1)),
    ]
    path, body = chance.choices(kinds, [100, 10, 50, 2, 1, 1])[0]
    return path + KEY, body


class Soak:
    def __init__(self, server: Server, rules: Path, seconds: float) -> None:
        self.server, self.rules = server, rules
        self.end = time.monotonic() + seconds
        self.replies: dict[bytes, Json] = {}
        self.megabytes: list[float] = []

    def repeat(self, step: Callable[[random.Random], str], pause: float, seed: int) -> Counter[str]:
        chance, tally = random.Random(seed), Counter[str]()
        try:
            while time.monotonic() < self.end:
                tally[step(chance)] += 1
                time.sleep(pause)
        finally:
            self.end = 0
        return tally

    def ask_well(self, chance: random.Random) -> str:
        with self.server.connect() as connection:
            for _ in range(10):
                request = request_bytes(*good_request(chance))
                connection.sendall(request)
                reply = read_reply(connection)
                assert reply.status == 200, reply
                answer = reply.json | {"id": None}
                assert self.replies.setdefault(request, answer) == answer, request
        return "tens of good requests"

    def ask_badly(self, chance: random.Random) -> str:
        path, body = good_request(chance)
        data = json.dumps(body).encode()
        at = chance.randrange(len(data))
        path, data, status = chance.choice(
            [
                (path, data[:at], 400),
                (path, data[:at] + b"\0" + data[at:], 400),
                (path, b"[" * 999, 400),
                (path + "x", data, 401),
                ("/x" + path, data, 404),
                (path, data + b" " * 2**20, 413),
            ]
        )
        assert self.server.call(path, data).status == status, (path, data[:200])
        return "bad requests"

    def hang_up(self, chance: random.Random) -> str:
        request = request_bytes(*good_request(chance))
        with self.server.connect() as connection:
            if chance.random() < 0.5:  # with a reset
                connection.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
            cut = request[: chance.randrange(len(request))]
            connection.sendall(
                chance.choice([request, request * 3, cut, cut + chance.randbytes(99)])
            )
        return "dropped connections"

    def reload(self, chance: random.Random) -> str:
        self.megabytes.append(megabytes(self.server.process.pid))
        is_good = chance.random() < 0.7
        self.rules.write_text(RULES if is_good else "[nonsense]\n")
        assert self.server.reload() == is_good, self.server.log
        return "reloads" if is_good else "refused reloads"


def main() -> None:
    seconds = float(sys.argv[1])
    # ASan keeps freed memory from reuse for a while; less of it shows a leak sooner.
    os.environ["ASAN_OPTIONS"] = "quarantine_size_mb=32"
    folder = Path(tempfile.mkdtemp())
    (folder / "key-file").write_text(KEY.split("=")[1])
    (folder / "rules").write_text(RULES)
    files = [f"--{name}={folder / name}" for name in ("key-file", "rules", "corrections")]
    with Server(*files, "--max-wait", "60000") as server, ThreadPoolExecutor(8) as pool:
        descriptors = Path(f"/proc/{server.process.pid}/fd")
        at_rest = len(os.listdir(descriptors))
        soak = Soak(server, folder / "rules", seconds)
        steps = [(soak.ask_well, 0.5)] * 4
        steps += [(soak.ask_badly, 0.1), (soak.hang_up, 0.1), (soak.reload, seconds / 120)]
        jobs = [pool.submit(soak.repeat, *step, seed) for seed, step in enumerate(steps)]
        tally = sum((job.result() for job in jobs), Counter[str]())
        until(lambda: len(os.listdir(descriptors)) == at_rest)
    shutil.rmtree(folder)
    count = len(soak.megabytes)
    quarters = [
        statistics.median(soak.megabytes[count * q // 4 : count * (q + 1) // 4]) for q in range(4)
    ]
    print(", ".join(f"{number:,} {name}" for name, number in tally.items()))
    print("median MB in each quarter:", *map(round, quarters))
    assert quarters[3] < quarters[1] * ALLOWED_GROWTH, "memory grows"


if __name__ == "__main__":
    main()
