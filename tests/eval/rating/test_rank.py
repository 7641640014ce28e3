"""Each figure is set against a calculation that shares no code with it."""

import json
import random

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from sklearn.linear_model import LogisticRegression

from nlgkit import InputError
from nlgkit.eval import rank
from nlgkit.eval.rating.agreement import krippendorff_alpha, share_within
from nlgkit.eval.rating.standings import signed_rank

TRUE = {"good": 1.0, "fair": 0.2, "poor": -0.4, "bad": -0.8}
PAIRS = "id,rater,system_a,system_b,winner\n"


def choices(seed=0, items=60):
    draw, rows = random.Random(seed), []
    for item in range(items):
        a, b = draw.sample(list(TRUE), 2)
        for rater in "xy":
            won = draw.random() < 1 / (1 + np.exp(TRUE[b] - TRUE[a]))
            rows.append((item, rater, a, b, "a" if won else "b"))
    return pd.DataFrame(rows, columns=PAIRS.strip().split(","))


def only(found):
    [standings] = found.values()
    return standings


def ranked(tmp_path, text, name="ratings.csv", **options):
    (tmp_path / name).write_text(text, encoding="utf-8")
    return only(rank(tmp_path / name, samples=50, **options))


@pytest.mark.parametrize(
    ("level", "alpha"), [("nominal", 0.743), ("ordinal", 0.815), ("interval", 0.849)]
)
def test_alpha_on_krippendorffs_own_example(level, alpha):
    """Four observers and twelve units, with gaps, and the published figures."""
    units = "111 2232 3333 3333 2222 1234 4444 1121 2222 555 11 3"
    scores = [list(map(int, unit)) for unit in units.split()]
    assert krippendorff_alpha(scores, level) == pytest.approx(alpha, abs=0.0005)


def test_agreement_where_there_is_little_to_go_by():
    assert krippendorff_alpha([[1, 1], [4, 4]]) == 1
    assert krippendorff_alpha([[3, 3], [1]]) is None
    assert share_within([[1], [2]], 0) is None
    assert [share_within([[1, 2, 4], [3, 3]], points) for points in (0, 1)] == [25, 50]


@given(st.lists(st.integers(-3, 3), max_size=9))
def test_wilcoxons_p_is_the_share_of_all_the_ways_to_sign(gaps):
    kept = np.array([gap for gap in gaps if gap])
    ranks = stats.rankdata(abs(kept))
    signs = np.array(list(np.ndindex(*[2] * len(kept)))) * 2 - 1
    beyond = abs(signs @ ranks) >= abs(np.sign(kept) @ ranks)
    assert signed_rank(gaps) == pytest.approx(beyond.mean())


def test_bradley_terry_is_a_logistic_regression_with_a_tie_as_half_a_win():
    frame = choices()
    frame.loc[::7, "winner"] = "tie"
    found = only(rank(frame))
    names = [place.name for place in found.systems]
    x = np.array(
        [[(n == r.system_a) - (n == r.system_b) for n in names] for r in frame.itertuples()]
    )
    share = frame.winner.map({"a": 1, "tie": 0.5, "b": 0})
    model = LogisticRegression(C=1e9, fit_intercept=False, tol=1e-10)
    model.fit([*x, *x], [1] * len(x) + [0] * len(x), [*share, *(1 - share)])
    scores = model.coef_[0] - model.coef_.mean()
    assert [place.score for place in found.systems] == pytest.approx(scores, abs=1e-4)
    assert found == only(rank(frame.sample(frac=1, random_state=0)))


def test_its_intervals_hold_the_truth_about_as_often_as_they_claim():
    places = [p for seed in range(25) for p in only(rank(choices(seed), samples=100)).systems]
    assert 88 <= sum(place.low <= TRUE[place.name] <= place.high for place in places) <= 99


def test_means_intervals_and_corrected_tests():
    draw = np.random.default_rng(0)
    rows = [(i, r, s, draw.normal(TRUE[s])) for i in range(20) for r in "xyz" for s in TRUE]
    frame = pd.DataFrame(rows, columns=["item", "annotator", "model", "score"]).sample(
        200, random_state=0
    )
    means = frame.groupby(["item", "model"]).score.mean().unstack()
    found = only(rank(frame))
    for place in found.systems:
        own = means[place.name].dropna()
        expected = own.mean(), *stats.ttest_1samp(own, 0).confidence_interval(), len(own), 3
        assert (place.score, place.low, place.high, place.items, place.raters) == pytest.approx(
            expected
        )
    plain = [
        stats.wilcoxon((means[g.first] - means[g.second]).dropna()).pvalue for g in found.tests
    ]
    holm = np.minimum(1, np.maximum.accumulate(np.sort(plain) * np.arange(6, 0, -1)))
    assert [gap.p for gap in found.tests] == pytest.approx(plain)
    assert sorted(gap.p_corrected for gap in found.tests) == pytest.approx(holm)


def test_a_system_rated_on_two_texts_does_not_top_the_table(tmp_path, cli):
    rows = [f"{n},{system},{2 + n % 2 + k}" for n in range(12) for k, system in enumerate("ab")]
    (tmp_path / "r.csv").write_text(
        "\n".join(["id,system,rating", *rows, "1,lucky,5", "2,lucky,5"])
    )
    lines = [line.split() for line in cli("rank", tmp_path / "r.csv").out.splitlines()]
    assert [(line[0], line[-2]) for line in (*lines[3:5], lines[6])] == [
        ("b", "12"),
        ("a", "12"),
        ("lucky", "2"),
    ]
    result = cli("rank", tmp_path / "r.csv", "--json")
    assert json.loads(result.out)["systems"][0].keys() >= {"name", "score", "low", "high"}
    assert "lucky has too few items" in result.err


def test_one_sided_wins_get_finite_scores_and_wide_intervals(tmp_path):
    found = ranked(tmp_path, PAIRS + "".join(f"{n},x,p,q,a\n" for n in range(4)))
    assert found.systems[0].score - found.systems[1].score == pytest.approx(np.log(4.5 / 0.5))
    assert (found.systems[0].low < 0, len(found.notes), found.tests[0].p) == (True, 1, 0.125)


@pytest.mark.parametrize(
    "text",
    [
        PAIRS + "1,x,p,q,a\n2,x,q,p,b\n3,x,p,q,tie\n4,x,p,q,b",
        "\ufeffMy study\n\nItem;Judge;Model A;Model B;Preferred\r\n1;x;p;q;p\r\n"
        "2;x;q;p ;p\r\n3;x;p;q;Equal\r\n4;x;p;q;q\r\n5;x;p;q;\r\n",
        "question_id,model_a,model_b,winner\n1,p,q,model_a\n2,q,p,model_b\n"
        "3,p,q,tie (bothbad)\n4,p,q,model_b",
        "id,sys1,sys2,q1,q2,ref1,ref2\n1,p,q,9,1,Hi.,Ho.\n2,q,p,1,2,Hi.,Ho.\n"
        "3,p,q,5,5,Hi.,Ho.\n4,p,q,1,2,Hi.,Ho.",
    ],
)
def test_layouts_of_the_same_choices(tmp_path, text):
    p, q = ranked(tmp_path, text).systems
    assert (p.name, p.score - q.score, p.items) == ("p", pytest.approx(np.log(2.5 / 1.5)), 4)


def test_ranks_and_criteria_in_a_table_with_a_text_a_row(tmp_path):
    assert ranked(tmp_path, "id,system,rank\n1,p,2\n1,q,1").systems[0].name == "q"
    text = "id,rater,system,criterion,score\n1,x,p,Truth,5\n1,x,q,Truth,1\n"
    text += "1,x,p,Style,1\n1,x,q,Style,2"
    assert ranked(tmp_path, text, column="style").systems[0].name == "q"
    assert ranked(tmp_path, text, column="Truth", method="bradley-terry").systems[0].name == "p"
    assert list(rank(tmp_path / "ratings.csv")) == ["Truth", "Style"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (PAIRS + "1,x,p,q,a\n2,x,p,q,1", "line 3: winner must be a, b, tie"),
        (PAIRS + "1,x,p,q,?", "line 2: winner must be"),
        (PAIRS + "1,x,p,,a", "must each name a system"),
        (PAIRS + "1,x,p,q,a\n2,x,r,s,b", "no comparison links 'p', 'q' with 'r', 's'"),
        (PAIRS + "1,x,B,A,A\n2,x,A,C,A", "may be sides or the systems' names"),
        (PAIRS, "holds no ratings"),
        ("id,text,rating\n1,A dog.,4", "no system is named"),
        ("id,sys1,sys2,q1,q2,n1,n2\n1,p,q,1,2,3,4", "'q' and 'n' may each hold"),
    ],
)
def test_what_cannot_be_ranked_is_named(tmp_path, text, cause):
    with pytest.raises(InputError, match=f"ratings.csv.*{cause}"):
        ranked(tmp_path, text)


def test_one_system_under_two_spellings_is_warned_of(tmp_path, cli):
    (tmp_path / "r.csv").write_text(
        PAIRS + "1,x,T5,caf\xe9,a\n2,x,cafe\u0301,t5,b", encoding="utf-8"
    )
    result = cli("rank", tmp_path / "r.csv", "--json")
    assert len(json.loads(result.out)["systems"]) == 3
    assert "'T5' and 't5' are ranked as different systems" in result.err
    assert "T5 beats caf" in cli("inspect", tmp_path / "r.csv").out


@pytest.mark.parametrize(
    ("text", "way"),
    [
        (PAIRS + "1,x,b,a,a\n2,x,a,b,a", "winner=name"),
        ("id,item,system_a,system_b,winner\n1,i,p,q,a\n2,i,p,q,b", "id=item"),
        ("id,system,question,rating\n1,p,style,1\n1,p,truth,5", "criterion=question"),
    ],
)
def test_a_doubtful_reading_names_the_other(tmp_path, text, way):
    assert way in ranked(tmp_path, text).notes[-1]
    assert not any(way in str(own.notes) for own in rank(f"{tmp_path}/ratings.csv:{way}").values())


def test_a_judge_who_gave_no_rating_keeps_their_column(tmp_path):
    text = "id,system,rank_1,rank_2,rank_3\n1,p,NA,2,2\n1,q,1,,1\n2,p,2,2,\n2,q,1,1,"
    found = ranked(tmp_path, text, method="bradley-terry")
    assert (found.systems[0].name, found.systems[0].raters, found.tests[0].outcomes) == (
        "q",
        3,
        (3, 0, 0),
    )


def test_the_e2e_challenges_naturalness(shared):
    found = only(rank(shared / "data/e2e/naturalness.csv.gz", samples=0))
    names = [place.name for place in found.systems]
    assert (names[:3], names[-2:]) == (["sheff2", "slug", "chen"], ["tr2", "forge3"])
