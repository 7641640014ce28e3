"""Reads a text as terms: single words, and the phrases that name a noun, modifier or relation."""

from __future__ import annotations

import hashlib
import tomllib
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

from nlgkit import english
from nlgkit.english import index
from nlgkit.english.splitting import spans

Phrase = tuple[str, ...]

WORDS = tomllib.loads(Path(__file__).with_name("words.toml").read_text(encoding="utf-8"))
#: Changes whenever a word list does, for signatures.
DIGEST = hashlib.sha256(
    repr([WORDS, english.NOUNS, english.MODIFIERS, english.PREPOSITIONS]).encode()
).hexdigest()[:8]

# Other punctuation ends a phrase.
_UNREAD = frozenset("'\"’“”-_")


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
    return tuple(_folded(text[start:end]) for start, end in _places(text))


def read(text: str, nouns: Iterable[str] = (), modifiers: Iterable[str] = ()) -> list[Term]:
    """The text's terms, longest first, knowing our vocabulary and the words given."""
    lexicon, sizes = _lexicon(
        frozenset(nouns).difference(english.NOUNS),
        frozenset(modifiers).difference(english.MODIFIERS),
    )
    places = _places(text)
    words = tuple(_folded(text[start:end]) for start, end in places)
    terms, at = [], 0
    while at < len(words):
        phrase = words[at : at + 1]
        for size in sizes.get(words[at], ()):
            if at + size <= len(words) and words[at : at + size] in lexicon:
                phrase = words[at : at + size]
                break
        meaning = lexicon.get(phrase, _NOTHING)
        terms.append(Term(places[at][0], places[at + len(phrase) - 1][1], phrase, meaning))
        at += len(phrase)
    return terms


def _places(text: str) -> list[tuple[int, int]]:
    found = spans(text, parts=True, punctuation=True)
    return [(start, end) for start, end in found if text[start] not in _UNREAD]


def _folded(word: str) -> str:
    return (word if word.isascii() else unicodedata.normalize("NFC", word)).casefold()


def _add_noun(
    lexicon: dict[Phrase, Meaning], forms: Iterable[str], noun: str, claims: bool
) -> None:
    for form in forms:
        meaning = lexicon.setdefault(split(form), Meaning())
        meaning.nouns.add(noun)
        meaning.claims |= claims
        meaning.plural |= english.is_plural(form)


def _inflected(name: str) -> Phrase:
    return english.singular(name), name, english.plural(name)


@cache
def _known() -> dict[Phrase, Meaning]:
    """What the vocabulary's index says of each phrase, and what words.toml adds."""
    lexicon: defaultdict[Phrase, Meaning] = defaultdict(Meaning)
    loose = set(listed("loose"))
    for form, readings in index.nouns().items():
        for noun, name, _, _ in readings:
            _add_noun(lexicon, (form, english.singular(name)), noun, claims=name not in loose)
    for form, modifier in index.modifiers().items():
        lexicon[split(form)].modifiers.add(modifier)
        lexicon[split(form)].claims |= modifier in english.COLOURS
    for form in index.prepositions():
        lexicon[split(form)].relation = english.preposition_group(form)
    for noun, names in WORDS["more_cues"].items():
        for name in names:
            _add_noun(lexicon, _inflected(name), noun, claims=name not in loose)
    for group, forms in WORDS["more_prepositions"].items():
        for form in forms:
            lexicon[split(form)].relation = group
    for colour in listed("colours"):
        lexicon[(colour,)] = Meaning(modifiers={colour}, claims=True)
    for phrase in listed("harmless"):
        for form in (phrase, english.plural(phrase)):
            lexicon[split(form)] = Meaning()
    return dict(lexicon)


_NOTHING = Meaning()


@lru_cache(maxsize=256)
def _lexicon(
    nouns: frozenset[str], modifiers: frozenset[str]
) -> tuple[Mapping[Phrase, Meaning], Mapping[str, list[int]]]:
    """Each phrase's meaning, and the lengths of those that start with each word, longest first."""
    own: dict[Phrase, Meaning] = {}
    for noun in nouns:
        _add_noun(own, _inflected(noun), noun, claims=True)
    for modifier in modifiers:
        own.setdefault(split(modifier), Meaning()).modifiers.add(modifier)
    own.pop((), None)
    known = _known()
    for phrase in own.keys() & known.keys():
        own[phrase].nouns |= known[phrase].nouns
        own[phrase].modifiers |= known[phrase].modifiers
    lexicon = known | own
    sizes: dict[str, list[int]] = {}
    for size, first in sorted({(len(phrase), phrase[0]) for phrase in lexicon}, reverse=True):
        sizes.setdefault(first, []).append(size)
    return lexicon, sizes
