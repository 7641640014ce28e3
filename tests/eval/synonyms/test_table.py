import json
from pathlib import Path

import pytest

import nlgkit
from nlgkit.english import NOUNS, forms
from nlgkit.eval.synonyms import load_synonyms

SAMPLE = Path(__file__).parents[2] / "samples/synonym-table-1.json"


@pytest.mark.parametrize(
    "pair",
    ["big large", "photos photograph", "men man", "people person", "sat sitting", "grey gray"],
)
def test_common_synonyms_and_inflections(pair):
    assert load_synonyms().same(*pair.split())


@pytest.mark.parametrize(
    "pair",
    ["dog frump", "cat guy", "man woman", "bed be", "building build", "a angstrom", "sunny gay"],
)
def test_not_synonyms(pair):
    assert not load_synonyms().same(*pair.split())


def test_the_shipped_table_has_every_name_of_the_vocabulary():
    table = load_synonyms()
    assert not [(n, name) for n in NOUNS for name in forms(n)[1:] if not table.same(n, name)]


def test_users_groups_add_to_the_table_and_to_the_signature(tmp_path):
    (tmp_path / "mine.txt").write_text("Quokka, short-tailed wallaby\n")
    sources = [
        tmp_path / "mine.txt",
        [["short-tailed wallaby", "quokka"]],
        {"quokka": "short-tailed wallaby"},
    ]
    scores = [
        nlgkit.score(["short-tailed wallabies sofa"], ["quokka couch"], synonyms=source)[
            "bleu-2-syn"
        ]
        for source in sources
    ]
    assert len(set(scores)) == 1
    assert scores[0].score == 100
    assert "+user-" in scores[0].signature
    assert not load_synonyms().same("quokka", "short-tailed wallaby")


@pytest.mark.parametrize("group", [["sofa"], ["sofa", 3], 3])
def test_a_bad_group_is_refused(group):
    with pytest.raises(nlgkit.InputError, match="two or more words"):
        load_synonyms([group])


def test_a_table_of_format_1_replaces_the_shipped_one():
    table = load_synonyms(SAMPLE)
    assert table.same("hounds", "dog")
    assert not table.same("big", "large")
    assert table.signature.startswith("sample-")


@pytest.mark.parametrize(
    ("change", "message"), [({"format": 2}, "newer"), ({"forms": []}, "needs")]
)
def test_a_newer_or_damaged_table_is_refused(tmp_path, change, message):
    (tmp_path / "t.json").write_text(json.dumps(json.loads(SAMPLE.read_text()) | change))
    with pytest.raises(nlgkit.InputError, match=message):
        load_synonyms(tmp_path / "t.json")


def test_a_table_is_known_after_blank_lines_and_with_curly_quotes(tmp_path):
    text = "\n\n{\n\n“format”: 1, “name”: “mine”, “groups”: [“zork,sofa”], “forms”: {}}"
    (tmp_path / "t.json").write_text(text, encoding="utf-8")
    assert load_synonyms(tmp_path / "t.json").same("zork", "sofa")


def test_synonyms_come_in_one_order_whatever_the_hash_seed():
    words = [f"word{n}" for n in range(9)]
    assert list(load_synonyms([[*words, "other"]]).among(words, ["other"])) == words
