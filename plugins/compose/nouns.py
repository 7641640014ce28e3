"""The noun phrases that people would use, for the language model to choose among."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from nlgkit import english
from nlgkit.plugins.compose.usage import Counts, NounUsage

Slot = tuple[str, ...]

# A wording is a candidate when it is at least this common beside the commonest.
RIVAL = 0.65
# The noun itself is the least ambiguous of its names, and counts this many times.
OWN_NAME = 2
# People count up to here, and a detector's count above it is seldom right.
MOST_COUNTED = 3
# The shares of a noun's mentions that an adjective and a collective need, to be usual for it.
USUAL = 0.05
COLLECTIVE = 0.015
# The share of a noun's mentions that must give a colour, for us to give one. Few do for a window.
COLOURED = 0.04


def rivals(counts: Counts) -> Slot:
    """The commonest words."""
    least = RIVAL * max(counts.values(), default=0)
    return tuple(word for word, count in counts.items() if count >= least)


def names(noun: str, usage: NounUsage) -> Slot:
    """Only names that mean the noun itself: a road is not always a street."""
    allowed = {noun} | set(english.forms(noun)) - english.NOUNS.keys()
    counts = {name: count for name, count in usage.names.items() if name in allowed}
    counts[noun] = OWN_NAME * counts.get(noun, 0)
    return tuple(map(english.spelling, rivals(counts)))


def sayable(noun: str, modifiers: Iterable[str]) -> tuple[str, ...]:
    """`a black person` reads as race, so a person takes none of the front end's modifiers."""
    return tuple(m for m in modifiers if noun != "person" or m not in english.MODIFIERS)


def is_usual(adjective: str, usage: NounUsage) -> bool:
    return usage.adjectives.get(adjective, 0) >= max(1, USUAL * usage.mentions)


def remarkable(noun: str, modifiers: Iterable[str], usage: NounUsage) -> tuple[str, ...]:
    """The modifiers that people would bother with: `a blue sky`, but not `a gray road`."""
    if not usage.mentions:
        return sayable(noun, modifiers)
    colours = sum(usage.adjectives.get(colour, 0) for colour in english.COLOURS)
    coloured = colours >= COLOURED * usage.mentions
    return tuple(
        word
        for word in sayable(noun, modifiers)
        if (coloured and word in english.COLOURS) or is_usual(word, usage)
    )


def expanse(noun: str, modifiers: Sequence[str], usage: NounUsage) -> Slot:
    """`trees`, `a body of water`, `a blue sky`: stuff that stands alone."""
    if not english.is_mass(noun):
        many = "plural" in rivals(usage.forms)
        return uncounted(noun, modifiers, usage) if many else things(noun, 1, modifiers, usage)
    if english.determiner(noun):
        return setting(noun, modifiers, usage)
    words = english.modified(english.spelling(noun), modifiers)
    return _collected(words, usage) or (words,)


def uncounted(noun: str, modifiers: Sequence[str], usage: NounUsage) -> Slot:
    """`wooden chairs`."""
    return tuple(english.modified(english.plural(name), modifiers) for name in names(noun, usage))


def things(noun: str, count: int, modifiers: Sequence[str], usage: NounUsage) -> Slot:
    """`a brown horse`, `two horses`, `a herd of sheep`."""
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
    return _collected(many, usage) or (f"several {many}",)


def _collected(words: str, usage: NounUsage) -> Slot:
    usual = {word: n for word, n in usage.collectives.items() if n >= COLLECTIVE * usage.mentions}
    return tuple(f"{english.indefinite(word)} of {words}" for word in rivals(usual))
