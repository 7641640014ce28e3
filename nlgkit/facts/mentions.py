"""Finding a name, date or number in people's text, in any of the forms that they give it."""

from __future__ import annotations

import re
import unicodedata
from functools import lru_cache

from nlgkit.facts.values import MONTHS, NUMBER, iso_date, sort_of, written
from nlgkit.scene import Entity

Span = tuple[int, int]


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
        forms = [rf"{digits}\W*{_loose(text[number.end() :])}", digits]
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
