"""Evidence in, Scene out: what the labelling of least energy says of a photo."""

from __future__ import annotations

import math
from itertools import count

from nlgkit.formats.text import PathLike
from nlgkit.frontend.concepts import Words
from nlgkit.frontend.crf.affinities import Affinities
from nlgkit.frontend.crf.concept_nodes import prominent, undyed, with_concepts
from nlgkit.frontend.crf.decision import Decision, decide, entity_id
from nlgkit.frontend.crf.energy import NONE, SHIPPED_WEIGHTS, Potentials, load_weights, potentials
from nlgkit.frontend.crf.explanation import explanation
from nlgkit.frontend.crf.plausibility import ALOFT, is_mounting
from nlgkit.frontend.crf.priors import load_priors
from nlgkit.frontend.crf.redundancy import MOST_ALIKE, MOST_IN_A_PLACE, SUPPORTS
from nlgkit.frontend.evidence import Evidence
from nlgkit.frontend.settings import Settings
from nlgkit.scene import Entity, Relation, Scene

# Scores are written to this many decimals, so that scene files compare well.
DECIMALS = 3


class Labeller:
    """The CRF. Its files are from `nlgkit train priors`, `train crf` and `train concepts`."""

    def __init__(
        self,
        priors: PathLike | None = None,
        weights: PathLike | None = None,
        concepts: PathLike | None = None,
    ) -> None:
        self._priors = load_priors(priors)
        self._weights = load_weights(weights or SHIPPED_WEIGHTS)
        self._affinities = Affinities(Words.load(concepts))

    @classmethod
    def of(cls, settings: Settings) -> Labeller:
        return cls(settings.priors, settings.crf, settings.concepts)

    def potentials(self, evidence: Evidence) -> Potentials:
        paper = potentials(evidence, self._priors)
        return with_concepts(paper, evidence, self._affinities)

    def label(self, evidence: Evidence, id: str, image: str | None = None) -> Scene:
        """The scene of least energy. Entity `eN` is region N, counted from 1; clothes follow."""
        unweighted = self.potentials(evidence)
        decision = decide(unweighted, self._weights)
        nouns = decision.nouns
        entities = [
            Entity(
                entity_id(at),
                nouns[at],
                decision.modifiers[at],
                region.kind,
                region.box,
                round(float(region.labels[nouns[at]]), DECIMALS),
                decision.word("subtype", at),
                decision.word("action", at),
            )
            for at, region in enumerate(evidence.regions)
            if nouns[at] != NONE
        ]
        relations = []

        def relate(subject: int, word: str, object: int, potential: float) -> None:
            score = round(math.exp(potential), DECIMALS)
            relations.append(Relation(entity_id(subject), word, entity_id(object), score))

        for claim in sorted(decision.relations, key=lambda claim: (claim.subject, -claim.margin)):
            word = self._priors.word(nouns[claim.subject], claim.group, nouns[claim.object])
            label = decision.labelling.prepositions[claim.node]
            relate(claim.subject, word, claim.object, unweighted.pairs[claim.node].geometry[label])
        clothes = count(len(nouns))
        for said in decision.traits:
            potential = unweighted.traits[said.node].image[decision.labelling.traits[said.node]]
            if said.target is not None:
                relate(said.owner, said.word, said.target, potential)
            elif said.kind == "garment":
                relate(said.owner, "wearing", at := next(clothes), potential)
                colours, noun = undyed(said.word)
                entities.append(Entity(entity_id(at), noun, colours, score=relations[-1].score))
        for at, node in enumerate(unweighted.objects):
            if node.kind == "setting" and nouns[at] != NONE:
                for thing in _located(evidence, decision):
                    is_up = decision.word("action", thing) in ALOFT
                    word = (
                        "over" if is_up else self._affinities.preposition(nouns[thing], nouns[at])
                    )
                    relate(thing, word, at, node.detector[decision.labelling.nouns[at]])
        return Scene(
            id, tuple(entities), tuple(relations), image, evidence.size, evidence.precision
        )

    def explain(self, evidence: Evidence | Scene) -> str:
        """A table of each node's winner and runner-up, with their image and text terms."""
        if isinstance(evidence, Scene):
            return "The front end wrote this scene itself, so the CRF did not run."
        return explanation(decide(self.potentials(evidence), self._weights))


def _located(evidence: Evidence, decision: Decision) -> list[int]:
    """The things that are said to be in the setting. A rider is there by being on the horse."""
    things = [at for at in prominent(evidence) if decision.nouns[at] != NONE]
    carried = {c.subject for c in decision.relations if c.group in SUPPORTS and c.object in things}
    carried |= {s.owner for s in decision.traits if s.target in things and is_mounting(s.word)}
    held = {s.target for s in decision.traits if s.target is not None and not is_mounting(s.word)}
    free = [at for at in things if at not in carried and at not in held] or things[:1]
    kinds = list(dict.fromkeys(decision.nouns[at] for at in free))[:MOST_IN_A_PLACE]
    return [at for at in free if decision.nouns[at] in kinds][:MOST_ALIKE]
