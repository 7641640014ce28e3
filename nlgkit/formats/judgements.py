"""People's ratings of texts: JSON or a table, WebNLG's ratings among them, or Flickr8k-Expert."""

from __future__ import annotations

import math
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from nlgkit.errors import InputError, unknown
from nlgkit.formats import choosing, records, tables
from nlgkit.formats.cells import Unpacker
from nlgkit.formats.given import Given, as_given
from nlgkit.formats.names import (
    ID_NAMES,
    field_name,
    first_named,
    looks_like_ids,
    named_field,
    named_fields,
    names_ids,
)
from nlgkit.formats.options import words
from nlgkit.formats.readings import counted, doubt, doubt_id, listed, tell
from nlgkit.formats.stored import stored_sheet
from nlgkit.formats.text import MAX_DOCUMENT, compose, filled_lines, located, peek, raw_lines

ITEM_NAMES = (*ID_NAMES, "sample_id")
_CRITERION_NAMES = ("criterion", "criteria", "aspect", "dimension")
#: Whether a row of a run's files counts, or why not.
STATUSES = COUNTED, STALE, LEFT_OUT, CHECK = (
    *("counted", "not in this run", "rater left out", "attention check"),
)
_RUN_FIELDS = {"rater", "item", "source", "kind", "text", "score"}
_RUN_ERROR_FIELDS = {"id", "rater", "system", "text", "error", "words", "start", "end"}
# The last is R's.
_NO_RATING = (None, "", "NA")
_RATER = re.compile(r"(?:rater|worker|annotator|judge|user|participant|evaluator)(?:id|name)?")
_SYSTEM_NAMES = ("system", "submission_id", "model")
_RATING_NAMES = ("rating", "ratings", "score", "judgement", "judgment")
# Beside a system's name, these are more likely a rater's remark or the input than the rated text.
_NOT_RATED = ("comment", "description", "sentence", "raw")
_MOST_CRITERIA = 12
_EXPERT = "Flickr8k-Expert"
_EXPERT_LINE = re.compile(r"(\S+)\t(\S+)#(\d{1,9})((?:\t[^\t]+)+)\s*")
_DECIMAL_COMMA = re.compile(r"[-+]?\d*,\d+")
_THOUSANDS = re.compile(r"[-+]?[1-9]\d{0,2},\d{3}")


class RunRow(NamedTuple):
    """What a run's files add to a rating, so that a copy of them is enough."""

    #: Its item's number in the run's input, from 1.
    position: str = ""
    tokenizer: str = ""
    lowercase: bool = False
    lower_is_better: bool = False


@dataclass(frozen=True)
class Judgement:
    """A text for the item `id`, with each judge's rating. The text comes in one of three ways."""

    place: str
    id: str
    ratings: tuple[float, ...]
    text: str | None = None
    #: The system whose output for this item it is.
    system: str | None = None
    #: The id of an item, and which of its references it is, counting from 0.
    reference: tuple[str, int] | None = None
    rater: str | None = None
    criterion: str | None = None
    of_run: RunRow | None = None
    #: Where a row has several ratings: which judge gave each, counting from 1.
    judges: tuple[int, ...] = ()


def read_judgements(given: Any, column: str | None = None) -> list[Judgement]:
    """`column` names the rating, where it is not called `rating`; or one of several criteria."""
    file = as_given(given, "ratings")
    rows = rated_rows(file, column)
    found = (
        list(_expert(rows, file))
        if file.reading.layout == _EXPERT
        else from_rows(rows, column, file)
    )
    if not found:
        raise InputError("the file holds no ratings", file)
    file.check_options()
    file.reading.count = len(found)
    file.reading.notes.append(counted(sum(len(one.ratings) for one in found), "rating"))
    tell(file.reading)
    return found


def rated_rows(
    file: Given, column: str | None, more_merit: Callable[[Sequence[str]], int] = lambda cells: 0
) -> list[records.Row]:
    """The file's records, whatever its layout."""

    def merit(cells: Sequence[str]) -> int:
        named = filter(None, [file.option("rating"), column, *_RATING_NAMES])
        return choosing.text_merit(cells) + 5 * any(rating_fields(cells, named)) + more_merit(cells)

    if sheet := stored_sheet(file, merit):
        return tables.whole(sheet, file)
    if file.data is not None:
        raise InputError(f"expected a file or a table, not {type(file.data).__name__}", file)
    first, lines = peek(raw_lines(file, MAX_DOCUMENT))
    if records.is_json(file, first):
        file.reading.layout = "JSON"
        return list(records.parse_records(lines, file))
    if _EXPERT_LINE.fullmatch(first):
        file.reading.layout, file.reading.id = _EXPERT, "the first column"
        return [(place, {"line": line}) for place, line in filled_lines(lines)]
    head, lines = tables.table_head(lines, file)
    header = tables.find_header(head, merit) or (file.has("rating") and tables.no_header(head))
    if not header:
        raise InputError("found no header row that names an id and a rating", file)
    return tables.whole(tables.parse_table(lines, header, file), file)


def from_rows(rows: Sequence[records.Row], column: str | None, file: Given) -> list[Judgement]:
    """Of a table with a rated text a row."""
    if rows and rows[0][1].keys() >= _RUN_ERROR_FIELDS:
        rows = _error_counts(rows)
    if rows and rows[0][1].keys() >= _RUN_FIELDS:
        return _of_run(rows, column, file)
    rows, column = counting(rows, column, file)
    found = _from_rows(rows, (column,) if column else _RATING_NAMES, file)
    return [judgement for judgement in found if judgement.ratings]


def counting(
    rows: Sequence[records.Row], column: str | None, file: Given
) -> tuple[list[records.Row], str | None]:
    """The rows that count; and `column`, unless it has chosen a criterion among them."""
    names = list(rows[0][1]) if rows else []
    statuses = Counter(cell(record, "status") for _, record in rows)
    if statuses and statuses.keys() <= {*STATUSES}:
        file.reading.notes += [
            f"{n:,} left out as {s!r}" for s, n in statuses.items() if s != COUNTED
        ]
        rows = [(p, _unquoted(record)) for p, record in rows if cell(record, "status") == COUNTED]
    if column and (field := criterion_field(names, file)) and not rating_fields(names, [column]):
        with located(file):
            chosen = of_criterion(column, list(dict.fromkeys(cell(r, field) for _, r in rows)))
        return [(place, record) for place, record in rows if cell(record, field) == chosen], None
    return list(rows), column


def of_criterion(name: str, criteria: Sequence[str]) -> str:
    if not (found := name if name in criteria else first_named(criteria, [name])):
        raise InputError(unknown("criterion", name, criteria))
    return found


def cell(record: Mapping[str, Any], field: str | None) -> str:
    return "" if field is None or record.get(field) is None else compose(str(record[field])).strip()


def rater_field(names: Sequence[str], file: Given) -> str | None:
    likely = (name for name in names if _RATER.fullmatch(field_name(name)))
    if found := named_field(file, "rater", names) or next(likely, None):
        file.reading.notes.append(f"rater: {found}")
    return found


def criterion_field(names: Sequence[str], file: Given) -> str | None:
    return named_field(file, "criterion", names) or first_named(names, _CRITERION_NAMES)


def _error_counts(rows: Sequence[records.Row]) -> list[records.Row]:
    """A run's marked errors, as one row for each text that someone read."""
    found: dict[tuple[str, ...], records.Row] = {}
    for place, record in rows:
        key = tuple(cell(record, f) for f in ("id", "rater", "system", "text", "criterion"))
        row = {**record, "item": record["id"], "source": "", "kind": "text", "score": 0}
        found.setdefault(key, (place, row))[1]["score"] += bool(cell(record, "error"))
    return list(found.values())


def _unquoted(record: Mapping[str, Any]) -> dict[str, Any]:
    """A run puts a quote before whatever a spreadsheet would take for a formula."""
    return {
        k: re.sub(r"^'(?=\s*[-=+@])", "", v) if isinstance(v, str) else v for k, v in record.items()
    }


def _of_run(rows: Sequence[records.Row], column: str | None, file: Given) -> list[Judgement]:
    """Ratings of parses are no ratings of texts."""
    rows, column = counting([(place, _unquoted(record)) for place, record in rows], column, file)
    if column and not rating_fields(["score"], [column]):
        raise InputError(unknown("criterion", column, ["score"]), file)
    file.reading.id, file.reading.fields = "item", ("text", "score")
    if parses := sum(record["kind"] == "parse" for _, record in rows):
        file.reading.notes.append(f"{parses:,} left out as ratings of parses")
    found = []
    for place, record in (row for row in rows if row[1]["kind"] != "parse"):
        with located(file, place):
            system, rater, name = (
                cell(record, f) or None for f in ("system", "rater", "criterion")
            )
            ratings = as_ratings([record["score"]], ",")
            one = Judgement(
                place, records.as_id(record["item"]), ratings, cell(record, "text"), system
            )
            tokenizer, _, case = cell(record, "scoring").partition(" ")
            lower = cell(record, "best") == "lowest"
            own = RunRow(cell(record, "position"), tokenizer, case == "lowercase", lower)
            found += [replace(one, rater=rater, criterion=name, of_run=own)] * bool(ratings)
    return found


def _expert(rows: Sequence[records.Row], file: Given) -> Iterator[Judgement]:
    for place, record in rows:
        if not (match := _EXPERT_LINE.fullmatch(record["line"])):
            cause = "expected a photo, a caption's id and ratings, between tabs"
            raise InputError(cause, file, place)
        with located(file, place):
            ratings = as_ratings(match[4].split(), ",")
        yield Judgement(place, match[1], ratings, reference=(match[2], int(match[3])))


def rating_fields(names: Sequence[str], wanted: Any = _RATING_NAMES) -> list[str]:
    """One field, or one for each judge: `rating 1`, `rating 2`."""
    for name in map(field_name, wanted):
        spellings = ((n, field_name(n)) for n in names)
        if found := [n for n, own in spellings if name in (own, own.rstrip("0123456789"))]:
            return found
    return []


def _from_rows(rows: list[records.Row], wanted: Sequence[str], file: Given) -> list[Judgement]:
    if not rows:
        return []
    sample = choosing.sample_of(rows)
    names = list(sample)
    rated = named_fields(file, "rating", names) or rating_fields(names, wanted)
    system = named_field(file, "system", names) or first_named(names, _SYSTEM_NAMES)
    key = named_field(file, "id", names) or first_named(names, ITEM_NAMES)
    rater = rater_field([name for name in names if name not in (*rated, system, key)], file)
    criterion = criterion_field(names, file)
    rest = {n: sample[n] for n in names if n not in {*rated, system, key, rater, criterion}}
    if not rated:
        numeric = [n for n in rest if all(re.fullmatch(r"[-+.,\d]*", str(v)) for v in rest[n])]
        numeric.sort(key=lambda name: -len(set(map(str, rest[name]))))
        raise _lacking("rating", wanted[0], numeric, names, file)
    if not key:
        raise _lacking("id", "id", list(filter(looks_like_ids, rest)), names, file)
    text = named_field(file, "text", names) or _rated_text(rest, system, file)
    file.reading.id = key
    file.reading.fields = (*filter(None, [text or system]), *rated)
    if not file.has("text"):
        file.reading._unused = choosing.unused_texts(rest, [text] if text else [])
    for name in rest if not file.has("rating") else ():
        if re.search("(?i)rating|score|judg", name) and len(wanted) > 1:
            what = f"{name!r} may hold ratings too, and is not used. To read it, write {{}}"
            doubt(file.reading, what, words("rating", name))
    for name in filter(names_ids, rest) if not file.has("id") else ():
        if not re.search("(?i)rater|worker|annotator|judge|user", name):
            doubt_id(file.reading, name)
    values = [[v for name in rated for v in _listed(record.get(name))] for _, record in rows]
    mark = decimal_mark([v.strip() for row in values for v in row if isinstance(v, str)], file)
    unpacker = Unpacker(sample[text] if text else [], "outputs", file, cells=False)
    found = []
    for (place, record), ratings in zip(rows, values, strict=True):
        with located(file, place):
            said, by = record.get(text or ""), record.get(system or "")
            texts = [] if said is None else unpacker.texts(said)
            if len(texts) != 1 and (texts or not isinstance(by, str | int)):
                raise InputError('a rating needs its "text", or the "system" that wrote it')
            if record.keys().isdisjoint(rated):
                raise InputError(
                    f"no {rated[0]!r} field; the record has {listed(list(record), 20)}"
                )
            id, by = records.as_id(record.get(key)), cell(record, system) or None
            one = Judgement(place, id, as_ratings(ratings, mark), next(iter(texts), None), by)
            who, topic = (cell(record, field) or None for field in (rater, criterion))
            judges = (n for n, value in enumerate(ratings, 1) if value not in _NO_RATING)
            by_each = tuple(judges) if ratings[1:] else ()
            found.append(replace(one, rater=who, criterion=topic, judges=by_each))
    _check_repeats(found, rows, [name for name in rest if name != text], file)
    return found


def _check_repeats(
    found: Sequence[Judgement], rows: Sequence[records.Row], unused: Sequence[str], file: Given
) -> None:
    """Several rows for one text are pooled, which is right only if they are by several raters."""
    groups = defaultdict(list)
    for one, (_, record) in zip(found, rows, strict=True):
        groups[one.id, one.system, one.text, one.rater, one.criterion].append(record)
    if not (repeated := [own for own in groups.values() if own[1:]]):
        return None
    for name in unused:
        values = {cell(record, name) for _, record in rows}
        parts = all(len({cell(record, name) for record in own}) == len(own) for own in repeated)
        if parts and len(values) <= _MOST_CRITERIA:
            what = f"the ratings of one text differ in {name!r}, and are pooled. If it names the "
            what += "criterion, write {}; if the rater, {}"
            return doubt(file.reading, what, words("criterion", name), words("rater", name))
    if found[0].rater:
        times = counted(len(repeated), "time")
        doubt(file.reading, f"{times}, one rater has several ratings of one text; all are used")
    return None


def _rated_text(sample: choosing.Sample, system: str | None, file: Given) -> str | None:
    if system:
        named = (n for n in sample if choosing.text_merit([n]) > 1 and n.lower() not in _NOT_RATED)
        sample = {name: sample[name] for name in named}
    if not choosing.likely_texts(sample, "outputs"):
        return None
    return choosing.text_fields(sample, "outputs", file)[0]


def _lacking(
    option: str, name: str, likely: list[str], names: list[str], file: Given
) -> InputError:
    cause = f"no {name!r} field; the record has {listed(names, 20)}"
    likely = sorted(likely, key=lambda n: option == "rating" and looks_like_ids(n))
    if not likely:
        return file.refusal(cause)
    return file.refusal(f"{cause}. To name it, write as in {{}}", words(option, likely[0]))


def _listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


def decimal_mark(values: Sequence[str], file: Given) -> str:
    """`3,5` is three and a half. `1,250` may be over a thousand, where other ratings are large."""
    if chosen := file.option("decimal"):
        return "," if chosen == "comma" else "."
    commas = list(filter(_DECIMAL_COMMA.fullmatch, values))
    if not commas:
        return "."
    large = any(re.fullmatch(r"[-+]?(\d{3,}|\d*\.\d+)", value) for value in values)
    if large and all(map(_THOUSANDS.fullmatch, commas)):
        cause = f"the comma in {commas[0]!r} may part decimals or thousands; write {{}} or {{}}"
        raise file.refusal(cause, "decimal=comma", "decimal=point")
    file.reading.notes.append("decimal commas")
    return ","


def as_ratings(values: list[Any], mark: str) -> tuple[float, ...]:
    """An empty cell is a judge who gave none."""
    try:
        ratings = tuple(_number(value, mark) for value in values if value not in _NO_RATING)
        if all(map(math.isfinite, ratings)):
            return ratings
    except (TypeError, ValueError, OverflowError):
        pass
    raise InputError(f"a rating must be a number: {records.brief(values)}")


def _number(value: Any, mark: str) -> float:
    if isinstance(value, str) and (mark == "," or _THOUSANDS.fullmatch(value)):
        value = value.replace(",", "." if mark == "," else "")
    return float(value)
