"""Splits running text into words, for everything but the metrics' standard tokenizers."""

from __future__ import annotations

import re
from functools import cache

# Hyphens and apostrophes join a word, and stops and commas a number. A possessive 's stands apart.
# Trained language models hold these words, so a change here would change their scores.
_WORD = r"['’]s\b|\w+(?:(?:[-.,](?=\d)|-|['’](?!s\b))\w+)*"
# What lies between a word's joints: letters, their accents, and digits.
_PART = r"(?:[^\W_]|[\u0300-\u036f])+"


def split(text: str, *, parts: bool = False, punctuation: bool = False) -> list[str]:
    """The words as they are written: `Ann`, `'s`, `3.5`, `well-fed`.

    With `parts`, a word is cut at its joints: `well`, `fed`. With `punctuation`, every other
    character but a space is given too, alone.
    """
    return _pattern(parts, punctuation).findall(text)


def spans(text: str, *, parts: bool = False, punctuation: bool = False) -> list[tuple[int, int]]:
    """Where each word of `split` starts and ends."""
    return [match.span() for match in _pattern(parts, punctuation).finditer(text)]


@cache
def _pattern(parts: bool, punctuation: bool) -> re.Pattern[str]:
    return re.compile((_PART if parts else _WORD) + (r"|\S" if punctuation else ""))
