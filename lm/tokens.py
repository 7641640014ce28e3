"""The words that a language model sees. Training and scoring split text in the same way."""

from __future__ import annotations

import re
from collections.abc import Iterator

from nlgkit.english.splitting import split
from nlgkit.formats.text import straighten

START, END, UNKNOWN = "<s>", "</s>", "<unk>"

# Two letters must come before the stop, so that an initial does not end a sentence.
_SENTENCE_END = re.compile(r"(?<=[\w)\"]{2}[.!?])\s+(?=[A-Z\"])")


def tokenize(text: str) -> list[str]:
    """Lower-case words without punctuation. A possessive 's is a word of its own."""
    return split(straighten(text).lower())


def sentences(line: str) -> Iterator[list[str]]:
    """The words of each sentence of a line, which may be one caption or a whole paragraph."""
    return filter(None, map(tokenize, _SENTENCE_END.split(line)))
