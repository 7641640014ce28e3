"""A chat server: its address and key, one completion with retries, and what its answer means."""

from __future__ import annotations

import json
import os
import re
import time
from collections.abc import Mapping
from contextlib import suppress
from typing import Any
from urllib.parse import urlsplit

import urllib3
from urllib3.exceptions import ConnectTimeoutError, HTTPError, ReadTimeoutError, SSLError

from nlgkit import ModelError, UsageError

# Not OPENAI_API_KEY: that key would go to whichever server was named.
KEY_VARIABLE = "NLGKIT_LLM_KEY"
_ENDPOINT = "/chat/completions"
FIRST_WAIT = 0.5
LONGEST_BACKOFF = 30.0
# A server that asks for more is out of quota, and waiting would only look like a hang.
LONGEST_RETRY_AFTER = 300.0
# After a fault that is no one item's, such as a wrong port, the others fail at once for this long.
GIVE_UP_SECONDS = 30.0
MAX_BYTES = 4_000_000

_REASONING = re.compile(r"\A.*</think>|<think>.*\Z", re.DOTALL)
_SHOWN = 200
_BUSY = (408, 409, 425, 429, 500, 502, 503, 504, 529)
_ADVICE = {
    401: f"check the key in ${KEY_VARIABLE} or key_env",
    404: "check url and model",
    **dict.fromkeys((301, 302, 307, 308), "redirects are not followed, so give the final url"),
}


class _Passing(Exception):
    """A fault that another try may not meet. `general` if every item would meet it."""

    def __init__(self, message: str, *, general: bool = False) -> None:
        super().__init__(message)
        self.general = general


class Client:
    """Threads may share one."""

    def __init__(self, url: str, key: str, timeout: float, retries: int, connections: int) -> None:
        self._url, self._key, self._timeout, self._retries = url, key, timeout, retries
        self._pool = urllib3.PoolManager(maxsize=connections, block=True)
        self._quiet_until = 0.0
        self._given_up = (0.0, "")

    def complete(self, request: Mapping[str, object]) -> str:
        attempt = 0
        while True:
            until, cause = self._given_up
            if time.monotonic() < until:
                raise ModelError(cause)
            while (wait := self._quiet_until - time.monotonic()) > 0:
                time.sleep(wait)
            try:
                return self._attempt(request)
            except _Passing as fault:
                if attempt == self._retries:
                    message = f"{fault} (tried {attempt + 1} times)" if attempt else str(fault)
                    raise (self._give_up if fault.general else ModelError)(message) from None
            time.sleep(min(FIRST_WAIT * 2**attempt, LONGEST_BACKOFF))
            attempt += 1

    def _attempt(self, request: Mapping[str, object]) -> str:
        try:
            status, retry_after, body = self._post(request)
        except ReadTimeoutError:
            raise _Passing(f"timed out: no whole reply within {self._timeout:g} s") from None
        except (ConnectTimeoutError, SSLError) as error:
            cause = error.__cause__ or error
            raise _Passing(f"cannot connect to {self._url}: {cause}", general=True) from None
        except HTTPError as error:
            raise _Passing(f"the reply was cut off: {self._hidden(str(error))}") from None
        if status == 200:
            return text_of(body)
        message = f"the server answered {status}: {complaint(body)}"
        if status in _ADVICE:
            raise self._give_up(f"{message}; {_ADVICE[status]}")
        if status not in _BUSY:
            raise ModelError(message)
        if retry_after > LONGEST_RETRY_AFTER:
            raise self._give_up(f"{message}; it asks to wait {retry_after:,.0f} s")
        # The request to wait is addressed to all threads.
        self._quiet_until = max(self._quiet_until, time.monotonic() + retry_after)
        raise _Passing(message)

    def _post(self, request: Mapping[str, object]) -> tuple[int, float, str]:
        deadline = time.monotonic() + self._timeout
        response = self._pool.request(
            "POST",
            self._url,
            body=json.dumps(request).encode(),
            headers={"Content-Type": "application/json"}
            | ({"Authorization": f"Bearer {self._key}"} if self._key else {}),
            timeout=urllib3.Timeout(total=self._timeout),
            retries=False,
            redirect=False,
            preload_content=False,
        )
        body = b""
        try:
            # Read by pieces, or a server that drips bytes would never time out.
            while piece := response.read1(65536):
                body += piece
                if time.monotonic() > deadline:
                    raise _Passing(f"timed out: no whole reply within {self._timeout:g} s")
                if len(body) > MAX_BYTES:
                    raise ModelError(f"the answer is longer than {MAX_BYTES:,} bytes")
        except BaseException:
            response.close()
            raise
        finally:
            response.release_conn()
        wait = _seconds(response.headers.get("Retry-After", "0"))
        return response.status, wait, self._hidden(body.decode(errors="replace"))

    def _give_up(self, message: str) -> ModelError:
        self._given_up = (time.monotonic() + GIVE_UP_SECONDS, message)
        return ModelError(message)

    def _hidden(self, text: str) -> str:
        """Servers repeat a key that they refuse, and their words reach reports and the cache."""
        # A placeholder such as "none" is no secret, and may well be a word of the reply.
        if len(self._key) < 8:
            return text
        return text.replace(self._key, "[key]").replace(self._key.replace("/", "\\/"), "[key]")


def _seconds(retry_after: str) -> float:
    """The header is a number of seconds or a date."""
    with suppress(ValueError):
        return max(0.0, float(retry_after))
    with suppress(HTTPError, ValueError, OverflowError):
        return urllib3.Retry().parse_retry_after(retry_after)
    return 0.0


# No message here repeats what could be a secret.


def chat_url(url: str) -> str:
    """The endpoint, from a server's address, its `/v1` base or the endpoint itself."""
    try:
        parts = urlsplit(url.strip())
        valid = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        valid = False
    if not valid or re.search(r"\s", url.strip()):
        raise UsageError("llm: url must look like http://HOST:PORT/v1")
    if "@" in parts.netloc or re.search(r"(?i)key|token|secret", parts.query):
        raise UsageError(f"llm: url must hold no password or key; put that in ${KEY_VARIABLE}")
    path = parts.path.rstrip("/").removesuffix(_ENDPOINT)
    base = path if parts.path.strip("/") else "/v1"
    return parts._replace(path=base + _ENDPOINT, fragment="").geturl()


def read_key(variable: str | None) -> str:
    """The key, or nothing for a server that needs none."""
    key = os.environ.get(variable or KEY_VARIABLE, "").strip()
    if variable and not key:
        raise UsageError("llm: key_env must be the name of an environment variable that is set")
    if not re.fullmatch(r"[!-~]*", key):
        raise UsageError(f"llm: ${variable or KEY_VARIABLE} holds a character that no key has")
    return key


def text_of(body: str) -> str:
    """The reply on one line, without a reasoning model's notes."""
    try:
        choice = json.loads(body)["choices"][0]
        content, ending = choice["message"].get("content"), choice.get("finish_reason")
        if isinstance(content, list):
            content = "".join(part.get("text", "") for part in content)
        text = " ".join(_REASONING.sub("", content or "").split())
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        raise ModelError(f"the answer is no chat completion: {complaint(body)}") from None
    if ending == "length":
        raise ModelError("the reply was cut off; a higher max_tokens may let it finish")
    if ending in ("content_filter", "abort", "error"):
        raise ModelError(f"the reply was cut off by the server ({ending})")
    if not text:
        raise ModelError("the reply is empty")
    return text


def complaint(body: str) -> str:
    """The server's own message, short and printable."""
    try:
        found: Any = json.loads(body)
    except (ValueError, RecursionError):
        found = body
    for key in ("error", "message"):
        found = found.get(key, found) if isinstance(found, dict) else found
    text = "".join(filter(str.isprintable, " ".join(str(found).split())))
    return text[:_SHOWN] + "..." * (len(text) > _SHOWN) or "(nothing)"
