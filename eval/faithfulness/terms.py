"""Reads a text as terms: single words, and the phrases that name a noun, modifier or relation."""

from __future__ import annotations

import hashlib
import re
import tomllib
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from nlgkit import english

Phrase = tuple[str, ...]

WORDS = tomllib.loads(Path(__file__).with_name("words.toml").read_text(encoding="utf-8"))
#: Changes whenever a word list does, for signatures.
DIGEST = hashlib.sha256(
    repr([WORDS, english.NOUNS, english.MODIFIERS, english.PREPOSITIONS]).encode()
).hexdigest()[:8]

_WORD = re.compile(r"(?:[^\W_]|[\u0300-\u036f])+|[^\s\w'\"’“”-]")


@dataclass
class Meaning:
    """What a phrase may stand for."""

    nouns: set[str] = field(default_factory=set)
    modifiers: set[str] = field(default_factory=set)
    relation: str | None = None
    plural: bool = False
    #: Whether it says plainly that an object or a colour is there.
    claims: bool = False


class Term(NamedTuple):
    start: int
    end: int
    words: Phrase
    meaning: Meaning


def listed(name: str) -> list[str]:
    """One of the lists of words.toml."""
    text = " ".join(WORDS[name].split())
    return text.split(", " if "," in text else " ")


@lru_cache(maxsize=2**14)
def split(text: str) -> Phrase:
    return tuple(map(_folded, _WORD.findall(text)))


def read(text: str, nouns: Iterable[str] = (), modifiers: Iterable[str] = ()) -> list[Term]:
    """The text's terms, longest first, knowing our vocabulary and the words given."""
    lexicon, sizes = _lexicon(
        frozenset(nouns).difference(english.NOUNS),
        frozenset(modifiers).difference(english.MODIFIERS),
    )
    matches = list(_WORD.finditer(text))
    words = tuple(_folded(match[0]) for match in matches)
    terms, at = [], 0
    while at < len(words):
        phrase = words[at : at + 1]
        for size in sizes.get(words[at], ()):
            if at + size <= len(words) and words[at : at + size] in lexicon:
                phrase = words[at : at + size]
                break
        meaning = lexicon.get(phrase, _NOTHING)
        terms.append(
            Term(matches[at].start(), matches[at + len(phrase) - 1].end(), phrase, meaning)
        )
        at += len(phrase)
    return terms


def _folded(word: str) -> str:
    return (word if word.isascii() else unicodedata.normalize("NFC", word)).casefold()


def _add_noun(lexicon: dict[Phrase, Meaning], name: str, noun: str, claims: bool) -> None:
    for form in (english.singular(name), name, english.plural(name)):
        meaning = lexicon.setdefault(split(form), Meaning())
        meaning.nouns.add(noun)
        meaning.claims |= claims
        meaning.plural |= english.is_plural(form)


def _vocabulary() -> dict[Phrase, Meaning]:
    lexicon: defaultdict[Phrase, Meaning] = defaultdict(Meaning)
    loose = set(listed("loose"))
    for noun, entry in english.NOUNS.items():
        for name in (noun, *entry.names, *entry.cues, *WORDS["more_cues"].get(noun, ())):
            _add_noun(lexicon, name, noun, claims=name not in loose)
    for modifier, entry in english.MODIFIERS.items():
        for name in (modifier, *entry.names, *entry.cues):
            lexicon[split(name)].modifiers.add(modifier)
            lexicon[split(name)].claims |= modifier in english.COLOURS
    for colour in listed("colours"):
        lexicon[(colour,)] = Meaning(modifiers={colour}, claims=True)
    for name, group in english.PREPOSITIONS.items():
        for words in (*group.words, *group.cues, *WORDS["more_prepositions"].get(name, ())):
            lexicon[split(words)].relation = name
    for phrase in listed("harmless"):
        for form in (phrase, english.plural(phrase)):
            lexicon[split(form)] = Meaning()
    return dict(lexicon)


_NOTHING = Meaning()
_VOCABULARY = _vocabulary()


@lru_cache(maxsize=256)
def _lexicon(
    nouns: frozenset[str], modifiers: frozenset[str]
) -> tuple[Mapping[Phrase, Meaning], Mapping[str, list[int]]]:
    """Each phrase's meaning, and the lengths of those that start with each word, longest first."""
    own: dict[Phrase, Meaning] = {}
    for noun in nouns:
        _add_noun(own, noun, noun, claims=True)
    for modifier in modifiers:
        own.setdefault(split(modifier), Meaning()).modifiers.add(modifier)
    own.pop((), None)
    for phrase in own.keys() & _VOCABULARY.keys():
        own[phrase].nouns |= _VOCABULARY[phrase].nouns
        own[phrase].modifiers |= _VOCABULARY[phrase].modifiers
    lexicon = _VOCABULARY | own
    sizes: dict[str, list[int]] = {}
    for size, first in sorted({(len(phrase), phrase[0]) for phrase in lexicon}, reverse=True):
        sizes.setdefault(first, []).append(size)
    return lexicon, sizes
