"""Of the relations that the CRF finds true, those that a person would remark on.

The CRF judges each pair alone. Generators state every relation, so what repeats another goes.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from nlgkit.crf.fit import category

# Beyond these, a description is a list.
MOST_RELATIONS = 8
MOST_IN_A_PLACE = 2
MOST_ALIKE = 3

_SUPPORTS = ("on", "in")


@dataclass(frozen=True)
class Claim:
    """A preposition node's winning label. `subject` and `object` are indices of object nodes."""

    node: int
    subject: int
    group: str
    object: int
    margin: float  # by how much it beat silence


def passed_over(claims: Iterable[Claim], nouns: Sequence[str]) -> dict[int, str]:
    """The nodes whose claims go unsaid, each with the reason."""

    def rank(claim: Claim) -> tuple[bool, int, float]:
        backdrop = {"stuff": 1, "place": 2}.get(category(nouns[claim.object]), 0)
        return claim.group not in _SUPPORTS, backdrop, -claim.margin

    kept: list[Claim] = []
    reasons = {}
    for claim in sorted(claims, key=rank):
        if reason := _objection(claim, kept, nouns):
            reasons[claim.node] = reason
        else:
            kept.append(claim)
    return reasons


def _objection(claim: Claim, kept: Sequence[Claim], nouns: Sequence[str]) -> str | None:
    def wording(other: Claim) -> tuple[str, str, str]:
        return nouns[other.subject], other.group, nouns[other.object]

    supports = {other.subject: other.object for other in kept if other.group in _SUPPORTS}
    if claim.group in _SUPPORTS:
        if claim.subject in supports:
            return "its subject is already on or in something"
        if category(nouns[claim.object]) == "place":
            there = [nouns[other.subject] for other in kept if other.object == claim.object]
            if len(there) >= MOST_IN_A_PLACE or nouns[claim.subject] in there:
                return "enough things are said to be there"
    else:
        ends = {claim.subject, claim.object}
        if any(end in supports and _is_thing(nouns[supports[end]]) for end in ends):
            if len({supports.get(end) for end in ends}) > 1:
                return "one of the two is placed by what it is on or in"
        neighbours = Counter(
            end
            for other in kept
            if other.group not in _SUPPORTS
            for end in (other.subject, other.object)
        )
        if any(other.subject == claim.subject and other.group not in _SUPPORTS for other in kept):
            return "its subject already has a closer neighbour"
        if all(neighbours[end] for end in ends):
            return "both already have closer neighbours"
    if sum(wording(other) == wording(claim) for other in kept) >= MOST_ALIKE:
        return "the like is said often enough"
    return "the scene has enough relations" if len(kept) >= MOST_RELATIONS else None


def _is_thing(noun: str) -> bool:
    return category(noun) not in ("stuff", "place")
