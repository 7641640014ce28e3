"""What is known of how predicates and names are worded, and the wordings for any triple."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import Literal

from nlgkit import english
from nlgkit.facts.predicates import (
    predicate_words,
)
from nlgkit.facts.rules import guess
from nlgkit.facts.values import WHEN, Sort, display, sort_of
from nlgkit.facts.wording import Clause, Wording
from nlgkit.scene import Entity

_COMPLEMENT = re.compile(r"(\S+ (?:of|for)) ")

Being = Literal["person", "thing"]

#: Each sort of object has its own list of wordings. What looks like a year may be a number.
LIST_OF: Mapping[Sort, str] = {
    "other": "wordings",
    "date": "dates",
    "year": "numbers",
    "number": "numbers",
    "measure": "measures",
}
# The lists that stand in for a missing one, in order.
_SUBSTITUTES: Mapping[Sort, tuple[str, ...]] = {
    "other": ("measures",),
    "date": ("numbers", "wordings"),
    "year": ("dates", "wordings"),
    "number": ("measures", "wordings"),
    "measure": ("numbers", "wordings"),
}
_FLAGS = ("yes", "no", "true", "false")
# A capital that only starts the name, as in "Test pilot" but not "American football".
_COMMON_NOUN = re.compile(r"(?![A-Z]\w*(?:an|ish|ese|nch)[ -])[A-Z][a-z][^A-Z]+")


@dataclass(frozen=True)
class Names:
    """Single `spellings`, and the heads of names that `take_the` or that people `drop`."""

    take_the: frozenset[str] = frozenset()
    drop: frozenset[str] = frozenset()
    spellings: Mapping[str, str] = field(default_factory=dict)

    def spell(self, name: str) -> str:
        if name in self.spellings:
            return self.spellings[name]
        if (word := head(name)) in self.drop:
            return name.removesuffix(f" {word}")
        return f"the {name}" if word in self.take_the else name


def head(name: str) -> str:
    """What tells a name's family: `Party` in `Labour Party`, `Bank of` in `Bank of England`."""
    name = name.partition(", ")[0]
    if " " not in name or name.lower().startswith(("the ", "a ", "an ")):
        return ""
    found = _COMPLEMENT.search(name)
    return found[1] if found else name.rpartition(" ")[2]


@dataclass(frozen=True)
class PredicateUsage:
    """How one predicate is used: a table of the phrases file, whose header explains each field."""

    lists: Mapping[str, tuple[Wording, ...]] = field(default_factory=dict)
    beside: Mapping[str, Wording] = field(default_factory=dict)
    position: float = 0.5
    subject: Being | None = None
    object: Being | None = None
    lowercase: bool = False
    comma_after: tuple[str, ...] = ()


_UNKNOWN = PredicateUsage()


class Phrases:
    """Wordings of predicates and spellings of names. What it lacks is worded by rule."""

    def __init__(
        self, usages: Mapping[str, PredicateUsage] | None = None, names: Names | None = None
    ):
        self.usages = dict(usages or {})
        self.names = names or Names()
        self._by_words = {_key(predicate): usage for predicate, usage in self.usages.items()}

    def name(self, entity: Entity) -> str:
        """`display(entity)`, with the spelling and the article that the phrases give it."""
        return self.names.spell(display(entity)) if entity.kind == "name" else display(entity)

    def clause(self, subject: Entity, predicate: str, object: Entity) -> Clause:
        """The triple in parts, by the best wording that starts with its subject."""
        wording = next(w for w in self.wordings(predicate, object) if not w.inverted)
        return wording.clause(subject, object, self.complement(predicate, object))

    def knows(self, predicate: str) -> bool:
        return _key(predicate) in self._by_words

    def usage(self, predicate: str) -> PredicateUsage:
        """The predicate's entry, or else what the entry of its last word says of its objects."""
        if usage := self.usages.get(predicate) or self._by_words.get(_key(predicate)):
            return usage
        head = self._by_words.get(_head(predicate))
        if not head:
            return _UNKNOWN
        return PredicateUsage(position=head.position, object=head.object, lowercase=head.lowercase)

    def wordings(self, predicate: str, object: Entity) -> tuple[Wording, ...]:
        """Best first. At least one starts with the subject."""
        sort, lists = sort_of(object.noun), self.usage(predicate).lists
        found = next(filter(None, map(lists.get, (LIST_OF[sort], *_SUBSTITUTES[sort]))), ())
        if all(wording.inverted for wording in found):
            return (*found, *guessed(predicate, object))
        return tuple(_timed(wording, sort) for wording in found)

    def complement(self, predicate: str, object: Entity) -> str:
        """The object's name, in small letters where the predicate's objects are common nouns."""
        plain = display(object)
        if plain not in self.names.spellings and _COMMON_NOUN.fullmatch(plain):
            return plain.lower() if self.usage(predicate).lowercase else self.name(object)
        return self.name(object)


def guessed(predicate: str, object: Entity) -> tuple[Wording, ...]:
    """The wordings that the predicate's own words give."""
    words = predicate_words(predicate)
    if object.noun.lower() in _FLAGS and words[0] not in ("is", "was"):
        # Such a predicate is seldom a noun: not "the family friendly of X is yes".
        named = words[1:] if words[0] == "has" and words[1:] else words
        return (Wording("is", attribute=" ".join(dict.fromkeys((*named, "status")))),)
    return guess(words, sort_of(object.noun), things=object.kind in ("thing", "stuff"))


@lru_cache(maxsize=4096)
def _key(predicate: str) -> tuple[str, ...]:
    """The same for `birthPlace`, `hasBirthPlace` and `place_of_birth`."""
    words = [word.lower() for word in predicate_words(predicate)]
    if words[0] == "has" and words[1:]:
        words = words[1:]
    return (words[2], words[0]) if len(words) == 3 and words[1] == "of" else tuple(words)


@lru_cache(maxsize=4096)
def _head(predicate: str) -> tuple[str]:
    return (english.singular(_key(predicate)[-1]),)


def _timed(wording: Wording, sort: Sort) -> Wording:
    """`on` a day, `in` a month or a year."""
    if sort not in WHEN:
        return wording
    return replace(wording, before=re.sub(r"\b[io]n$", WHEN[sort], wording.before))
