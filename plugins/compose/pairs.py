"""From the links between two nouns in captions, to the words that may join them."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

from nlgkit import english
from nlgkit.plugins.compose.mentions import Link
from nlgkit.plugins.compose.usage import LOOSE_SENSES, SUPPORTS, PairUsage, back_off, sense
from nlgkit.plugins.compose.verbs import is_posture, usual_phrase

# A word seen once may be a slip, the writer's or the parser's.
MIN_COUNT = 2
# The share of a verb's prepositions that must be "on", for it to mean "on" without one.
MIN_MOUNTING = 0.6

_SETTINGS = (*english.STUFF, *english.PLACES)
_ACTION = "(a verb alone)"

Pair = tuple[str, str]


def pair_usage(linked: dict[Pair, dict[int, list[Link]]]) -> dict[str, dict[str, PairUsage]]:
    """`linked[pair][corpus]` is the links that one corpus has for the pair."""
    pooled: dict[Pair, Counter[str]] = defaultdict(Counter)
    verbs: dict[Pair, dict[str, str]] = {}
    for pair, corpora in linked.items():
        mounting = _mounting([link for links in corpora.values() for link in links])
        joined = [[(_preposition(k, mounting), k) for k in links] for links in corpora.values()]
        words = [word for links in joined for word, _ in links if _is_kept(word)]
        for key in back_off(*pair):
            pooled[key].update(words)
        verbs[pair] = _verbs(joined, setting=pair[1] in _SETTINGS)
    pairs: dict[str, dict[str, PairUsage]] = defaultdict(dict)
    for (subject, target), counts in sorted(pooled.items()):
        if kept := common(counts.elements()):
            actions = kept.pop(_ACTION, 0)
            pairs[subject][target] = PairUsage(kept, verbs.get((subject, target), {}), actions)
    return dict(pairs)


def _is_kept(word: str) -> bool:
    return bool(english.preposition_group(word)) or word in (*LOOSE_SENSES, _ACTION)


def _verbs(joined: list[list[tuple[str, Link]]], *, setting: bool) -> dict[str, str]:
    """The usual phrase of each sense. On a setting and in it are one relation."""

    def meaning(word: str) -> str:
        return "with" if word == _ACTION else sense(word)

    found = {}
    for name in sorted({meaning(word) for links in joined for word, _ in links if _is_kept(word)}):
        merged = setting and name in SUPPORTS
        senses = SUPPORTS if merged else (name,)
        alike = [[link for word, link in links if meaning(word) in senses] for links in joined]
        if phrase := usual_phrase(alike):
            found[name] = f"{phrase.split()[0]} {name}" if merged else phrase
    return found


def _mounting(links: Sequence[Link]) -> set[str]:
    """The verbs that mean `on` even without it, as `ride` does before a horse."""
    taken: dict[str, Counter[str]] = defaultdict(Counter)
    for link in links:
        if link.preposition and is_posture(link.lemma):
            taken[link.lemma][link.preposition] += 1
    return {
        lemma
        for lemma, counts in taken.items()
        if counts["on"] >= max(MIN_COUNT, MIN_MOUNTING * counts.total())
    }


def _preposition(link: Link, mounting: set[str]) -> str:
    """The preposition that would join the two nouns if the verb were left out."""
    word = link.preposition
    if not word:
        return "on" if link.lemma in mounting else _ACTION
    # "looking at" and "talking on" say what one does with a thing, not where one is.
    governed = link.lemma and not is_posture(link.lemma) and word in ("at", "on")
    return _ACTION if governed and link.object.noun not in _SETTINGS else word


def common(words: Iterable[str]) -> dict[str, int]:
    counts = Counter(filter(None, words)).most_common()
    return {word: count for word, count in counts if count >= MIN_COUNT}
