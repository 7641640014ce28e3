"""`a` or `an`, by the sound that follows."""

from __future__ import annotations

import re
import unicodedata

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
