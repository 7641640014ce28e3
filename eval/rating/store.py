"""What is rated, and the ratings in SQLite.

Each call has its own connection, so that any thread or process may call.
"""

from __future__ import annotations

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import UTC, datetime
from pathlib import Path, PurePath
from typing import Literal, NamedTuple

from nlgkit.errors import InputError, OutputError
from nlgkit.eval.report.display import facts
from nlgkit.formats.records import check_format
from nlgkit.plugin.base import Item
from nlgkit.scene import Scene

Kind = Literal["parse", "text"]

FORMAT = 1
FILE = "ratings.sqlite"
SCALE = {1: "failure", 2: "many errors", 3: "good, some errors", 4: "perfect"}
# How long to wait for another rater's write, which takes milliseconds.
BUSY_SECONDS = 30

_SCHEMA = f"""
BEGIN IMMEDIATE;
CREATE TABLE IF NOT EXISTS ratings (
    rater TEXT NOT NULL,
    item TEXT NOT NULL,
    source TEXT NOT NULL,
    kind TEXT NOT NULL CHECK (kind IN ('parse', 'text')),
    text TEXT NOT NULL,
    score INTEGER NOT NULL CHECK (score BETWEEN 1 AND 4),
    time TEXT NOT NULL,
    PRIMARY KEY (rater, item, source, kind, text)
);
PRAGMA user_version = {FORMAT};
COMMIT;
"""


class Unit(NamedTuple):
    """One exact text, of one item, judged against one photo or set of facts.

    No system is named: a rating follows its text, whoever wrote it and in whichever run.
    """

    item: str
    #: The photo's file name or the triples, since a later run may give the id to another item.
    source: str
    kind: Kind
    text: str


def text_unit(item: Item, text: str, kind: Kind = "text") -> Unit:
    scene = item.scene
    source = "" if scene is None else PurePath(scene.image).name if scene.image else _written(scene)
    # A file name that is not UTF-8 holds surrogates, which SQLite refuses.
    storable = (t.encode("utf-8", "backslashreplace").decode() for t in (item.id, source, text))
    id, source, text = storable
    return Unit(id, source, kind, text)


def parse_unit(item: Item) -> Unit | None:
    """Only a photo's triples can be right or wrong."""
    if item.scene is None or item.scene.image is None:
        return None
    return text_unit(item, _written(item.scene), "parse")


def _written(scene: Scene) -> str:
    return "; ".join(f"<{', '.join(fact)}>" for fact in facts(scene))


class Rating(NamedTuple):
    rater: str
    unit: Unit
    score: int
    time: str


def create(folder: Path) -> None:
    """Make the store if there is none, and refuse one that cannot be used."""
    read(folder)
    with _writing(folder) as database:
        database.executescript(_SCHEMA)


def save(folder: Path, rater: str, unit: Unit, score: int) -> None:
    """On return the rating is on disk, in place of any that this rater gave the unit before."""
    time = datetime.now(UTC).isoformat(timespec="seconds")
    with _writing(folder) as database:
        statement = "INSERT OR REPLACE INTO ratings VALUES (?, ?, ?, ?, ?, ?, ?)"
        database.execute(statement, (rater, *unit, score, time))


def read(folder: Path, rater: str | None = None) -> list[Rating]:
    """Everybody's ratings, or one rater's."""
    path = folder / FILE
    if not path.exists():
        return []
    try:
        with closing(sqlite3.connect(path, timeout=BUSY_SECONDS)) as database:
            if not database.execute("SELECT count(*) FROM sqlite_master").fetchone()[0]:
                return []
            check_format(database.execute("PRAGMA user_version").fetchone()[0], FORMAT, path)
            rows = database.execute(
                "SELECT rater, item, source, kind, text, score, time FROM ratings "
                "WHERE :rater IS NULL OR rater = :rater ORDER BY rater, item, kind, text",
                {"rater": rater},
            ).fetchall()
    except sqlite3.Error as error:
        raise InputError(f"the ratings cannot be read: {error}", path) from error
    return [Rating(who, Unit(*unit), score, time) for who, *unit, score, time in rows]


@contextmanager
def _writing(folder: Path) -> Iterator[sqlite3.Connection]:
    try:
        with closing(sqlite3.connect(folder / FILE, timeout=BUSY_SECONDS)) as database, database:
            yield database
    except sqlite3.Error as error:
        raise OutputError(f"{folder / FILE}: cannot be written: {error}") from error
