"""One chat completion over HTTP, with a time limit and patient retries. Threads may share it."""

from __future__ import annotations

import json
import time
from collections.abc import Mapping
from contextlib import suppress

import urllib3
from urllib3.exceptions import ConnectTimeoutError, HTTPError, ReadTimeoutError, SSLError

from nlgkit import ModelError
from nlgkit.plugins.llm.reply import complaint, text_of
from nlgkit.plugins.llm.settings import KEY_VARIABLE

FIRST_WAIT = 0.5
LONGEST_BACKOFF = 30.0
# A server that asks for more is out of quota, and waiting would only look like a hang.
LONGEST_RETRY_AFTER = 300.0
# After a fault that is no one item's, such as a wrong port, the others fail at once for this long.
GIVE_UP_SECONDS = 30.0
MAX_BYTES = 4_000_000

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
