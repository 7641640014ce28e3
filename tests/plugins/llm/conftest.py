"""A stand-in chat server on loopback, whose answers each test scripts."""

import json
import threading
import time
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest


@dataclass
class Answer:
    content: object = "A dog."
    status: int = 200
    finish: str = "stop"
    headers: dict = field(default_factory=dict)
    body: bytes | None = None
    delay: float = 0.0
    drip: float = 0.0
    missing_bytes: int = 0


@dataclass
class Request:
    path: str
    headers: dict
    body: dict
    time: float

    @property
    def prompt(self):
        return self.body["messages"][0]["content"]


class StandIn(ThreadingHTTPServer):
    daemon_threads = True
    request_queue_size = 64

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.requests, self.script = [], []
        self.default = lambda request: {}
        self.lock = threading.Lock()
        self.active = self.most_active = 0

    def handle_error(self, request, client_address):
        """A client that timed out has hung up, which is no fault of the test."""


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        server = self.server
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        request = Request(self.path, dict(self.headers), body, time.monotonic())
        with server.lock:
            server.requests.append(request)
            answer = Answer(**(server.script.pop(0) if server.script else server.default(request)))
            server.active += 1
            server.most_active = max(server.most_active, server.active)
        time.sleep(answer.delay)
        with server.lock:
            server.active -= 1
        self.send(answer)

    def send(self, answer):
        choice = {"message": {"content": answer.content}, "finish_reason": answer.finish}
        data = json.dumps({"choices": [choice]}).encode() if answer.body is None else answer.body
        self.send_response(answer.status)
        self.send_header("Content-Length", str(len(data) + answer.missing_bytes))
        for name, value in answer.headers.items():
            self.send_header(name, value)
        self.end_headers()
        for piece in [bytes([byte]) for byte in data] if answer.drip else [data]:
            self.wfile.write(piece)
            time.sleep(answer.drip)

    def log_message(self, *arguments):
        pass


@pytest.fixture
def server(tmp_path, monkeypatch):
    monkeypatch.setenv("NLGKIT_CACHE", str(tmp_path / "cache"))
    monkeypatch.delenv("NLGKIT_LLM_KEY", raising=False)
    monkeypatch.setattr("nlgkit.plugins.llm.client.FIRST_WAIT", 0.01)
    with StandIn() as stand_in:
        threading.Thread(target=stand_in.serve_forever, args=(0.01,), daemon=True).start()
        yield stand_in
        stand_in.shutdown()
