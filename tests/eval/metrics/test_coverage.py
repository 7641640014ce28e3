import pytest

import nlgkit
from nlgkit import Entity, Relation, Scene
from nlgkit.eval.metrics.faithfulness import stated_facts
from nlgkit.formats.triples import parse_line

DOG = "<<brown,dog>,on,<red,couch>>"


@pytest.mark.parametrize(
    ("triples", "text", "missed"),
    [
        (DOG, "A brown dog on a red couch.", ""),
        (DOG, "A tan puppy lies atop the red sofa.", ""),
        (DOG, "The dog is brown. It is on a couch, which is red.", ""),
        (DOG, "On the red couch is a brown dog.", ""),
        (DOG, "A red dog on a brown couch.", "brown dog, red couch"),
        (DOG, "The dog is red and the couch is brown.", "brown dog, dog on couch, red couch"),
        (DOG, "A red couch on a brown dog.", "dog on couch"),
        (DOG, "A brown dog near a red couch.", "dog on couch"),
        (DOG, "A brown dog. A cat is on a red couch.", "dog on couch"),
        (DOG, "A brown hot dog on a red couch.", "brown dog, dog, dog on couch"),
        ("<<cat>,under,<bench>>", "A bench is above a cat.", ""),
        ("<<cat>,under,<bench>>", "A bench is under a cat.", "bench above cat"),
        ("<<dog>,near,<couch>>; <<dog>,near,<chair>>", "A dog by a couch and a chair.", ""),
        ("<<dog>,near,<cat>>", "A dog and a cat are next to each other.", ""),
        ("<dog>; <dog#2>", "Two dogs.", ""),
        ("<dog>; <dog#2>", "A dog.", "several dog"),
        ("<<cow>,on,<grass>>", "A cow in a grassy field.", ""),
        ("<orange,cat>; <orange>", "An orange cat and an orange.", ""),
        ("<<tiny,quokka>,chases,<猫>>", "A tiny quokka is chasing a 猫.", ""),
        ("<<quokka>,chases,<cat>>", "A quokka and a cat.", "quokka chas cat"),
        ("<<dog>,in front of,<car>>", "A car is behind a dog.", ""),
    ],
)
def test_facts_missed(triples, text, missed):
    facts = stated_facts(text, parse_line(triples))
    assert ", ".join(sorted(" ".join(f) for f, stated in facts.items() if not stated)) == missed


BEAN = Scene(
    "1",
    (
        Entity("a", "Alan Bean", kind="name"),
        Entity("b", "1932-03-15", kind="value"),
        Entity("c", "United States", kind="name"),
    ),
    (Relation("a", "birthDate", "b"), Relation("a", "nationality", "c")),
)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Alan Bean, an American, was born on 15 March 1932.", 100),
        ("Alan Bean was born on March 15, 1932.", 50),
        ("Alan Bean, of the United States, was born on March 16, 1932.", 50),
        ("Alan Shepard, of the United States, was born on March 15, 1932.", 0),
    ],
)
def test_a_triple_of_names_needs_both_ends(text, expected):
    assert nlgkit.score([text], scenes=BEAN)["coverage"].score == expected


def test_an_empty_scene_has_nothing_to_cover():
    assert "empty" in nlgkit.score(["Nothing."], scenes=Scene("1"))["coverage"].reason
    both = nlgkit.score(["Nothing.", "A dog."], scenes=[Scene("0"), parse_line("<dog>")])
    assert both.by_item("coverage") == {"0": None, "1": 100}
    assert both["coverage"].score == 100


@pytest.mark.parametrize("generator", ["template", "simplenlg", "glue", "triples"])
def test_generators_that_state_everything_get_full_marks(generator):
    triples = f"{DOG}; <<black,dog#2>,near,<red,couch>>\n<<sheep>,under,<blue,sky>>; <skis>"
    scores = nlgkit.score(nlgkit.generate(triples, generator), scenes=triples)
    assert (scores["coverage"].score, scores["hallucination"].score) == (100, 0)


def test_a_noun_of_many_thousand_words_is_read():
    noun = "big " * 5_000 + "quokka"
    scene = Scene("1", [Entity("e1", noun)])
    assert stated_facts("big " * 5_000, scene) == {(noun,): False}
    assert stated_facts(f"A {noun}.", scene) == {(noun,): True}
