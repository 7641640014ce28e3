"""Learns which names, and which families of names, people write otherwise than the data does."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import replace

from nlgkit.facts.learning.marking import Example, Mention
from nlgkit.facts.names import Names, head
from nlgkit.facts.values import sort_of, written

# A habit passes to all names with one head once this share of the known ones has it.
FAMILY_SHARE = 0.6
# A capitalised last word may be a surname, so one name cannot speak for it.
MIN_NAMES_FOR_THE = 2
MIN_NAMES_TO_DROP = 5


def learn_names(examples: Iterable[Example]) -> Names:
    mentions = defaultdict(list)
    for token in (token for example in examples for text in example.texts for token in text):
        if isinstance(token, Mention) and sort_of(token.noun) == "other":
            mentions[written(token.noun)].append(token)
    the = {name: _mostly([m.the for m in found]) for name, found in mentions.items()}
    dropped = {
        name: _mostly([f"{m.surface} {head(name)}" == name for m in found])
        for name, found in mentions.items()
    }
    families = Names(
        frozenset(
            word
            for word, count in _families(the).items()
            if count >= MIN_NAMES_FOR_THE or word.rpartition(" ")[2].islower()
        ),
        frozenset(word for word, count in _families(dropped).items() if count >= MIN_NAMES_TO_DROP),
    )
    usual = {
        name: "the " * the[name] + _usual_case(name, mentions[name])
        for name in sorted(mentions)
        if head(name) not in families.drop
    }
    return replace(families, spellings={n: s for n, s in usual.items() if s != families.spell(n)})


def _families(holds: Mapping[str, bool]) -> dict[str, int]:
    """The heads whose names mostly have the habit, with the number that do."""
    members = Counter(map(head, holds))
    having = Counter(head(name) for name, held in holds.items() if held)
    return {w: n for w, n in having.items() if len(w) > 2 and n >= FAMILY_SHARE * members[w]}


def _usual_case(name: str, mentions: list[Mention]) -> str:
    small = name[1:].islower() and _mostly([mention.surface.islower() for mention in mentions])
    return name.lower() if small else name


def _mostly(votes: list[bool]) -> bool:
    return 2 * sum(votes) > len(votes)
