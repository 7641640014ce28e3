"""Who may talk to the rating server: raters by a token, and the owner by a key of their own."""

from __future__ import annotations

import hmac
import ipaddress
import re
import secrets
from urllib.parse import urlencode

from flask import Flask, Response, abort, redirect, request
from werkzeug.wrappers import Response as BaseResponse

from nlgkit.errors import UsageError

COOKIE = "nlgkit-token"
OWNER = "/owner"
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


def is_loopback(host: str) -> bool:
    try:
        return host.lower() == "localhost" or ipaddress.ip_address(host.strip("[]")).is_loopback
    except ValueError:
        return False


def new_secret() -> str:
    return secrets.token_urlsafe(18)


def token_for(host: str, chosen: str | None) -> str | None:
    """Beyond loopback there is always a token: the user's, or a new one."""
    if chosen is None:
        return None if is_loopback(host) else new_secret()
    if len(chosen) < MIN_TOKEN:
        raise UsageError(f"a token needs at least {MIN_TOKEN} characters")
    return chosen


def guard(app: Flask, token: str | None, owner_key: str) -> None:
    """Refuse other sites' requests, and anyone without the token. No token: this machine only."""

    @app.before_request
    def check() -> BaseResponse | None:
        if _from_another_site():
            abort(403, "Requests from other sites are refused.")
        # No cookie keeps the owner's key, since a rater may use the same browser next.
        if _is(request.args.get("owner", ""), owner_key):
            return None
        if request.path == OWNER:
            abort(403, "This page is for the study's owner, whose address `nlgkit rate` printed.")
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


def _is(offered: str, secret: str) -> bool:
    return hmac.compare_digest(offered.encode(), secret.encode())


def _from_another_site() -> bool:
    origin = request.headers.get("Origin")
    if origin is not None and origin.partition("://")[2] != request.host:
        return True
    # A link in an e-mail or on a crowd platform may lead to a page, but may change nothing.
    is_page = request.path in ("/", OWNER) and request.method == "GET"
    follows_link = is_page and request.headers.get("Sec-Fetch-Mode") == "navigate"
    site = request.headers.get("Sec-Fetch-Site", "none")
    return site not in ("same-origin", "none") and not follows_link


def _check_token(token: str) -> BaseResponse | None:
    # Cookies are shared between a host's ports, and two runs may be rated side by side.
    cookie = f"{COOKIE}-{request.environ['SERVER_PORT']}"
    if not _is(request.args.get("token") or request.cookies.get(cookie, ""), token):
        abort(403, "Open the whole address that `nlgkit rate` printed, with its token.")
    if request.path != "/" or "token" not in request.args:
        return None
    # This takes the token out of the address bar, and leaves the rater's id.
    rest = urlencode({name: value for name, value in request.args.items() if name != "token"})
    response = redirect(f"./?{rest}" if rest else "./")
    response.set_cookie(cookie, token, httponly=True, samesite="Lax")
    return response
