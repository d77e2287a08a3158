"""Keys, limits, overload and signals."""

import contextlib
import fcntl
import select
import shutil
import socket
import threading
import time
import unittest
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from harness import (
    ANALYZE,
    CLASSIFY,
    MODERATIONS,
    PATIENCE,
    SUGGEST,
    Server,
    bronca,
    comment,
    correction,
    read_reply,
    request_bytes,
    until,
)

ONE = ["--model", "one.model"]
HELLO = request_bytes(ANALYZE, comment("hola"))
BATCH = {"texts": ["una tarde cualquiera"] * 100}  # too heavy to skip the queue


@contextlib.contextmanager
def stalled(server: Server) -> Iterator[None]:
    """Keeps a server's only queue thread busy, with a correction for a file that we have locked."""
    with open("locked", "rb") as file, server.connect() as connection:
        fcntl.flock(file, fcntl.LOCK_EX)
        connection.sendall(request_bytes(SUGGEST, correction("hola", TOXICITY=0)))
        until(lambda: has_open(server, "locked"))
        yield
        fcntl.flock(file, fcntl.LOCK_UN)
        assert read_reply(connection).status == 200


def has_open(server: Server, name: str) -> bool:
    with contextlib.suppress(FileNotFoundError):
        return any(
            fd.readlink().name == name for fd in Path(f"/proc/{server.process.pid}/fd").iterdir()
        )
    return False


def is_closed(connection: socket.socket) -> bool:
    try:
        return connection.recv(1) == b""
    except ConnectionResetError:
        return True


class Operation(unittest.TestCase):
    def test_keys_are_asked_for_reloaded_and_never_logged(self) -> None:
        Path("keys").write_text("\ufeff# two\r\nfirst-key\r\n\r\nsecond+key \r\n")
        body = comment("un secreto")
        with Server(*ONE, "--key-file", "keys") as server:
            for query, headers, status in [
                ("?key=first-key", {}, 200),
                ("?alt=json&key=second%2Bkey", {}, 200),
                ("", {"X-Goog-Api-Key": "first-key", "Origin": "null"}, 200),
                ("", {"Authorization": "bearer second+key"}, 200),
                ("", {}, 401),
                ("?key=", {"Authorization": "Bearer "}, 401),
                ("?key=first-ke", {}, 401),
                ("?key=first-keyfirst-key", {}, 401),
                ("?key=%23%20two", {}, 401),
            ]:
                self.assertEqual(server.call(ANALYZE + query, body, headers).status, status, query)
            for path in SUGGEST, MODERATIONS, CLASSIFY:
                self.assertEqual(server.call(path, body).status, 401)
            self.assertEqual(
                [server.call(path).status for path in ("/metrics", "/health")], [401, 200]
            )

            for contents, reloads, old_status in (
                ("", False, 200),
                ("a key", False, 200),
                ("new", True, 401),
            ):
                Path("keys").write_text(contents)
                self.assertEqual(server.reload(), reloads)
                self.assertEqual(server.call(ANALYZE + "?key=first-key", body).status, old_status)
            self.assertNotRegex(
                server.log + str(server.metrics("?key=new")), "secreto|first-|second.key"
            )

    def test_a_web_page_is_refused_where_there_is_no_key(self) -> None:
        with Server(*ONE) as server:
            self.assertEqual(server.call(ANALYZE, comment("hola"), {"Origin": "null"}).status, 403)

    def test_ipv6(self) -> None:
        try:
            socket.create_server(("::1", 0), family=socket.AF_INET6).close()
        except OSError:
            self.skipTest("no IPv6 here")
        with Server(*ONE, host="::1") as server:
            self.assertEqual(server.call("/$discovery/rest").json["rootUrl"], server.url + "/")

    def test_a_client_that_drips_is_cut_off_and_an_idle_one_is_not(self) -> None:
        with Server(*ONE, "--timeout", "0.5") as server, server.connect() as idle:
            idle.sendall(HELLO)
            read_reply(idle)
            with server.connect() as silent, server.connect() as slow:
                slow.sendall(b"POST /v1/classify HTTP/1.1\r\nContent-Length: 9999\r\n\r\n")
                until(lambda: select.select([slow], [], [], 0)[0] or not slow.send(b" "))
                self.assertTrue(is_closed(slow) and is_closed(silent))
            idle.sendall(HELLO)
            self.assertEqual(read_reply(idle).status, 200)
            self.assertEqual(server.metrics()["slow_connections_total"], 1)

    def test_connections_over_the_limit_are_refused_until_idle_ones_make_way(self) -> None:
        options = ["--max-connections", "2", "--timeout", "3600"]
        with Server(*ONE, *options) as server, server.connect(), server.connect():
            reply = server.call(ANALYZE, comment("hola"))
            self.assertEqual((reply.status, reply.json["error"]["status"]), (503, "UNAVAILABLE"))
            until(lambda: server.call(ANALYZE, comment("hola")).status == 200)

    def test_large_requests_share_a_limited_memory(self) -> None:
        large = {"text": "a", "padding": " " * 1_000_000}
        unfinished = request_bytes(CLASSIFY, large)[:-1]
        with Server(*ONE, "--timeout", "3600") as server:
            with contextlib.ExitStack() as stack:
                for _ in range(80):
                    stack.enter_context(server.connect()).sendall(unfinished)
                    if (status := server.call(CLASSIFY, large).status) != 200:
                        break
                self.assertEqual(status, 503)
                self.assertEqual(server.call(ANALYZE, comment("hola")).status, 200)
            until(lambda: server.call(CLASSIFY, large).status == 200)

    def test_overload_is_refused_and_health_still_answers(self) -> None:
        with Server(
            *ONE, "--threads", "1", "--corrections", "locked", "--max-wait", "300"
        ) as server:
            with stalled(server):
                reply = server.call(CLASSIFY, BATCH)
                self.assertEqual((reply.status, reply.headers["Retry-After"]), (503, "1"))
                self.assertEqual(server.call("/health").status, 200)
            self.assertEqual(server.call(CLASSIFY, BATCH).status, 200)

    def test_reloads_drop_no_request_and_a_bad_model_changes_nothing(self) -> None:
        post = "eres un idiota"
        old, new = (
            float(bronca([post], "--model", m)[0]["probability"])
            for m in ("one.model", "six.model")
        )
        self.assertNotEqual(old, new)
        shutil.copy("one.model", "live.model")
        done = threading.Event()

        def ask(count: int) -> set[float]:
            results = server.call(CLASSIFY, {"texts": [post] * count}).json["results"]
            return {result["probability"] for result in results}

        def keep_asking(count: int) -> None:
            deadline = time.monotonic() + PATIENCE
            while not done.wait(0.005) and time.monotonic() < deadline:
                self.assertIn(ask(count), [{old}, {new}])

        with (
            Server("--model", "live.model", "--max-wait", "60000") as server,
            ThreadPoolExecutor() as pool,
        ):
            askers = [pool.submit(keep_asking, count) for count in (1, 100)]
            try:
                for model, score in [("six.model", new), ("one.model", old)] * 2:
                    shutil.copy(model, "live.model")
                    self.assertTrue(server.reload())
                    self.assertEqual(ask(1) | ask(100), {score})
                Path("live.model").write_bytes(Path("six.model").read_bytes()[:-9])
                self.assertFalse(server.reload())
                self.assertEqual(ask(1), {old})
            finally:
                done.set()
            for asker in askers:
                asker.result()
            metrics = server.metrics()
            self.assertEqual((metrics["reloads_total"], metrics["failed_reloads_total"]), (4, 1))

    def test_a_stop_finishes_what_has_begun(self) -> None:
        options = ["--threads", "1", "--corrections", "locked", "--max-wait", "60000"]
        with Server(*ONE, *options) as server, contextlib.ExitStack() as stack:
            idle, halfway, waiting = (stack.enter_context(server.connect()) for _ in range(3))
            halfway.sendall(HELLO[:-5])
            with stalled(server):
                waiting.sendall(request_bytes(CLASSIFY, BATCH))
                until(lambda: server.metrics()["waiting_requests"] == 1)
                server.process.terminate()
                self.assertTrue(is_closed(idle))
            halfway.sendall(HELLO[-5:])
            for connection in waiting, halfway:
                reply = read_reply(connection)
                self.assertEqual((reply.status, reply.headers["Connection"]), (200, "close"))
            self.assertEqual(server.process.wait(PATIENCE), 0)
