"""The search potentials' counts: exact strings such as "brown dog" and "dog on the grass"."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from itertools import product
from pathlib import Path
from typing import TypeVar

from nlgkit.english import COLOURS
from nlgkit.errors import InputError
from nlgkit.formats.text import read_lines
from nlgkit.frontend.crf.counts import AND, Counts
from nlgkit.frontend.crf.mining.words import MODIFIER_OF, NOUNS_OF, PREPOSITION_OF

T = TypeVar("T")

_TOKEN = re.compile(r"[^\W\d_]+|[^\w\s]")
_ROW = re.compile(r"([^\t,;]+)[\t,;] *(\d{1,18})\s*")
_ARTICLES = ("a", "an", "the")
_LONGEST_PHRASE = 4  # "on the top of"
_NOUN_STARTS = {form.split()[0] for form in NOUNS_OF}


def count_strings(text: str, counts: Counts, times: int = 1) -> None:
    """Adds each string of ours that the text holds."""
    words = _TOKEN.findall(text.lower())
    end = 0
    for at, word in enumerate(words):
        if at < end or word not in _NOUN_STARTS or not (found := _match(words, at, NOUNS_OF)):
            continue
        nouns, end = found
        for key in product(nouns, _modifiers_before(words, at)):
            counts.modifiers[key] += times
        if link := _match(words, end, PREPOSITION_OF):
            preposition, after = link
            after += after < len(words) and words[after] in _ARTICLES
            if objects := _match(words, after, NOUNS_OF):
                for triple in product(nouns, [preposition], objects[0]):
                    counts.relations[triple] += times


def read_count_table(path: Path) -> Counts:
    """A user's own hit counts: a string, a tab or comma, and a count on each line."""
    counts = Counts()
    rows = ((number, line) for number, line in enumerate(read_lines(path), 1) if line.strip())
    for index, (number, line) in enumerate(rows):
        if row := _ROW.fullmatch(line):
            count_strings(row[1], counts, int(row[2]))
        elif index:  # the first line may be a header
            raise InputError("expected a string, a tab and a count", path, f"line {number}")
    if not (counts.modifiers or counts.relations):
        raise InputError('no row holds a string like "brown dog" or "dog on grass"', path)
    return counts


def _match(words: list[str], at: int, phrases: Mapping[str, T]) -> tuple[T, int] | None:
    """The meaning of the longest phrase that starts here, and where it ends."""
    for end in range(min(at + _LONGEST_PHRASE, len(words)), at, -1):
        if (phrase := " ".join(words[at:end])) in phrases:
            return phrases[phrase], end
    return None


def _modifiers_before(words: list[str], at: int) -> Iterator[str]:
    if at and (last := MODIFIER_OF.get(words[at - 1])):
        yield last
        first = MODIFIER_OF.get(words[at - 3]) if at > 2 and words[at - 2] == "and" else None
        if first in COLOURS and last in COLOURS and first != last:
            yield from (first, AND.join((first, last)))
