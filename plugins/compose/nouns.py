"""The noun phrases that people would use, for the language model to choose among."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from nlgkit import english
from nlgkit.plugins.compose.usage import Counts, NounUsage

Slot = tuple[str, ...]

# A wording is a candidate when it is at least this common beside the commonest.
RIVAL = 0.6
# People count up to here, and a detector's count above it is seldom right.
MOST_COUNTED = 3
# The share of a noun's mentions that a collective or an adjective needs, to be its usual one.
USUAL = 0.015


def rivals(counts: Counts) -> Slot:
    """The commonest words."""
    least = RIVAL * max(counts.values(), default=0)
    return tuple(word for word, count in counts.items() if count >= least)


def names(noun: str, usage: NounUsage) -> Slot:
    """Only names that mean the noun itself: a road is not always a street."""
    allowed = {noun} | set(english.forms(noun)) - english.NOUNS.keys()
    found = rivals({name: count for name, count in usage.names.items() if name in allowed})
    return tuple(map(english.spelling, found or (noun,)))


def sayable(noun: str, modifiers: Iterable[str]) -> tuple[str, ...]:
    """`a black person` reads as race, so a person takes none of the front end's modifiers."""
    return tuple(m for m in modifiers if noun != "person" or m not in english.MODIFIERS)


def is_usual(adjective: str, usage: NounUsage) -> bool:
    return usage.adjectives.get(adjective, 0) >= max(1, USUAL * usage.mentions)


def things(noun: str, count: int, modifiers: Sequence[str], usage: NounUsage) -> Slot:
    """`a brown horse`, `two horses`, `a herd of sheep`."""
    modifiers = sayable(noun, modifiers)
    return tuple(
        phrase for name in names(noun, usage) for phrase in _counted(name, count, modifiers, usage)
    )


def setting(noun: str, modifiers: Sequence[str], usage: NounUsage) -> Slot:
    """`the grass`, `a blue sky`, `a field`: stuff after a preposition."""
    return tuple(p for name in names(noun, usage) for p in determined(name, modifiers, usage))


def determined(name: str, modifiers: Sequence[str], usage: NounUsage) -> Slot:
    """The name with each article that people often give it."""
    words = english.modified(name, modifiers)
    articles = {"a": english.article(words), "the": "the"}
    if english.is_mass(name) and not modifiers:  # "a blue sky", but not "a sky"
        del articles["a"]
    usual = rivals({form: count for form, count in usage.forms.items() if form in articles})
    return tuple(f"{articles[form]} {words}" for form in usual) or (
        english.indefinite(name, modifiers),
    )


def listed(phrases: Sequence[Slot]) -> list[Slot]:
    """`a`, `a and b`, `a, b and c`."""
    slots = list(phrases[:1])
    for count, phrase in enumerate(phrases[1:], 2):
        slots += [("and",) if count == len(phrases) else (",",), phrase]
    return slots


def _counted(name: str, count: int, modifiers: Sequence[str], usage: NounUsage) -> Slot:
    if count == 1 or english.is_mass(name):
        return (english.indefinite(name, modifiers),)
    many = english.modified(english.plural(name), modifiers)
    if english.is_plural(name):
        return (many,)
    if count <= MOST_COUNTED:
        return (english.counted(count, name, modifiers),)
    # "a couple of" is a collective too, but not of four.
    usual = {word: n for word, n in usage.collectives.items() if n >= USUAL * usage.mentions}
    usual.pop("couple", None)
    return tuple(f"{english.indefinite(w)} of {many}" for w in rivals(usual)) or (
        f"several {many}",
    )
