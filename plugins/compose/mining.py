"""Counting, over parsed captions, what people mention and the words that they use."""

from __future__ import annotations

import os
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from nlgkit import InputError, UsageError, english
from nlgkit.corpus import parse_lines
from nlgkit.formats.files import refuse_overwrite
from nlgkit.formats.text import read_lines
from nlgkit.plugins.compose.mentions import Link, Mention, read_caption
from nlgkit.plugins.compose.usage import (
    LOOSE_SENSES,
    NounUsage,
    PairUsage,
    Usage,
    back_off,
    save_usage,
    sense,
)
from nlgkit.plugins.compose.verbs import is_posture, usual_phrase
from nlgkit.progress import Progress

# A word seen once may be a slip, the writer's or the parser's.
MIN_COUNT = 2
# A verb with a direct object has the sense of its usual preposition: "riding", "riding on".
MIN_AFFINITY = 0.6

# A scene cannot vouch for these, so each counts as the plainer word that it implies.
_PLAINER = {
    **dict.fromkeys(("through", "in the middle of", "inside of"), "in"),
    **dict.fromkeys(("down", "across", "along", "atop", "on top of"), "on"),
    **dict.fromkeys(("on the top of", "on the side of", "on the back of"), "on"),
    "past": "near",
}
_SETTINGS = (*english.STUFF, *english.PLACES)
_FORMS = {"a": "a", "an": "a", "the": "the", "": "bare"}
_REPORT_EVERY = 1_000

Pair = tuple[str, str]
Caption = tuple[list[Mention], list[Link]]


def train(
    corpora: Sequence[str | os.PathLike[str]],
    output: str | os.PathLike[str],
    *,
    progress: Progress | None = None,
) -> Usage:
    """Mine text files of one caption a line, and write the table for `compose:usage=FILE`."""
    if isinstance(corpora, str | os.PathLike) or not corpora:
        raise UsageError("give a list of one or more caption files to learn from")
    refuse_overwrite(output, corpora)
    usage = mine(_read(path, progress) for path in corpora)
    if not usage.nouns:
        raise InputError("no caption names a noun that nlgkit can see in a photo", corpora[0])
    save_usage(usage, Path(output))
    return usage


def mine(corpora: Iterable[Iterable[Caption]]) -> Usage:
    mentioned: dict[str, Counter[Mention]] = defaultdict(Counter)
    linked: dict[Pair, dict[int, list[Link]]] = defaultdict(lambda: defaultdict(list))
    leads: Counter[str] = Counter()
    for source, captions in enumerate(corpora):
        for mentions, links in captions:
            for mention in mentions:
                mentioned[mention.noun][mention] += 1
            # People come first in most captions, which would hide the order among the rest.
            things = [mention.noun for mention in mentions if mention.noun != "person"]
            leads.update(things[:1] + ["person"] * (len(mentions) - len(things)))
            for link in links:
                # "in the woods" is no evidence for "in a tree".
                if link.object.name or link.object.noun not in english.STUFF:
                    linked[link.subject, link.object.noun][source].append(link)
    nouns = {noun: _noun(noun, seen, leads[noun]) for noun, seen in mentioned.items()}
    return Usage(nouns, _pairs(linked))


def _read(path: str | os.PathLike[str], progress: Progress | None) -> Iterator[Caption]:
    for count, doc in enumerate(parse_lines(read_lines(path))):
        if progress and count % _REPORT_EVERY == 0:
            progress(f"Parsing {Path(path).name}", count, None)
        yield read_caption(doc)


def _noun(noun: str, seen: Counter[Mention], leads: int) -> NounUsage:
    mentions = list(seen.elements())
    named = [mention for mention in mentions if mention.name]
    unchanged = english.plural(noun) == noun  # "a herd of sheep"
    return NounUsage(
        mentions=len(mentions),
        leads=leads,
        background=sum(mention.background for mention in mentions),
        names=_common(mention.name for mention in named),
        forms=_common(
            "plural" if m.plural else _FORMS.get(m.determiner, "")
            for m in named
            if not m.collective
        ),
        collectives=_common((m.collective for m in named if m.plural or unchanged), 3),
        adjectives=_common(word for m in mentions for word in m.adjectives if _is_usable(word)),
    )


def _is_usable(adjective: str) -> bool:
    """A scene can only bear out a modifier of its own, or `grassy` where there is grass."""
    return adjective in english.MODIFIERS or adjective.removesuffix("y") in english.STUFF


def _pairs(linked: dict[Pair, dict[int, list[Link]]]) -> dict[str, dict[str, PairUsage]]:
    pooled: dict[Pair, Counter[str]] = defaultdict(Counter)
    verbs: dict[Pair, dict[str, str]] = defaultdict(dict)
    for (subject, target), corpora in linked.items():
        by_sense: dict[str, dict[int, list[Link]]] = defaultdict(lambda: defaultdict(list))
        mounting = _mounting([link for links in corpora.values() for link in links])
        for source, links in corpora.items():
            for link in links:
                word = _preposition(link, mounting)
                if english.preposition_group(word) or word in LOOSE_SENSES:
                    written = _PLAINER.get(link.preposition, link.preposition)
                    by_sense[sense(word)][source].append(replace(link, preposition=written))
                    for key in back_off(subject, target):
                        pooled[key][word] += 1
        for name, alike in by_sense.items():
            if phrase := usual_phrase(list(alike.values())):
                verbs[subject, target][name] = phrase
    pairs: dict[str, dict[str, PairUsage]] = defaultdict(dict)
    for (subject, target), counts in sorted(pooled.items()):
        if common := _common(counts.elements()):
            pairs[subject][target] = PairUsage(common, verbs[subject, target])
    return dict(pairs)


def _mounting(links: Sequence[Link]) -> set[str]:
    """The verbs that mean `on` even without it, as `ride` does before a horse."""
    taken: dict[str, Counter[str]] = defaultdict(Counter)
    for link in links:
        if link.preposition and is_posture(link.lemma):
            taken[link.lemma][_PLAINER.get(link.preposition, link.preposition)] += 1
    return {
        lemma
        for lemma, counts in taken.items()
        if counts["on"] >= max(MIN_COUNT, MIN_AFFINITY * counts.total())
    }


def _preposition(link: Link, mounting: set[str]) -> str:
    """The preposition that would join the two nouns if the verb were left out."""
    word = _PLAINER.get(link.preposition, link.preposition)
    if not word:
        return "on" if link.lemma in mounting else "with"
    # "looking at" and "talking on" say what one does with a thing, not where one is.
    governed = link.lemma and not is_posture(link.lemma) and word in ("at", "on")
    return "with" if governed and link.object.noun not in _SETTINGS else word


def _common(words: Iterable[str], most: int | None = None) -> dict[str, int]:
    counts = Counter(filter(None, words)).most_common(most)
    return {word: count for word, count in counts if count >= MIN_COUNT}
