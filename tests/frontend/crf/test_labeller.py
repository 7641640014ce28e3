"""Made-up scores through the whole CRF, with the shipped text potentials and weights."""

import math
from itertools import product

import numpy as np
import pytest

from nlgkit.english import MODIFIERS, NOUNS
from nlgkit.eval.accuracy import measure
from nlgkit.frontend.crf.energy import (
    SILENCE,
    TYPICAL_MODIFIER,
    TYPICAL_RELATION,
    Weights,
    build,
    infer,
    potentials,
    weigh,
)
from nlgkit.frontend.crf.labeller import Labeller
from nlgkit.frontend.crf.plausibility import modifier_fits
from nlgkit.frontend.crf.trws import minimise
from nlgkit.frontend.evidence import Evidence, Pair, Region
from nlgkit.frontend.vision.prepositions import Prepositions
from nlgkit.scene import Entity, Scene

SIZE = (400, 300)
LABELLER = Labeller()


def thing(labels, box=(0, 0, 50, 50), **modifiers):
    return Region(
        {labels: 0.99} if isinstance(labels, str) else labels, "thing", box, None, modifiers
    )


def stuff(noun, top, bottom):
    mask = np.zeros((15, 20), bool)
    mask[top // 20 : bottom // 20] = True
    return Region({noun: 0.99}, "stuff", (0, top, 400, bottom), mask)


def evidence(*regions):
    return Evidence(SIZE, regions, Prepositions().relate(regions, SIZE))


def facts(*regions):
    scene = LABELLER.label(evidence(*regions), "1")
    return {f"{a.noun} {word} {b.noun}" for a, word, b in scene.triples()}


def test_the_energy_is_equation_1(priors):
    w = Weights(alpha0=2, alpha1=0.5, beta0=1.1, beta1=0.7, beta2=0.9, gamma0=1.3, gamma1=1.7)
    regions = (thing("person"), thing("horse", brown=0.9), thing("dog"), thing("dog"))
    seen = Evidence(SIZE, regions, (Pair(0, 1, {"on": 0.8}, {}), Pair(2, 3, {"near": 0.06}, {})))
    brown = math.log(priors.modifier("horse", "brown") / TYPICAL_MODIFIER)
    on = math.log(priors.relation("person", "on", "horse") / TYPICAL_RELATION)
    f = 4 * 2 * 1.1 * math.log(0.99) + 3 * SILENCE + 2 * 0.7 * math.log(0.9) + 0.5 * 1.3 * brown
    g = 2 * 0.9 * math.log(0.8) + 0.5 * 1.7 * on + SILENCE
    solution = minimise(*build(weigh(potentials(seen, priors), w)))
    assert -solution.energy == pytest.approx(f + 2 / (4 - 1) * g)


def test_text_settles_close_rivals_and_the_image_clear_ones(priors):
    def mount(cow, horse, weights):
        regions = (thing("person"), thing({"cow": cow, "horse": horse}))
        seen = Evidence(SIZE, regions, (Pair(0, 1, {"on": 0.9}, {}),))
        return ["cow", "horse"][infer(weigh(potentials(seen, priors), weights)).nouns[1]]

    assert mount(0.52, 0.48, Weights(alpha1=0)) == "cow"
    assert mount(0.52, 0.48, Weights()) == "horse"
    assert mount(0.99, 0.01, Weights()) == "cow"


@pytest.mark.parametrize(
    ("noun", "scores", "modifiers"),
    [
        ("cow", {"green": 0.8, "brown": 0.7}, ("brown",)),
        ("cow", {"white": 0.9, "black": 0.7}, ("black", "white")),
        ("dog", {"white": 0.1, "black": 0.1, "furry": 0.4}, ()),
        ("person", {"black": 1.0, "shiny": 1.0}, ()),
        ("zebra", {"white": 1.0}, ()),
        ("road", {"green": 1.0, "furry": 1.0}, ()),
        ("orange", {"orange": 1.0}, ()),
        ("quokka", {"brown": 0.99}, ("brown",)),
        ("car", {"vintage": 0.9}, ("vintage",)),
    ],
)
def test_modifiers(noun, scores, modifiers):
    assert LABELLER.label(evidence(thing(noun, **scores)), "1").entities[0].modifiers == modifiers


def test_no_modifier_that_fits_is_unfit_by_the_measure():
    pairs = [pair for pair in product(NOUNS, MODIFIERS) if modifier_fits(*pair)]
    scenes = [
        Scene(str(at), (Entity("e", noun, (word,)),)) for at, (noun, word) in enumerate(pairs)
    ]
    assert measure(scenes, None, None)["unfit_modifiers"].percent == 0


def test_a_rider_is_on_the_horse_and_the_horse_on_the_grass():
    rider, horse = thing("person", (170, 60, 230, 190)), thing("horse", (110, 110, 300, 260))
    found = facts(rider, horse, stuff("grass", 160, 300), stuff("sky", 0, 160))
    assert found in ({"person on horse", f"horse {word} grass"} for word in ("on", "in"))


def test_only_what_flies_is_in_the_sky():
    box, sky, road = (150, 60, 250, 130), stuff("sky", 0, 240), stuff("road", 240, 300)
    assert facts(thing("airplane", box), sky, road) == {"airplane in sky"}
    assert facts(thing("bicycle", box), sky, road) == set()


def test_things_are_in_the_scene_node():
    room = Region({"living room": 0.9}, "stuff", None)
    couch, cat = thing("couch", (50, 120, 350, 280)), thing("cat", (150, 130, 240, 200))
    assert facts(couch, cat, room) == {"cat on couch", "couch in living room"}


@pytest.mark.parametrize(
    ("person", "noun", "box"),
    [
        ((150, 60, 200, 130), "motorcycle", (80, 120, 300, 270)),  # behind it
        ((150, 150, 180, 240), "horse", (80, 80, 300, 260)),  # before it
        ((200, 130, 230, 250), "bus", (20, 40, 330, 260)),  # waiting for it
        ((150, 40, 210, 270), "couch", (80, 150, 320, 260)),  # standing in front
    ],
)
def test_a_bystander_is_not_carried(person, noun, box):
    assert facts(thing("person", person), thing(noun, box)) <= {f"person near {noun}"}


def test_a_street_is_not_said_after_its_road():
    car, street = thing("car", (100, 150, 260, 230)), Region({"street": 0.9}, "stuff", None)
    assert facts(car, street) == {"car on street"}
    assert facts(car, street, stuff("road", 200, 300)) == {"car on road"}


def test_what_shares_a_table_is_not_also_near():
    cups = [thing("cup", (x, 140, x + 50, 200)) for x in (120, 175)]
    assert facts(*cups, thing("dining table", (40, 130, 360, 290))) == {"cup on dining table"}


def test_flowers_are_in_the_vase_that_they_rise_from():
    flowers, vase = thing("flower", (120, 20, 280, 160)), thing("vase", (170, 150, 230, 280))
    assert facts(flowers, vase) == {"flower in vase"}


def test_far_things_are_unrelated():
    assert facts(thing("dog", (10, 230, 70, 290)), thing("cat", (330, 20, 380, 60))) == set()


def test_a_crowd_keeps_everyone_and_few_relations():
    people = [
        thing("person", (x, y, x + 20, y + 55))
        for x in range(0, 400, 20)
        for y in range(0, 300, 60)
    ]
    scene = LABELLER.label(evidence(*people, stuff("road", 0, 300)), "crowd")
    assert len(scene.entities) == 101
    assert 0 < len(scene.relations) <= 8


def test_nothing_seen_is_an_empty_scene():
    assert LABELLER.label(evidence(), "blank") == Scene("blank", size=SIZE)
    assert "no nodes" in LABELLER.explain(evidence())


def test_the_explanation_gives_both_terms_of_winner_and_runner_up(tmp_path, priors):
    weights = tmp_path / "weights.json"
    weights.write_text("{}")
    regions = (thing("person"), thing({"cow": 0.52, "horse": 0.48}))
    text = Labeller(weights=weights).explain(
        Evidence(SIZE, regions, (Pair(0, 1, {"on": 0.9}, {}),))
    )
    rows = [" ".join(line.split()) for line in text.splitlines()]
    horse, cow = (
        f"{2 * math.log(priors.relation('person', 'on', noun) / TYPICAL_RELATION):+.2f}"
        for noun in ("horse", "cow")
    )
    assert rows[0] == "node winner image text runner-up image text"
    assert rows[3] == f"e2 object horse -0.73 {horse} cow -0.65 {cow}"
    assert rows[5] == f"e1-e2 preposition person e1 on horse e2 -0.21 {horse} none -2.00 +0.00"
