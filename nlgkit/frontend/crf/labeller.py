"""Evidence in, Scene out."""

from __future__ import annotations

import math

from nlgkit.formats.text import PathLike
from nlgkit.frontend.crf.decision import decide, entity_id
from nlgkit.frontend.crf.explanation import explanation
from nlgkit.frontend.crf.potentials import potentials
from nlgkit.frontend.crf.priors import load_priors
from nlgkit.frontend.crf.weights import SHIPPED_WEIGHTS, load_weights
from nlgkit.frontend.evidence import Evidence
from nlgkit.scene import Entity, Relation, Scene

# Scores are written to this many decimals, so that scene files compare well.
DECIMALS = 3


class Labeller:
    """The CRF. `priors` and `weights` are files from `nlgkit train priors` and `train crf`."""

    def __init__(self, priors: PathLike | None = None, weights: PathLike | None = None) -> None:
        self._priors = load_priors(priors)
        self._weights = load_weights(weights or SHIPPED_WEIGHTS)

    def label(self, evidence: Evidence, id: str, image: str | None = None) -> Scene:
        """The scene of least energy. Entity `eN` is region N, counted from 1."""
        unweighted = potentials(evidence, self._priors)
        decision = decide(unweighted, self._weights)
        nouns = decision.nouns
        entities = tuple(
            Entity(
                entity_id(at),
                nouns[at],
                decision.modifiers[at],
                region.kind,
                region.box,
                round(float(region.labels[nouns[at]]), DECIMALS),
            )
            for at, region in enumerate(evidence.regions)
        )
        relations = []
        for claim in sorted(decision.relations, key=lambda claim: (claim.subject, -claim.margin)):
            word = self._priors.word(nouns[claim.subject], claim.group, nouns[claim.object])
            label = decision.labelling.prepositions[claim.node]
            score = round(math.exp(unweighted.pairs[claim.node].geometry[label]), DECIMALS)
            relations.append(
                Relation(entity_id(claim.subject), word, entity_id(claim.object), score)
            )
        return Scene(id, entities, tuple(relations), image, evidence.size, evidence.precision)

    def explain(self, evidence: Evidence) -> str:
        """A table of each node's winner and runner-up, with their image and text terms."""
        return explanation(decide(potentials(evidence, self._priors), self._weights))
