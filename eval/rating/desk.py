"""Handing out a study's items to its raters, and taking in their answers."""

from __future__ import annotations

import secrets
import threading
import time
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path
from sqlite3 import Connection
from typing import Any, NamedTuple

from nlgkit.errors import NlgkitError, UsageError
from nlgkit.eval.rating import store
from nlgkit.eval.rating.raters import identity, takers
from nlgkit.eval.rating.store import ErrorSpan, Rating
from nlgkit.eval.rating.tasks import Answers, Ask, Tasks
from nlgkit.eval.rating.units import Unit, digest

# A longer silence is a break, and counts as no more than this.
LONGEST_SECONDS = 300
# Where raters may stop at any time, their checks must come early.
_MOST_ITEMS_A_CHECK = 10


class StaleError(NlgkitError):
    """The page asks what the server no longer does."""


class Assignment(NamedTuple):
    n: int
    #: Which text of a pair comes first. An item's raters take turns.
    side: int
    checked: bool
    done: bool = False


class Desk:
    """All its state is in the store, so a restart changes nothing."""

    def __init__(self, folder: Path, tasks: Tasks) -> None:
        self._folder, self._tasks, self._study = folder, tasks, tasks.study
        self._numbers = {id: n for n, id in enumerate(tasks.ids)}
        # Threads that wait in SQLite sleep and try again, which starves some of them.
        self._lock = threading.Lock()
        store.read(folder)  # a damaged file is an error of input
        with self._writing() as database:
            study = self._study
            for criterion in study.criteria:
                store.define(database, criterion)
            design = study.name, len(tasks.ids), study.raters_per_item, study.abandoned_after
            database.execute("INSERT OR REPLACE INTO studies VALUES (?, ?, ?, ?)", design)
            self._reconcile(database)

    def show(self, name: str, position: int | None, key: str | None) -> dict[str, Any]:
        """The rater's task that has `key`, that at `position`, or else the first unfinished one."""
        rater, n = identity(name), self._tasks.number(key or "")
        with self._writing() as database:
            self._arrive(database, name)
            while True:
                mine, to_come = self._share(database, rater)
                if not mine:
                    nothing = {"position": 0, "total": 0, "others_done": 0, "units": []}
                    return nothing | dict.fromkeys(("next", "photo", "scene", "code"))
                unfinished = [at for at, own in enumerate(mine) if not own.done]
                keyed = [at for at, own in enumerate(mine) if own.n == n]
                wanted = [*keyed, *([] if position is None else [position]), *unfinished, len(mine)]
                at = min(max(wanted[0], 0), len(mine) - 1)
                if self._tasks.can_show(mine[at].n):
                    break
            answers = self._answers(database, rater, mine[at].n)
            code = self._finish(database, rater, not unfinished)
        others = [other for other in unfinished if other != at]
        return {
            "position": at,
            "total": len(mine) + to_come,
            "held": len(mine),
            "others_done": len(mine) - 1 - len(others),
            "next": min(others, key=lambda other: (other < at, other), default=None),
            "code": code,
            **self._tasks.view(mine[at].n, self._asks(rater, mine[at], answers), answers),
        }

    def save(self, name: str, key: str, body: Mapping[str, Any]) -> None:
        """On return, the answer is on disk."""
        rater, n = identity(name), self._tasks.number(key)
        if n is not None and not self._tasks.can_show(n):
            raise StaleError("This photo can no longer be shown. Reload the page.")
        with self._writing() as database:
            if not (mine := self._mine(database, rater)):
                self._arrive(database, name)
                mine, _ = self._share(database, rater)
            held = next((own for own in mine if own.n == n), None)
            answers = self._answers(database, rater, held.n) if held else {}
            asks = self._asks(rater, held, answers) if held else []
            if not held or not (ask := next((ask for ask in asks if ask.key == key), None)):
                raise StaleError("This text is no longer part of your work. Reload the page.")
            score, marks = _checked(ask, body)
            is_done = all(other is ask or other.answer(answers) for other in asks)
            self._progress(database, rater, held.n, is_done)
            # Only now, so that an item which was on the screen through a long silence is kept.
            seconds = self._arrive(database, name)
            now = datetime.now(UTC).isoformat(timespec="seconds")
            check = (ask.check.error, ask.check.original) if ask.check else ("", "")
            rating = Rating(rater, ask.unit, score, now, ask.criterion, marks, seconds, *check)
            store.save(database, rating)

    @contextmanager
    def _writing(self) -> Iterator[Connection]:
        with self._lock, store.writing(self._folder) as database:
            yield database

    def _arrive(self, database: Connection, name: str) -> float | None:
        """Notes a sign of life, and gives the seconds since the last."""
        study, now = self._study, time.time()
        visit = {"study": study.name, "rater": identity(name), "now": now}
        where = "WHERE study = :study AND rater = :rater"
        last = database.execute(f"SELECT seen FROM visits {where}", visit).fetchone()
        database.execute("INSERT OR IGNORE INTO raters VALUES (?, ?, 0)", (identity(name), name))
        database.execute(
            "INSERT INTO visits (study, rater, seen) VALUES (:study, :rater, :now) "
            "ON CONFLICT (study, rater) DO UPDATE SET seen = :now",
            visit,
        )
        if last and study.raters_per_item and now - last[0] > 60 * study.abandoned_after:
            database.execute(f"DELETE FROM assignments {where} AND NOT started", visit)
        return min(max(now - last[0], 0), LONGEST_SECONDS) if last else None

    def _finish(self, database: Connection, rater: str, is_finished: bool) -> str | None:
        """The completion code, if it is due. Once given, it stays on record for the owner."""
        where, visit = "WHERE study = ? AND rater = ?", (self._study.name, rater)
        given = database.execute(f"SELECT code FROM visits {where}", visit).fetchone()[0]
        code = self._study.completion_code or given or f"NLG{secrets.token_hex(4).upper()}"
        state = is_finished, code if is_finished else given
        database.execute(f"UPDATE visits SET finished = ?, code = ? {where}", (*state, *visit))
        return code if is_finished else None

    def _mine(self, database: Connection, rater: str) -> list[Assignment]:
        query = "SELECT item, side, checked, done FROM assignments WHERE study = ? AND rater = ?"
        rows = database.execute(f"{query} ORDER BY rowid", (self._study.name, rater))
        return [Assignment(self._numbers[id], *rest) for id, *rest in rows if id in self._numbers]

    def _share(self, database: Connection, rater: str) -> tuple[list[Assignment], int]:
        """The rater's items, with any new ones that are due; and how many more may come.

        Those with the fewest raters go first. A quota is handed out whole, since one item at a
        time can leave the last rater only items that they have rated.
        """
        study, unusable = self._study, self._tasks.unusable()
        mine = [own for own in self._mine(database, rater) if own.n not in unusable]
        free = sorted({*self._numbers.values()} - {own.n for own in mine} - {*unusable})
        room = (study.items_per_rater or len(self._numbers)) - len(mine)
        query = "SELECT 1 FROM raters WHERE rater = ? AND left_out"
        if not free or room <= 0 or database.execute(query, [rater]).fetchone():
            return mine, 0
        sides: dict[int | None, Counter[int]] = defaultdict(Counter)
        for id, side, _, count in takers(database, study.name):
            sides[self._numbers.get(id)][side] += count
        free = [n for n in free if sides[n].total() < (study.raters_per_item or float("inf"))]
        free = sorted(free, key=lambda n: sides[n].total())[:room]
        one_by_one = study.raters_per_item and not study.items_per_rater
        new = free[: all(own.done for own in mine)] if one_by_one else free
        spread = min(len(mine) + len(free), _MOST_ITEMS_A_CHECK * study.attention_checks)
        checks = sum(own.checked for own in mine)
        for n in sorted(new, key=lambda n: digest(rater, self._tasks.items[n].id)):
            due = spread and study.attention_checks * min(1, (len(mine) + 1) / spread) + 0.5
            checked = checks < int(due) and self._tasks.planted(n) is not None
            checks += checked
            mine.append(Assignment(n, int(sides[n][0] > sides[n][1]), checked))
            self._assign(database, rater, mine[-1])
        return mine, len(free) - len(new)

    def _assign(self, database: Connection, rater: str, own: Assignment) -> None:
        row = self._study.name, rater, self._tasks.ids[own.n], own.side, own.checked
        database.execute("INSERT OR IGNORE INTO assignments VALUES (?, ?, ?, ?, ?, 0, 0)", row)

    def _progress(self, database: Connection, rater: str, n: int, is_done: bool) -> None:
        database.execute(
            "UPDATE assignments SET started = 1, done = ? "
            "WHERE study = ? AND rater = ? AND item = ?",
            (is_done, self._study.name, rater, self._tasks.ids[n]),
        )

    def _answers(self, database: Connection, rater: str, n: int) -> Answers:
        ratings = store.ratings_in(database, (rater, self._tasks.ids[n]))
        return {(rating.criterion.name, rating.unit): rating for rating in ratings}

    def _asks(self, rater: str, own: Assignment, answers: Answers) -> list[Ask]:
        checked = bool(own.checked and self._study.attention_checks)
        return self._tasks.asks(own.n, rater, own.side, checked, answers)

    def _reconcile(self, database: Connection) -> None:
        """The run or the study may have changed, so what is finished is worked out anew."""
        study = self._study.name
        database.execute("UPDATE assignments SET started = 0, done = 0 WHERE study = ?", [study])
        query = "SELECT rowid, rater, item, side, checked FROM assignments WHERE study = ?"
        held = {}
        for row, rater, id, side, checked in database.execute(query, [study]).fetchall():
            if id in self._numbers:
                held[rater, self._numbers[id]] = Assignment(self._numbers[id], side, checked)
            else:
                database.execute("DELETE FROM assignments WHERE rowid = ?", [row])
        given: dict[tuple[str, int], dict[tuple[str, Unit], Rating]] = defaultdict(dict)
        for rating in (r for r in store.ratings_in(database) if r.unit.item in self._numbers):
            own = given[rating.rater, self._numbers[rating.unit.item]]
            own[rating.criterion.name, rating.unit] = rating
        for (rater, n), answers in given.items():
            assignment = held.get((rater, n), Assignment(n, 0, False))
            if any(
                found := [ask.answer(answers) for ask in self._asks(rater, assignment, answers)]
            ):
                self._assign(database, rater, assignment)
                self._progress(database, rater, n, all(found))


def _checked(ask: Ask, body: Mapping[str, Any]) -> tuple[int, tuple[ErrorSpan, ...]]:
    """The score and the marks of an answer, if the question allows them."""
    criterion, score, marks = ask.criterion, body.get("score"), body.get("marks")
    if criterion.kind != "errors":
        if type(score) is not int or score not in criterion.scores:
            ends = sorted((criterion.scores[0], criterion.scores[-1]))
            raise UsageError(f"A score is a whole number from {ends[0]} to {ends[1]}.")
        return score, ()

    def fits(mark: Any) -> bool:
        return (
            isinstance(mark, list)
            and list(map(type, mark)) == [int, int, str]
            and 0 <= mark[0] < mark[1] <= len(ask.unit.text)
            and mark[2] in criterion.errors
        )

    if not isinstance(marks, list) or not all(map(fits, marks)):
        raise UsageError("Send marks: for each error its start, its end and its kind.")
    spans = tuple(sorted(set(map(tuple, marks))))
    return len(spans), spans
