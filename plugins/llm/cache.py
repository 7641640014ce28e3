"""Replies on disk, one file each, so that a repeated or interrupted run asks nothing twice."""

from __future__ import annotations

import hashlib
import json
from collections.abc import Mapping
from pathlib import Path

from nlgkit.formats import cache_dir, write_text

FORMAT = 1


class Cache:
    """A reply is filed under a hash of the URL and the request, neither of which holds the key."""

    def __init__(self) -> None:
        self._folder = cache_dir() / "llm"

    def get(self, url: str, request: Mapping[str, object]) -> str | None:
        """None also for a damaged file, which the next reply replaces."""
        try:
            text = json.loads(self._path(url, request).read_bytes())["text"]
        except (OSError, ValueError, LookupError, TypeError):
            return None
        return text if isinstance(text, str) else None

    def put(self, url: str, request: Mapping[str, object], text: str) -> None:
        write_text(self._path(url, request), json.dumps({"text": text}))

    def _path(self, url: str, request: Mapping[str, object]) -> Path:
        name = hashlib.sha256(
            json.dumps([FORMAT, url, request], sort_keys=True).encode()
        ).hexdigest()
        return self._folder / name[:2] / f"{name[2:]}.json"
