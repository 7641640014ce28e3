"""Names, dates and numbers as a sentence writes them."""

from __future__ import annotations

import re
from datetime import date
from functools import lru_cache
from typing import Literal

from nlgkit import english
from nlgkit.facts.words import predicate_words
from nlgkit.scene import Entity, Scene

Sort = Literal["date", "year", "number", "measure", "other"]

MONTHS = (
    *("January", "February", "March", "April", "May", "June", "July", "August"),
    *("September", "October", "November", "December"),
)
WHEN = {"date": "on", "year": "in"}
NUMBER = r"[-+−]?\d[\d,]*(?:\.\d+)?(?:[eE][-+]?\d+)?"

_ISO_DATE = re.compile(r"(\d{4})-(\d\d)-(\d\d)(?:T00:00(?::00)?Z?)?")
_MONTH = re.compile(rf"\b(?:{'|'.join(MONTHS)})\b")
_WITH_UNIT = re.compile(rf'"?({NUMBER}(?: [a-z]+illion)?)"? ?\(([^()\d]+)\)')
_QUALIFIER = re.compile(r"(?<=\S) \([^()]*\)$")
_TYPED_LITERAL = re.compile(r'"(.+)"(?:@[a-z-]+|\^\^\S+)')


def is_factual(scene: Scene) -> bool:
    """Whether the scene states facts about names and values, rather than what a photo shows."""
    return any(entity.kind in ("name", "value") for entity in scene.entities)


def display(entity: Entity) -> str:
    """A name or value as prose has it, without an article. Any other noun comes back unchanged."""
    return written(entity.noun) if entity.kind in ("name", "value") else entity.noun


@lru_cache(maxsize=4096)
def written(noun: str) -> str:
    """Dates spelt out, units after their number, and `Mermaid (Train song)` as `Mermaid`."""
    text = " ".join(noun.split())
    if literal := _TYPED_LITERAL.fullmatch(text):
        text = literal[1]
    if day := iso_date(text):
        return f"{MONTHS[day.month - 1]} {day.day}, {day.year}"
    if measure := _WITH_UNIT.fullmatch(text):
        return f"{measure[1]} {_unit(measure[2], measure[1])}"
    if text.startswith("<") and text.endswith(">") and "://" in text:
        return text[1:-1]
    return text if re.match(rf"{NUMBER} \(", text) else _QUALIFIER.sub("", text)


def iso_date(noun: str) -> date | None:
    match = _ISO_DATE.fullmatch(noun)
    try:
        return date(*map(int, match.groups())) if match else None
    except ValueError:
        return None


@lru_cache(maxsize=4096)
def sort_of(noun: str) -> Sort:
    """What a value is, which decides its preposition and how an unseen predicate is worded."""
    text = written(noun)
    if _MONTH.search(text) and re.search(r"\b\d{4}\b", text) and len(text.split()) <= 4:
        return "date" if re.search(r"\b\d\d?(?!\d)", text) else "year"
    if re.fullmatch(r"1\d{3}|20\d\d", text):
        return "year"
    if re.fullmatch(NUMBER, text):
        return "number"
    return "measure" if re.fullmatch(rf"[$£€]?{NUMBER}(?: ?%|(?: [a-z]+)*)", text) else "other"


def _unit(unit: str, number: str) -> str:
    """`kilometrePerSeconds` is `kilometres per second`, and `degreeCelsius` `degrees Celsius`."""
    if not re.fullmatch(r"[a-z]{3,}(?:[A-Z][a-z]+)+", unit):
        return unit
    counted, per, each = " ".join(predicate_words(unit)).partition(" per ")
    if counted.startswith("degree"):
        return "degrees " + counted.partition(" ")[2].title()
    counted = english.singular(counted) if number == "1" else english.plural(counted)
    return counted + per + english.singular(each)
