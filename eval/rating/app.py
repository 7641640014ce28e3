"""The rating server: its routes, what each rater is shown, and who may talk to it."""

from __future__ import annotations

import hashlib
import hmac
import ipaddress
import json
import re
import secrets
import socket
import unicodedata
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from urllib.parse import quote

from flask import Flask, Response, abort, redirect, request
from werkzeug.exceptions import HTTPException
from werkzeug.serving import BaseWSGIServer, WSGIRequestHandler, make_server
from werkzeug.wrappers import Response as BaseResponse

from nlgkit.errors import InputError, NlgkitError, UsageError
from nlgkit.eval.comparison import Comparison
from nlgkit.eval.rating import store
from nlgkit.eval.rating.store import Unit, parse_unit, text_unit
from nlgkit.eval.report.display import jpeg, pages, scene_view
from nlgkit.eval.runs.record import read_run

MAX_NAME = 60
MAX_REQUEST_BYTES = 10_000
PHOTO_SIDE, PHOTO_QUALITY = 1000, 88

_FILES = {
    "/": ("rating/page.html", "text/html"),
    "/page.css": ("rating/page.css", "text/css"),
    "/page.js": ("rating/page.js", "text/javascript"),
}

COOKIE = "nlgkit-token"
HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src 'self' data:; frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    # After a new run, the same address may hold another photo.
    "Cache-Control": "no-store",
}

# Anything shorter could be guessed by trying.
MIN_TOKEN = 8


def create_app(folder: Path, token: str | None = None, sample: int | None = None) -> Flask:
    """The app for one run folder. `sample` limits every rater to the same so many items."""
    tasks = Tasks(read_run(folder), sample)
    store.create(folder)
    app = Flask(__name__, static_folder=None)
    app.config["MAX_CONTENT_LENGTH"] = MAX_REQUEST_BYTES
    _guard(app, token)

    def file() -> Response:
        name, mimetype = _FILES[request.path]
        text = pages().get_template(name).render(scale=store.SCALE, max_name=MAX_NAME)
        return Response(text, mimetype=mimetype)

    for path in _FILES:
        app.get(path)(file)

    @app.get("/api/task")
    def task() -> dict[str, Any]:
        rater = _rater(request.args.get("rater"))
        given = {rating.unit: rating.score for rating in store.read(folder, rater)}
        return tasks.show(rater, given, request.args.get("position", type=int))

    @app.post("/api/rating")
    def rate() -> dict[str, Any]:
        body = request.get_json()
        if not isinstance(body, dict):
            abort(400, "Send a rater, a key and a score.")
        rater, unit, score = _rater(body.get("rater")), str(body.get("key")), body.get("score")
        if type(score) is not int or score not in store.SCALE:
            abort(400, "A score is 1, 2, 3 or 4.")
        if unit not in tasks.units:
            abort(409, "This text is no longer part of the run. Reload the page.")
        store.save(folder, rater, tasks.units[unit], score)
        return {"saved": True}

    @app.get("/photo/<int:number>")
    def photo(number: int) -> Response:
        scene = tasks.items[number].scene if number < len(tasks.items) else None
        if scene is None or scene.image is None:
            abort(404, "The run has no such photo.")
        try:
            return Response(jpeg(scene.image, PHOTO_SIDE, PHOTO_QUALITY)[0], mimetype="image/jpeg")
        except InputError as error:
            abort(404, f"The photo {error.cause}.")

    @app.errorhandler(HTTPException)
    def refused(error: HTTPException) -> Response:
        return Response(error.description, error.code, mimetype="text/plain")

    @app.errorhandler(NlgkitError)
    def failed(error: NlgkitError) -> Response:
        return Response(str(error), 500, mimetype="text/plain")

    return app


def _rater(name: object) -> str:
    """The same name however it is typed, so that `Ann ` resumes where `ann` stopped."""
    words = unicodedata.normalize("NFC", name).casefold().split() if isinstance(name, str) else []
    plain = " ".join(words)
    if not plain or len(plain) > MAX_NAME or not plain.isprintable():
        abort(400, f"Give a name of 1 to {MAX_NAME} characters.")
    return plain


class Tasks:
    """One task an item: its parse, then its distinct texts. No system's name gets out.

    Orders come from hashes, so they differ between raters, and are the same after a restart.
    """

    def __init__(self, run: Comparison, sample: int | None = None) -> None:
        order = sorted(range(len(run.items)), key=lambda n: _hash(run.items[n].id))[:sample]
        self.items = [run.items[n] for n in order]
        self._units = [{text_unit(run.items[n], r.texts[n]) for r in run.systems} for n in order]
        for units, item in zip(self._units, self.items, strict=True):
            units.update(filter(None, [parse_unit(item)]))
        #: By the key that the page sends back with a score.
        self.units = {_hash(*unit): unit for units in self._units for unit in units}

    def show(self, rater: str, given: Mapping[Unit, int], position: int | None) -> dict[str, Any]:
        """The rater's task at `position`, or else the first that is not finished."""
        order = sorted(range(len(self.items)), key=lambda n: _hash(rater, self.items[n].id))
        unfinished = [at for at, n in enumerate(order) if not self._units[n] <= given.keys()]
        if position is None:
            position = unfinished[0] if unfinished else len(order) - 1
        position = min(max(position, 0), len(order) - 1)
        number = order[position]
        item = self.items[number]
        units = sorted(self._units[number], key=lambda u: (u.kind != "parse", _hash(rater, *u)))
        others = [at for at in unfinished if at != position]
        return {
            "position": position,
            "total": len(order),
            "others_done": len(order) - 1 - len(others),
            "next": min(others, key=lambda at: (at < position, at), default=None),
            "photo": f"photo/{number}" if item.scene and item.scene.image else None,
            "scene": item.scene and scene_view(item.scene),
            # With a scene to judge by, references would only sway the rater.
            "references": [] if item.scene else item.references,
            "units": [
                {"key": _hash(*u), "kind": u.kind, "text": u.text, "score": given.get(u)}
                for u in units
            ],
        }


def _hash(*parts: str) -> str:
    return hashlib.sha256(json.dumps(parts).encode()).hexdigest()[:24]


def is_loopback(host: str) -> bool:
    try:
        return host.lower() == "localhost" or ipaddress.ip_address(host.strip("[]")).is_loopback
    except ValueError:
        return False


def _guard(app: Flask, token: str | None) -> None:
    """Refuse other sites' requests, and anyone without the token. No token: this machine only."""

    @app.before_request
    def check() -> BaseResponse | None:
        if _from_another_site():
            abort(403, "Requests from other sites are refused.")
        if token is not None:
            return _check_token(token)
        # The Host test stops a site that points its own name at this machine.
        host = re.sub(r":\d+$", "", request.host)
        if not (is_loopback(host) and is_loopback(request.remote_addr or "")):
            abort(403, "Without a token, only this machine may rate.")
        return None

    @app.after_request
    def add_headers(response: Response) -> Response:
        response.headers.update(HEADERS)
        return response


def _from_another_site() -> bool:
    origin = request.headers.get("Origin")
    if origin is not None and origin.partition("://")[2] != request.host:
        return True
    # A link in an e-mail may lead to the page itself, which holds nothing of the run.
    follows_link = request.path == "/" and request.headers.get("Sec-Fetch-Mode") == "navigate"
    site = request.headers.get("Sec-Fetch-Site", "none")
    return site not in ("same-origin", "none") and not follows_link


def _check_token(token: str) -> BaseResponse | None:
    # Cookies are shared between a host's ports, and two runs may be rated side by side.
    cookie = f"{COOKIE}-{request.environ['SERVER_PORT']}"
    offered = request.args.get("token") or request.cookies.get(cookie, "")
    if not hmac.compare_digest(offered.encode(), token.encode()):
        abort(403, "Open the whole address that `nlgkit rate` printed, with its token.")
    if request.path != "/" or "token" not in request.args:
        return None
    response = redirect("./")  # takes the token out of the address bar
    response.set_cookie(cookie, token, httponly=True, samesite="Lax")
    return response


class _Quiet(WSGIRequestHandler):
    def log(self, type: str, message: str, *args: Any) -> None:
        """Addresses hold the token and raters' names, so they are not logged."""


def token_for(host: str, chosen: str | None) -> str | None:
    """Beyond loopback there is always a token: the user's, or a new one."""
    if chosen is None:
        return None if is_loopback(host) else secrets.token_urlsafe(18)
    if len(chosen) < MIN_TOKEN:
        raise UsageError(f"a token needs at least {MIN_TOKEN} characters")
    return chosen


def address(host: str, port: int, token: str | None) -> str:
    """What a rater opens."""
    if host in ("0.0.0.0", "::", ""):
        host = socket.gethostname()
    query = f"?token={quote(token, safe='')}" if token else ""
    return f"http://{f'[{host}]' if ':' in host else host}:{port}/{query}"


@contextmanager
def listen(
    folder: Path, host: str, port: int, token: str | None = None, sample: int | None = None
) -> Iterator[tuple[BaseWSGIServer, str]]:
    """A server that is ready for `serve_forever`, and its address."""
    token = token_for(host, token)
    app = create_app(folder, token, sample)
    # Werkzeug exits the process where it cannot bind, so it is handed a bound socket.
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        bound = socket.create_server((host, port), family=family)
    except OSError as error:
        cause = f"cannot listen on {host}, port {port}: {error.strerror}"
        raise UsageError(f"{cause}. Try another --port or --host.") from error
    with bound:
        port = bound.getsockname()[1]
        with make_server(
            host, port, app, True, request_handler=_Quiet, fd=bound.fileno()
        ) as server:
            yield server, address(host, port, token)
