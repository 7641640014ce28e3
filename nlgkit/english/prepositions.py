"""Which prepositions mean the same, and which mirror each other."""

from __future__ import annotations

from nlgkit.english import lexicon
from nlgkit.english.vocabulary import PREPOSITIONS

_SIMPLE = lexicon.words("function_words", "prepositions")
_GROUPS = {
    word: name for name, group in PREPOSITIONS.items() for word in (*group.words, *group.cues)
}
_CONVERSES = {
    **lexicon.table("converses"),
    **{second: first for first, second in lexicon.table("converses").items()},
    **{name: group.converse for name, group in PREPOSITIONS.items() if group.converse},
}


def preposition_group(preposition: str) -> str | None:
    """The name that synonyms share: `under` for `beneath`. None for a word outside our groups."""
    return _GROUPS.get(preposition)


def converse(preposition: str) -> str | None:
    """The word that states the same fact from the other side: `above` for `beneath`."""
    return _CONVERSES.get(preposition_group(preposition) or preposition)


def is_preposition(words: str) -> bool:
    """`on`, `next to`, `in front of`; not `sitting on`."""
    return words in _GROUPS or words in _CONVERSES or words.partition(" ")[0] in _SIMPLE
