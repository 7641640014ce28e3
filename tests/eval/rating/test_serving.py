"""The real command, as a process of its own, on loopback."""

import json
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager, suppress
from http.client import HTTPConnection, HTTPException
from urllib.parse import urlsplit

import pytest

from nlgkit.eval.rating import store

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="stops the server with a signal")


@contextmanager
def server(folder):
    program = "from nlgkit.cli.app import main; main()"
    command = [sys.executable, "-c", program, "rate", folder, "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            yield process, urlsplit(process.stdout.readline().strip()).port
        finally:
            process.send_signal(signal.SIGTERM)


def test_fifty_raters_and_a_kill_lose_no_acknowledged_rating(facts):
    folder, acknowledged, half_way = facts(4), {}, threading.Event()

    def work(name, port):
        def call(method, path, body=None):
            link.request(
                method, path, body and json.dumps(body), {"Content-Type": "application/json"}
            )
            reply = link.getresponse()
            assert (reply.status, reply.headers["Server"]) == (200, "waitress")
            return json.load(reply)

        with (
            closing(HTTPConnection("127.0.0.1", port, 60)) as link,
            suppress(OSError, HTTPException),
        ):
            while not (task := call("GET", f"/api/task?rater={name}"))["code"]:
                for unit in (unit for unit in task["units"] if unit["score"] is None):
                    score = 1 + (len(name) + len(unit["text"])) % 4
                    call("POST", "/api/rating", {"rater": name, "key": unit["key"], "score": score})
                    acknowledged[name, unit["text"]] = score
                    if len(acknowledged) >= 300:
                        half_way.set()

    def stored():
        return {(rating.rater, rating.unit.text): rating.score for rating in store.read(folder)}

    for killed in (True, False):
        with server(folder) as (process, port), ThreadPoolExecutor(50) as pool:
            results = pool.map(work, (f"r{n}" for n in range(50)), [port] * 50)
            if killed:
                half_way.wait(120)
                process.kill()
            list(results)
        assert acknowledged.items() <= stored().items()
        assert 300 <= len(stored()) < 600 if killed else len(stored()) == 600
    assert process.returncode == 0
    assert "600 ratings by" in (folder / "report.html").read_text()
