"""Where the server is, and the key for it. No message here repeats what could be a secret."""

from __future__ import annotations

import os
import re
from urllib.parse import urlsplit

from nlgkit import UsageError

# Not OPENAI_API_KEY: that key would go to whichever server was named.
KEY_VARIABLE = "NLGKIT_LLM_KEY"
_ENDPOINT = "/chat/completions"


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
