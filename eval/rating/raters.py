"""The raters: who they are, how far they have come, and how well they work. For the owner only."""

from __future__ import annotations

import re
import time
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from sqlite3 import Connection
from statistics import fmean, median
from typing import Any

from nlgkit.errors import UsageError, unknown
from nlgkit.eval.rating import store
from nlgkit.eval.rating.agreement import answers_by_unit, krippendorff_alpha, level_of
from nlgkit.eval.rating.checks import grades
from nlgkit.eval.rating.store import Rating
from nlgkit.eval.report.cells import JOINERS, MISSING, Cell, Line, ResultTable, number
from nlgkit.formats.readings import counted

MAX_NAME = 60
# Keyboards and clipboards add these, and nobody sees them.
_DIRECTION_MARKS = re.compile("[\u061c\u200b\u200e\u200f\u202a-\u202e\u2066-\u2069\ufeff]")


def spelling(name: object) -> str:
    """A name as it is shown."""
    typed = _DIRECTION_MARKS.sub("", name) if isinstance(name, str) else ""
    plain = " ".join(unicodedata.normalize("NFC", typed).split())
    letters = re.sub(f"[{JOINERS}]", "", plain).strip()
    if not letters or len(plain) > MAX_NAME or not letters.isprintable():
        raise UsageError(f"Give a name of 1 to {MAX_NAME} characters.")
    return plain


def identity(name: str) -> str:
    """The same however it is typed, so that `Ann ` resumes where `ann` stopped."""
    return spelling(name).casefold()


def leave_out(folder: Path, names: Iterable[str], out: bool = True) -> None:
    """Their ratings stay, but do not count, and their items go to others."""
    if not (raters := list(map(identity, names))):
        return
    with store.reading(folder) as database:
        known = [rater for (rater,) in database.execute("SELECT rater FROM raters")]
    for rater in (rater for rater in raters if rater not in known):
        raise UsageError(unknown("rater", rater, known))
    with store.writing(folder) as database:
        statement = "UPDATE raters SET left_out = ? WHERE rater = ?"
        database.executemany(statement, [(out, rater) for rater in raters])


def takers(database: Connection, study: str) -> list[tuple[str, int, bool, int]]:
    """How many raters have finished each item or are at work on it, by side and by which."""
    return database.execute(
        "SELECT item, side, done, count(*) FROM assignments JOIN raters USING (rater) "
        "JOIN studies USING (study) LEFT JOIN visits USING (study, rater) "
        "WHERE study = ? AND NOT left_out AND (done OR seen > ? - 60 * minutes) "
        "GROUP BY item, side, done",
        (study, time.time()),
    ).fetchall()


@dataclass(frozen=True)
class Overview:
    #: A sentence for each study.
    progress: Sequence[str]
    table: ResultTable
    #: For each line of the table, whether that rater is left out.
    left_out: Sequence[bool]


def overview(folder: Path) -> Overview:
    with store.reading(folder) as database:
        ratings = store.ratings_in(database)
        raters = database.execute("SELECT * FROM raters ORDER BY rater").fetchall()
        studies = database.execute("SELECT * FROM studies").fetchall()
        progress = [_progress(database, *study[:3]) for study in studies]
        work = defaultdict(list)
        for rater, *row in database.execute(
            "SELECT rater, code, finished OR min(done), seen > ? - 60 * minutes FROM visits "
            "JOIN studies USING (study) JOIN assignments USING (study, rater) "
            "GROUP BY rater, study",
            [time.time()],
        ):
            work[rater].append(row)
    given = defaultdict(list)
    for rating in ratings:
        given[rating.rater].append(rating)
    checks, agreement = grades(ratings), _agreement(ratings)
    lines = [
        Line(
            [
                Cell(name),
                *_standing(work[rater], out),
                *_effort(given[rater]),
                Cell(f"{sum(own)} of {len(own)}" if (own := checks[rater]) else MISSING),
                *(agreement.get(rater) or (number(None), number(0, "d"))),
            ]
        )
        for rater, name, out in raters
    ]
    header = ["Rater", "Status", "Code", "Items", "Answers", "Minutes", "Seconds each"]
    header += ["Checks passed", "Alpha", "Shared"]
    caption = (
        "Seconds each is the median; a pause counts as five minutes at most. Alpha is the "
        "agreement with the other raters, over the answers that they share: 1 is perfect, and 0 is "
        "chance."
    )
    table = ResultTable("raters", "Raters", header, lines, caption, labels=3)
    return Overview(progress, table, [bool(out) for _, _, out in raters])


def _progress(database: Connection, study: str, items: int, needed: int | None) -> str:
    done: Counter[str] = Counter()
    held = 0
    for item, _, is_done, count in takers(database, study):
        done[item] += count * is_done
        held += count * (not is_done)
    full = sum(count >= (needed or 1) for count in done.values())
    said = f"{study}: {full:,} of {counted(items, 'item')} finished by "
    if not needed:
        return f"{said}at least one rater."
    wanting = items * needed - sum(min(count, needed) for count in done.values())
    return f"{said}{counted(needed, 'rater')}. Still to do: {wanting:,}, with {held:,} in hand."


def _standing(work: Sequence[Any], left_out: bool) -> list[Cell]:
    """Its status and its completion codes."""
    codes = [code for code, _, _ in work if code]
    live = [is_live for _, is_finished, is_live in work if not is_finished]
    status = "working" if any(live) else "stopped" if live else "finished" if work else MISSING
    return [Cell("left out" if left_out else status), Cell(", ".join(dict.fromkeys(codes)))]


def _effort(ratings: Sequence[Rating]) -> list[Cell]:
    seconds = [rating.seconds for rating in ratings if rating.seconds is not None]
    times = (sum(seconds) / 60, median(seconds)) if seconds else (None, None)
    counts = len({rating.unit.item for rating in ratings}), len(ratings)
    return [*(number(n, ",d") for n in counts), *(number(t, ".1f") for t in times)]


def _agreement(ratings: Sequence[Rating]) -> dict[str, tuple[Cell, Cell]]:
    """The mean over the criteria, of alpha on each of a rater's answers beside another's."""
    out = {rating.rater for rating in ratings if rating.left_out}
    alphas: dict[str, list[float]] = defaultdict(list)
    shared: dict[str, set[object]] = defaultdict(set)
    for name, criterion in {r.criterion.name: r.criterion for r in ratings}.items():
        own = [r for r in ratings if r.criterion.name == name and not r.planted]
        pairs: dict[str, list[tuple[float, float]]] = defaultdict(list)
        for (_, unit, _), answers in answers_by_unit(own).items():
            for rater, value in answers.items():
                others = [v for other, v in answers.items() if other != rater and other not in out]
                pairs[rater] += [(value, other) for other in others]
                shared[rater].update([(name, unit)] if others else ())
        for rater, both in pairs.items():
            if (alpha := krippendorff_alpha(both, level_of(criterion))) is not None:
                alphas[rater].append(alpha)
    return {
        rater: (number(fmean(alphas[rater]) if alphas[rater] else None), number(len(units), ",d"))
        for rater, units in shared.items()
    }
