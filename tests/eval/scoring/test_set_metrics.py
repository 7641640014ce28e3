"""Metrics that are no sum over items."""

import random

import pytest

import nlgkit


class Longest(nlgkit.SetMetric):
    name, needs = "longest", ()

    def score_set(self, parts):
        return max(map(len, parts))


def texts(words, seed, count=80):
    chance = random.Random(seed)
    return [" ".join(f"w{chance.randrange(words)}" for _ in range(8)) for _ in range(count)]


def distinct(own, **options):
    return nlgkit.score(own, own, metrics="distinct-1", samples=200, **options)


def test_it_needs_only_score_set():
    scores = nlgkit.score(["a", "bbb", "cc"], ["x"] * 3, metrics=Longest)
    assert (scores["longest"].score, scores.by_item("longest")) == (3, {"1": 1, "2": 3, "3": 2})


def test_distinct_counts_over_all_the_texts_and_within_each():
    own = ["a dog and a cat", "a dog"]
    scores = nlgkit.score(own, own, metrics=["distinct-1", "distinct-2"])
    assert [score.score for score in scores.values()] == pytest.approx([100 * 4 / 7, 100 * 4 / 5])


def test_the_interval_holds_the_score_though_repeats_would_lower_it():
    score = distinct(texts(2000, 0))["distinct-1"]
    assert score.low < score.score < score.high


def test_like_systems_seldom_differ_and_unlike_ones_do():
    alike = [distinct(texts(500, n), baseline=texts(500, 99 - n)) for n in range(20)]
    assert sum(scores.test("distinct-1").p < 0.05 for scores in alike) <= 3
    assert distinct(texts(500, 0), baseline=texts(100, 1)).test("distinct-1").p < 0.01


def test_too_few_parts_are_the_metrics_fault():
    class Short(Longest):
        def parts(self, texts, corpus):
            return texts[1:]

    [failure] = nlgkit.score(["a", "b"], ["a", "b"], metrics=Short).failures
    assert "one part for each of the 2 texts" in failure.message
