"""The nouns, modifiers and prepositions of the front end, read from `vocabulary.toml`."""

from __future__ import annotations

import tomllib
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any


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
