"""Who does what in a parsed caption, for the miners of text potentials and of concepts."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from spacy.tokens import Token

# "In front of a bus" is near it, not in it.
BESIDE = {"front", "side", "edge"}
# "A herd of sheep" and "on top of a table" speak of the noun after "of".
_PARTS = {"group", "herd", "flock", "pair", "bunch", "row", "lot", "number", "team", "body"} | {
    "top", "middle", "back", "patch", "slice", "piece", "plate", "front", "side", "edge",
}  # fmt: skip


def meant_noun(token: Token) -> Token:
    if token.lower_ in _PARTS and (of := child_of(token, "prep")) and of.lower_ == "of":
        whole = child_of(of, "pobj")
        return meant_noun(whole) if whole else token
    return token


def subject_of(verb: Token) -> Token | None:
    while True:
        if subject := child_of(verb, "nsubj") or child_of(verb, "nsubjpass"):
            return verb.head if subject.tag_ in ("WDT", "WP") else subject  # "a dog that lies"
        if verb.dep_ in ("acl", "relcl"):  # "a man riding on a horse"
            return verb.head
        if verb.dep_ not in ("conj", "xcomp", "advcl", "acomp", "advmod"):
            return None
        verb = verb.head


def child_of(token: Token, dependency: str) -> Token | None:
    return next((child for child in token.children if child.dep_ == dependency), None)
