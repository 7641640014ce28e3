"""Made-up scores of concepts through the whole CRF, with the shipped counts and weights."""

import itertools
import random
from dataclasses import replace

import numpy as np
import pytest

from nlgkit.frontend.crf import trws
from nlgkit.frontend.crf.energy import Weights, build, load_weights, save_weights, weigh
from nlgkit.frontend.crf.labeller import Labeller
from nlgkit.frontend.evidence import Evidence, Region
from nlgkit.frontend.vision.prepositions import Prepositions
from nlgkit.scene import in_brief

LABELLER, SIZE = Labeller(), (100, 100)
LOWER = np.repeat([[False], [True]], [5, 5], axis=0).repeat(10, axis=1)
ROAD = Region({"road": 0.95}, "stuff", (0, 50, 100, 100), LOWER, doubtful=True)
SKY = Region({"sky": 0.95}, "stuff", (0, 0, 100, 100), np.ones((10, 10), bool))
RIDER, MOUNT = (42, 10, 58, 60), (20, 35, 80, 90)


def thing(noun, box=(30, 30, 70, 70), **scores):
    return Region({noun: 0.99}, box=box, **scores)


def setting(**scores):
    return Region(scores, "stuff", doubtful=True)


def evidence(*regions):
    return Evidence(SIZE, regions, Prepositions().relate(regions, SIZE))


def facts(*regions):
    scene = LABELLER.label(evidence(*regions), "1")
    related = [f"{in_brief(a)} {word} {in_brief(b)}" for a, word, b in scene.triples()]
    return related + [in_brief(entity) for entity in scene.unrelated()]


@pytest.mark.parametrize(
    ("regions", "expected"),
    [
        ([thing("dog", actions={"running": 0.8}), setting(snow=0.8)], ["dog (running) in snow"]),
        ([thing("dog", actions={"running": 0.2}), setting(snow=0.1)], ["dog"]),
        ([thing("boat", subtypes={"sailboat": 0.8}), setting(lake=0.8)], ["sailboat on lake"]),
        (
            [thing("bird", actions={"flying": 0.9}), setting(ocean=0.9)],
            ["bird (flying) over ocean"],
        ),
        ([thing("dog"), ROAD, setting(beach=0.8)], ["dog on beach"]),
        ([thing("dog"), ROAD, setting(beach=0.1)], ["dog on road"]),
        ([thing("airplane"), setting(kitchen=0.9)], ["airplane"]),
        ([thing("horse"), Region({"fence": 0.7}, doubtful=True)], ["horse", "fence"]),
        ([thing("person", garments={"red jacket": 0.9})], ["person wearing red jacket"]),
        ([thing("person", subtypes={"woman": 1.0})], ["person"]),
        ([thing("dog", garments={"hat": 1.0})], ["dog"]),
        ([thing("person", actions={"welding": 0.8})], ["person (welding)"]),
        (
            [
                thing("person", RIDER, actions={"sitting": 0.9}, verbs={1: {"riding": 0.7}}),
                thing("horse", MOUNT),
                setting(beach=0.9),
            ],
            ["person riding horse", "horse on beach"],
        ),
    ],
)
def test_scenes(regions, expected):
    assert facts(*regions) == expected


def test_no_airplane_flies_beside_people_on_the_ground():
    plane = thing("airplane", (5, 30, 75, 70), actions={"flying": 0.7, "parked": 0.2})
    assert facts(plane, SKY) == ["airplane (flying) in sky"]
    said = " ".join(facts(plane, thing("person", (70, 40, 82, 72)), SKY))
    assert "near" in said or "by" in said or "beside" in said
    assert "flying" not in said
    assert "in sky" not in said


def test_a_verb_needs_its_geometry():
    beside = thing("person", (78, 30, 92, 90), verbs={1: {"riding": 0.9}})
    assert "riding" not in " ".join(facts(beside, thing("horse", MOUNT)))


def test_a_subtype_goes_with_its_own_noun():
    rivals = Region({"cow": 0.5, "sheep": 0.45}, box=MOUNT, subtypes={"lamb": 0.99})
    [entity] = LABELLER.label(evidence(rivals), "1").entities
    assert (entity.noun, entity.subtype) in (("sheep", "lamb"), ("cow", None))


def test_each_node_has_a_line_in_the_explanation():
    person = thing("person", RIDER, actions={"sitting": 0.9}, garments={"helmet": 0.9})
    regions = (
        replace(person, verbs={1: {"riding": 0.7}}),
        thing("horse", MOUNT, subtypes={"pony": 0.2}),
    )
    further = Region({"fence": 0.7}, doubtful=True)
    text = LABELLER.explain(evidence(*regions, setting(beach=0.9, snow=0.05), further))
    rows = {" ".join(line.split()[:2]): line for line in text.splitlines()}
    assert "unsaid: a verb says more" in rows["e1 action"]
    assert rows["e2 subtype"].split()[2::3] == ["none", "pony"]
    for node, winner in [
        ("e1 garment", "helmet"),
        ("e1-e2 verb", "riding"),
        ("e3 setting", "beach"),
    ]:
        assert rows[node].split()[2] == winner
    assert rows["e4 noun"].split()[2] == "fence"


def test_inference_finds_the_least_energy():
    found = 0
    for seed in range(30):
        rng = random.Random(seed)

        def scores(words, rng=rng):
            return {word: rng.uniform(0.1, 0.9) for word in words.split()}

        dog = Region(scores("dog sheep"), box=MOUNT, actions=scores("running swimming"))
        regions = dog, ROAD, setting(**scores("beach kitchen"))
        unaries, edges = build(weigh(LABELLER.potentials(evidence(*regions)), Weights()))
        every = itertools.product(*(range(len(costs)) for costs in unaries))
        least = min(trws.energy(unaries, edges, labels) for labels in every)
        found += trws.minimise(unaries, edges).energy <= least + 1e-6
    assert found >= 29


def test_weights_of_concepts_are_kept_and_otherwise_the_shipped_ones(tmp_path):
    weights = Weights().having("action", 3.0, 0.25)
    save_weights(weights, tmp_path / "w.json")
    assert load_weights(tmp_path / "w.json") == weights
    assert weights.of("action") == (3.0, 0.25)
    assert weights.of("verb") == LABELLER._weights.of("verb")
