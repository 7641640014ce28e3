"""What one parsed caption says: the nouns that it mentions, and the phrases that join them."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING

from nlgkit.discourse.usage import BACKGROUND
from nlgkit.english import index

if TYPE_CHECKING:
    from spacy.tokens import Doc, Token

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


def _mentions(token: Token) -> list[NounUse]:
    if token.pos_ not in ("NOUN", "PROPN") or token.dep_ in ("compound", "amod", "poss"):
        return []
    pair = f"{token.nbor(-1).lower_} {token.lower_}" if token.i else ""
    meanings = _meanings(pair) or _meanings(token.lower_)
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
