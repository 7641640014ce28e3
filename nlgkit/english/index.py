"""The vocabulary's index: from the words that people write to our nouns, modifiers and relations.

Each table is built on first use. Its keys are in lower case, and may be several words.
"""

from __future__ import annotations

from collections.abc import Mapping
from functools import cache
from typing import NamedTuple

from nlgkit.english.nouns import plural
from nlgkit.english.vocabulary import MODIFIERS, NOUNS, PREPOSITIONS


class NounForm(NamedTuple):
    """One reading of a written word: `puppies` is the plural of `puppy`, a cue for `dog`."""

    noun: str
    name: str
    plural: bool
    cue: bool


@cache
def nouns() -> Mapping[str, tuple[NounForm, ...]]:
    """A word may have several readings: a bike is a bicycle or a motorcycle."""
    found: dict[str, tuple[NounForm, ...]] = {}
    for noun, entry in NOUNS.items():
        for name in (noun, *entry.names, *entry.cues):
            for form in dict.fromkeys((name, plural(name))):
                reading = NounForm(noun, name, form != name, name in entry.cues)
                found[form] = (*found.get(form, ()), reading)
    return found


def nouns_of(written: str) -> tuple[str, ...]:
    """Each noun that the words may stand for."""
    return tuple(dict.fromkeys(reading.noun for reading in nouns().get(written, ())))


@cache
def modifiers() -> Mapping[str, str]:
    """`gray` for `grey` and for `silver`."""
    return {
        form: word
        for word, entry in MODIFIERS.items()
        for form in (word, *entry.names, *entry.cues)
    }


@cache
def prepositions() -> Mapping[str, str]:
    """The 16 prepositions stand for themselves, and `next to` for its group, `near`."""
    return {
        form: form if form in group.words else name
        for name, group in PREPOSITIONS.items()
        for form in (*group.words, *group.cues)
    }
