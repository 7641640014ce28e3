import pytest
from hypothesis import given
from hypothesis import strategies as st

import nlgkit
from nlgkit import Entity, Item, Relation, Scene
from nlgkit.eval.grounding import VOC
from nlgkit.eval.inputs.aligning import make_corpus
from nlgkit.eval.report.marks import marks
from nlgkit.formats.triples import parse_line

BEAN = Scene(
    "1",
    (Entity("a", "Alan Bean", kind="name"), Entity("b", "1932-03-15", kind="value")),
    (Relation("a", "birthDate", "b"),),
)


def marked(text, item, *others):
    found = marks(text, item, make_corpus([item, *others]))
    edges = [0, *(edge for start, end, _ in found for edge in (start, end)), len(text)]
    assert edges == sorted(edges)
    return [(text[start:end], kind) for start, end, kind in found]


@pytest.mark.parametrize(
    ("scene", "text", "unsupported"),
    [
        ("<brown,dog>", "A tan puppy sleeps in a room.", []),
        ("<brown,dog>", "A purple dog and two Cats.", ["purple", "Cats"]),
        ("<brown,dog>", "A man with a hot dog.", ["man", "hot dog"]),
        ("<hot dog>", "A dog.", ["dog"]),
        ("<teddy bear>", "A teddy bear.", []),
        ("<gray,elephant>", "A couple of grey baby elephants at a bus stop.", []),
        ("<dog>", "A black and white photo of a dog.", []),
        ("<orange,cat>", "An orange cat.", []),
        ("<red panda>; <light blue,car>", "A red panda and a blue car.", []),
        ("<woman>", "A person.", []),
        ("<<cow>,eats grass in,<field>>", "A cow eats grass in a field.", []),
        (BEAN, "The astronaut Alan Bean was born on the 15th of March, 1932.", []),
        (BEAN, "Alan Bean was born in Paris in 1933. He is a player.", ["Paris", "1933"]),
        (BEAN, "Alan Bean has a red dog.", ["red dog"]),
    ],
)
def test_unsupported_words(scene, text, unsupported):
    scene = parse_line(scene) if isinstance(scene, str) else scene
    assert marked(text, Item("1", scene=scene)) == [(word, "unsupported") for word in unsupported]
    assert nlgkit.score([text], scenes=scene)["hallucination"].score == 100 * bool(unsupported)


def test_nouns_of_other_scenes_are_known():
    scores = nlgkit.score(["A quokka and wombats.", "A wombat."], scenes="<quokka>\n<wombat>")
    assert scores.by_item("hallucination") == {"1": 100, "2": 0}


def test_chair_counts_texts_and_mentions():
    texts = ["A puppy on a sofa with a pizza, under the sky.", "An orange cat."]
    scores = nlgkit.score(texts, boxes=[["dog", "sofa"], ["cat"]])
    assert (scores["chair-s"].score, scores["chair-i"].score) == (50, 25)


def test_chair_believes_the_references_too():
    scores = nlgkit.score(["A dog and a cat."], ["A kitten."], boxes=[["dog"]])
    assert scores["chair-s"].score == 0


def test_chair_judges_only_the_classes_that_pascal_marks():
    scores = nlgkit.score(["A pizza.", "A cow."], boxes=[sorted(VOC), ["dog"]])
    assert scores.by_item("chair-s") == {"1": 0, "2": 100}
    assert "classes:voc-20" in scores["chair-s"].signature


def test_asking_for_hallucination_with_boxes_brings_chair():
    scores = nlgkit.score(["A cat."], metrics="hallucination", scenes="<cat>", boxes=[["dog"]])
    assert {n: s.score for n, s in scores.items()} == {
        "hallucination": 0,
        "chair-s": 100,
        "chair-i": 100,
    }


def test_marks_of_all_kinds():
    item = Item(
        "1", ("The dog's couch, a cellphone, a cat.",), parse_line("<dog>; <couch>; <cell phone>")
    )
    assert marked("“Dog’s” sofa; cell phone & cat!", item) == [
        ("Dog’s", "exact"),
        ("sofa", "synonym"),
        ("cell phone", "synonym"),
        ("cat", "unsupported"),
    ]


def test_without_a_scene_the_boxes_decide():
    assert marked("A cat and a dog.", Item("1", objects=("dog",))) == [("cat", "unsupported")]


@given(
    st.text(), st.text(min_size=1).filter(str.strip), st.sampled_from(["thing", "name", "value"])
)
def test_any_text_and_any_noun(text, noun, kind):
    scene = Scene("1", (Entity("a", noun, (noun,), kind),), (Relation("a", noun, "a"),))
    marked(text, Item("1", (noun,), scene))
    assert not nlgkit.score([text], scenes=scene, boxes=[[noun]]).failures
