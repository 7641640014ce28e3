"""From potentials and weights to what is said of a photo."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from nlgkit.frontend.crf.counts import AND
from nlgkit.frontend.crf.graph import Labelling, infer, weigh
from nlgkit.frontend.crf.potentials import Potentials
from nlgkit.frontend.crf.remarks import Claim, passed_over
from nlgkit.frontend.crf.weights import Weights


@dataclass(frozen=True)
class Decision:
    terms: Potentials  # weighted
    labelling: Labelling
    nouns: tuple[str, ...]
    modifiers: tuple[tuple[str, ...], ...]
    relations: tuple[Claim, ...]
    unsaid: Mapping[int, str]  # preposition nodes whose label is no remark, and why


def entity_id(node: int) -> str:
    return f"e{node + 1}"


def decide(potentials: Potentials, weights: Weights) -> Decision:
    terms = weigh(potentials, weights)
    labelling = infer(terms)
    nouns = tuple(node.nouns[at] for node, at in zip(terms.objects, labelling.nouns, strict=True))
    modifiers = tuple(
        tuple(node.modifiers[at].split(AND)) if at else ()
        for node, at in zip(terms.objects, labelling.modifiers, strict=True)
    )
    claims = list(_claims(terms, labelling))
    unsaid = passed_over(claims, nouns)
    relations = tuple(claim for claim in claims if claim.node not in unsaid)
    return Decision(terms, labelling, nouns, modifiers, relations, unsaid)


def _claims(terms: Potentials, labelling: Labelling) -> Iterator[Claim]:
    for node, (pair, at) in enumerate(zip(terms.pairs, labelling.prepositions, strict=True)):
        if at:
            group, forward = pair.prepositions[at]
            subject, object = (pair.first, pair.second) if forward else (pair.second, pair.first)
            text = pair.text[labelling.nouns[pair.first], at, labelling.nouns[pair.second]]
            margin = float(pair.geometry[at] + text - pair.geometry[0])
            yield Claim(node, subject, group, object, margin)
