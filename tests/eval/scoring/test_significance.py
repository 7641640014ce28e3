from itertools import combinations

import numpy as np
import pytest

import nlgkit
from nlgkit.eval.scoring import significance
from nlgkit.eval.scoring.significance import Sampled, paired_tests, resampled_totals


def sample(columns, samples=400, seed=0):
    """Systems scored by the mean of a column each."""
    tables = [np.column_stack([column, np.ones(len(column))]) for column in columns]
    totals = resampled_totals(tables, samples, seed)
    return {
        str(n): Sampled(rows, rows[:, 0].mean(), sums[:, 0] / sums[:, 1])
        for n, (rows, sums) in enumerate(zip(tables, totals, strict=True))
    }


def all_pairs(columns, **options):
    systems = sample(columns, **options)
    return paired_tests("mean", systems, combinations(systems, 2))


def test_totals_equal_drawing_rows_one_by_one(monkeypatch):
    monkeypatch.setattr(significance, "_DRAWS_AT_ONCE", 20)
    rows, draw = np.random.default_rng(1).random((7, 3)), np.random.default_rng(5)
    expected = [rows[draw.integers(7, size=7)].sum(axis=0) for _ in range(9)]
    assert np.hstack(resampled_totals([rows[:, :1], rows[:, 1:]], 9, 5)) == pytest.approx(
        np.array(expected)
    )


def test_interval_and_p_agree_with_normal_theory():
    from scipy import stats

    draw = np.random.default_rng(0)
    first = draw.normal(50, 10, 500)
    second = first + draw.normal(0.2, 3, 500)
    margin = 1.96 * stats.sem(first)
    interval = sample([first], samples=4000)["0"].interval()
    assert interval == pytest.approx((first.mean() - margin, first.mean() + margin), abs=0.06)
    [test] = all_pairs([first, second], samples=4000)
    assert (
        test.p == test.p_corrected == pytest.approx(stats.ttest_rel(first, second).pvalue, abs=0.02)
    )


@pytest.mark.parametrize("items", [10, 100])
def test_correction_holds_false_alarms_among_equal_systems_near_5_percent(items):
    draw = np.random.default_rng(0)
    trials = [all_pairs(draw.normal(size=(5, items)), samples=200, seed=n) for n in range(300)]
    assert np.mean([any(test.significant for test in tests) for tests in trials]) < 0.09
    assert np.mean([any(test.p < 0.05 for test in tests) for tests in trials]) > 0.15
    assert all(test.p <= test.p_corrected for tests in trials for test in tests)


def test_clear_gaps_stay_significant_among_210_pairs():
    columns = np.random.default_rng(0).normal(size=(21, 200)) + np.arange(21)[:, None]
    assert all(test.significant for test in all_pairs(columns))


@pytest.mark.parametrize(("items", "p"), [(1, 1), (2, 0.5), (5, 0.0625)])
def test_a_few_items_prove_nothing(items, p):
    [test] = all_pairs([np.ones(items), np.zeros(items)])
    assert test.p == test.p_corrected == p


def test_one_item_has_no_interval():
    assert nlgkit.score(["a dog"], ["a cat"], samples=10)["bleu-1"].low is None


def test_results_depend_on_the_seed_and_not_on_the_other_metrics():
    texts = [" ".join("abcdefg"[: n % 7 + 1]) for n in range(30)]

    def rouge(seed, metrics):
        return nlgkit.score(texts, ["a b c d"] * 30, metrics=metrics, samples=100, seed=seed)[
            "rouge-l"
        ]

    assert rouge(1, "rouge-l") == rouge(1, ["bleu-1", "rouge-l"]) != rouge(2, "rouge-l")
