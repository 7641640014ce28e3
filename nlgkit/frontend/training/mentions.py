"""Whether a photo's captions bear out a concept, by its words alone."""

from __future__ import annotations

import re
from collections.abc import Iterable
from functools import cache

from nlgkit import english
from nlgkit.english.concepts import ConceptKind


def is_mentioned(kind: ConceptKind, word: str, captions: Iterable[str]) -> bool:
    """A setting counts by its last word, and an action or a verb in any of its forms."""
    return any(_pattern(kind, word).search(caption) for caption in captions)


@cache
def _pattern(kind: ConceptKind, word: str) -> re.Pattern[str]:
    words = re.split("[ -]", word.lower())
    if kind in ("action", "verb"):
        # "Playing soccer" is told by its object, and "sitting on" by its verb.
        key = words[-1] if kind == "action" else words[0]
        stem = re.sub(r"(\w)\1$", r"\1", re.sub("(?<=...)(ing|ed)$", "", key))
        forms = "l(ie|ying|ay)" if key == "lying" else re.escape(stem)
        return re.compile(rf"\b{forms}(\w?(ing|ed)|e?s|e)?\b", re.IGNORECASE)
    words = [*words[:-1] * (kind != "setting"), english.singular(words[-1])]
    return re.compile(rf"\b{'.?'.join(map(re.escape, words))}(e?s)?\b", re.IGNORECASE)
