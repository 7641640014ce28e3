"""Names, dates and numbers: how a sentence writes them, and finding them in people's text."""

from __future__ import annotations

import re
import unicodedata
from datetime import date
from functools import lru_cache
from typing import Literal

from nlgkit import english
from nlgkit.facts.predicates import predicate_words
from nlgkit.scene import Entity, Scene

Sort = Literal["date", "year", "number", "measure", "other"]

MONTHS = (
    *("January", "February", "March", "April", "May", "June", "July", "August"),
    *("September", "October", "November", "December"),
)
WHEN = {"date": "on", "year": "in"}
# What is dated before this year has happened. It is fixed, so that no text depends on the clock.
_OPEN_YEAR = 2026
NUMBER = r"[-+−]?\d[\d,]*(?:\.\d+)?(?:[eE][-+]?\d+)?"

_ISO_DATE = r"(\d{4})-(\d\d)-(\d\d)(?:[T ]00:00(?::00(?:\.0+)?)?(?:Z|\+00:?00)?)?"
_TIMESTAMP = r"(\d{4}-\d\d-\d\d)[T ](\d\d:\d\d(?::\d\d(?:\.\d+)?)?) ?(Z|UTC|[-+]\d\d:?\d\d)?"
_DIGIT_DATE = r"\d\d?([/.-])\d\d?\1\d{4}|\d{4}/\d\d?/\d\d?"
_MONTH = rf"\b(?:{'|'.join(f'{m[:3]}(?:{m[3:]})?' for m in MONTHS)}|Sept)\b"
_WITH_UNIT = rf'"?({NUMBER}(?: [a-z]+illion)?)"? ?\(([^()\d]+)\)'
# "(1956 film)" only tells namesakes apart, but "(8)", "(D)" and "(by Kim)" tell something.
_QUALIFIER = (
    r"(?<=\S) \((?!(?:at|by|for|from|in|not|on|per|since|until|with) )"
    r"(?=[^()]*[^\W\d]{3})(?:[^()\d]|\b\d{4}\b|\d(?=\w* [a-z]))*+\)$"
)
_TYPED_LITERAL = r'"(.+)"(?:@[a-z-]+|\^\^\S+)'

Span = tuple[int, int]


def is_factual(scene: Scene) -> bool:
    """Whether the scene states facts about names and values, rather than what a photo shows."""
    return any(entity.kind in ("name", "value") for entity in scene.entities)


def display(entity: Entity) -> str:
    """A name or value as prose has it, without an article. Of anything else, its narrowest noun."""
    return written(entity.noun) if entity.kind in ("name", "value") else entity.narrowest


@lru_cache(maxsize=4096)
def written(noun: str) -> str:
    """Dates spelt out, units after their number, and `Mermaid (Train song)` as `Mermaid`."""
    text = " ".join(noun.split())
    if literal := re.fullmatch(_TYPED_LITERAL, text):
        text = literal[1]
    if day := iso_date(text):
        return f"{MONTHS[day.month - 1]} {day.day}, {day.year}"
    if (stamp := re.fullmatch(_TIMESTAMP, text)) and iso_date(stamp[1]):
        time = re.sub(r"(?<=:\d\d):00(?:\.0+)?$", "", stamp[2])
        zone = stamp[3] and " UTC" + re.sub(r"Z|UTC|\+00:?00", "", stamp[3])
        return f"{written(stamp[1])} at {time}{zone or ''}"
    if measure := re.fullmatch(_WITH_UNIT, text):
        return f"{measure[1]} {_unit(measure[2], measure[1])}"
    if text.startswith("<") and text.endswith(">") and "://" in text:
        return text[1:-1]
    return (
        text
        if re.match(r"[-+−$£€]?\d[^()]*(?<![A-Za-z]{3}) \(", text)
        else re.sub(_QUALIFIER, "", text)
    )


def iso_date(noun: str) -> date | None:
    match = re.fullmatch(_ISO_DATE, noun)
    try:
        return date(*map(int, match.groups())) if match else None
    except ValueError:
        return None


@lru_cache(maxsize=4096)
def sort_of(noun: str) -> Sort:
    """What a value is, which decides its preposition and how an unseen predicate is worded."""
    text = written(noun)
    if re.fullmatch(_DIGIT_DATE, text) or re.match(r"\w+ \d\d?, \d{4} at \d", text):
        return "date"
    if re.search(_MONTH, text) and re.search(r"\b\d{4}\b", text) and len(text.split()) <= 4:
        return "date" if re.search(r"\b\d\d?(?!\d)", text) else "year"
    if re.fullmatch(r"1\d{3}|20\d\d", text):
        return "year"
    if re.fullmatch(NUMBER, text):
        return "number"
    return "measure" if re.fullmatch(rf"[$£€]?{NUMBER}(?: ?%|(?: [a-z]+)*)", text) else "other"


def may_lie_ahead(text: str) -> bool:
    """Whether it is a date or year that a past tense could be false of."""
    year = re.search(r"\b\d{4}\b", text)
    return bool(year and int(year[0]) >= _OPEN_YEAR and sort_of(text) in WHEN)


def _unit(unit: str, number: str) -> str:
    """`kilometrePerSeconds` is `kilometres per second`, and `degreeCelsius` `degrees Celsius`."""
    if not re.fullmatch(r"[a-z]{3,}(?:[A-Z][a-z]+)+", unit):
        return unit
    counted, per, each = " ".join(predicate_words(unit)).partition(" per ")
    if counted.startswith("degree"):
        return "degrees " + counted.partition(" ")[2].title()
    counted = english.singular(counted) if number == "1" else english.plural(counted)
    return counted + per + english.singular(each)


def states(text: str, entity: Entity) -> bool:
    """Whether the text mentions the name or value, whatever its case, accents or date style."""
    return bool(find(text, entity.noun))


def find(text: str, noun: str) -> list[Span]:
    """Where the text mentions the noun, in the fullest form that it uses."""
    folded = _fold(text)
    for pattern in _patterns(noun):
        if spans := [match.span() for match in pattern.finditer(folded)]:
            return spans
    return []


@lru_cache(maxsize=4096)
def _fold(text: str) -> str:
    """Lower case without accents, letter for letter, so that offsets hold."""
    if text.isascii():
        return text.lower()
    return "".join(unicodedata.normalize("NFD", letter.lower())[0] for letter in text)


@lru_cache(maxsize=16384)
def _patterns(noun: str) -> tuple[re.Pattern[str], ...]:
    text = written(noun)
    if day := iso_date(noun):
        month = rf"(?:{MONTHS[day.month - 1][:3].lower()}[a-z]*\.?|0?{day.month})"
        nth = rf"0?{day.day}(?:st|nd|rd|th)?"
        gap = r"(?:\W+(?:of |the |in )?)"
        forms = [
            rf"(?:{month}{gap}{nth}|(?:the )?{nth}{gap}{month}){gap}{day.year}"
            rf"|{day.year}{gap}{month}{gap}{nth}"
        ]
    elif (re.fullmatch(NUMBER, text) or sort_of(noun) == "measure") and (
        number := re.search(NUMBER, text)
    ):
        digits = _number(number.group())
        sign, unit = re.escape(text[: number.start()]), text[number.end() :]
        forms = [sign + digits + (rf"\W*{_loose(unit)}" if unit else ""), digits]
        forms = forms[sort_of(noun) != "measure" :]
    else:
        # "Wheeler, Texas" is often just "Wheeler", and "English language" just "English".
        short = (text.partition(", ")[0], re.sub(r"(?<=\w)( [a-z]+)+$", "", text))
        forms = [_loose(form) for form in dict.fromkeys((noun, text, *short))]
    return tuple(re.compile(rf"(?<![^\W_])(?:{form})(?![^\W_])") for form in forms)


def _number(text: str) -> str:
    """`1200.0` is also `1,200` and `1200.00`, but not the start of `1200.5`."""
    whole, _, fraction = text.lower().lstrip("+-−").replace(",", "").partition(".")
    fraction = fraction if "e" in fraction else fraction.rstrip("0")
    decimals = rf"[.,]{re.escape(fraction)}0*" if fraction else r"(?:\.0+)?"
    sign = "[-−]?" if text[0] in "-−" else ""
    return rf"(?<!\d[.,]){sign}{',?'.join(map(re.escape, whole))}{decimals}(?![.,]\d)"


def _loose(text: str) -> str:
    """The text's letters and digits, with any punctuation between them and either number."""
    parts = re.findall(r"[^\W_]+", _fold(text).replace("&", " and "))
    if not parts:
        return re.escape(_fold(text))
    pattern = r"[\W_]{0,3}".join("(?:and|&)" if part == "and" else part for part in parts)
    opened, closed = (r"\(?" * text.startswith("("), "[.)!]?" * text.endswith((".", ")", "!")))
    plural = "(?:e?s)?" if len(parts[-1]) > 3 and parts[-1].isalpha() else ""
    return opened + (pattern.removesuffix("s") if plural else pattern) + plural + closed
