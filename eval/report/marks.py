"""Marks a text's words for the report: which the references have, and which nothing supports."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import groupby
from typing import Literal

from nlgkit.eval.comparison import Mark
from nlgkit.eval.grounding import Span, objects_named, unsupported
from nlgkit.formats.text import straighten
from nlgkit.plugin.base import Corpus, Item

Kind = Literal["exact", "synonym", "unsupported"]

# Punctuation marks that may lie between two tokens. Without a bound the search is quadratic.
_MOST_DROPPED = 20


def marks(
    text: str, item: Item, corpus: Corpus, clauses: Sequence[Mark] | None = None
) -> list[Mark]:
    """The marked stretches, in order. Like marks with only a space between them become one.

    Where a metric has judged the `clauses`, its faults are shown in place of single words.
    """
    kinds: list[str | None] = [None] * len(text)
    faults: Iterable[tuple[Span, str]] = _unsupported(text, item, corpus)
    if clauses is not None:
        faults = (((start, end), kind) for start, end, kind in clauses)
    for (start, end), kind in (*_matches(text, item, corpus), *faults):
        kinds[start:end] = [kind] * (end - start)
    found: list[Mark] = []
    end = 0
    for shared, run in groupby(kinds):
        start, end = end, end + len(list(run))
        if shared:
            if found and found[-1][2] == shared and not text[found[-1][1] : start].strip():
                start = found.pop()[0]
            found.append((start, end, shared))
    return found


def _unsupported(text: str, item: Item, corpus: Corpus) -> Iterator[tuple[Span, Kind]]:
    if item.scene is not None:
        yield from ((span, "unsupported") for span in unsupported(text, item.scene, corpus))
    elif item.objects is not None:
        named = objects_named(text, item, corpus)
        yield from ((span, "unsupported") for span, true in named if not true)


def _matches(text: str, item: Item, corpus: Corpus) -> Iterator[tuple[Span, Kind]]:
    if not item.references:
        return
    synonyms, placed = corpus.synonyms(), list(_placed(text, corpus))
    words = [word for word, _ in placed]
    references = [corpus.tokens(reference) for reference in item.references]
    exact = set().union(*references)
    alike = set(synonyms.among(words, exact)).union(*synonyms.reworded(references, words) or ())
    for word, span in placed:
        if (word in exact or word in alike) and any(map(str.isalnum, word)):
            yield span, "exact" if word in exact else "synonym"


def _placed(text: str, corpus: Corpus) -> Iterator[tuple[str, Span]]:
    """The tokens with their places. One that the tokenizer respelt, such as a bracket, has none."""
    places = corpus.once(_memory)
    for chunk in re.finditer(r"\S+", text):
        for word, start, end in places(chunk[0]):
            yield word, (chunk.start() + start, chunk.start() + end)


def _memory(corpus: Corpus) -> Callable[[str], list[tuple[str, int, int]]]:
    return lru_cache(maxsize=2**16)(lambda chunk: list(_within(chunk, corpus)))


def _within(chunk: str, corpus: Corpus) -> Iterator[tuple[str, int, int]]:
    written, at = straighten(chunk).lower(), 0
    for word in corpus.tokens(chunk) if len(written) == len(chunk) else ():
        if (found := written.find(word.lower(), at, at + len(word) + _MOST_DROPPED)) >= 0:
            at = found + len(word)
            yield word, found, at
