import json
from dataclasses import replace
from pathlib import Path

import pytest

from nlgkit import InputError, ModelError
from nlgkit.discourse.mining import Link, NounUse, mine, read_caption, train
from nlgkit.discourse.usage import load_usage, save_usage
from nlgkit.formats.triples import parse_line
from nlgkit.plugins.compose import Compose

SAMPLE = Path(__file__).parents[1] / "samples" / "usage-1.json"


def parsed(text):
    """Each word as `word/TAG/head's index/role`, with `/lemma` where that differs."""
    spacy = pytest.importorskip("spacy")
    rows = [[*token.split("/"), token.split("/")[0]][:5] for token in text.split()]
    words, tags, heads, roles, lemmas = map(list, zip(*rows, strict=True))
    return spacy.tokens.Doc(
        spacy.vocab.Vocab(lex_attr_getters={spacy.attrs.LOWER: str.lower}),
        words=words,
        tags=tags,
        pos=["NOUN" if tag.startswith("NN") else "X" for tag in tags],
        heads=[int(head) for head in heads],
        deps=roles,
        lemmas=lemmas,
    )


def mention(noun):
    return NounUse(noun, noun, False, "a", "", (), False)


def captions(subject, target, **uses):
    """`stand_in=3` is three captions of the subject standing in the target."""
    for key, count in uses.items():
        lemma, preposition = key.split("_")
        verb = {"sit": "sitting", "run": "running", "ride": "riding"}.get(lemma, f"{lemma}ing")
        link = Link(subject, lemma, verb if lemma else "", preposition, mention(target))
        yield from [([mention(subject), mention(target)], [link])] * count


def verbs(subject, target, *corpora):
    usage = mine(captions(subject, target, **uses) for uses in corpora)
    return usage.pair(subject, target).verbs


def test_a_herd_speaks_for_its_sheep_and_in_front_of_is_one_preposition():
    doc = parsed(
        "a/DT/1/det herd/NN/1/ROOT of/IN/1/prep white/JJ/4/amod sheep/NNS/2/pobj"
        " standing/VBG/1/acl/stand in/IN/5/prep front/NN/6/pobj of/IN/7/prep"
        " trees/NNS/8/pobj in/IN/9/prep the/DT/12/det background/NN/10/pobj"
    )
    (sheep, trees), links = read_caption(doc)
    assert sheep == NounUse("sheep", "sheep", False, "", "herd", ("white",), False)
    assert trees == NounUse("tree", "tree", True, "", "", (), True)
    assert links == [Link("sheep", "stand", "standing", "in front of", trees)]


def test_a_man_counts_as_a_person_but_lends_no_name():
    doc = parsed("a/DT/1/det man/NN/2/nsubj rides/VBZ/2/ROOT/ride a/DT/4/det bike/NN/2/dobj")
    (man, bike), links = read_caption(doc)
    assert (man.noun, man.name, bike.noun, bike.name) == ("person", "", "bicycle", "bike")
    assert links == [Link("person", "ride", "rides", "", bike)]


@pytest.mark.parametrize(
    ("corpora", "expected"),
    [
        ([{"stand_in": 20, "run_in": 2, "_in": 50}], {"in": "standing in"}),
        ([{"stand_in": 12, "graze_in": 10, "run_in": 2}], {"in": "standing in"}),
        ([{"stand_in": 20, "run_in": 10}], {}),
        ([{"stand_in": 5}], {}),
        ([{"stand_in": 20, "play_in": 19, "eat_in": 19}], {}),
        ([{"run_in": 200}, {"stand_in": 6}], {}),
        ([{"ride_": 20, "ride_on": 4, "stand_near": 9}], {"on": "riding"}),
    ],
    ids=["usual", "implied", "contested", "rare", "outnumbered", "one corpus's habit", "direct"],
)
def test_a_verb_is_kept_only_where_it_is_nearly_always_used(corpora, expected):
    assert verbs("person", "boat", *corpora) == expected


def test_on_a_setting_and_in_it_are_one_relation():
    found = verbs("horse", "field", {"stand_in": 10, "stand_on": 10})
    assert found == {"in": "standing in", "on": "standing on"}


def test_looking_at_a_dog_is_not_being_at_it():
    assert mine([captions("person", "dog", look_at=30)]).pair("person", "dog").count("at") == 0


def test_a_rare_pair_is_worded_as_its_categories_are():
    usage = mine([captions("cat", "couch", _on=30)])
    assert usage.likeliest_pair("dog", "bed").prepositions == {"on": 30}


def test_a_users_table_reads_back_equal_and_changes_the_wording(tmp_path):
    usage = mine([captions("cow", "tree", sleep_near=10, rest_near=10, sit_under=30)])
    save_usage(usage, tmp_path / "usage.json")
    assert load_usage(tmp_path / "usage.json") == usage
    cows = "; ".join(f"<cow#{number}>" for number in range(1, 6))
    herd = replace(parse_line(cows), size=(9, 9))
    herd = replace(herd, entities=[replace(cow, box=(0, 0, 5, 5)) for cow in herd.entities])
    assert Compose().generate(herd) == "A group of cows."
    assert Compose(usage=tmp_path / "usage.json").generate(herd) == "Several cows."


def test_training_from_a_file(tmp_path, monkeypatch):
    monkeypatch.setenv("NLGKIT_CACHE", str(tmp_path))
    (tmp_path / "captions.txt").write_text("A brown cat is sitting on a sofa.\n" * 20)
    try:
        train([tmp_path / "captions.txt"], tmp_path / "usage.json")
    except ModelError:
        pytest.skip("needs spaCy's English model")
    usage = load_usage(tmp_path / "usage.json")
    assert usage.pair("cat", "couch").verbs == {"on": "sitting on"}
    assert usage.noun("couch").names == {"sofa": 20}


def test_the_first_format_still_opens():
    assert load_usage(SAMPLE).pair("horse", "field").verbs == {"in": "standing in"}


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"format": 2}, "format 2 is newer"),
        ({"nouns": []}, "damaged"),
        ({"nouns": {"cow": {"mentions": -1}}}, "-1 is not a count"),
        ({"pairs": {"cow": {"tree": {"prepositions": {}, "verbs": {"on": 3}}}}}, "damaged"),
    ],
)
def test_a_table_that_cannot_be_used_is_refused(tmp_path, change, cause):
    (tmp_path / "usage.json").write_text(json.dumps(json.loads(SAMPLE.read_text()) | change))
    with pytest.raises(InputError, match=cause):
        load_usage(tmp_path / "usage.json")


def test_a_collective_that_is_itself_an_object_is_not_learnt():
    seen = [NounUse("donut", "donut", True, "", word, (), False) for word in ("box", "pile")]
    assert mine([[(seen, [])] * 5]).noun("donut").collectives == {"pile": 5}
