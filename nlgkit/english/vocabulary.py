"""The nouns, modifiers and prepositions of the front end, read from `vocabulary.toml`."""

from __future__ import annotations

import tomllib
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from nlgkit.english import lexicon


@dataclass(frozen=True)
class Word:
    category: str
    names: tuple[str, ...] = ()
    cues: tuple[str, ...] = ()


@dataclass(frozen=True)
class PrepositionGroup:
    words: tuple[str, ...]
    converse: str | None = None
    cues: tuple[str, ...] = ()


def _frozen(entry: Mapping[str, Any]) -> dict[str, Any]:
    return {key: tuple(value) if isinstance(value, list) else value for key, value in entry.items()}


_DATA = tomllib.loads(Path(__file__).with_name("vocabulary.toml").read_text(encoding="utf-8"))

NOUNS: Mapping[str, Word] = {k: Word(**_frozen(v)) for k, v in _DATA["nouns"].items()}
MODIFIERS: Mapping[str, Word] = {k: Word(**_frozen(v)) for k, v in _DATA["modifiers"].items()}
PREPOSITIONS: Mapping[str, PrepositionGroup] = {
    k: PrepositionGroup(**_frozen(v)) for k, v in _DATA["prepositions"].items()
}
COLOURS = tuple(word for word, entry in MODIFIERS.items() if entry.category == "colour")
STUFF = tuple(noun for noun, entry in NOUNS.items() if entry.category == "stuff")
PLACES = tuple(noun for noun, entry in NOUNS.items() if entry.category == "place")

_SIMPLE = lexicon.words("function_words", "prepositions")
_GROUPS = {
    word: name for name, group in PREPOSITIONS.items() for word in (*group.words, *group.cues)
}
_CONVERSES = {
    **lexicon.table("converses"),
    **{second: first for first, second in lexicon.table("converses").items()},
    **{name: group.converse for name, group in PREPOSITIONS.items() if group.converse},
}


def preposition_group(preposition: str) -> str | None:
    """The name that synonyms share: `under` for `beneath`. None for a word outside our groups."""
    return _GROUPS.get(preposition)


def converse(preposition: str) -> str | None:
    """The word that states the same fact from the other side: `above` for `beneath`."""
    return _CONVERSES.get(preposition_group(preposition) or preposition)


def is_preposition(words: str) -> bool:
    """`on`, `next to`, `in front of`; not `sitting on`."""
    return words in _GROUPS or words in _CONVERSES or words.partition(" ")[0] in _SIMPLE
