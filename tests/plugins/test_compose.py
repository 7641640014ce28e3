import re
from functools import cache

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from nlgkit import Entity, Relation, Scene, UsageError, english, facts
from nlgkit.formats.triples import parse_line
from nlgkit.plugins.compose import Compose

compose = cache(Compose)
BIG, LEFT, RIGHT = (5, 5, 95, 95), (10, 30, 45, 80), (48, 30, 80, 80)
SPECK, GROUND, ABOVE = (40, 40, 46, 48), (0, 50, 100, 100), (0, 0, 100, 50)
CHAIN = "<<Ada>,worksAt,<Acme>>; <<Acme>,foundingYear,<1913>>"
STUFF = (*english.STUFF, *english.PLACES)


def photo(*entities, relations=""):
    """Entities as ("brown+horse", box), and relations by their places, as "0 on 1, 1 on 2"."""
    found = []
    for at, (words, box) in enumerate(entities):
        *modifiers, noun = words.split("+")
        found.append(Entity(str(at), noun, modifiers, "stuff" if noun in STUFF else "thing", box))
    related = [Relation(*words.split()) for words in relations.split(", ") if words]
    return Scene("1", found, related, size=(100, 100))


HORSE = photo(("brown+horse", LEFT), ("green+grass", GROUND), ("field", None), relations="0 on 1")
RIDER = photo(("person", (20, 10, 35, 50)), ("brown+horse", LEFT), relations="0 on 1")
PHOTOS = {
    "A brown horse in a field.": HORSE,
    "A person on a brown horse.": RIDER,
    "A close up of a black and white dog.": photo(("black+white+dog", BIG)),
    "A cat.": photo(("furry+cat", SPECK)),
    "Three sheep.": photo(("white+sheep", LEFT), ("black+sheep", RIGHT), ("sheep", SPECK)),
    "A white sheep.": photo(("white+sheep", LEFT), ("sheep", SPECK)),
    "Two people.": photo(*[("person", LEFT)] * 2, ("tie", SPECK)),
    "A group of people and a baseball bat.": photo(
        *[("person", LEFT)] * 5, ("baseball bat", SPECK)
    ),
    "A group of people.": photo(*[("person", LEFT)] * 40),
    "A living room with a brown couch and a window.": photo(
        ("brown+couch", LEFT), ("white+window", RIGHT), ("living room", None)
    ),
    "A red bus on the street.": photo(
        ("red+bus", LEFT), ("gray+road", GROUND), ("building", ABOVE), ("street", None)
    ),
    "A train with trees in the background.": photo(
        ("train", LEFT), ("road", GROUND), ("tree", ABOVE), relations="0 on 1"
    ),
    "A person with a tennis racket.": photo(("person", BIG), ("tennis racket", SPECK)),
    "Two people at a table.": photo(("person", LEFT), ("person", RIGHT), ("dining table", GROUND)),
    "A body of water with a blue sky in the background.": photo(
        ("water", GROUND), ("blue+sky", ABOVE)
    ),
    "A red building with trees in the background.": photo(
        ("red+building", LEFT), ("green+tree", BIG), ("sky", ABOVE)
    ),
    "A person on an elephant.": photo(("elephant", BIG), ("person", SPECK), relations="1 on 0"),
    "A glossy quokka in the grass.": photo(
        ("glossy+quokka", LEFT), ("grass", None), relations="0 on 1"
    ),
}


@pytest.mark.parametrize("text", PHOTOS)
def test_photos(text):
    assert compose().generate(PHOTOS[text]) == text


def test_only_those_who_ride_are_said_to():
    scene = photo(("person", LEFT), ("horse", LEFT), ("person", RIGHT), relations="0 on 1")
    assert compose().generate(scene) == "A person on a horse."


@pytest.mark.parametrize(
    ("line", "text"),
    [
        ("<<white,cloud>,in,<blue,sky>>", "A white cloud in a blue sky."),
        ("<<cow>,near,<tree>>; <<sheep>,near,<tree>>", "A cow and a sheep near a tree."),
        ("<<dog>,near,<couch>>; <<dog>,near,<chair>>", "A dog near a couch and a chair."),
        ("<<dog>,under,<couch>>; <<dog>,near,<cat>>", "A dog under a couch and near a cat."),
        ("<<couch>,near,<window>>; <<cat>,on,<couch>>", "A cat on a couch near a window."),
        ("<<sheep>,on,<grass>>; <<sheep#2>,on,<grass>>", "Two sheep on the grass."),
        ("<<brown,dog>,near,<dog#2>>", "A brown dog near another dog."),
        ("<<dog>,near,<dog>>", "A dog near itself."),
        ("<<quokka>,beside,<hourglass>>; <SUV>", "A quokka beside an hourglass, with an SUV."),
        ("<<black,tall,person>,behind,<skis>>", "A tall person behind skis."),
        ("<<brown,dog>,chases,<cat>>", "A brown dog chases a cat."),
        (
            "<<cup>,on,<shelf>>; <<cat>,under,<shelf>>",
            "A cat under a shelf, and a cup on the shelf.",
        ),
    ],
)
def test_written_triples_keep_their_relations(line, text):
    assert compose().generate(parse_line(line)) == text


def test_a_written_list_keeps_its_nouns():
    nouns = "potted plant", "sheep", "person", "bus", "wine glass", "knife"
    text = compose().generate(parse_line("; ".join(f"<{n}>; <{n}#2>" for n in nouns))).lower()
    for plural in ("potted plants", "sheep", "people", "buses", "wine glasses", "knives"):
        assert f"two {plural}" in text


def test_facts_are_all_stated():
    scene = parse_line("<<Ada>,birthPlace,<London>>; <<Ada>,birthDate,<1815-12-10>>")
    assert compose().generate(scene) == facts.realise(scene, facts.load_phrases(None))


@pytest.mark.parametrize(
    ("line", "text"),
    [
        ("<<Peru>,capital,<Lima>>", "Peru's capital is Lima."),
        ("<<Peru>,capital,<Lima>>", "The capital of Peru is Lima."),
        (CHAIN, "Ada works at Acme, which was founded in 1913."),
        (CHAIN, "Ada works at Acme. Acme was founded in 1913."),
    ],
)
def test_the_language_model_chooses_the_wording_and_the_plan_of_facts(model_of, line, text):
    assert Compose(model=model_of(text)).generate(parse_line(line)) == text


@pytest.mark.parametrize("scene", [HORSE, parse_line(CHAIN)])
def test_the_n_best_are_distinct_and_led_by_the_text(scene):
    ranked = compose().best(scene, n=3)
    assert len({candidate.text for candidate in ranked}) == len(ranked) > 1
    assert ranked == sorted(ranked, key=lambda candidate: -candidate.score)
    assert ranked[0].text == compose().generate(scene)
    shown = compose(n_best=3).generate(scene)
    assert shown.split("\n") == [f"{c.score:.4f}  {c.text}" for c in ranked]


def test_no_best_is_a_wrong_call():
    with pytest.raises(UsageError, match="n_best must be from 1"):
        Compose(n_best=0)


@st.composite
def scenes(draw):
    boxed = draw(st.booleans())
    nouns = st.sampled_from(sorted(english.NOUNS)) | st.sampled_from(("person", *STUFF))
    modifiers = st.lists(st.sampled_from(sorted(english.MODIFIERS)), max_size=2, unique=True)
    boxes = st.sampled_from((BIG, LEFT, RIGHT, SPECK, GROUND, None) if boxed else (None,))
    words = st.builds(lambda noun, said: "+".join((*said, noun)), nouns, modifiers)
    entities = draw(st.lists(st.tuples(words, boxes), min_size=1, max_size=6))
    places = st.integers(0, len(entities) - 1)
    relation = st.builds(
        "{} {} {}".format, places, st.sampled_from([*english.PREPOSITIONS]), places
    )
    return photo(*entities, relations=", ".join(draw(st.lists(relation, max_size=4))))


def said(words, text):
    return re.search(rf"\b({'|'.join(words)})\b", text, re.I)


@given(scenes(), st.booleans())
@settings(max_examples=300)
def test_one_sentence_with_no_object_colour_gender_or_verb_of_its_own(scene, verbs):
    text = compose(verbs=verbs).generate(scene)
    assert re.fullmatch(r"[A-Z][^.]+\.", text)
    own = {form for entity in scene.entities for form in english.forms(entity.noun)}
    own |= {word for entity in scene.entities for word in entity.modifiers}
    rest = re.sub(rf"\b({'|'.join(sorted(own, key=len, reverse=True))})\b", "", text.lower())
    assert not said([form for noun in english.NOUNS for form in english.forms(noun)], rest)
    assert not said([*english.MODIFIERS, *english.NOUNS["person"].cues, "men", "women"], rest)
    assert not said([f"{colour} (person|people)" for colour in english.COLOURS], text)
    assert not said([r"\w+ing", "parked"], rest)
