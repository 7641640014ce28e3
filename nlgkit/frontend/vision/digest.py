"""Digests of files' contents, by which caches tell that nothing has changed."""

from __future__ import annotations

import hashlib
from collections.abc import Iterable
from pathlib import Path

from nlgkit.errors import InputError


def digest_of(path: Path) -> str:
    try:
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except OSError as error:
        raise InputError(f"cannot be read ({error.strerror})", path) from error


def digest_files(paths: Iterable[Path]) -> str:
    """One digest for several files, wherever they lie and in whatever order they come."""
    return hashlib.sha256(" ".join(sorted(map(digest_of, paths))).encode()).hexdigest()
