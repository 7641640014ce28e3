"""Noun phrases, lists and sentences."""

from __future__ import annotations

from collections.abc import Iterable

from nlgkit.english.articles import article
from nlgkit.english.nouns import is_mass, is_plural, is_unique, plural, unit
from nlgkit.english.numbers import number_word
from nlgkit.english.vocabulary import MODIFIERS

# The order in which English stacks adjectives. Words that we do not know go first.
_ADJECTIVE_ORDER = ("", "appearance", "shape", "texture", "colour", "material")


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
