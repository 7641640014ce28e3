"""Signs in the texts that the wrong thing was read: copies, and texts that do not fit."""

from __future__ import annotations

import math
import random
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from functools import lru_cache
from statistics import fmean
from typing import Any

from nlgkit.english.splitting import split
from nlgkit.errors import InputError
from nlgkit.formats.ids import Keyed, is_count, match
from nlgkit.formats.names import INPUT_WORDS, name_words
from nlgkit.formats.options import words
from nlgkit.formats.pairing import other_ways
from nlgkit.formats.readings import advised

_Words = tuple[str, ...]

# A text is tried against this many other items, on this many items at most.
_RIVALS, _ITEMS = 10, 500
# Texts that are paired by chance beat half of the rivals. The weakest real systems beat far more.
_CHANCE, _LEAST_LEAD, _MOST_LEAD = 0.5, 0.05, 0.15


def suspicions(systems: Mapping[str, Sequence[str]], references: Sequence[_Words]) -> list[str]:
    """A warning for each system whose texts seem to be the wrong ones."""
    return as_warnings({name: suspicion(texts, references) for name, texts in systems.items()})


def as_warnings(found: Mapping[str, str | None]) -> list[str]:
    """From each system's `suspicion`."""
    return [f"The texts of {name} {what}" for name, what in found.items() if what]


def suspicion(texts: Sequence[str], references: Sequence[_Words]) -> str:
    """What follows "The texts of NAME" in such a warning, or nothing."""
    if not all(references):
        return ""
    if 2 * (copies := _copies(texts, _letters_of(references))) > len(texts):
        what = f"equal their references for {copies:,} of {len(texts):,} items"
        check = "the references were not read as the outputs"
    elif (fit := _Fit(texts, references)).is_chance():
        what = "fit their own references no better than other items'"
        check = "the files are in the same order, and that their ids mean the same"
    elif max(fit.shifted(1), fit.shifted(-1)) > fit.shifted(0):
        what = "fit their own references no better than the next item's"
        check = "no line is missing, and that both files count from the same number"
    else:
        return ""
    return f"{what}. Check that {check}."


def refuse_misreading(outputs: Keyed[str], references: Keyed[_Words]) -> None:
    """Raise where the texts show that another way to read a file is the one that was meant."""
    try:
        texts, theirs = _paired(outputs, references)
    except InputError:
        return  # the aligner says it better
    if not texts:
        return
    if outputs.readings and outputs.readings[0]._unused:
        _check_gold(outputs, references)
    if outputs.has_ids and references.has_ids:
        _check_ids(outputs, references, texts, theirs)
        return
    file: Keyed[Any]
    for file in (outputs, references):
        if file.readings and "order" not in file.readings[0]._options:
            _check_order(file, outputs, references)


def _check_gold(outputs: Keyed[str], references: Keyed[_Words]) -> None:
    """The field that was chosen may be the references, with the system's texts beside it."""
    reading = outputs.readings[0]
    if not _are_copies(*_paired(outputs, references)):
        return
    for way, keyed in other_ways(outputs, "text="):
        [name], (texts, theirs) = keyed.readings[0].fields, _paired(keyed, references)
        if INPUT_WORDS & {*name_words(name)} or _are_copies(texts, theirs):
            continue
        # As `blip_caption` stands beside `caption`.
        sibling = {*name_words(reading.fields[0])} < {*name_words(name)}
        if sibling or (len(texts) > 1 and not _Fit(texts, theirs).is_chance()):
            cause = f"{reading.fields[0]!r} mostly holds the references themselves. "
            cause += f"To score {name!r}, write {{}}; to score them even so, write {{}}"
            ways = way, words("text", reading.fields[0])
            raise InputError(advised(reading, cause, *ways), outputs.source)


def _are_copies(texts: Sequence[str], references: Sequence[_Words]) -> bool:
    return 2 * _copies(texts, _letters_of(references)) > len(texts)


def _check_ids(
    outputs: Keyed[str], references: Keyed[_Words], texts: list[str], theirs: list[_Words]
) -> None:
    """The outputs' ids may only count their rows, which follow the references' own order."""
    in_order = list(references.values.values())
    if not is_count(list(outputs.values)) or len(in_order) != len(texts) or theirs == in_order:
        return
    for reading in outputs.readings:
        if "order" in reading._options or not _Fit(texts, theirs).is_chance():
            continue
        if not _Fit(texts, in_order).is_chance():
            cause = (
                "its ids count its rows, and the texts fit their references far better in order "
            )
            cause += "than by id. To match in order, write {}; to keep to the ids, write {}"
            raise InputError(advised(reading, cause, "id=none", "order=id"), outputs.source)


def _check_order(file: Keyed[Any], outputs: Keyed[str], references: Keyed[_Words]) -> None:
    """Rows that go by order may have been shuffled, with ids that would put them back."""
    ways = list(other_ways(file, "order="))
    for way, keyed in other_ways(file, "id=") if not file.has_ids else ():
        if all(re.search(r"\d$", id) for id in keyed.values):
            ways += [(f"{way},{more}", found) for more, found in other_ways(keyed, "order=")]
    for way, keyed in ways:
        if len(keyed.values) != len(file.values) or _in_one_order(keyed, file):
            continue
        now = _Fit(*_paired(outputs, references))
        then = _Fit(*(_paired(keyed, references) if file is outputs else _paired(outputs, keyed)))
        if then.share() > now.share() + _LEAST_LEAD:
            cause = "its items are matched in order, but the texts fit their references far better "
            cause += "in another. To read it so, write {}; to leave it, write {}"
            kept = "order=id" if way == "order=file" else "order=file"
            raise InputError(advised(file.readings[0], cause, way, kept), file.source)


def _in_one_order(one: Keyed[Any], other: Keyed[Any]) -> bool:
    return list(one.values.values()) == list(other.values.values())


def _paired(outputs: Keyed[str], references: Keyed[_Words]) -> tuple[list[str], list[_Words]]:
    outputs = outputs.trimmed(len(references.values))
    pairs = match(outputs.values, references, outputs.has_ids)
    return [outputs.values[id] for id in pairs], [references.values[id] for id in pairs.values()]


def _copies(texts: Sequence[str], references: Sequence[set[str]]) -> int:
    return sum(_letters(text) in own for text, own in zip(texts, references, strict=True))


def _letters_of(references: Sequence[_Words]) -> list[set[str]]:
    return [set(map(_letters, texts)) - {""} for texts in references]


@lru_cache(maxsize=2**16)
def _letters(text: str) -> str:
    return re.sub(r"\W+", "", text).casefold()


class _Fit:
    """How well texts fit items' references: the weight of their shared words, rare ones most."""

    def __init__(self, texts: Sequence[str], references: Sequence[_Words]) -> None:
        count = len(texts)
        self._places = sorted(random.Random(0).sample(range(count), min(count, _ITEMS)))
        near = {(at + step) % count for at in self._places for step in (-1, 0, 1)}
        self._count = count
        self._texts = {at: _bag((texts[at],)) for at in self._places}
        self._theirs = {at: _bag(references[at]) for at in near}
        uses = Counter(word for bag in self._theirs.values() for word in bag)
        self._weights = {word: math.log(len(near) / n) for word, n in uses.items()}
        self._wins = self._contests()

    def share(self) -> float:
        """Of the contests between an item's own references and another's, the share won."""
        return fmean(self._wins) if self._wins else 1.0

    def is_chance(self) -> bool:
        # Two standard errors of a mean of shares that are spread evenly.
        lead = 2 * math.sqrt(1 / 12 / max(len(self._wins), 1))
        return self.share() < _CHANCE + min(max(lead, _LEAST_LEAD), _MOST_LEAD)

    def shifted(self, step: int) -> float:
        return sum(self._fit(at, (at + step) % self._count) for at in self._places)

    def _contests(self) -> list[float]:
        draw, wins = random.Random(0), []
        for at in (at for at in self._places if self._texts[at]):
            drawn = draw.sample(self._places, min(_RIVALS + 1, len(self._places)))
            rivals = [self._fit(at, n) for n in drawn if self._theirs[n] != self._theirs[at]]
            own = self._fit(at, at)
            if rivals:
                wins.append(fmean((own > rival) + (own == rival) / 2 for rival in rivals))
        return wins

    def _fit(self, text: int, item: int) -> float:
        theirs = self._theirs[item]
        shared = math.fsum(self._weights[word] for word in self._texts[text] & theirs)
        return shared / math.sqrt(len(theirs) or 1)


@lru_cache(maxsize=8 * _ITEMS)  # every system is tried on the same references
def _bag(texts: _Words) -> frozenset[str]:
    return frozenset(word for text in texts for word in split(text.lower()) if word[:1].isalnum())
