"""The modifiers that set members of a group apart, where no other sentence states them."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass

from nlgkit import english
from nlgkit.discourse.grouping import Group, modifiers_of


@dataclass(frozen=True)
class Tally:
    """How many of a `group` (`the cars`) have each set of modifiers: `((2, ("red",)), ...)`."""

    group: str
    counts: tuple[tuple[int, tuple[str, ...]], ...]


def tally(group: Group) -> Tally:
    counts = Counter(
        english.adjectives(word for word in modifiers_of(entity) if word not in group.modifiers)
        for entity in group.members
    )
    unit = english.unit(group.noun)
    noun = f"{english.plural(unit)} of {group.noun}" if unit else english.plural(group.noun)
    return Tally(f"the {noun}", tuple((count, words) for words, count in counts.items() if words))
