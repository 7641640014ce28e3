"""The parsing potentials' counts: `amod` and `prep` dependencies between our words."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import product
from typing import TYPE_CHECKING

from nlgkit.english import COLOURS, index
from nlgkit.frontend.crf.counts import AND, Counts, Tally

if TYPE_CHECKING:
    from spacy.tokens import Doc, Token

# "A herd of sheep" and "on top of a table" speak of the noun after "of".
_PARTS = {"group", "herd", "flock", "pair", "bunch", "row", "lot", "number", "team", "body"} | {
    "top", "middle", "back", "patch", "slice", "piece", "plate", "front", "side", "edge",
}  # fmt: skip
# Words outside the 16 that still place their subject.
_IMPLIED = {"at": "near", "behind": "near", "along": "near", "outside": "near"} | {
    "down": "on", "onto": "on", "through": "in", "into": "in",
}  # fmt: skip
_BESIDE = {"front", "side", "edge"}  # "in front of a bus" is near it, not in it
_VERBS = {"ride": "on", "straddle": "on", "mount": "on", "hold": "near", "pet": "near"}
_NOMINAL = ("NOUN", "PROPN")


def count_parse(doc: Doc, counts: Counts, adjectives: Tally) -> None:
    """Adds one parsed line to the tallies."""
    for token in doc:
        if nouns := _nouns(token):
            words = list(_adjectives(token))
            adjectives.update(product(nouns, (word.lower_ for word in words if word.pos_ == "ADJ")))
            counts.modifiers.update(product(nouns, _modifiers(words)))
        if link := _link(token):
            subject, word, object = link
            counts.relations.update(product(_meant(subject), [word], _meant(object)))


def _nouns(token: Token) -> tuple[str, ...]:
    if token.pos_ not in _NOMINAL or token.dep_ in ("compound", "amod", "nmod"):
        return ()
    before = token.doc[token.i - 1].lower_ if token.i else ""
    return index.nouns_of(f"{before} {token.lower_}") or index.nouns_of(token.lower_)


def _meant(token: Token) -> tuple[str, ...]:
    if token.lower_ in _PARTS and (of := _child(token, "prep")) and of.lower_ == "of":
        whole = _child(of, "pobj")
        return _meant(whole) if whole else ()
    return _nouns(token)


def _adjectives(token: Token) -> Iterator[Token]:
    """The words before a noun that describe it. The parser calls many a colour a compound."""
    for child in token.lefts:
        if child.dep_ in ("amod", "compound", "nmod"):
            yield child
            yield from (word for word in child.conjuncts if child.i < word.i < token.i)


def _modifiers(words: list[Token]) -> list[str]:
    known = index.modifiers()
    found = list(dict.fromkeys(known[w.lower_] for w in words if w.lower_ in known))
    colours = [word for word in found if word in COLOURS]
    return [*found, AND.join(colours)] if len(colours) == 2 else found


def _link(token: Token) -> tuple[Token, str, Token] | None:
    """Subject, preposition and object, if this token is a preposition or a verb that means one."""
    if token.dep_ == "prep" and (object := _child(token, "pobj")):
        head = token.head
        word = index.prepositions().get(token.lower_) or _IMPLIED.get(token.lower_)
        if phrase := index.prepositions().get(f"{head.lower_} {token.lower_}"):  # "next to"
            word, head = phrase, head.head
        elif token.lower_ == "at" and head.lemma_ in ("look", "stare", "smile", "point"):
            return None
        if word and object.lower_ in _BESIDE:
            word = "near"
        subject = _placed(head)
    elif token.pos_ == "VERB" and (word := _VERBS.get(token.lemma_)):
        agent = _child(token, "agent")
        if agent:  # passive: "a horse ridden by a man"
            subject, object = _child(agent, "pobj"), _subject(token)
        else:
            subject, object = _subject(token), _child(token, "dobj")
    else:
        return None
    return (subject, word, object) if subject and word and object else None


def _placed(head: Token) -> Token | None:
    """What a preposition places: its noun, its verb's object, or else that verb's subject.

    So both "a man flies a kite in the sky" and "a kite is flown in the sky" place the kite.
    """
    if head.pos_ in _NOMINAL:
        return head
    return _child(head, "dobj") or _subject(head)


def _subject(verb: Token) -> Token | None:
    while True:
        if subject := _child(verb, "nsubj") or _child(verb, "nsubjpass"):
            return verb.head if subject.tag_ in ("WDT", "WP") else subject  # "a dog that lies"
        if verb.dep_ in ("acl", "relcl"):  # "a man riding on a horse"
            return verb.head
        if verb.dep_ not in ("conj", "xcomp", "advcl", "acomp", "advmod"):
            return None
        verb = verb.head


def _child(token: Token, dependency: str) -> Token | None:
    return next((child for child in token.children if child.dep_ == dependency), None)
