import pytest

import nlgkit
from nlgkit import Item
from nlgkit.eval.choosing import choose_metrics, make_corpus
from nlgkit.eval.results import Unbeaten
from nlgkit.eval.scoring import evaluate
from nlgkit.plugin.registry import Registry

REFERENCES = [
    ("a dog on a sofa", "a brown dog on a couch", "the dog sleeps"),
    ("a cat on a bed", "a cat sleeps on a bed"),
    ("a cow on a hill", "one cow", "a cow on a green hill"),
    ("zebras graze quietly",),
]


def run(references, metrics, systems=None, **options):
    corpus = make_corpus(Item(str(n), texts) for n, texts in enumerate(references))
    chosen = choose_metrics(Registry(), metrics, corpus)
    return evaluate(systems or {}, corpus, chosen, controls=True, **options)


@pytest.mark.parametrize("metric", ["bleu-2", "bleu-1-syn", "chrf++", "rouge-l", "meteor"])
def test_people_are_each_reference_against_the_others(metric):
    pairs = [(t, [o for o in texts if o != t]) for texts in REFERENCES[:3] for t in texts]
    expected = nlgkit.score(*zip(*pairs, strict=True), metrics=metric)[metric].score
    evaluation = run(REFERENCES, metric)
    assert evaluation.scores["people"][metric].score == pytest.approx(expected)
    assert evaluation.item_scores("people", metric)[3] is None
    assert "3 of 4 items" in evaluation.controls["people"].note


def test_peoples_cider_never_weighs_words_by_the_text_being_scored():
    groups = [texts[:2] for texts in REFERENCES[:3]]
    firsts, seconds = zip(*groups, strict=True)
    turns = [nlgkit.score(a, b)["cider"].score for a, b in ((firsts, seconds), (seconds, firsts))]
    assert run(groups, "cider").scores["people"]["cider"].score == pytest.approx(sum(turns) / 2)


def test_people_need_two_references():
    people = run([("a dog",), ("a cat",)], "bleu-1", samples=10).scores["people"]["bleu-1"]
    assert (people.score, people.reason) == (None, "no item has two references")


def test_the_fixed_texts():
    controls = run(REFERENCES, "bleu-1").controls
    assert controls["word-salad"].text == "a a on sleeps bed"
    assert " on a " in controls["typical-reference"].text


def test_a_system_that_does_not_beat_a_control_is_warned_of():
    systems = {"good": [texts[0] for texts in REFERENCES], "bad": ["xylophone"] * 4}
    evaluation = run(REFERENCES, "bleu-1", systems, samples=20)
    assert set(evaluation.warnings) == {
        Unbeaten("bad", control, "bleu-1") for control in ("typical-reference", "word-salad")
    }
    assert evaluation.test("bleu-1", "word-salad", "good").difference > 0
    assert evaluation.subset_score("good", "bleu-1", [0, 2]) == 100


def test_no_controls_without_references():
    assert not run([(), ()], "bleu-1").controls


def test_people_on_pascal(shared):
    path = shared / "data/pascal/test/references.jsonl"
    scores = nlgkit.score([""] * 500, path, metrics="bleu-1", controls=True).others
    assert scores["people"]["bleu-1"].score == pytest.approx(63.8, abs=0.1)
    assert scores["word-salad"]["bleu-1"].score > scores["people"]["bleu-1"].score


def test_a_users_metric_is_given_only_real_texts():
    class Ratio(nlgkit.Metric):
        name = "ratio"

        def score(self, text, item):
            return len(item.references[0]) / len(text)

    assert not run(REFERENCES, Ratio).failures


def test_the_typical_reference_gets_no_credit_for_matching_itself():
    assert max(run(REFERENCES, "rouge-l").item_scores("typical-reference", "rouge-l")) < 100
