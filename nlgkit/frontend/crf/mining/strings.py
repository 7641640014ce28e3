"""The search potentials' counts: exact strings such as "brown dog" and "dog on the grass"."""

from __future__ import annotations

import re
from collections.abc import Container, Iterator
from functools import cache
from itertools import product
from pathlib import Path

from nlgkit.english import COLOURS, index
from nlgkit.english.splitting import split
from nlgkit.errors import InputError
from nlgkit.formats.text import read_lines
from nlgkit.frontend.crf.counts import AND, Counts

_ROW = re.compile(r"([^\t,;]+)[\t,;] *(\d{1,18})\s*")
_ARTICLES = ("a", "an", "the")
_LONGEST_PHRASE = 4  # "on the top of"


def count_strings(text: str, counts: Counts, times: int = 1) -> None:
    """Adds each string of ours that the text holds."""
    # Without its numbers, "dog on 2 chairs" counts too.
    words = [w for w in split(text.lower(), parts=True, punctuation=True) if not w.isdigit()]
    starts, end = _noun_starts(), 0
    for at, word in enumerate(words):
        if at < end or word not in starts or not (found := _match(words, at, index.nouns())):
            continue
        nouns, end = index.nouns_of(found[0]), found[1]
        for key in product(nouns, _modifiers_before(words, at)):
            counts.modifiers[key] += times
        if link := _match(words, end, index.prepositions()):
            preposition, after = index.prepositions()[link[0]], link[1]
            after += after < len(words) and words[after] in _ARTICLES
            if other := _match(words, after, index.nouns()):
                for triple in product(nouns, [preposition], index.nouns_of(other[0])):
                    counts.relations[triple] += times


def read_count_table(path: Path) -> Counts:
    """A user's own hit counts: a string, a tab or comma, and a count on each line."""
    counts = Counts()
    rows = ((number, line) for number, line in enumerate(read_lines(path), 1) if line.strip())
    for at, (number, line) in enumerate(rows):
        if row := _ROW.fullmatch(line):
            count_strings(row[1], counts, int(row[2]))
        elif at:  # the first line may be a header
            raise InputError("expected a string, a tab and a count", path, f"line {number}")
    if not (counts.modifiers or counts.relations):
        raise InputError('no row holds a string like "brown dog" or "dog on grass"', path)
    return counts


@cache
def _noun_starts() -> frozenset[str]:
    return frozenset(form.split()[0] for form in index.nouns())


def _match(words: list[str], at: int, phrases: Container[str]) -> tuple[str, int] | None:
    """The longest phrase that starts here, and where it ends."""
    for end in range(min(at + _LONGEST_PHRASE, len(words)), at, -1):
        if (phrase := " ".join(words[at:end])) in phrases:
            return phrase, end
    return None


def _modifiers_before(words: list[str], at: int) -> Iterator[str]:
    known = index.modifiers()
    if at and (last := known.get(words[at - 1])):
        yield last
        first = known.get(words[at - 3]) if at > 2 and words[at - 2] == "and" else None
        if first in COLOURS and last in COLOURS and first != last:
            yield from (first, AND.join((first, last)))
