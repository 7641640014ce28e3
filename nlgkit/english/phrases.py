"""Articles, noun phrases, lists and sentences."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterable

from nlgkit.english.nouns import is_mass, is_plural, is_unique, plural, unit
from nlgkit.english.numbers import number_word
from nlgkit.english.vocabulary import MODIFIERS

# The order in which English stacks adjectives. Words that we do not know go first.
_ADJECTIVE_ORDER = ("", "appearance", "shape", "texture", "colour", "material")

_FIRST_WORD = re.compile(r"[^\W_]+")
# Letters whose names start with a vowel: "an F", "an SUV", "an x-ray".
_VOWEL_LETTERS = "aefhilmnorsx"
# One letter, capitals, or no vowel at all: "x", "SUV", "mp3".
_SPELT_OUT = re.compile(r"[A-Za-z]$|[A-Z][A-Z0-9]|[b-df-hj-np-tv-xz]+(?:[0-9]|$)")
# Capitals that open like a word and are long enough to be read as one: NASA, FIFA, SCUBA.
_SPOKEN_ACRONYM = re.compile(r"(?:[FHLMNRSX]|S[CHKLMNPTW]|F[LR])[AEIOU][A-Z]{2,}")
_VOWEL_SOUND = re.compile(r"h(?:our(?!i)|onest|onou?r|eir|ors$)|yt[bt]|suvs?$")
_CONSONANT_SOUND = re.compile(
    r"e[uw]|onc?e$|ones|ouija|uk|ubiq|ugand|unanim|uvul"
    r"|uni(?!n|m[^o]|d[^i]|ss|ro)|u[rst][aeiou]|ufo"
)


def join(items: Iterable[str], *, conjunction: str = "and", comma: bool = False) -> str:
    """`a`, `a and b`, `a, b and c`; with `comma`, one before the conjunction too."""
    *most, last = list(items) or [""]
    return f"{', '.join(most)}{',' * comma} {conjunction} {last}" if most else last


def adjectives(modifiers: Iterable[str]) -> tuple[str, ...]:
    """Modifiers in English order, each once, with colours joined: `furry`, `black and white`."""
    ranks: dict[str, list[str]] = {category: [] for category in _ADJECTIVE_ORDER}
    for word in dict.fromkeys(filter(None, map(str.strip, modifiers))):
        entry = MODIFIERS.get(word)
        ranks[entry.category if entry and entry.category in ranks else ""].append(word)
    if ranks["colour"]:
        ranks["colour"] = [join(ranks["colour"])]
    return tuple(word for words in ranks.values() for word in words)


def modified(noun: str, modifiers: Iterable[str] = ()) -> str:
    """The noun behind its modifiers, with no determiner: `shiny red wooden boat`."""
    return " ".join((*adjectives(modifiers), noun))


def determiner(noun: str, modifiers: Iterable[str] = ()) -> str:
    """The word that opens a first mention: `a`, `an`, `the` for the sky, nothing for grass."""
    if is_unique(noun):
        return "the"
    return "" if is_mass(noun) or is_plural(noun) else article(modified(noun, modifiers))


def indefinite(noun: str, modifiers: Iterable[str] = ()) -> str:
    """A first mention: `an hourglass`, `green grass`, `skis`, `the blue sky`."""
    modifiers = tuple(modifiers)
    return f"{determiner(noun, modifiers)} {modified(noun, modifiers)}".lstrip()


def counted(count: int, noun: str, modifiers: Iterable[str] = ()) -> str:
    """`one dog`, `two brown sheep`, `one pair of skis`, `two patches of grass`, `no people`."""
    if count == 0:
        return f"no {modified(plural(noun), modifiers)}"
    if measure := unit(noun):
        return f"{counted(count, measure)} of {modified(noun, modifiers)}"
    return f"{number_word(count)} {modified(noun if count == 1 else plural(noun), modifiers)}"


def sentence(text: str) -> str:
    """The text with single spaces, a capital and a full stop. `iPhone` and URLs stay as is."""
    text = " ".join(text.split())
    if not text:
        return ""
    if not text[1:2].isupper() and "://" not in text.partition(" ")[0]:
        text = text[0].upper() + text[1:]
    return text if text.endswith((".", "!", "?")) else text + "."


def article(text: str) -> str:
    """`an` for `hourglass`, `SUV` and `extremely furry cat`; `a` for `unicycle`."""
    plain = "".join(c for c in unicodedata.normalize("NFD", text) if not unicodedata.combining(c))
    match = _FIRST_WORD.search(plain)
    return "an" if match and _starts_with_vowel(match.group()) else "a"


def _starts_with_vowel(word: str) -> bool:
    if digits := re.match(r"[0-9]+", word):
        number = digits.group()
        # Eleven and eighteen also start "18,000" and the year 1850.
        teen = number[:2] in ("11", "18") and (len(number) % 3 == 2 or len(number) == 4)
        return number[0] == "8" or teen
    lower = word.lower()
    if _SPELT_OUT.match(word) and not _SPOKEN_ACRONYM.match(word):
        return lower[0] in _VOWEL_LETTERS
    if _VOWEL_SOUND.match(lower):
        return True
    return lower[0] in "aeiou" and not _CONSONANT_SOUND.match(lower)
