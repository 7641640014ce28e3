"""Learns which names, and which families of names, people write otherwise than the data does."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import replace

from nlgkit.facts.learning.marking import Example, Mention
from nlgkit.facts.names import Names, head
from nlgkit.facts.values import sort_of, written

P = dict(fam=2, share=0.6, one=0.5)
# A word is dropped from all names of a family only on the evidence of this many.
MIN_NAMES_TO_DROP = 5


def learn_names(examples: Iterable[Example]) -> Names:
    mentions = defaultdict(list)
    for token in (token for example in examples for text in example.texts for token in text):
        if isinstance(token, Mention) and sort_of(token.noun) == "other":
            mentions[written(token.noun)].append(token)
    the = {name: sum(m.the for m in found) > P["one"] * len(found) for name, found in mentions.items()}
    dropped = {
        name: 2 * sum(f"{m.surface} {head(name)}" == name for m in found) > len(found)
        for name, found in mentions.items()
    }
    families = Names(_families(the, P["fam"]), _families(dropped, MIN_NAMES_TO_DROP))
    usual = {
        name: "the " * the[name] + _usual_case(name, mentions[name])
        for name in sorted(mentions)
        if head(name) not in families.drop
    }
    return replace(families, spellings={n: s for n, s in usual.items() if s != families.spell(n)})


def _families(holds: Mapping[str, bool], least: int) -> frozenset[str]:
    """The heads whose names mostly have the property."""
    members = Counter(map(head, holds))
    having = Counter(head(name) for name, held in holds.items() if held)
    enough = (word for word, count in having.items() if count >= max(least, P["share"] * members[word]))
    return frozenset(word for word in enough if len(word) > 2)


def _usual_case(name: str, mentions: list[Mention]) -> str:
    small = sum(mention.surface.islower() for mention in mentions)
    return name.lower() if name[1:].islower() and 2 * small > len(mentions) else name
