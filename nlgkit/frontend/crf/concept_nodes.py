"""The nodes beyond the paper's: what a thing is, does and wears, and what fits the setting."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping
from dataclasses import replace
from itertools import product

import numpy as np

from nlgkit.english import COLOURS
from nlgkit.english.concepts import Concept, ConceptKind
from nlgkit.frontend.crf import plausibility
from nlgkit.frontend.crf.affinities import Affinities
from nlgkit.frontend.crf.energy import NONE, Coupling, Node, Potentials, Trait
from nlgkit.frontend.evidence import Evidence, Pair, Region, area, category, contenders, shared_area

# Only a thing of this share of the largest one's area has a say in the setting.
PROMINENT = 0.25
# A subtype or a verb's object that is not there makes its word false too. These are a thing's
# scores, and what is left of the word's.
TRUST = (0.85, 0.98), (0.6, 1.0)
# From this score, two things stand side by side, or one carries the other.
BESIDE, CARRIED = 0.25, 0.08
# The share of a thing's box that lies in its holder's. What is laid on a table overlaps anyone.
IN_HAND, IN_HAND_AT_TABLE = 0.15, 0.9
_LAID = ("tableware", "food")


def with_concepts(paper: Potentials, evidence: Evidence, affinities: Affinities) -> Potentials:
    """Adds a node for each kind of concept that a region has scores for, and the text terms."""
    graph = _ConceptNodes(paper, evidence, affinities)
    for at, region in enumerate(evidence.regions):
        graph.add_traits(at)
        if paper.objects[at].kind:
            graph.add_scenery(at)
        for target, scores in region.verbs.items():
            graph.add_verb(at, target, scores)
    graph.add_footing()
    return replace(paper, traits=tuple(graph.traits), links=tuple(graph.links))


def undyed(garment: str) -> tuple[tuple[str, ...], str]:
    """`red shirt` as its modifiers and its noun."""
    colour, _, noun = garment.partition(" ")
    return ((colour,), noun) if noun and colour in COLOURS else ((), garment)


def prominent(evidence: Evidence) -> list[int]:
    """The things that the photo is of, the largest first."""
    areas = {
        at: area(r.box) for at, r in enumerate(evidence.regions) if r.kind == "thing" and r.box
    }
    ranked = sorted(areas, key=lambda at: -areas[at])
    return [at for at in ranked if areas[at] >= PROMINENT * areas[ranked[0]]]


class _ConceptNodes:
    def __init__(self, paper: Potentials, evidence: Evidence, affinities: Affinities) -> None:
        self._paper, self._evidence, self._affinities = paper, evidence, affinities
        self._prominent = prominent(evidence)
        self._pairs = {frozenset((p.first, p.second)): p for p in evidence.pairs}
        self.traits: list[Trait] = []
        self.links: list[Coupling] = []

    def add_traits(self, at: int) -> None:
        region, usual = self._evidence.regions[at], self._affinities.usual

        def subtype(noun: str, word: str) -> float:
            fits = noun == region.noun or self._affinities.has(Concept("subtype", word, noun))
            return usual("subtype", word, noun) if fits and noun != "person" else -math.inf

        def garment(noun: str, word: str) -> float:
            return usual("garment", undyed(word)[1]) if noun == "person" else -math.inf

        def action(noun: str, word: str) -> float:
            fits = noun == region.noun or self._affinities.has(Concept("action", word, noun))
            return usual("action", word, noun) if fits else -math.inf

        self._add("subtype", at, _trusted(region.subtypes, region), subtype)
        self._add("action", at, region.actions, action)
        self._add("garment", at, region.garments, garment)

    def add_verb(self, at: int, target: int, scores: Mapping[str, float]) -> None:
        subject, object = (self._evidence.regions[end] for end in (at, target))
        scores = _trusted(scores, object) if object.box else scores
        if object.box and self._geometry(at, target, "on", "in") < CARRIED:
            scores = {verb: s for verb, s in scores.items() if not plausibility.is_mounting(verb)}
        if subject.box and object.box:
            held = shared_area(subject.box, object.box) / max(area(object.box), 1e-9)
            if held < (IN_HAND_AT_TABLE if category(object.noun) in _LAID else IN_HAND):
                scores = {v: s for v, s in scores.items() if not plausibility.is_handling(v)}

        def text(noun: str, verb: str) -> float:
            usual = self._affinities.usual("verb", verb, noun, object.noun)
            return usual if noun == subject.noun else -math.inf

        if node := self._add("verb", at, scores, text, target):
            # The scores are of the object's likeliest noun, and of no rival.
            self._link("verb", ("object", target), node, lambda noun, _: _fit(noun == object.noun))

    def add_scenery(self, at: int) -> None:
        """A setting or further noun must suit each kind of prominent thing."""
        kind = self._paper.objects[at].kind
        assert kind
        things = {self._evidence.regions[thing].noun: thing for thing in self._prominent[::-1]}

        def affinity(noun: str, scenery: str) -> float:
            return self._affinities.affinity(noun, scenery) / len(things)

        for thing in things.values():
            self._link(kind, ("object", thing), ("object", at), affinity)
        for other, region in enumerate(self._evidence.regions):
            if kind == "setting" and region.doubtful and region.kind == "stuff" and region.box:
                self._link(kind, ("object", other), ("object", at), _ground)

    def add_footing(self) -> None:
        """An action must suit the setting, and what its doer is on, in or beside."""
        settings = [at for at, node in enumerate(self._paper.objects) if node.kind == "setting"]
        for number, trait in enumerate(self.traits):
            if trait.kind != "action":
                continue
            node: Node = ("trait", number)
            for setting in settings if trait.owner in self._prominent else ():
                self._link("action", node, ("object", setting), self._affinities.affinity)
            owner: Node = ("object", trait.owner)
            if is_grounded := self._is_grounded(trait.owner):
                self._link("action", owner, node, lambda _, a: _fit(a not in plausibility.ALOFT))
            for at, pair in enumerate(self._paper.pairs):
                if trait.owner in (pair.first, pair.second):
                    placed = self._placed(trait.owner, at)
                    self._link("action", node, ("pair", at), placed)
                    if is_grounded:  # a noun, taken as an action, is one that stays on the ground
                        self._link("action", owner, ("pair", at), placed)

    def _placed(self, doer: int, at: int) -> Callable[[str, str], float]:
        pair = self._paper.pairs[at]
        other = self._evidence.regions[pair.second if doer == pair.first else pair.first].noun

        def text(action: str, label: str) -> float:
            group, forward = pair.prepositions[int(label)]
            is_own = forward == (doer == pair.first) or group == "near"
            return _fit(not is_own or plausibility.action_fits(action, group, other))

        return text

    def _is_grounded(self, at: int) -> bool:
        """A vehicle beside people or cars is on the ground with them. A bird need not be."""
        regions = self._evidence.regions
        return plausibility.is_vehicle(regions[at].noun) and any(
            plausibility.is_earthbound(region.noun) and self._geometry(at, other, "near") >= BESIDE
            for other, region in enumerate(regions)
        )

    def _geometry(self, subject: int, object: int, *groups: str) -> float:
        pair = self._pairs.get(frozenset((subject, object))) or Pair(subject, object, {}, {})
        scores = pair.forward if pair.first == subject else pair.backward
        return max(scores.get(group, 0.0) for group in groups)

    def _add(
        self,
        kind: ConceptKind,
        owner: int,
        scores: Mapping[str, float],
        text: Callable[[str, str], float],
        target: int | None = None,
    ) -> Node | None:
        if not (words := contenders(scores)):
            return None
        image = np.log([1.0, *(scores[word] for word in words)])
        self.traits.append(Trait(kind, owner, target, (NONE, *words), image))
        node: Node = ("trait", len(self.traits) - 1)
        self._link(kind, ("object", owner), node, text, needed=True)
        return node

    def _link(
        self,
        kind: ConceptKind,
        first: Node,
        second: Node,
        text: Callable[[str, str], float],
        needed: bool = False,
    ) -> None:
        """`none` goes with anything, unless the second node is said of the first."""
        needed |= kind == "verb"
        rows, columns = map(replace(self._paper, traits=tuple(self.traits)).labels, (first, second))
        table = [
            0.0 if b == NONE else _fit(not needed) if a == NONE else text(a, b)
            for a, b in product(rows, columns)
        ]
        if any(table):
            self.links.append(Coupling(kind, first, second, np.reshape(table, (len(rows), -1))))


def _trusted(scores: Mapping[str, float], region: Region) -> dict[str, float]:
    trust = float(np.interp(max(region.labels.values()), *TRUST))
    return {word: trust * score for word, score in scores.items()}


def _ground(stuff: str, setting: str) -> float:
    return _fit(plausibility.ground_fits(stuff, setting))


def _fit(fits: bool) -> float:
    return 0.0 if fits else -math.inf
