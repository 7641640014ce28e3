import pytest

import nlgkit
from nlgkit import Item
from nlgkit.eval.comparison import Buckets, SystemRow, Unbeaten
from nlgkit.eval.inputs.aligning import make_corpus
from nlgkit.eval.scoring.controls import make_controls
from nlgkit.eval.scoring.evaluate import choose_metrics, evaluate
from nlgkit.plugin.registry import Registry

REFERENCES = [
    ("a dog on a sofa", "a brown dog on a couch", "the dog sleeps"),
    ("a cat on a bed", "a cat sleeps on a bed"),
    ("a cow on a hill", "one cow", "a cow on a green hill"),
    ("zebras graze quietly",),
]


def run(references, metrics, systems=None, **options):
    corpus = make_corpus(Item(str(n), texts) for n, texts in enumerate(references))
    registry = Registry()
    rows = [SystemRow(name, "file", texts=texts) for name, texts in (systems or {}).items()]
    chosen, controls = choose_metrics(registry, metrics, corpus), make_controls(registry, corpus, 0)
    return evaluate(rows, corpus, chosen, controls=controls, **options)


@pytest.mark.parametrize("metric", ["bleu-2", "bleu-1-syn", "chrf++", "rouge-l", "meteor"])
def test_people_are_each_reference_against_the_others(metric):
    pairs = [(t, [o for o in texts if o != t]) for texts in REFERENCES[:3] for t in texts]
    expected = nlgkit.score(*zip(*pairs, strict=True), metrics=metric)[metric].score
    evaluation = run(REFERENCES, metric)
    assert evaluation.controls["people"][metric].score == pytest.approx(expected)
    assert evaluation.rows[0].item_scores[metric][3] is None
    assert "3 of 4 items" in evaluation.rows[0].about


def test_peoples_cider_never_weighs_words_by_the_text_being_scored():
    groups = [texts[:2] for texts in REFERENCES[:3]]
    firsts, seconds = zip(*groups, strict=True)
    turns = [nlgkit.score(a, b)["cider"].score for a, b in ((firsts, seconds), (seconds, firsts))]
    assert run(groups, "cider").controls["people"]["cider"].score == pytest.approx(sum(turns) / 2)


def test_people_need_two_references():
    people = run([("a dog",), ("a cat",)], "bleu-1", samples=10).controls["people"]["bleu-1"]
    assert (people.score, people.reason) == (None, "no item has two references")


def test_the_fixed_texts():
    _, typical, salad = run(REFERENCES, "bleu-1").rows
    assert salad.constant == "a a on sleeps bed"
    assert " on a " in typical.constant


def test_a_system_that_does_not_beat_a_control_is_warned_of():
    systems = {"good": [texts[0] for texts in REFERENCES], "bad": ["xylophone"] * 4}
    blind = ("typical-reference", "word-salad")
    untested = run(REFERENCES, "bleu-1", systems, samples=0)
    assert set(untested.unbeaten) == {Unbeaten("bad", control, "bleu-1") for control in blind}
    evaluation = run(REFERENCES, "bleu-1", systems, samples=20, buckets=Buckets("", {"": [0, 2]}))
    assert Unbeaten("good", "word-salad", "bleu-1") in evaluation.unbeaten  # on four items
    assert evaluation.test("bleu-1", "word-salad", "good").difference > 0
    assert evaluation.rows[0].bucket_scores["bleu-1"] == [100]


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
    assert max(run(REFERENCES, "rouge-l").rows[1].item_scores["rouge-l"]) < 100
