import json

import numpy as np
import pytest

from nlgkit import InputError, Settings, parse
from nlgkit.english import concepts as listed
from nlgkit.english.concepts import CONCEPT_KINDS, Concept
from nlgkit.frontend.model_files import SHIPPED
from nlgkit.frontend.training import student as teaching
from nlgkit.frontend.training.mentions import is_mentioned
from nlgkit.frontend.training.word_lists import check_concepts, parse_concept, read_concepts
from nlgkit.frontend.vision.student import CUES, VIEW, Student

SHIPPED_MODEL = Student.load(None)


def test_the_shipped_model_has_its_list_and_is_small():
    uses = SHIPPED_MODEL.words.uses
    assert sorted(uses) == list(read_concepts(listed.SHIPPED_LIST))
    words = {kind: {c.word for c in listed.shipped(kind)} for kind in CONCEPT_KINDS}
    assert len(words["setting"]) >= 150
    assert len(words["action"]) >= 60
    assert len(words["subtype"] | words["noun"]) >= 200
    assert {"riding", "holding", "sitting on", "feeding"} <= words["verb"]
    check_concepts([c for c in uses if c.kind != "setting"], uses)
    assert (SHIPPED / "concepts.npz").stat().st_size < 5e6


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Forklift", ("noun", "forklift")),
        ("welding", ("action", "welding", "person")),
        ("ceiling", ("noun", "ceiling")),
        ("setting: shop  floor", ("setting", "shop floor")),
        ("subtype\tchaise\tsofa", ("subtype", "chaise", "couch")),
        ('"action","sleeps","dogs",', ("action", "sleeping", "dog")),
        ("verb:driving:person:forklift", ("verb", "driving", "person", "forklift")),
    ],
)
def test_a_users_words(text, expected):
    assert parse_concept(text) == Concept(*expected)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("place:warehouse", "unknown kind of concept 'place'"),
        ("subtype:forklift", "like subtype:forklift:truck"),
        ("subtype:forklift:trukc", "Did you mean 'truck'"),
        ("subtype:welder:person", "a person gets no narrower name"),
        ("woman", "a person gets no narrower name"),
        ("dog", "finds 'dog' already"),
        ("verb:driving:person:zamboni", "unknown thing 'zamboni'"),
        ("12", "holds no word"),
    ],
)
def test_wrong_words(text, message):
    with pytest.raises(InputError, match=message):
        check_concepts([parse_concept(text)], [])


def test_a_fault_in_a_list_names_its_line(tmp_path):
    (tmp_path / "words.txt").write_text("Kind,Word\nforklift\n\nplace:dock\n", encoding="utf-16")
    with pytest.raises(InputError, match=r"words\.txt.*line 4"):
        list(read_concepts(tmp_path / "words.txt"))


@pytest.mark.parametrize(
    ("kind", "word", "caption", "expected"),
    [
        ("action", "running", "A dog runs.", True),
        ("action", "running", "A plane on a runway.", False),
        ("action", "lying", "A cat laying on a bed.", True),
        ("action", "playing soccer", "Boys play chess.", False),
        ("verb", "sitting on", "A man sits.", True),
        ("setting", "tennis court", "Two courts.", True),
        ("subtype", "double decker bus", "Double-decker buses.", True),
        ("subtype", "ram", "A ramp.", False),
    ],
)
def test_mentions(kind, word, caption, expected):
    assert is_mentioned(kind, word, [caption]) == expected


def test_mining():
    pytest.importorskip("en_core_web_sm", reason="needs spaCy's English model")
    from nlgkit.frontend.training.concept_words import mine
    from nlgkit.models.parser import parse_lines

    captions = [
        "A man is welding in the warehouse.",
        "A woman wearing an apron is holding a hammer.",
        "A sailboat is floating on the lake.",
        "A dog is in the background.",
    ]
    words = mine(parse_lines(captions * 3 + ["A cat is sleeping in a cave."]))
    assert set(words.uses) == {
        Concept("action", "welding", "person"),
        Concept("action", "floating", "boat"),
        Concept("setting", "warehouse"),
        Concept("setting", "lake"),
        Concept("garment", "apron"),
        Concept("noun", "hammer"),
        Concept("subtype", "sailboat", "boat"),
        Concept("verb", "holding", "person", "hammer"),
    }
    assert words.together["on", "lake", "boat"] == words.together["boat", "lake"] == 3


def test_the_map_learns_a_linear_teacher(tmp_path):
    rng = np.random.default_rng(0)
    seen = (rng.normal(size=(600, 8)) @ rng.normal(size=(8, VIEW))).astype(np.float32)
    taught = seen @ rng.normal(size=(VIEW, 16)).astype(np.float32)

    class Teacher:
        identity = "linear"

        def of_lessons(self, lessons):
            return taught[: len(lessons)]

        def of_words(self, words):
            return np.eye(16, dtype=np.float32)

    lessons = [teaching.Lesson(tmp_path, ((0, 0, 1, 1),), row[None]) for row in seen[:500]]
    student = teaching.fitted(SHIPPED_MODEL, lessons, Teacher())
    guessed = student.project(seen[500:]) @ student.texts.T + student.offsets
    np.testing.assert_allclose(guessed, taught[500:], atol=0.05)


def test_calibration_recovers_the_weights_that_made_the_captions():
    rng, true = np.random.default_rng(0), np.array([1.0, -0.5, 0, 0.3, 0.8, -2])
    nodes = []
    for _ in range(3000):
        cues = np.column_stack([rng.normal(size=(5, len(CUES) - 1)), np.ones(5)])
        odds = np.exp([0, *cues @ true])
        said = rng.choice(6, p=odds / odds.sum())
        nodes.append((cues, [said == at for at in range(1, 6)]))
    np.testing.assert_allclose(teaching._likeliest(nodes), true, atol=0.15)


@pytest.mark.usefixtures("neural")
def test_one_command_adds_a_word_that_is_then_seen(cli, photos):
    folder = photos(3)
    flags = "--word", "garment:spacesuit", "--word", "forklift", "--list", "words.tsv"
    result = cli("train", "concepts", *flags, "--photos", folder, "-o", "mine.npz")
    assert result.status == 0, result.err
    assert {"noun:forklift", "subtype:forklift:truck"} <= set(result.out.split())
    assert set(read_concepts(folder.with_name("words.tsv"))) > set(SHIPPED_MODEL.words.uses)
    alone = "--from", "mine.npz", "--alone", "--word", "subtype:espresso cup:cup"
    assert cli("train", "concepts", *alone, "-o", "cups.npz").status == 0
    scene = parse(folder / "02.jpg", settings=Settings(concepts="cups.npz"))[0]
    assert ("cup", "espresso cup") in [(e.noun, e.subtype) for e in scene.entities]


def test_wrong_calls(cli, tmp_path):
    assert "give captions" in cli("train", "concepts", "-o", tmp_path / "a.npz").err
    result = cli("parse", tmp_path, "--concepts", SHIPPED / "places.npz")
    assert result.status == 2


@pytest.mark.usefixtures("neural")
def test_a_model_that_stands_alone_learns_its_own_map(cli, photos, monkeypatch):
    folder = photos(6)
    rows = ({"id": f"{at:02}", "references": ["A tabby cat indoors."]} for at in range(6))
    (folder / "references.jsonl").write_text("\n".join(map(json.dumps, rows)))
    (folder / "actions.jsonl").write_text('{"id": "05", "split": "test", "relations": []}')
    (folder / "05.jpg").write_text("a test row's photo is never read")
    monkeypatch.setattr(teaching, "LEAST_PHOTOS", 5)
    monkeypatch.setattr(teaching, "LEAST_MENTIONS", 1)
    monkeypatch.setattr(teaching, "of_noun", lambda noun: "a thing")  # spares 95 texts
    words = "--word", "setting:indoors", "--word", "setting:beach"
    result = cli("train", "concepts", "--alone", *words, "--photos", folder, "-o", "own.npz")
    assert result.status == 0, result.err
    student = Student.load("own.npz")
    assert not np.allclose(student.mean, SHIPPED_MODEL.mean)
    scores = student.scores(("setting", "", ""), *np.zeros((2, teaching.AXES)))
    assert scores["indoors"] > 0.9 > 0.1 > scores["beach"]
