"""A run's ratings as CSV files, a row for each system that an answer counts for."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, product
from typing import Any

from nlgkit.eval.comparison import Comparison
from nlgkit.eval.rating.tally import Tallied
from nlgkit.eval.report.export import csv_lines

RATINGS = "ratings.csv"
_WINNERS = {1: "a", 0: "tie", -1: "b"}


def sheets(run: Comparison, tallied: Sequence[Tallied]) -> Iterator[tuple[str, Iterable[str]]]:
    """Each file's name and text. Without the byte order mark, Excel garbles all but ASCII."""
    ids = run._making.matching.get("ids") or [item.id for item in run.items]
    positions = {id: n for n, id in enumerate(ids, 1)}

    def rest(each: Tallied) -> dict[str, Any]:
        """The last three let a copy of the file be ranked and scored as the run was."""
        rating, criterion = each.rating, each.rating.criterion
        return {
            "criterion": criterion.name,
            "status": each.status,
            "seconds": rating.seconds and round(rating.seconds, 1),
            "time": rating.time,
            "best": "lowest" if criterion.lower_is_better else "highest",
            "position": positions.get(run.items[each.at].id) if each.at >= 0 else None,
            "scoring": run.tokenizer + " lowercase" * run.lowercase,
        }

    for name, kind, rows_of in (
        (RATINGS, "scale", _scores),
        ("ratings-preferences.csv", "preference", _preferences),
        ("ratings-errors.csv", "errors", _errors),
    ):
        own = (each for each in tallied if each.rating.criterion.kind == kind)
        if rows := [{**row, **rest(each)} for each in own for row in rows_of(each)]:
            lines = csv_lines([list(rows[0]), *(list(row.values()) for row in rows)])
            yield name, chain(["\ufeff"], lines)


def _scores(each: Tallied) -> Iterator[dict[str, Any]]:
    rating, unit = each.rating, each.rating.unit
    row = {"rater": rating.rater, "item": unit.item, "source": unit.source, "kind": unit.kind}
    row |= {"text": unit.text}
    for system in each.systems or [""]:
        yield {**row, "score": rating.score, "time": rating.time, "system": system}


def _preferences(each: Tallied) -> Iterator[dict[str, Any]]:
    rating, unit = each.rating, each.rating.unit
    for a, b in product(each.systems or [""], each.others or [""]):
        row = {"id": unit.item, "rater": rating.rater, "system_a": a, "system_b": b}
        yield row | {"winner": _WINNERS[rating.score], "text_a": unit.text, "text_b": unit.other}


def _errors(each: Tallied) -> Iterator[dict[str, Any]]:
    """A text without errors has one row too."""
    rating, unit = each.rating, each.rating.unit
    marks: Sequence[Any] = rating.marks or [(None, None, "")]
    for system, (start, end, error) in product(each.systems or [""], marks):
        row = {"id": unit.item, "rater": rating.rater, "system": system, "text": unit.text}
        words = unit.text[start:end] if error else ""
        yield {**row, "error": error, "words": words, "start": start, "end": end}
