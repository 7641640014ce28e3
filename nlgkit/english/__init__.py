"""English words and their forms, for any noun. Imports nothing heavy."""

from nlgkit.english.nouns import forms, is_mass, is_plural, plural, singular, spelling, unit
from nlgkit.english.numbers import number_word, ordinal
from nlgkit.english.phrases import (
    adjectives,
    article,
    counted,
    determiner,
    indefinite,
    join,
    modified,
    sentence,
)
from nlgkit.english.vocabulary import (
    COLOURS,
    MODIFIERS,
    NOUNS,
    PLACES,
    PREPOSITIONS,
    STUFF,
    converse,
    preposition_group,
)

__all__ = [
    "COLOURS",
    "MODIFIERS",
    "NOUNS",
    "PLACES",
    "PREPOSITIONS",
    "STUFF",
    "adjectives",
    "article",
    "converse",
    "counted",
    "determiner",
    "forms",
    "indefinite",
    "is_mass",
    "is_plural",
    "join",
    "modified",
    "number_word",
    "ordinal",
    "plural",
    "preposition_group",
    "sentence",
    "singular",
    "spelling",
    "unit",
]
