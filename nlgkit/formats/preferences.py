"""People's verdicts on systems: the winner of a pair, ratings side by side, or a rating a row."""

from __future__ import annotations

import re
import unicodedata
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from nlgkit.errors import InputError
from nlgkit.formats import judgements, records
from nlgkit.formats.given import Given
from nlgkit.formats.judgements import Judgement
from nlgkit.formats.names import field_name, first_named, named_field, names_ids
from nlgkit.formats.options import words
from nlgkit.formats.readings import counted, doubt, doubt_id, listed, tell
from nlgkit.formats.text import located

_SYSTEM = re.compile(r"(?:system|sys|model|method)(?:name|id)?(\d+|[a-e]|left|right)|(left|right)")
_WINNER_NAMES = ("winner", "preference", "preferred", "choice", "better", "best")
_TIES = {"tie", "tied", "tiebothbad", "draw", "equal", "same", "both", "neither", "none", ""}
_SIDES = {"a": 1, "left": 1, "first": 1, "b": -1, "right": -1, "second": -1}
_NUMBER = re.compile(r"[-+]?[\d.,]+")


class Preference(NamedTuple):
    id: str
    rater: str | None
    first: str
    second: str
    #: 1 where the first won, -1 where the second did, and 0 for a tie.
    outcome: int
    criterion: str | None = None
    place: str = ""
    #: The two texts, where a run wrote them down.
    texts: tuple[str, str] | None = None

    def flipped(self) -> Preference:
        return self._replace(
            first=self.second, second=self.first, outcome=-self.outcome, texts=None
        )


@dataclass(frozen=True)
class Verdicts:
    """A file has either ratings or preferences."""

    #: What the file calls them.
    name: str
    judgements: Sequence[Judgement] = ()
    preferences: Sequence[Preference] = ()
    #: Whether a row's texts were rated against each other, as in RankME.
    side_by_side: bool = False

    @property
    def are_ranks(self) -> bool:
        return bool(self.judgements) and bool(re.fullmatch(r"rank(ing)?\d*", field_name(self.name)))


def read_verdicts(file: Given, column: str | None = None) -> Verdicts:
    """`column` names the field of the verdict, or one of the file's criteria."""
    rows = judgements.rated_rows(file, column, side_merit)
    if not rows:
        raise InputError("the file holds no ratings", file)
    names = list(dict.fromkeys(name for _, record in rows[:1000] for name in record))
    systems = _system_fields(names)
    if len(systems) < 2 or file.has("system"):
        own = not (column or file.has("rating") or judgements.rating_fields(names))
        found = judgements.from_rows(
            rows,
            column or (own and judgements.rating_fields(names, ["rank"]) and "rank") or None,
            file,
        )
        for one in (one for one in found if not one.system):
            cause = "no system is named; to name its field, write as in {}"
            raise file.refusal(cause, "system=NAME", place=one.place)
        verdicts = Verdicts(file.reading.fields[-1], found)
    else:
        rows, column = judgements.counting(rows, column, file)
        column = column or file.option("rating")
        winner = first_named(names, [column] if column else _WINNER_NAMES)
        if winner and len(systems) == 2:
            verdicts = Verdicts(winner, preferences=_pairwise(rows, names, systems, winner, file))
        else:
            verdicts = _side_by_side(rows, names, systems, column, file)
    file.check_options()
    if not (verdicts.judgements or verdicts.preferences):
        raise InputError("the file holds no ratings", file)
    _check_spelling(verdicts, file)
    file.reading.count = len(verdicts.judgements) or len(verdicts.preferences)
    if verdicts.preferences:
        file.reading.role = "preferences"
    tell(file.reading)
    return verdicts


def side_merit(cells: Sequence[str]) -> int:
    """Above 0 for the headings of a table that has several systems in a row."""
    return 5 * (len(_system_fields(cells)) > 1)


def _system_fields(names: Sequence[str]) -> dict[str, str]:
    """By their ending, such as `a` or `3`, in that order."""
    found = ((_SYSTEM.fullmatch(field_name(name)), name) for name in names)
    ends = {match[1] or match[2]: name for match, name in found if match}
    return {
        end: ends[end] for end in sorted(ends, key=lambda end: end.zfill(9) * end.isdigit() or end)
    }


def _keys(
    rows: Sequence[records.Row], names: Sequence[str], file: Given
) -> tuple[str | None, str | None]:
    """The fields of the item and of the rater. Without the first, each row is an item."""
    rater = judgements.rater_field(names, file)
    key = named_field(file, "id", names) or first_named(names, (*judgements.ITEM_NAMES, "mr_id"))
    key = key or next((name for name in names if names_ids(name) and name != rater), None)
    file.reading.id = key
    if not key:
        doubt(file.reading, "no field names the item, so each row counts as one of its own")
    elif not file.has("id") and len({judgements.cell(r, key) for _, r in rows}) == len(rows):
        for name in (name for name in names if names_ids(name) and name not in (key, rater)):
            doubt_id(file.reading, name)  # the one that was taken may only number the rows
    return key, rater


def _pairwise(
    rows: Sequence[records.Row],
    names: Sequence[str],
    systems: Mapping[str, str],
    winner: str,
    file: Given,
) -> list[Preference]:
    (key, rater), (a, b) = _keys(rows, names, file), systems.values()
    file.reading.fields = (a, b, winner)
    sides = (
        _SIDES | {field_name(a): 1, field_name(b): -1} | dict(zip(systems, (1, -1), strict=True))
    )
    cell, criterion = judgements.cell, judgements.criterion_field(names, file)
    decided = [(place, record) for place, record in rows if cell(record, winner)]
    by_side = _holds_sides([[cell(r, f) for f in (a, b, winner)] for _, r in decided], sides, file)
    found, alike = [], 0
    for place, record in decided:
        with located(file, place):
            first, second, won = (cell(record, name) for name in (a, b, winner))
            if not (first and second):
                raise InputError(f"{a} and {b} must each name a system")
            named = {} if by_side else {first: 1, second: -1}
            outcome = named.get(won, sides.get(field_name(won)))
            if outcome is None and (field_name(won) not in _TIES or not re.search(r"[\w=]", won)):
                raise InputError(
                    f"{winner} must be a, b, tie or one of the two systems, not {won!r}"
                )
            texts = cell(record, "text_a"), cell(record, "text_b")
            id = records.as_id(record.get(key)) if key else place
            who, what = (cell(record, field) or None for field in (rater, criterion))
            unlike = texts if texts[0] != texts[1] else None
            one = Preference(id, who, first, second, outcome or 0, what, place, unlike)
        alike += first == second
        found += [one] * (first != second)
    for count, why in ((len(rows) - len(decided), f"no {winner}"), (alike, "one system twice")):
        if count:
            doubt(file.reading, f"left out, for {why}: {counted(count, 'row')}")
    return found


def _holds_sides(rows: Sequence[Sequence[str]], sides: Mapping[str, int], file: Given) -> bool:
    """Whether winners are given as sides, not names. Blinded systems are often called A and B."""
    if chosen := file.option("winner"):
        return chosen == "side"
    if not all(field_name(won) in {*sides, *_TIES} for _, _, won in rows):
        return False
    wins = [(a, b, won) for a, b, won in rows if field_name(won) in sides]
    if all(won in (a, b) for a, b, won in wins) and any(
        (won == a) != (sides[field_name(won)] > 0) for a, _, won in wins
    ):
        if not all(won in ("a", "b") for _, _, won in wins):
            cause = "the winners may be sides or the systems' names; write {} or {}"
            raise file.refusal(cause, "winner=side", "winner=name")
        what = "the winners a and b are taken for sides. If they are the systems, write {}"
        doubt(file.reading, what, "winner=name")
    return True


def _side_by_side(
    rows: Sequence[records.Row],
    names: Sequence[str],
    systems: Mapping[str, str],
    column: str | None,
    file: Given,
) -> Verdicts:
    cell, stems = judgements.cell, defaultdict[str, dict[str, str]](dict)
    for name in (name for name in names if name not in systems.values()):
        for end in sorted(systems, key=len, reverse=True):
            if field_name(name).endswith(end):
                stems[field_name(name).removesuffix(end)][end] = name
                break

    def is_rating(fields: Mapping[str, str]) -> bool:
        values = [cell(r, fields[end]) for _, r in rows for end, s in systems.items() if cell(r, s)]
        return 2 * sum(bool(_NUMBER.fullmatch(value)) for value in values) > len(values)

    whole = {stem: own for stem, own in stems.items() if own.keys() == systems.keys()}
    likely = [field_name(column)] if column else [s for s, own in whole.items() if is_rating(own)]
    if len(likely) > 1:
        cause = f"{listed(likely)} may each hold the ratings; name one, as in {{}}"
        raise file.refusal(cause, words("rating", likely[0]))
    if not likely or likely[0] not in whole:
        wanted = f"no {column!r} field" if column else "no winner, and no rating for each system"
        raise InputError(f"{wanted}; the record has {listed(names, 20)}", file)
    (key, rater), fields = _keys(rows, names, file), whole[likely[0]]
    file.reading.fields = (*systems.values(), *fields.values())
    criterion = judgements.criterion_field(names, file)
    mark = judgements.decimal_mark([cell(r, f) for _, r in rows for f in fields.values()], file)
    found = []
    for place, record in rows:
        with located(file, place):
            id = records.as_id(record.get(key)) if key else place
            by: dict[str, Any] = {"rater": cell(record, rater) or None}
            row = Judgement(place, id, (), criterion=cell(record, criterion) or None, **by)
            for end, name in systems.items():
                if ratings := judgements.as_ratings([cell(record, fields[end])], mark):
                    if not cell(record, name):
                        raise InputError(f"{fields[end]} has a rating, and {name} no system")
                    found.append(replace(row, ratings=ratings, system=cell(record, name)))
    return Verdicts(likely[0], found, side_by_side=True)


def _check_spelling(verdicts: Verdicts, file: Given) -> None:
    names = {one.system or "" for one in verdicts.judgements}
    names |= {name for one in verdicts.preferences for name in (one.first, one.second)}
    spellings = defaultdict(list)
    for name in sorted(names):
        spellings[unicodedata.normalize("NFKC", name).casefold().rstrip(".,;")].append(name)
    for alike in (alike for alike in spellings.values() if alike[1:]):
        doubt(file.reading, f"{listed(alike)} are ranked as different systems")
