"""Putting any triples into words: names, dates, numbers and predicates. Imports nothing heavy."""

from nlgkit.facts.beings import beings
from nlgkit.facts.phrasefile import load_phrases, save_phrases
from nlgkit.facts.phrases import Phrases
from nlgkit.facts.predicates import predicate_words
from nlgkit.facts.realiser import realise
from nlgkit.facts.values import display, is_factual, states
from nlgkit.facts.wording import Clause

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
