"""The words that people write, mapped to ours, so that synonyms' counts are merged."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping

from nlgkit.english import MODIFIERS, NOUNS, PREPOSITIONS, forms


def _nouns() -> dict[str, tuple[str, ...]]:
    found = defaultdict(list)
    for noun in NOUNS:
        for form in forms(noun, cues=True):
            found[form].append(noun)
    return {form: tuple(nouns) for form, nouns in found.items()}


# A word may count for several nouns: a bike is a bicycle or a motorcycle.
NOUNS_OF: Mapping[str, tuple[str, ...]] = _nouns()
MODIFIER_OF: Mapping[str, str] = {
    form: word for word, entry in MODIFIERS.items() for form in (word, *entry.names, *entry.cues)
}
# The 16 prepositions stand for themselves, and "next to" for its group.
PREPOSITION_OF: Mapping[str, str] = {
    form: form if form in group.words else name
    for name, group in PREPOSITIONS.items()
    for form in (*group.words, *group.cues)
}
