"""Who may talk to the rating server."""

from __future__ import annotations

import hmac
import ipaddress
import re

from flask import Flask, Response, abort, redirect, request
from werkzeug.wrappers import Response as BaseResponse

COOKIE = "nlgkit-token"
HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src 'self' data:; frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    # After a new run, the same address may hold another photo.
    "Cache-Control": "no-store",
}


def is_loopback(host: str) -> bool:
    try:
        return host.lower() == "localhost" or ipaddress.ip_address(host.strip("[]")).is_loopback
    except ValueError:
        return False


def guard(app: Flask, token: str | None) -> None:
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
