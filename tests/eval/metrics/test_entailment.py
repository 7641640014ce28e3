"""`fact-recall` and `fact-precision`, with the real model."""

import json
from itertools import product

import pytest

import nlgkit
from nlgkit.eval.metrics.entailment import DEBERTA
from nlgkit.eval.runs.record import read_run
from nlgkit.formats.building import scene_of, triple_fact
from nlgkit.formats.triples import parse_line
from nlgkit.models import Pretrained

pytestmark = pytest.mark.usefixtures("neural")

BOTH = ["fact-recall", "fact-precision"]
ACME = [("Acme", "acquired", "Globex")]
ZIZZI = [("Zizzi", "familyFriendly", "no")]
FILM = [("Night Tide", "director", "Ola Finch")]
DATE = [("Night Tide", "releaseDate", "1999-05-02")]
NAVY = [("Bjørklund", "militaryBranch", "United States Navy")]
ANN = [("Ann Lee", "height", "1.72 (metres)"), ("Ann Lee", "age", "25")]
SUPPLY = [("Norvik", "suppliesEnginesTo", "Fjord Ferries")]
DOG = "<<brown,dog>,on,<green,grass>>"


def scene(facts, id="1"):
    return (
        parse_line(facts, id) if isinstance(facts, str) else scene_of(id, map(triple_fact, facts))
    )


def scored(text, facts):
    scores = nlgkit.score([text], scenes=[scene(facts)], metrics=BOTH)
    assert not scores.failures
    return [scores[metric].score for metric in BOTH]


@pytest.mark.parametrize(
    ("facts", "text"),
    [
        (ACME, "Globex was bought by Acme."),
        (ACME, "acme acquired globex ."),
        (ZIZZI, "Zizzi is not family-friendly."),
        (ZIZZI, "Zizzi does not welcome children."),
        ([("Acme", "revenue", "1200000")], "Acme has a revenue of 1.2 million."),
        (ANN, "Ann Lee is 172 cm tall and is twenty-five."),
        (NAVY, "Bjorklund served in the US Navy."),
        (FILM + DATE, "Night Tide, directed by Ola Finch, came out on May 2nd, 1999."),
        ([("Ann Lee", "status", "Deceased")], "Ann Lee has died."),
        ([("Ann Lee", "was selected by NASA", "1963")], "ann lee was chosen by nasa in 1963 ."),
        ([("Oslo Airport", "operatingCompany", "Avinor")], "Avinor runs Oslo Airport."),
        (SUPPLY, "Norvik supplies engines to Fjord Ferries."),
        (DOG, "A brown dog is on the green grass."),
    ],
)
def test_a_true_text_is_stated_and_supported(facts, text):
    assert min(scored(text, facts)) > 90


@pytest.mark.parametrize(
    ("facts", "text"),
    [
        (ACME, "Globex acquired Acme."),
        (ACME, "Acme was acquired by Globex."),
        (ACME, "Acme sued Globex."),
        (ACME, "Acme did not acquire Globex."),
        (ACME, "Acme Globex"),
        (ACME, ""),
        ([*ZIZZI, ("Zizzi", "city", "Leith")], "Zizzi, no, Leith"),
        (ZIZZI, "Zizzi is family-friendly, no doubt."),
        ([("Acme", "revenue", "1200000")], "Acme has a revenue of 1.3 million."),
        (NAVY, "Bjorklund served in the Royal Navy."),
        (FILM, "Ola Finch starred in Night Tide."),
        (FILM, "Ola Smith directed Night Tide."),
        (DATE, "Night Tide was released on February 5, 1999."),
        (SUPPLY, "Fjord Ferries supplies engines to Norvik."),
        (DOG, "A cat."),
        ("<dog>", "There is no dog."),
    ],
)
def test_a_false_text_is_neither(facts, text):
    assert max(scored(text, facts)) < 35


@pytest.mark.parametrize(
    "text",
    ["Acme acquired Globex and then went bankrupt.", "acme acquired globex from microsoft ."],
)
def test_an_addition_is_stated_but_not_supported(text):
    recall, precision = scored(text, ACME)
    assert precision < 55 < 90 < recall


@pytest.mark.parametrize(
    "text",
    [
        "A green dog is on the brown grass.",
        "The green grass is on the brown dog.",
        "A brown dog is under the green grass.",
    ],
)
def test_a_photos_things_in_the_wrong_places(text):
    recall, precision = scored(text, DOG)
    assert recall <= 80
    assert precision < 35


def test_far_is_not_near():
    text = "A person is near a TV. Another person is far from a couch."
    assert scored(text, "<<person>,near,<tv>>; <<person>,near,<couch>>")[0] < 90


@pytest.mark.parametrize(("digits", "word"), [("1", "One"), ("5", "Five")])
def test_a_count_is_the_same_in_digits(digits, word):
    assert scored(f"{digits} dog naps.", DOG) == scored(f"{word} dog naps.", DOG)


def test_a_thing_is_stated_by_a_narrower_name_and_not_by_what_goes_with_it():
    assert scored("A Ferrari.", "<car>")[0] == 100
    assert scored("A red bus is near a cow.", "<<red,bus>,by,<road>>")[0] == 50


def test_a_text_longer_than_the_window_is_read_to_its_end():
    towns = list(
        map("".join, product(["Al", "Bor", "Kel"], ["an", "is", "or", "um"], ["ton", "by"]))
    )
    facts = [(town, "mayor", f"Jo {town[::-1].title()}") for town in towns]
    said = [
        f"As everyone in the small old town knows, the mayor of {a} is {b}." for a, _, b in facts
    ]
    said = [sentence.partition(", ")[2].capitalize() + " " + sentence for sentence in said]
    assert len(Pretrained(DEBERTA).load("AutoTokenizer").tokenize(" ".join(said))) > 600
    false = [*said[:-1], said[-1].replace(" is ", " is not ")]
    recalls = [scored(" ".join(each), facts)[0] for each in (said, false)]
    assert recalls == pytest.approx([100, 100 * 23 / 24], abs=1)


def test_the_signature_has_the_model_and_the_wording():
    signature = nlgkit.score(["A."], scenes=[scene(ACME)], metrics=BOTH)["fact-recall"].signature
    assert f"|model:{DEBERTA}@a1508764|wording:2-" in signature


def test_a_model_with_other_labels_must_be_told_which(tmp_path):
    model = Pretrained(DEBERTA)
    for auto in ("AutoModelForSequenceClassification", "AutoTokenizer"):
        model.load(auto).save_pretrained(tmp_path / "own")
    config = json.loads((tmp_path / "own/config.json").read_text())
    config |= {"id2label": {"0": "no", "1": "yes", "2": "maybe"}, "label2id": None}
    (tmp_path / "own/config.json").write_text(json.dumps(config))

    def recall(options):
        spec = f"r=fact-recall:model={tmp_path / 'own'}{options}"
        return nlgkit.score(["Globex was bought by Acme."], scenes=[scene(ACME)], metrics=spec)["r"]

    assert "has the labels no, yes, maybe" in recall("").reason
    assert recall(",label=yes").score == 100
    assert "|label:yes|" in recall(",label=yes").signature


def test_the_run_keeps_what_is_missing_and_which_clause_is_wrong(tmp_path):
    text = "Globex acquired Acme. Night Tide was directed by Ola Finch and won an award."
    nlgkit.compare(
        [scene(ACME + FILM)],
        generators=[],
        systems={"own": [text]},
        metrics=BOTH,
        output=tmp_path / "run",
    )
    [row] = read_run(tmp_path / "run").systems
    assert [list(fact) for fact in row.missing[0]] == [list(ACME[0])]
    assert [(text[a:b], kind) for a, b, kind in row.marks[0]] == [
        ("Globex acquired Acme", "contradicted"),
        ("won an award", "unsupported"),
    ]


def test_without_references_meaning_leads_the_leaderboard():
    run = nlgkit.compare([scene(ACME)], generators="template", metrics=["default", *BOTH])
    header = run.table("markdown").splitlines()[0]
    assert header.index("fact-recall") < header.index("fact-precision") < header.index("coverage")
