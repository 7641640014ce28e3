"""Actions, verbs, subtypes and clothes, from a scene to every generator's text and its scores."""

import json
from dataclasses import replace
from pathlib import Path

import pytest

import nlgkit
from nlgkit import Entity, InputError, Relation, Scene, discourse, english
from nlgkit.english.concepts import shipped
from nlgkit.formats.scenes import from_record, to_record
from nlgkit.plugin.registry import Registry

BOX, LOW = (10, 10, 60, 90), (10, 40, 80, 99)
SPECS = [
    f"{realizer}:planner={planner}"
    for realizer in ("template", "glue", "simplenlg", "compose")
    for planner in ("single", "grouped", "nested", "caption")
]


def photo(*entities, relations=""):
    found = [replace(entity, id=str(at)) for at, entity in enumerate(entities)]
    triples = [words.split() for words in relations.split(", ") if words]
    related = [Relation(w[0], " ".join(w[1:-1]), w[-1]) for w in triples]
    return Scene("1", found, related, size=(100, 100))


def thing(noun, box=BOX, *modifiers, **seen):
    return Entity("", noun, modifiers, box=box, **seen)


def place(noun):
    return Entity("", noun, kind="stuff")


DOG = photo(thing("dog", BOX, "white", action="running"), place("snow"), relations="0 in 1")
RIDER = photo(
    thing("person"),
    thing("bicycle", LOW, subtype="mountain bike"),
    thing("shirt", None, "red"),
    relations="0 riding 1, 0 wearing 2",
)
SHEEP = photo(thing("sheep", action="grazing"), thing("sheep", LOW, action="grazing"))
CAPTIONS = {
    "A white dog running in the snow.": DOG,
    "A person in a red shirt riding a mountain bike.": RIDER,
    "Two sheep grazing.": SHEEP,
    "Two sheep.": photo(thing("sheep", action="grazing"), thing("sheep", LOW, action="lying")),
    "A cat lying down.": photo(thing("cat", action="lying")),
    "A jet taking off.": photo(thing("airplane", subtype="jet", action="taking off")),
    "An SUV parked on the beach.": photo(
        thing("car", subtype="suv", action="parked"), place("beach"), relations="0 on 1"
    ),
    "A cow standing on a beach next to a bench.": photo(
        thing("cow", action="standing"),
        thing("bench", (60, 60, 80, 90)),
        place("beach"),
        relations="0 on 2",
    ),
    "A worker welding a pipe, with a wall.": photo(
        thing("wall", (0, 0, 100, 50)),
        thing("worker", (15, 10, 45, 90)),
        thing("pipe", (40, 50, 90, 65)),
        relations="1 welds 2",
    ),
    "A welder holding a torch.": photo(
        thing("welder"),
        thing("torch", (50, 50, 70, 70)),
        *(thing(noun, (95, 95, 96, 96)) for noun in ("bolt", "nut", "washer")),
        relations="0 holds 1, 2 behind 3",
    ),
}


def text_of(scene, spec):
    [output] = nlgkit.generate([scene], spec)
    assert not output.failure
    return output.text


@pytest.mark.parametrize("text", CAPTIONS)
def test_captions(text):
    assert text_of(CAPTIONS[text], "compose").replace("through", "in") == text


@pytest.mark.parametrize("spec", [*SPECS, "triples"])
def test_every_planner_and_realizer_states_all_that_was_seen_and_no_more(spec):
    scenes = [replace(scene, id=str(at)) for at, scene in enumerate((DOG, RIDER, SHEEP))]
    texts = {scene.id: text_of(scene, spec) for scene in scenes}
    scores = nlgkit.score(texts, scenes=scenes, metrics=["coverage", "hallucination"])
    assert (scores["coverage"].score, scores["hallucination"].score) == (100, 0), texts


@pytest.mark.parametrize("spec", SPECS)
def test_actions_as_users_write_them(spec):
    entities = [
        Entity("1", "robot", action="welds"),
        Entity("2", "cat", action="asleep"),
        Entity("3", "couch"),
        Entity("4", "Ann", kind="name", action="sit"),
    ]
    text = text_of(Scene("1", entities, [Relation("2", "on", "3")]), spec)
    for words in ("welding", "asleep on", "Ann is sitting"):
        assert words in text


def test_every_shipped_action_and_verb_makes_a_caption():
    compose = Registry().generator("compose")[1]
    for _, word, noun, other in (*shipped("action"), *shipped("verb")):
        scene = photo(thing(noun, action=word))
        if other:
            scene = photo(thing(noun), thing(other, LOW), relations=f"0 {word} 1")
        text = compose.generate(scene)
        assert f" {word}" in text, text
        assert " is " not in text, text


def test_no_verb_is_said_for_being_usual():
    assert text_of(photo(thing("person"), thing("horse", LOW), relations="0 on 1"), "compose") == (
        "A person on a horse."
    )


def test_verbs_can_be_forbidden():
    texts = [text_of(scene, "compose:verbs=false") for scene in (DOG, RIDER)]
    assert texts == ["A white dog in the snow.", "A person in a red shirt on a mountain bike."]


def test_a_users_planner_and_realizer_get_actions_unasked():
    scene = photo(*DOG.entities, thing("cat", action="sleeping"), relations="0 in 1")
    plan = discourse.arrange(scene, [scene.relations], also=scene.entities[2:])
    assert [english.sentence(str(statement)) for statement in plan.statements] == [
        "A white dog is running in snow.",
        "A cat is sleeping.",
    ]


@pytest.mark.parametrize(
    ("scene", "text", "coverage", "hallucination"),
    [
        (DOG, "A white dog runs through the snow.", 100, 0),
        (DOG, "A white dog sleeping in the snow.", 80, 0),
        (DOG, "A white dog running on a beach.", 60, 100),
        (DOG, "A white dog running in the snow, and a flamingo.", 100, 100),
        (RIDER, "A person wearing a red shirt rides a bike.", 600 / 7, 0),
    ],
)
def test_the_metrics_know_the_new_words(scene, text, coverage, hallucination):
    scores = nlgkit.score({"1": text}, scenes=[scene], metrics=["coverage", "hallucination"])
    assert scores["coverage"].score == pytest.approx(coverage)
    assert scores["hallucination"].score == hallucination


def test_only_scenes_that_need_it_are_written_in_format_2():
    for scene, version in ((RIDER, 2), (photo(thing("dog")), 1)):
        record = json.loads(json.dumps(to_record(scene)))
        assert (record["format"], from_record(record)) == (version, scene)


@pytest.mark.parametrize("own", [{"action": 3}, {"actions": ["run"]}, {"subtype": ""}])
def test_fields_of_a_users_own_in_format_1_are_still_passed_over(own):
    record = {"format": 1, "id": "1", "entities": [{"noun": "dog", **own}]}
    assert from_record(record).entities == (Entity("e1", "dog"),)
    if own != {"subtype": ""}:
        with pytest.raises(InputError, match="action"):
            from_record(record | {"format": 2})


def test_scenes_of_format_2_open():
    [output] = nlgkit.generate(Path(__file__).parents[1] / "samples/scenes-2.jsonl", "triples")
    assert output.text == "white sailboat sailing in ocean"


def test_verbs_are_judged_on_the_marked_pairs_of_the_test_rows(cli, tmp_path):
    def row(id, split, *verbs):
        ends = {"subject_box": BOX, "object": "bicycle", "object_box": LOW}
        return {"id": id, "split": split, "relations": [ends | {"verb": verb} for verb in verbs]}

    idle = replace(RIDER, relations=())
    scenes = [replace(s, id=id) for id, s in zip("abcd", (RIDER, RIDER, idle, RIDER), strict=True)]
    rows = [row("a", "test", "sit", "ride"), row("b", "test", "carry"), row("c", "test", "ride")]
    for name, records in (("s", map(to_record, scenes)), ("a", [*rows, row("d", "train", "ride")])):
        (tmp_path / f"{name}.jsonl").write_text("\n".join(map(json.dumps, records)))
    result = cli("accuracy", tmp_path / "s.jsonl", "--actions", tmp_path / "a.jsonl", "--json")
    figures = json.loads(result.out)
    assert (figures["verb_precision"], figures["verb_recall"]) == (50, 33.3)
