"""Counting, over parsed captions, what people mention and the words that they use."""

from __future__ import annotations

import os
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from nlgkit import InputError, UsageError, english
from nlgkit.formats.files import refuse_overwrite
from nlgkit.formats.text import read_lines
from nlgkit.models.parser import parse_lines
from nlgkit.plugins.compose.mentions import Link, Mention, read_caption
from nlgkit.plugins.compose.pairs import Pair, common, pair_usage
from nlgkit.plugins.compose.usage import NounUsage, Usage, save_usage
from nlgkit.progress import Progress

# A scene cannot vouch for these, so each counts as the plainer word that it implies.
_PLAINER = {
    **dict.fromkeys(("through", "in the middle of", "inside of"), "in"),
    **dict.fromkeys(("down", "across", "along", "atop", "on top of"), "on"),
    **dict.fromkeys(("on the top of", "on the side of", "on the back of"), "on"),
    "past": "near",
}
# Those that claim nothing more than a number. "A box of donuts" claims a box.
_COLLECTIVES = {"group", "crowd", "herd", "flock", "pack", "fleet", "bunch", "pile", "body"}
_FORMS = {"a": "a", "an": "a", "the": "the", "": "bare"}
_REPORT_EVERY = 1_000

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
                    plain = _PLAINER.get(link.preposition, link.preposition)
                    pair = link.subject, link.object.noun
                    linked[pair][source].append(replace(link, preposition=plain))
    nouns = {noun: _noun(noun, seen, leads[noun]) for noun, seen in mentioned.items()}
    return Usage(nouns, pair_usage(linked))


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
        names=common(mention.name for mention in named),
        forms=common(
            "plural" if m.plural else _FORMS.get(m.determiner, "")
            for m in named
            if not m.collective
        ),
        collectives=common(
            m.collective for m in named if m.collective in _COLLECTIVES and (m.plural or unchanged)
        ),
        adjectives=common(word for m in mentions for word in m.adjectives if _is_usable(word)),
    )


def _is_usable(adjective: str) -> bool:
    """A scene can only bear out a modifier of its own, or `grassy` where there is grass."""
    return adjective in english.MODIFIERS or adjective.removesuffix("y") in english.STUFF
