"""A model's answers, kept by the content of what it was asked. It is how a killed run resumes."""

from __future__ import annotations

import hashlib
import logging
import sqlite3
import zlib
from collections.abc import Iterable, Mapping, Sequence
from contextlib import closing
from typing import Any

import numpy as np
from numpy.typing import NDArray

from nlgkit.formats.files import cache_dir

Vector = NDArray[np.float32]

# Another run may be writing.
_WAIT_SECONDS = 30
_TABLE = "CREATE TABLE IF NOT EXISTS answers (key BLOB PRIMARY KEY, value BLOB, checksum INTEGER)"


class AnswerCache:
    """One file for each `fingerprint`. Trouble with it costs time, and never the result."""

    def __init__(self, fingerprint: str) -> None:
        name = hashlib.sha256(fingerprint.encode(errors="backslashreplace")).hexdigest()[:16]
        self._path = cache_dir() / "scores" / f"{name}.sqlite"
        self._is_usable = True

    def get(self, keys: Iterable[bytes]) -> dict[bytes, Vector]:
        rows = self._each("SELECT * FROM answers WHERE key = ?", [(key,) for key in keys])
        # SQLite does not notice a changed byte, which would be a wrong score.
        return {k: np.frombuffer(v, "<f4") for k, v, check in rows if check == zlib.crc32(k + v)}

    def put(self, answers: Mapping[bytes, Vector]) -> None:
        values = {key: vector.astype("<f4").tobytes() for key, vector in answers.items()}
        rows = [(key, value, zlib.crc32(key + value)) for key, value in values.items()]
        self._each("INSERT OR REPLACE INTO answers VALUES (?, ?, ?)", rows)

    def _each(self, statement: str, rows: Sequence[Sequence[object]]) -> list[Any]:
        """The statement for each row, in one transaction."""
        if not (rows and self._is_usable):
            return []
        try:
            self._path.parent.mkdir(parents=True, exist_ok=True)
            with closing(sqlite3.connect(self._path, timeout=_WAIT_SECONDS)) as database, database:
                database.execute(_TABLE)
                return [found for row in rows for found in database.execute(statement, row)]
        except (OSError, sqlite3.Error) as error:
            self._is_usable = False
            message = "Scores are not being cached in %s: %s"
            logging.getLogger("nlgkit").warning(message, self._path, error)
            return []
