"""Marks a text's words for the report: which the references have, and which nothing supports."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import groupby
from typing import Literal

from nlgkit.eval.faithfulness.support import Span, objects_named, unsupported
from nlgkit.formats.text import straighten
from nlgkit.metric import Corpus, Item

Kind = Literal["exact", "synonym", "unsupported"]

# Punctuation marks that may lie between two tokens. Without a bound the search is quadratic.
_MOST_DROPPED = 20


def mark(text: str, item: Item, corpus: Corpus) -> list[tuple[str, Kind | None]]:
    """The text in pieces, each with its mark or none. Joined, the pieces give the text."""
    kinds: list[Kind | None] = [None] * len(text)
    for (start, end), kind in (*_matches(text, item, corpus), *_unsupported(text, item, corpus)):
        kinds[start:end] = [kind] * (end - start)
    pieces, at = [], 0
    for shared, run in groupby(kinds):
        size = len(list(run))
        pieces.append((text[at : at + size], shared))
        at += size
    return pieces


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
    for chunk in re.finditer(r"\S+", text):
        written, at = straighten(chunk[0]).lower(), 0
        if len(written) != len(chunk[0]):
            continue
        for word in corpus.tokens(chunk[0]):
            if (found := written.find(word.lower(), at, at + len(word) + _MOST_DROPPED)) >= 0:
                at = found + len(word)
                yield word, (chunk.start() + found, chunk.start() + at)
