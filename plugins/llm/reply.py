"""What a chat server's answer means: a whole text, or the reason why there is none."""

from __future__ import annotations

import json
import re
from typing import Any

from nlgkit import ModelError

_REASONING = re.compile(r"\A.*</think>|<think>.*\Z", re.DOTALL)
_SHOWN = 200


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
