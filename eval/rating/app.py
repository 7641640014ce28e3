"""The rating server: its routes, and waitress to serve them."""

from __future__ import annotations

import logging
import socket
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any
from urllib.parse import quote, urlencode

from flask import Flask, Response, abort, redirect, request
from waitress import create_server, wasyncore
from werkzeug.exceptions import HTTPException
from werkzeug.wrappers import Response as BaseResponse

from nlgkit.errors import NlgkitError, UsageError
from nlgkit.eval.rating import raters
from nlgkit.eval.rating.access import OWNER, guard, new_secret, token_for
from nlgkit.eval.rating.desk import Desk, StaleError
from nlgkit.eval.rating.study import Study, read_study
from nlgkit.eval.rating.tasks import Tasks
from nlgkit.eval.report.display import pages
from nlgkit.eval.runs.record import read_run

MAX_REQUEST_BYTES = 10_000
# A browser keeps up to six open, and waitress stops at 100 unless it is told.
CONNECTIONS = 800

_FILES = {
    "/": ("rating/page.html", "text/html"),
    "/page.css": ("rating/page.css", "text/css"),
    "/page.js": ("rating/page.js", "text/javascript"),
}


def create_app(
    folder: Path, token: str | None = None, sample: int | None = None, study: Study | None = None
) -> Flask:
    """The app for one run folder. `sample` limits the study to the same so many items."""
    study = study or read_study()
    tasks = Tasks(read_run(folder), replace(study, items=sample or study.items))
    desk = Desk(folder, tasks)
    app = Flask(__name__, static_folder=None)
    app.config.update(MAX_CONTENT_LENGTH=MAX_REQUEST_BYTES, OWNER_KEY=new_secret())
    guard(app, token, app.config["OWNER_KEY"])
    as_owner = urlencode({"owner": app.config["OWNER_KEY"]})

    def file() -> Response:
        name, mimetype = _FILES[request.path]
        fields = {"study": study, "first": tasks.items[0], "max_name": raters.MAX_NAME}
        return Response(pages().get_template(name).render(fields), mimetype=mimetype)

    for path in _FILES:
        app.get(path)(file)

    @app.get("/api/task")
    def task() -> dict[str, Any]:
        name = raters.spelling(request.args.get("rater"))
        return desk.show(name, request.args.get("position", type=int), request.args.get("key"))

    @app.post("/api/rating")
    def rate() -> dict[str, Any]:
        if not isinstance(body := request.get_json(), dict):
            abort(400, "Send a rater, a key and a score.")
        desk.save(raters.spelling(body.get("rater")), str(body.get("key")), body)
        return {"saved": True}

    @app.get("/photo/<int:number>")
    def photo(number: int) -> Response:
        if number >= len(tasks.items) or not (found := tasks.photo(number)):
            abort(404, "The run has no such photo, or it cannot be read.")
        return Response(found[0], mimetype="image/jpeg")

    @app.get(OWNER)
    def owner() -> str:
        page = pages().get_template("rating/owner.html")
        return page.render(study=study, view=raters.overview(folder), as_owner=as_owner)

    @app.post(OWNER)
    def leave_out() -> BaseResponse:
        raters.leave_out(folder, [request.form["rater"]], request.form["out"] == "yes")
        return redirect(f".{OWNER}?{as_owner}", 303)

    @app.errorhandler(HTTPException)
    def refused(error: HTTPException) -> Response:
        return Response(error.description, error.code, mimetype="text/plain")

    @app.errorhandler(NlgkitError)
    def failed(error: NlgkitError) -> Response:
        if status := {UsageError: 400, StaleError: 409}.get(type(error)):
            return Response(str(error), status, mimetype="text/plain")
        app.logger.error(error)  # its path may name a system, so only the owner is told
        return Response("The server cannot store it; tell the study's owner.", 500)

    return app


class RatingServer:
    """It logs no request, since addresses hold the token and raters' names."""

    def __init__(self, app: Flask, bound: socket.socket, host: str, token: str | None) -> None:
        logging.getLogger("waitress.queue").setLevel(logging.ERROR)
        port = bound.getsockname()[1]
        self.address = address(host, port, token)
        self.owners_address = f"{address(host, port, None)[:-1]}{OWNER}"
        self.owners_address += f"?owner={app.config['OWNER_KEY']}"
        self._sockets: dict[int, Any] = {}
        self._stopping, self._serving = threading.Event(), threading.Lock()
        limits = {"connection_limit": CONNECTIONS, "max_request_body_size": 10 * MAX_REQUEST_BYTES}
        self._server = create_server(app, self._sockets, sockets=[bound], threads=8, **limits)

    def serve_forever(self, poll: float = 0.5) -> None:
        with self._serving:
            while not self._stopping.is_set():
                wasyncore.loop(poll, use_poll=True, map=self._sockets, count=1)

    def shutdown(self) -> None:
        """From any thread."""
        self._stopping.set()
        with self._serving:
            self._server.task_dispatcher.shutdown()
            wasyncore.close_all(self._sockets)


def address(host: str, port: int, token: str | None) -> str:
    """What a rater opens."""
    if host in ("0.0.0.0", "::", ""):
        host = socket.gethostname()
    query = f"?token={quote(token, safe='')}" if token else ""
    return f"http://{f'[{host}]' if ':' in host else host}:{port}/{query}"


@contextmanager
def listen(
    folder: Path,
    host: str,
    port: int,
    token: str | None = None,
    sample: int | None = None,
    study: Study | None = None,
) -> Iterator[tuple[RatingServer, str]]:
    """A server that is ready for `serve_forever`, and its address."""
    token = token_for(host, token)
    # First, so that a second start by mistake leaves the running study as it is.
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        bound = socket.create_server((host, port), family=family)
    except OSError as error:
        cause = f"cannot listen on {host}, port {port}: {error.strerror}"
        raise UsageError(f"{cause}. Try another --port or --host.") from error
    with bound:
        server = RatingServer(create_app(folder, token, sample, study), bound, host, token)
        try:
            yield server, server.address
        finally:
            server.shutdown()
