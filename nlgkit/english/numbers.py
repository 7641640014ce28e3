"""Number words and ordinals of any size."""

from __future__ import annotations

import re

_SMALL = (
    *("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"),
    *("eleven", "twelve", "thirteen", "fourteen", "fifteen", "sixteen", "seventeen"),
    *("eighteen", "nineteen"),
)
_TENS = ("twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety")
_SCALES = (
    *("thousand", "million", "billion", "trillion", "quadrillion", "quintillion", "sextillion"),
    *("septillion", "octillion", "nonillion", "decillion"),
)
_IRREGULAR_ORDINALS = {
    "one": "first",
    "two": "second",
    "three": "third",
    "five": "fifth",
    "eight": "eighth",
    "nine": "ninth",
    "twelve": "twelfth",
}


def number_word(number: int) -> str:
    """`342` gives `three hundred and forty-two`."""
    if number < 0:
        return f"minus {number_word(-number)}"
    if number < 20:
        return _SMALL[number]
    if number < 100:
        tens, rest = divmod(number, 10)
        return _TENS[tens - 2] + (f"-{_SMALL[rest]}" if rest else "")
    size, name = 100, "hundred"
    for power, scale in enumerate(_SCALES, start=1):
        if number >= 1000**power:
            size, name = 1000**power, scale
    count, rest = divmod(number, size)
    text = f"{number_word(count)} {name}"
    return f"{text}{' and ' if rest < 100 else ' '}{number_word(rest)}" if rest else text


def ordinal(number: int) -> str:
    """`21` gives `twenty-first`."""
    return re.sub(r"[a-z]+$", lambda last: _ordinal_word(last.group()), number_word(number))


def _ordinal_word(word: str) -> str:
    if word.endswith("y"):
        return word[:-1] + "ieth"
    return _IRREGULAR_ORDINALS.get(word, word + "th")
