"""Which prepositions mean the same, and which mirror each other."""

from __future__ import annotations

from nlgkit.english.vocabulary import PREPOSITIONS

_GROUPS = {
    word: name for name, group in PREPOSITIONS.items() for word in (*group.words, *group.cues)
}


def preposition_group(preposition: str) -> str | None:
    """The name that synonyms share: `under` for `beneath`. None for a word outside our groups."""
    return _GROUPS.get(preposition)


def converse(preposition: str) -> str | None:
    """The group that states the same fact from the other side: `above` for `beneath`."""
    group = preposition_group(preposition)
    return PREPOSITIONS[group].converse if group else None
