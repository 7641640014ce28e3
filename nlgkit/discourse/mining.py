"""`nlgkit train captions`: counts what captions mention, and the words that join two nouns."""

from __future__ import annotations

import os
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from nlgkit import english
from nlgkit.discourse.usage import (
    BACKGROUND,
    LOOSE_SENSES,
    SUPPORTS,
    CaptionUsage,
    NounUsage,
    PairUsage,
    back_off,
    save_usage,
    sense,
)
from nlgkit.english import concepts, index
from nlgkit.errors import InputError, UsageError
from nlgkit.formats.corpus import read_corpus
from nlgkit.formats.files import refuse_overwrite
from nlgkit.models.parser import parse_lines
from nlgkit.progress import Progress

if TYPE_CHECKING:
    from spacy.tokens import Doc, Token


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

_Parsed = tuple[list["NounUse"], list["Link"]]

# A word seen once may be a slip, the writer's or the parser's.
MIN_COUNT = 2
# The share of a verb's prepositions that must be "on", for it to mean "on" without one.
MIN_MOUNTING = 0.6

_SETTINGS = (*english.STUFF, *english.PLACES)
_ACTION = "(a verb alone)"

Pair = tuple[str, str]

# Fewer captions than these show no habit. An action needs more than a posture, since people
# write of it just when it is odd: few of those near a stop sign are holding it.
MIN_POSTURE_USES = 15
MIN_ACTION_USES = 50
# The verb's share of the captions that could contradict it...
MIN_AGREEMENT = 0.75
# ...and of all that have a verb, lest "sitting" be said of whoever watches television.
MIN_SHARE = 0.5
# Any one corpus with this many captions of the pair must itself agree this much.
MIN_VETO = 5
MIN_CORPUS_AGREEMENT = 2 / 3

# Postures and motions exclude each other, while "eating" says nothing against "sitting".
# Each stands with the verbs that imply it: a grazing horse is standing.
_POSTURES = {
    "standing": "stand graze",
    "sitting": "sit seat perch",
    "lying": "lie lay sleep rest lounge nap",
    "walking": "walk stroll",
    "running": "run gallop",
    "jumping": "jump leap",
    "swimming": "swim",
    "floating": "float",
    "flying": "fly soar",
    "riding": "ride race",
    "driving": "drive",
    "traveling": "travel move go come pass",
    "parked": "park stop dock",
}
_POSTURE_OF = {lemma: word for word, lemmas in _POSTURES.items() for lemma in lemmas.split()}


def train(
    corpora: Sequence[str | os.PathLike[str]],
    output: str | os.PathLike[str],
    *,
    progress: Progress | None = None,
) -> CaptionUsage:
    """Mine text files of one caption a line, and write the table for `compose:usage=FILE`."""
    if isinstance(corpora, str | os.PathLike) or not corpora:
        raise UsageError("give a list of one or more caption files to learn from")
    refuse_overwrite(output, corpora)
    usage = mine(_read(path, progress) for path in corpora)
    if not usage.nouns:
        raise InputError("no caption names a noun that nlgkit can see in a photo", corpora[0])
    save_usage(usage, Path(output))
    return usage


def mine(corpora: Iterable[Iterable[_Parsed]]) -> CaptionUsage:
    mentioned: dict[str, Counter[NounUse]] = defaultdict(Counter)
    linked: dict[Pair, dict[int, list[Link]]] = defaultdict(lambda: defaultdict(list))
    leads: Counter[str] = Counter()
    for source, captions in enumerate(corpora):
        for mentions, links in captions:
            for mention in mentions:
                mentioned[mention.noun][mention] += 1
            # People come first in most captions, which would hide the order among the rest.
            named = [mention.noun for mention in mentions]
            things = [noun for noun in named if noun != "person" and noun in english.NOUNS]
            first = [noun for noun in named if noun != "person"][:1]
            leads.update({*things[:1], *first})
            leads["person"] += named.count("person")
            for link in links:
                # "in the woods" is no evidence for "in a tree".
                is_named = link.object.name or link.object.noun not in english.STUFF
                if is_named and (
                    link.subject in english.NOUNS or link.object.noun in english.NOUNS
                ):
                    plain = _PLAINER.get(link.preposition, link.preposition)
                    pair = link.subject, link.object.noun
                    linked[pair][source].append(replace(link, preposition=plain))
    nouns = {noun: _noun(noun, seen, leads[noun]) for noun, seen in mentioned.items()}
    return CaptionUsage(nouns, _pair_usage(linked))


def _read(path: str | os.PathLike[str], progress: Progress | None) -> Iterator[_Parsed]:
    for count, doc in enumerate(parse_lines(read_corpus(path))):
        if progress and count % _REPORT_EVERY == 0:
            progress(f"Parsing {Path(path).name}", count, None)
        yield read_caption(doc)


def _noun(noun: str, seen: Counter[NounUse], leads: int) -> NounUsage:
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
        collectives=_common(
            m.collective for m in named if m.collective in _COLLECTIVES and (m.plural or unchanged)
        ),
        adjectives=_common(
            word for m in mentions for word in m.adjectives if word in english.MODIFIERS
        ),
    )


def _pair_usage(linked: dict[Pair, dict[int, list[Link]]]) -> dict[str, dict[str, PairUsage]]:
    """`linked[pair][corpus]` is the links that one corpus has for the pair."""
    pooled: dict[Pair, Counter[str]] = defaultdict(Counter)
    verbs: dict[Pair, dict[str, str]] = {}
    for pair, corpora in linked.items():
        mounting = _mounting([link for links in corpora.values() for link in links])
        joined = [[(_preposition(k, mounting), k) for k in links] for links in corpora.values()]
        words = [word for links in joined for word, _ in links if _is_kept(word)]
        # A concept has no category to speak for.
        for key in back_off(*pair)[: 3 if english.NOUNS.keys() >= set(pair) else 1]:
            pooled[key].update(words)
        verbs[pair] = _verbs(joined, setting=pair[1] in _SETTINGS)
    pairs: dict[str, dict[str, PairUsage]] = defaultdict(dict)
    for (subject, target), counts in sorted(pooled.items()):
        if kept := _common(counts.elements()):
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
        if phrase := _usual_phrase(alike):
            found[name] = f"{phrase.split()[0]} {name}" if merged else phrase
    return found


def _mounting(links: Sequence[Link]) -> set[str]:
    """The verbs that mean `on` even without it, as `ride` does before a horse."""
    taken: dict[str, Counter[str]] = defaultdict(Counter)
    for link in links:
        if link.preposition and _is_posture(link.lemma):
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
    governed = link.lemma and not _is_posture(link.lemma) and word in ("at", "on")
    return _ACTION if governed and link.object.noun not in _SETTINGS else word


def _common(words: Iterable[str]) -> dict[str, int]:
    counts = Counter(filter(None, words)).most_common()
    return {word: count for word, count in counts if count >= MIN_COUNT}


def _is_posture(lemma: str) -> bool:
    return lemma in _POSTURE_OF


def _usual_phrase(corpora: Sequence[Sequence[Link]]) -> str | None:
    """`standing in`, `riding`, or None where captions differ. The links are split by corpus."""
    links = [link for corpus in corpora for link in corpus if link.lemma]
    for verb, count in _uses(links).most_common(1):
        least = MIN_POSTURE_USES if verb in _POSTURES else MIN_ACTION_USES
        if count < max(least, MIN_AGREEMENT * _rivals(verb, links), MIN_SHARE * len(links)):
            return None
        # One corpus's habit is not a fact of the world: in Flickr30k, dogs are always running.
        if any(
            (rivals := _rivals(verb, corpus)) >= MIN_VETO
            and _uses(corpus)[verb] < MIN_CORPUS_AGREEMENT * rivals
            for corpus in corpora
        ):
            return None
        phrases = Counter(
            f"{link.verb} {link.preposition}".strip()
            for link in links
            if link.verb == verb or (link.lemma == verb and link.verb.endswith("ing"))
        )
        return max(phrases, key=phrases.__getitem__, default=None)
    return None


def _uses(links: Sequence[Link]) -> Counter[str]:
    return Counter(_POSTURE_OF.get(link.lemma, link.lemma) for link in links if link.lemma)


def _rivals(verb: str, links: Sequence[Link]) -> int:
    uses = _uses(links)
    return sum(uses[word] for word in _POSTURES) if verb in _POSTURES else uses.total()


# What one parsed caption says

_PREPOSITIONAL = {"prep", "advmod", "prt", "acomp", "pcomp"}
# "in front of", "on the side of": nouns that are part of a preposition.
_RELATIONAL = {"front", "top", "side", "middle", "edge", "back"}


@dataclass(frozen=True)
class NounUse:
    """`name` is singular, and empty for a narrower word such as `puppy`, which we may not use."""

    noun: str
    name: str
    plural: bool
    determiner: str
    collective: str  # the `herd` of `a herd of sheep`
    adjectives: tuple[str, ...]
    background: bool  # `trees in the background`


@dataclass(frozen=True)
class Link:
    """`sit`, `sitting`, `on`. Either the verb or the preposition may be empty."""

    subject: str
    lemma: str
    verb: str
    preposition: str
    object: NounUse


def read_caption(doc: Doc) -> tuple[list[NounUse], list[Link]]:
    found = {token.i: mentions for token in doc if (mentions := _mentions(token))}
    links = [
        Link(subject.noun, *_verb(verb), preposition, target)
        for at, subjects in found.items()
        for verb, preposition, head in _attached(doc[at])
        for subject in subjects
        for target in found.get(_content(head).i, ())
        if head.i > at
    ]
    return [mention for mentions in found.values() for mention in mentions], links


def _meanings(words: str) -> list[tuple[str, str, bool]]:
    """Each (noun, name, plural). A cue counts only where it can mean one noun alone."""
    readings = index.nouns().get(words, ())
    if len(readings) > 1:
        readings = tuple(reading for reading in readings if not reading.cue)
    return [(noun, "" if cue else name, plural) for noun, name, plural, cue in readings]


@cache
def _concepts() -> dict[str, tuple[str, str, bool]]:
    """The same for each form of a setting or a further noun."""
    words = (c.word for kind in ("setting", "noun") for c in concepts.shipped(kind))
    return {
        form: (word, word, form != word)
        for word in words
        if word not in english.NOUNS
        for form in (english.plural(word), word)
    }


def _mentions(token: Token) -> list[NounUse]:
    if token.pos_ not in ("NOUN", "PROPN") or token.dep_ in ("compound", "amod", "poss"):
        return []
    pair = f"{token.nbor(-1).lower_} {token.lower_}" if token.i else ""
    meanings = _meanings(pair) or _meanings(token.lower_)
    if concept := _concepts().get(pair) or (not _meanings(pair) and _concepts().get(token.lower_)):
        meanings.append(concept)
    if not meanings:
        return []
    words = [(child.dep_, child.lower_) for child in token.lefts]
    determiner = next((word for role, word in words if role in ("det", "nummod", "poss")), "")
    adjectives = tuple(word for role, word in words if role == "amod")
    whole = _whole(token)
    collective = "" if whole == token or determiner or whole.lower_ in _RELATIONAL else whole.lower_
    background = token.doc[token.i + 1 : token.i + 4].text == BACKGROUND
    return [NounUse(*word, determiner, collective, adjectives, background) for word in meanings]


def _verb(token: Token | None) -> tuple[str, str]:
    if token is None or token.lemma_ in ("be", "have"):
        return "", ""
    return token.lemma_.lower(), token.lower_


def _whole(token: Token) -> Token:
    """`herd`, for the `sheep` of `a herd of sheep`."""
    of = token.head
    return of.head if token.dep_ == "pobj" and of.lower_ == "of" and of.head.tag_ == "NN" else token


def _content(token: Token) -> Token:
    """`sheep`, for the `herd` of `a herd of sheep`."""
    if not _meanings(token.lower_):
        for of in token.rights:
            for noun in of.rights if of.lower_ == "of" else ():
                if noun.dep_ == "pobj" and not any(c.dep_ == "det" for c in noun.lefts):
                    return noun
    return token


def _attached(token: Token) -> Iterator[tuple[Token | None, str, Token]]:
    """Each (verb, preposition, noun) that is said of the token."""
    for noun in dict.fromkeys((token, _whole(token))):
        for preposition, target in _prepositions(noun):
            yield None, preposition, target
        verbs = [child for child in noun.rights if child.dep_ in ("acl", "relcl")]
        if noun.dep_ in ("nsubj", "nsubjpass"):
            verbs.append(noun.head)
        for verb in verbs:
            for target in verb.rights:
                if target.dep_ == "dobj":
                    yield verb, "with" if verb.lemma_ == "have" else "", target
            for preposition, target in _prepositions(verb):
                yield verb, preposition, target


def _prepositions(head: Token, start: int | None = None) -> Iterator[tuple[str, Token]]:
    for child in head.rights:
        if child.dep_ in _PREPOSITIONAL and (start is not None or child.lower_ != "of"):
            yield from _prepositions(child, child.i if start is None else start)
        elif child.dep_ == "pobj" and start is not None:
            if child.lower_ in _RELATIONAL:
                yield from _prepositions(child, start)
            else:
                yield head.doc[start : head.i + 1].text.lower(), child
