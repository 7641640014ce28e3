import random

import pytest

import nlgkit

FACTS = ["<<Ada>,field,<maths>>", "<<Bo>,field,<art>>; <<Bo>,home,<Oslo>>", "<<Cy>,home,<Rome>>"]
REFERENCES = [["Ada does maths."], ["Bo does art in Oslo."], ["Cy lives in Rome."]]
TEXTS = ["Ada does sums.", "Bo does art in Oslo.", "Cy is Roman."]


def test_a_groups_score_is_that_of_its_items_alone():
    run = nlgkit.compare(
        FACTS,
        references=REFERENCES,
        generators=[],
        systems={"mine": TEXTS},
        metrics="bleu-2",
        seen="<<Di>,field,<law>>",
        categories=["old", "new", "old"],
    )
    assert [dict(each.members) for each in run.breakdowns] == [
        {"seen": [0], "partly seen": [1], "unseen": [2]},
        {"old": [0, 2], "new": [1]},
        {"field": [0, 1], "home": [1, 2]},
    ]
    for each, scores in zip(run.breakdowns, run.systems[0].breakdown_scores, strict=True):
        for members, score in zip(each.members.values(), scores["bleu-2"], strict=True):
            texts, references = ([own[n] for n in members] for own in (TEXTS, REFERENCES))
            assert score == pytest.approx(nlgkit.score(texts, references)["bleu-2"].score)


def test_no_interval_or_p_value_depends_on_the_order_of_the_input(world):
    metrics = ["bleu-4", "cider", "distinct-2"]
    shuffled = random.Random(1).sample(world.scenes, 30)
    references = {id: texts[::-1] for id, texts in reversed(world.references.items())}
    one = world.compare(metrics=metrics)
    other = world.compare(metrics=metrics, source=shuffled, references=references)

    def figures(run):
        scores = [score for row in run.rows for score in row.scores.values()]
        tests = [p for test in run.tests for p in (test.p, test.p_corrected)]
        return [n for s in scores for n in (s.score, s.low, s.high)] + tests

    assert figures(one) == pytest.approx(figures(other), rel=1e-9)
