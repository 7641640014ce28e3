"""Names and numbers, compared word by word: people shorten, reorder and misspell them."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache

from nlgkit import Entity, Scene
from nlgkit.english.splitting import spans
from nlgkit.eval.faithfulness.terms import WORDS, listed
from nlgkit.facts import display, predicate_words, states

# Words that start with the same four letters count as one: "Italy" and "Italian".
STEM = 4

_NUMBER = re.compile(r"\d+(?:[.,]\d+)*")
_OPENS_SENTENCE = re.compile(r"(?:^|[.!?:\n])[\s\"'“‘(]*$")
_SMALL = frozenset(listed("small"))
_SMALL_KEYS = _SMALL | {word[:3] for word in _SMALL}


class Wording:
    """The words of one text."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._keys = set(_keys(text))

    def mentions(self, entity: Entity) -> bool:
        """Whether it has all the name's words, in any order, or any usual form of it."""
        name = display(entity)
        keys = set(_keys(name))
        if keys and keys <= self._keys:
            return True
        other_names = _PLACES.get(name.lower().removeprefix("the "), ())
        return not self._keys.isdisjoint(other_names) or states(self._text, entity)


def unknown_names(text: str, scene: Scene) -> Iterator[tuple[int, int]]:
    """Each number, and each capitalised word inside a sentence, that the scene lacks."""
    known = set(_SMALL_KEYS)
    for entity in scene.entities:
        known.update(_entity_keys(entity.noun, display(entity), entity.modifiers))
    for relation in scene.relations:
        known.update(_keys(" ".join(predicate_words(relation.predicate))))
    for start, end in _words_and_numbers(text):
        word = text[start:end]
        if _key(word) in known or word.casefold() in _SMALL:
            continue
        if word[0].isdigit():
            # "Apollo 12,1969" is two numbers.
            if not known.issuperset(map(_key, word.split(","))):
                yield start, end
        elif (
            word[0].isupper()
            and word[1:]
            and not _OPENS_SENTENCE.search(text[max(0, start - 8) : start])
        ):
            yield start, end


@lru_cache(maxsize=2**14)
def _entity_keys(noun: str, name: str, modifiers: tuple[str, ...]) -> tuple[str, ...]:
    written = " ".join((noun, name, *modifiers))
    keys = [*_keys(written), *_initials(name), *map(_key, re.findall(r"\d+", written))]
    keys += [key for place in _PLACES if place in name.lower() for key in _PLACES[place]]
    return (*keys, *(key[:3] for key in keys if key.isalpha()))  # "Nov" for "November"


def _keys(text: str) -> list[str]:
    joined = re.sub(r"(?<=\b[A-Z])\.(?=[A-Z]\b)", "", text)  # U.S.A.
    words = (joined[start:end] for start, end in _words_and_numbers(joined))
    return [_key(word) for word in words if word.casefold() not in _SMALL]


def _words_and_numbers(text: str) -> list[tuple[int, int]]:
    """A number is compared whole, and apart from its letters: "1.5km" states 1.5."""
    letters = _NUMBER.sub(lambda number: " " * len(number[0]), text)
    return sorted([*spans(letters, parts=True), *(m.span() for m in _NUMBER.finditer(text))])


@lru_cache(maxsize=2**16)
def _key(word: str) -> str:
    if word[0].isdigit():
        whole, _, fraction = re.sub(r",(?=\d{3}\b)", "", word).replace(",", ".").partition(".")
        return f"{whole.lstrip('0') or 0}.{fraction.rstrip('0')}"
    letters = unicodedata.normalize("NFKD", word.casefold())
    return "".join(letter for letter in letters if not unicodedata.combining(letter))[:STEM]


def _initials(name: str) -> list[str]:
    initials = "".join(word[0] for word in name.split() if word[0].isupper())
    return [_key(initials)] if initials else []


_PLACES = {place: _keys(words) for place, words in WORDS["places"].items()}
