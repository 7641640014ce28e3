"""What holds for every built-in generator on any scene."""

import re
import subprocess
import sys
from functools import cache

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from nlgkit import Entity, Relation, Scene, discourse, english
from nlgkit.plugin.registry import Registry
from nlgkit.testing import GeneratorContract

ALL = ("triples", "glue", "template", "simplenlg", "compose")
PLANNERS = ("single", "grouped", "nested", "caption")
PAIRS = tuple(f"{realizer}:planner={planner}" for realizer in ALL[1:] for planner in PLANNERS)
THINGS = ("dog", "person", "sheep", "wine glass", "skis", "broccoli", "quokka", "hourglass", "猫")
STUFF = ("grass", "sky", "tree", "kitchen")
MODIFIERS = ("black", "white", "furry", "old")
PREPOSITIONS = tuple(word for group in english.PREPOSITIONS.values() for word in group.words)
PREDICATES = (*PREPOSITIONS, "behind", "chases", "sitting on", "birthPlace", "isPartOf", "has")
NUMBERS = {english.number_word(n): n for n in range(2, 13)}
ORDINALS = {english.ordinal(n): n for n in range(1, 13)}

modifiers = st.lists(st.sampled_from(MODIFIERS), max_size=2, unique=True)
pictured = st.one_of(
    st.tuples(st.sampled_from(THINGS[:2]), modifiers, st.just("thing")),
    st.tuples(st.sampled_from(THINGS), modifiers, st.just("thing")),
    st.tuples(st.sampled_from(STUFF), modifiers, st.just("stuff")),
)
named = st.one_of(
    st.tuples(st.sampled_from(("Alan Bean", "Ōsaka", "NASA")), st.just(()), st.just("name")),
    st.tuples(st.sampled_from(("1923", "83.2")), st.just(()), st.just("value")),
)
any_words = st.text(min_size=1, max_size=8).filter(str.strip)
strange = st.tuples(
    any_words,
    st.lists(st.text(max_size=4), max_size=2),
    st.sampled_from(("thing", "stuff", "name", "value")),
)


@st.composite
def scenes(draw, entities, predicates):
    drawn = draw(st.lists(entities, max_size=9))
    box = st.none() | st.tuples(*[st.integers(0, 50)] * 2, *[st.integers(50, 100)] * 2)
    found = [Entity(f"e{n}", *fields, box=draw(box)) for n, fields in enumerate(drawn)]
    ids = st.sampled_from([entity.id for entity in found] or [""])
    relations = st.lists(st.builds(Relation, ids, predicates, ids), max_size=10 if found else 0)
    return Scene("1", found, draw(relations) if found else (), size=(100, 100))


PHOTOS = scenes(pictured, st.sampled_from(PREPOSITIONS))
MIXED = scenes(pictured | named, st.sampled_from(PREDICATES))
STRANGE = scenes(strange | pictured, any_words | st.sampled_from(PREDICATES))


@cache
def generator(name):
    return Registry().generator(name)[1]


class TestEveryPair(GeneratorContract):
    @pytest.fixture(autouse=True, params=("triples", *PAIRS))
    def _each(self, request, monkeypatch):
        monkeypatch.setattr(type(self), "generator", request.param, raising=False)


@pytest.mark.parametrize("name", ["triples", *PAIRS])
@given(scene=PHOTOS | MIXED | STRANGE)
@settings(max_examples=30)
def test_any_scene_gives_a_text_and_always_the_same(name, scene):
    text = generator(name).generate(scene)
    assert text.strip()
    assert generator(name).generate(scene) == text


def test_the_text_does_not_depend_on_the_process():
    line = "<<black,furry,dog>,near,<white,old,dog>>; <<cat>,on,<mat>>; <<cow>,on,<mat>>; <red,cow>"
    script = (
        "from nlgkit.formats.triples import parse_line\n"
        "from nlgkit.plugin.registry import Registry\n"
        f"for name in {ALL}: print(Registry().generator(name)[1].generate(parse_line({line!r})))"
    )
    first, second = (
        subprocess.check_output([sys.executable, "-c", script], env={"PYTHONHASHSEED": seed})
        for seed in "12"
    )
    assert first == second


@pytest.mark.parametrize("name", ["triples", *(p for p in PAIRS if not p.endswith("caption"))])
@given(scene=PHOTOS | MIXED)
@settings(max_examples=30)
def test_no_entity_or_modifier_is_lost(name, scene):
    text = generator(name).generate(scene).lower()
    for entity in scene.entities:
        assert any(form.lower() in text for form in english.forms(entity.noun))
        assert all(modifier in text for modifier in entity.modifiers)


@pytest.mark.parametrize("inventory", [False, True])
@given(scene=PHOTOS)
def test_the_plan_states_each_relation_once(inventory, scene):
    plan = discourse.plan(scene, inventory=inventory)
    stated = [
        (subject.id, predicate.before, object.id)
        for statement in plan.statements
        for subject in statement.subject.entities
        for predicate in statement.predicates
        for object in predicate.object.entities
    ]
    kept = [(r.subject, r.predicate, r.object) for r in discourse.distinct_relations(scene)]
    if plan.setting:
        where = (plan.setting.preposition, plan.setting.place.entities[0].id)
        stated += [triple for triple in kept if triple[1:] == where]
    assert sorted(stated) == sorted(kept)


@pytest.mark.parametrize("inventory", [False, True])
@given(scene=PHOTOS)
def test_a_definite_phrase_always_means_the_same_entities(inventory, scene):
    meant = {}
    for statement in discourse.plan(scene, inventory=inventory).statements:
        for reference in (statement.subject, *(p.object for p in statement.predicates)):
            for mention in reference.mentions:
                if mention.determiner == "the":
                    entities = set(mention.entities)
                    assert meant.setdefault(str(mention), entities) == entities


@pytest.mark.parametrize("name", ["template", "simplenlg"])
@given(scene=PHOTOS)
def test_no_definite_phrase_is_ambiguous(name, scene):
    """Reads the text as a stranger would, knowing nothing of the plan."""
    nouns = {form: noun for noun in THINGS + STUFF for form in (noun, english.plural(noun))}
    before = "|".join((*NUMBERS, *ORDINALS, *MODIFIERS, "and", "to", r"(?:pair|piece|patch)\w* of"))
    pattern = rf"(?<!of )\bthe ((?:(?:{before}),? )*)({'|'.join(nouns)})\b"
    for match in re.finditer(pattern, generator(name).generate(scene).lower()):
        words = set(match[1].replace(",", "").split())
        fitting = [
            entity
            for entity in scene.entities
            if entity.noun == nouns[match[2]] and words & set(MODIFIERS) <= set(entity.modifiers)
        ]
        numbers = [table[word] for table in (NUMBERS, ORDINALS) for word in words & table.keys()]
        if words & ORDINALS.keys():
            assert len(fitting) >= max(2, *numbers), match[0]
        else:
            assert len(fitting) == (numbers[0] if numbers else 1), match[0]


FAULTS = {
    "article": r"\ba (old|hourglass)|\ban (?!old|hourglass)",
    "plural": r"\b(sheeps|persons|skiss|broccolis|grasses|glasss)\b",
    "agreement": r"\bthere are an? [^,]+(?<! and)\.$|\bthere is (two|three|four|five)\b",
    "leak": r"[_{}<>]|\bNone\b|birthPlace|isPartOf",
    "doubled word": r"\b(a|an|the|is|are|and|of|with) \1\b",
    "spacing": r" [,.]|  |,[,.]|\.\.",
    "sentence": r"^[a-z]|\. [a-z]|[^.]$",
}


@pytest.mark.parametrize("name", PAIRS)
@given(scene=PHOTOS | MIXED)
@settings(max_examples=30)
def test_no_text_has_a_common_fault(name, scene):
    text = generator(name).generate(scene)
    assert [kind for kind, pattern in FAULTS.items() if re.search(pattern, text)] == []


ODD_SCENES = {
    "forty people": (
        Scene("1", [Entity(str(n), "person") for n in range(40)]),
        r"people|person",
    ),
    "itself": (Scene("1", [Entity("a", "cat")], [Relation("a", "near", "a")]), r"\bcat\b"),
    "another script": (Scene("1", [Entity("a", "собака"), Entity("b", "собака")]), r"собака\b"),
    "empty": (Scene("1"), r"\bno|\bempty"),
}


@pytest.mark.parametrize("name", ALL)
@pytest.mark.parametrize("case", ODD_SCENES)
def test_odd_scenes_give_a_sensible_text(name, case):
    scene, expected = ODD_SCENES[case]
    text = generator(name).generate(scene).lower()
    assert re.search(expected, text)
    assert len(text.split()) <= 50
