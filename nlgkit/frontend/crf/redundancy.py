"""Of the relations that the CRF finds true, those that a person would remark on.

The CRF judges each pair alone. Generators state every relation, so what repeats another goes.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from nlgkit.english import NOUNS
from nlgkit.frontend.evidence import category

# Beyond these, a description is a list.
MOST_RELATIONS = 8
MOST_NEIGHBOURS = 3
MOST_IN_A_PLACE = 2
MOST_ALIKE = 3
MOST_NEIGHBOURS_ALIKE = 2
MOST_VERBS = 2

SUPPORTS = ("on", "in")
# A thing says more as an object than stuff does, and stuff more than the scene node.
_BACKDROPS = {"stuff": 1, "place": 2}
_PERSONAL = ("accessory", "sports")
_SEATED = {("person", "furniture"), ("animal", "furniture")}


@dataclass(frozen=True)
class Claim:
    """A preposition node's winning label. `subject` and `object` are indices of object nodes."""

    node: int
    subject: int
    group: str
    object: int
    margin: float  # by how much it beat silence


@dataclass(frozen=True)
class Said:
    """A trait's winning label. Only a verb has a `target`."""

    node: int
    kind: str
    owner: int
    word: str
    target: int | None
    margin: float


def untold_traits(chosen: Sequence[Said]) -> dict[int, str]:
    """Whoever rides a horse is not also said to sit, and one racket is in one hand."""
    reasons = {}
    verbs: list[Said] = []
    for said in sorted((s for s in chosen if s.target is not None), key=lambda s: -s.margin):
        if any((other.owner, other.word) == (said.owner, said.word) for other in verbs):
            reasons[said.node] = "its subject already does that"
        elif any(other.target == said.target for other in verbs) and " " not in said.word:
            reasons[said.node] = "its object is someone else's"
        elif sum(other.owner == said.owner for other in verbs) >= MOST_VERBS:
            reasons[said.node] = "its subject does enough"
        else:
            verbs.append(said)
    busy = {said.owner for said in verbs}
    actions = (said for said in chosen if said.kind == "action" and said.owner in busy)
    return reasons | {said.node: "a verb says more" for said in actions}


def passed_over(
    claims: Iterable[Claim], nouns: Sequence[str], traits: Sequence[Said] = ()
) -> dict[int, str]:
    """The nodes whose claims go unsaid, each with the reason."""
    joined = {frozenset((said.owner, said.target)) for said in traits}

    def rank(claim: Claim) -> tuple[bool, int, bool, float]:
        backdrop = sum(
            _BACKDROPS.get(category(nouns[end]), 0) for end in (claim.subject, claim.object)
        )
        # The fork is in the bowl before it is on the table that holds them both.
        outermost = nouns[claim.object] == "dining table" and claim.group in SUPPORTS
        return claim.group not in SUPPORTS, backdrop, outermost, -claim.margin

    kept: list[Claim] = []
    reasons = {}
    for claim in sorted(claims, key=rank):
        if reason := _objection(claim, kept, nouns):
            reasons[claim.node] = reason
        else:
            kept.append(claim)  # even where a verb stands for it, since it rules out others
            if frozenset((claim.subject, claim.object)) in joined:
                reasons[claim.node] = "a verb says more"
    return reasons


def _objection(claim: Claim, kept: Sequence[Claim], nouns: Sequence[str]) -> str | None:
    def wording(other: Claim) -> tuple[str, str, str]:
        return nouns[other.subject], other.group, nouns[other.object]

    supporting = claim.group in SUPPORTS
    if reason := (_repeats_support if supporting else _repeats_neighbour)(claim, kept, nouns):
        return reason
    alike = sum(wording(other) == wording(claim) for other in kept)
    if alike >= (MOST_ALIKE if supporting else MOST_NEIGHBOURS_ALIKE):
        return "the like is said often enough"
    return "the scene has enough relations" if len(kept) >= MOST_RELATIONS else None


def _repeats_support(claim: Claim, kept: Sequence[Claim], nouns: Sequence[str]) -> str | None:
    """The rider is on the horse, so not also on the grass; and a street is its road."""
    noun = nouns[claim.object]
    carriers = [nouns[other.object] for other in kept if other.subject == claim.subject]
    if category(noun) == "sports" and any(other.object == claim.object for other in kept):
        return "a board carries one person"
    if category(noun) != "place":
        return "its subject is already on or in something" if carriers else None
    if any(category(carrier) not in _BACKDROPS for carrier in carriers):
        return "what its subject is on or in stands for both"
    if any(nouns[other.object] in NOUNS[noun].names for other in kept):
        return "the same is said in another word"
    there = [nouns[other.subject] for other in kept if other.object == claim.object]
    if len(there) >= MOST_IN_A_PLACE or nouns[claim.subject] in there:
        return "enough things are said to be there"
    return None


def _repeats_neighbour(claim: Claim, kept: Sequence[Claim], nouns: Sequence[str]) -> str | None:
    """Each thing needs one neighbour at most, and a cup on the table needs none."""
    if sum(other.group not in SUPPORTS for other in kept) >= MOST_NEIGHBOURS:
        return "enough neighbours are named"
    if kept and category(nouns[claim.subject]) == "stuff":
        return "scenery is related only where nothing else is"
    ends = {claim.subject, claim.object}
    placed = set()
    for other in kept:
        kinds = category(nouns[other.subject]), category(nouns[other.object])
        if other.group not in SUPPORTS:
            if other.subject == claim.subject:
                return "its subject already has a closer neighbour"
            placed |= {other.subject, other.object}
        elif other.subject in ends and kinds[1] not in _BACKDROPS:
            if kinds not in _SEATED:
                return "one of them is carried by something else"
            placed.add(other.subject)
        if other.object in ends and kinds[1] in _PERSONAL:
            return "one of them is with someone else"
    of_a_kind = nouns[claim.subject] == nouns[claim.object]
    if ends <= placed or (of_a_kind and ends & placed):
        return "other relations already place them"
    return None
