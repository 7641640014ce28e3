"""Putting any triples into words: names, dates, numbers and predicates. Imports nothing heavy."""

from nlgkit.facts.beings import beings
from nlgkit.facts.mentions import states
from nlgkit.facts.phrasefile import load_phrases, save_phrases
from nlgkit.facts.phrases import Phrases
from nlgkit.facts.realiser import realise
from nlgkit.facts.values import display, is_factual
from nlgkit.facts.wording import Clause
from nlgkit.facts.words import predicate_words

__all__ = [
    "Clause",
    "Phrases",
    "beings",
    "display",
    "is_factual",
    "load_phrases",
    "predicate_words",
    "realise",
    "save_phrases",
    "states",
]
