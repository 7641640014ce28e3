"""`ratings.sqlite`: the ratings, the criteria that they answer, and who was given what.

Each call has its own connection, so that any thread or process may call.
"""

from __future__ import annotations

import json
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import asdict
from pathlib import Path
from typing import NamedTuple

from nlgkit.errors import InputError, OutputError, UsageError
from nlgkit.eval.rating.study import Criterion, paper_scale
from nlgkit.eval.rating.units import Unit, source_of
from nlgkit.eval.runs.record import read_run
from nlgkit.formats.readings import listening
from nlgkit.formats.records import check_format
from nlgkit.formats.text import storable

#: Start and end, in characters, and the kind of error.
ErrorSpan = tuple[int, int, str]

FORMAT = 2
FILE = "ratings.sqlite"
# How long to wait for another process's write, which takes milliseconds.
BUSY_SECONDS = 30

_TABLES = (
    """ratings (
        rater TEXT NOT NULL, item TEXT NOT NULL, source TEXT NOT NULL, kind TEXT NOT NULL,
        text TEXT NOT NULL, score INTEGER NOT NULL, time TEXT NOT NULL, criterion TEXT NOT NULL,
        other TEXT NOT NULL DEFAULT '', marks TEXT NOT NULL DEFAULT '[]', seconds REAL,
        planted TEXT NOT NULL DEFAULT '', original TEXT NOT NULL DEFAULT '',
        PRIMARY KEY (rater, item, source, kind, text, other, criterion))""",
    "criteria (name TEXT PRIMARY KEY, definition TEXT NOT NULL)",
    "raters (rater TEXT PRIMARY KEY, spelling TEXT NOT NULL, left_out INTEGER NOT NULL DEFAULT 0)",
    "studies (study TEXT PRIMARY KEY, items INTEGER, raters_per_item INTEGER, minutes REAL)",
    """visits (
        study TEXT, rater TEXT, seen REAL, finished INTEGER DEFAULT 0, code TEXT,
        PRIMARY KEY (study, rater))""",
    """assignments (
        study TEXT, rater TEXT, item TEXT, side INTEGER, checked INTEGER,
        started INTEGER DEFAULT 0, done INTEGER DEFAULT 0, PRIMARY KEY (study, rater, item))""",
)
_COLUMNS = "rater, item, source, kind, text, other, score, time, marks, seconds, planted, original"


class Rating(NamedTuple):
    rater: str
    unit: Unit
    #: A point of the scale, a preference, or the number of errors marked.
    score: int
    time: str
    criterion: Criterion
    marks: tuple[ErrorSpan, ...] = ()
    #: Since the rater's last sign of life. None where that was not recorded.
    seconds: float | None = None
    #: In an attention check: the kind of error, and the text that it was planted in.
    planted: str = ""
    original: str = ""
    left_out: bool = False


def read(folder: Path) -> list[Rating]:
    """Everybody's ratings. The file is never changed, even if its format is old."""
    with reading(folder) as database:
        return ratings_in(database)


def ratings_in(
    database: sqlite3.Connection, rater_and_item: tuple[str, str] | None = None
) -> list[Rating]:
    criteria = _criteria(database)
    rows = database.execute(
        f"SELECT {_COLUMNS}, criterion, ifnull(left_out, 0) FROM ratings "
        "LEFT JOIN raters USING (rater) JOIN criteria ON criterion = name "
        f"{'WHERE rater = ? AND item = ?' if rater_and_item else ''} "
        "ORDER BY criteria.rowid, rater, item, kind, text, other, time",
        rater_and_item or (),
    )
    return [
        Rating(
            *(who, Unit(*unit), score, time, criteria[name], tuple(map(tuple, json.loads(marks)))),
            *(seconds, planted, original, bool(out)),
        )
        for who, *unit, score, time, marks, seconds, planted, original, name, out in rows
    ]


def save(database: sqlite3.Connection, rating: Rating) -> None:
    """In place of any answer that this rater gave to the same question before."""
    answer = rating.score, rating.time, json.dumps(rating.marks), rating.seconds
    database.execute(
        f"INSERT INTO ratings ({_COLUMNS}, criterion) VALUES ({', '.join('?' * 13)}) "
        "ON CONFLICT (rater, item, source, kind, text, other, criterion) DO UPDATE SET "
        "score = excluded.score, time = excluded.time, marks = excluded.marks, "
        "seconds = seconds + excluded.seconds, planted = excluded.planted",
        (
            rating.rater,
            *rating.unit,
            *answer,
            rating.planted,
            rating.original,
            rating.criterion.name,
        ),
    )


def define(database: sqlite3.Connection, criterion: Criterion) -> None:
    """Refuses a criterion whose answers could not be pooled with those under its name."""
    for old in _criteria(database).values():
        if old.slug != criterion.slug or (
            old.name == criterion.name and old.measures_as(criterion)
        ):
            continue
        if database.execute("SELECT 1 FROM ratings WHERE criterion = ?", [old.name]).fetchone():
            raise UsageError(
                f"this run has ratings for {old.name!r} already, with another scale, spelling or "
                "other kinds of error. Give the study's criterion a new name"
            )
        database.execute("DELETE FROM criteria WHERE name = ?", [old.name])
    database.execute(
        "INSERT INTO criteria VALUES (?, ?) "
        "ON CONFLICT (name) DO UPDATE SET definition = excluded.definition",
        (criterion.name, json.dumps(asdict(criterion))),
    )


def upgrade(folder: Path) -> None:
    """Call it before the run is replaced, since format 1 does not say which references counted."""
    if (folder / FILE).exists() and (folder / FILE).stat().st_size:
        with closing(sqlite3.connect(folder / FILE, timeout=BUSY_SECONDS)) as database:
            is_old = _version(database, folder) < FORMAT
        if is_old:
            with writing(folder):
                pass


@contextmanager
def reading(folder: Path) -> Iterator[sqlite3.Connection]:
    """A copy in memory, in today's format."""
    try:
        with closing(sqlite3.connect(":memory:")) as copy:
            if (folder / FILE).exists():
                with closing(sqlite3.connect(folder / FILE, timeout=BUSY_SECONDS)) as database:
                    database.backup(copy)
            _migrate(copy, folder)
            yield copy
    except sqlite3.Error as error:
        raise InputError(f"the ratings cannot be read: {error}", folder / FILE) from error


@contextmanager
def writing(folder: Path) -> Iterator[sqlite3.Connection]:
    """One transaction. When it ends, all of it is on disk, or none."""
    try:
        with closing(sqlite3.connect(folder / FILE, timeout=BUSY_SECONDS)) as database, database:
            database.execute("BEGIN IMMEDIATE")
            _migrate(database, folder)
            yield database
    except sqlite3.Error as error:
        raise OutputError(f"{folder / FILE}: cannot be written: {error}") from error


def _criteria(database: sqlite3.Connection) -> dict[str, Criterion]:
    rows = database.execute("SELECT name, definition FROM criteria")
    return {name: Criterion(**json.loads(definition)) for name, definition in rows}


def _version(database: sqlite3.Connection, folder: Path) -> int:
    """0 for an empty file."""
    if not database.execute("SELECT count(*) FROM sqlite_master").fetchone()[0]:
        return 0
    check_format(
        version := database.execute("PRAGMA user_version").fetchone()[0], FORMAT, folder / FILE
    )
    return int(version)


def _migrate(database: sqlite3.Connection, folder: Path) -> None:
    if (version := _version(database, folder)) == FORMAT:
        return
    if version == 1:
        database.execute("ALTER TABLE ratings RENAME TO first_ratings")
    for table in _TABLES:
        database.execute(f"CREATE TABLE {table}")
    database.execute(f"PRAGMA user_version = {FORMAT}")
    if version == 1:
        columns = "rater, item, source, kind, text, score, time"
        define(database, paper := paper_scale())
        database.execute(
            f"INSERT INTO ratings ({columns}, criterion) SELECT {columns}, ? FROM first_ratings",
            [paper.name],
        )
        database.execute("DROP TABLE first_ratings")
        database.execute("INSERT INTO raters SELECT DISTINCT rater, rater, 0 FROM ratings")
        _bind_references(database, folder)


def _bind_references(database: sqlite3.Connection, folder: Path) -> None:
    """Those of the folder's run are taken to be the ones that were shown."""
    if database.execute("SELECT 1 FROM ratings WHERE source = ''").fetchone():
        with listening(lambda reading: None), suppress(InputError):
            items = read_run(folder).items
            database.execute("CREATE INDEX by_item ON ratings (item)")
            database.executemany(
                "UPDATE ratings SET source = ? WHERE source = '' AND item = ?",
                [(source_of(item), storable(item.id)) for item in items if item.scene is None],
            )
            database.execute("DROP INDEX by_item")
