"""Serving the rating page."""

from __future__ import annotations

import secrets
import socket
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from urllib.parse import quote

from werkzeug.serving import BaseWSGIServer, WSGIRequestHandler, make_server

from nlgkit.errors import UsageError
from nlgkit.eval.rating.app import create_app
from nlgkit.eval.rating.guard import is_loopback

# Anything shorter could be guessed by trying.
MIN_TOKEN = 8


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
