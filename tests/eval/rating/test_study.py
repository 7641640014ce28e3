import re
from pathlib import Path

import pytest

from nlgkit import InputError, UsageError
from nlgkit.eval.rating.app import create_app
from nlgkit.eval.rating.study import read_study, ready_studies

ONE = '[[criteria]]\nname = "Clarity"\nquestion = "Clear?"\n'


def test_the_manuals_studies_are_valid(study):
    page = (Path(__file__).parents[3] / "docs/rating.md").read_text(encoding="utf-8")
    crowd, guide = map(study, re.findall(r"```toml.*?\n(.*?)```", page, re.S))
    assert (crowd.raters_per_item, list(guide.criteria[1].errors)) == (3, ["false", "clumsy"])


def test_the_ready_studies():
    kinds = {name: [c.kind for c in read_study(name).criteria] for name in ready_studies()}
    assert kinds == {
        "errors": ["errors"],
        "paper": ["scale"],
        "preference": ["preference"],
        "webnlg": ["scale"] * 5,
    }


@pytest.mark.parametrize(
    ("scale", "scores"),
    [("[-1, 1]", [-1, 0, 1]), ("[1, 2, 3]", [1, 2, 3]), ("[“bad”, “good”]", [1, 2])],
)
def test_the_ways_to_write_a_scale(study, scale, scores):
    assert list(study(f"\ufeff{ONE}scale = {scale}\r\n").criteria[0].scores) == scores


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "needs \\[\\[criteria"),
        ('base = "webnl"', "Did you mean 'webnlg'"),
        ('base = "paper"\nraters_per_itm = 3', "Did you mean 'raters_per_item'"),
        ('base = "paper"\nitems_per_rater = 0', "must be above 0"),
        ('base = "paper"\ncompletion_code = 123', "a text in quotes"),
        ('base = "paper"\nformat = 2', "format 2 is newer"),
        ('base = "paper"\ncompletion_code = ""', "is empty"),
        (ONE, "criterion 1: it needs a scale"),
        (f"{ONE}scale = [1, 3, 5]", "it needs a scale"),
        (f'{ONE}scale = [1, 5]\nlabels = ["a", "b", "c"]', "it has 3 labels"),
        (f"{ONE}scale = [1, 5]\nraters_per_item = 3", "move it above"),
        (f'{ONE}kind = "preference"\nscale = [1, 5]', 'only for kind = "scale"'),
        (f'{ONE}errors = ["a"]\n{ONE}errors = ["b"]', "criterion 2: it needs a name of its own"),
        (f'{ONE}errors = ["a"]\nnotices = ["shufled"]', "Did you mean 'shuffled'"),
        (ONE.replace("[[criteria]]", "[criteria]"), "double brackets"),
    ],
)
def test_a_slip_in_a_study_is_named(study, text, cause):
    with pytest.raises(InputError, match=f"study.toml.*{cause}"):
        study(text)


def test_a_kind_of_error_may_be_called_as_a_key_is(study):
    for errors in ('["name", "format"]', '{ name = "A wrong name.", format = "" }'):
        assert list(study(f"{ONE}errors = {errors}").criteria[0].errors) == ["name", "format"]


def test_answers_on_two_scales_are_never_pooled(facts, study, rater):
    folder = facts(2)
    rater(create_app(folder, study=study(f"{ONE}scale = [1, 5]")), "ann").work(lambda unit: 3)
    reworded = study(f"{ONE}scale = [1, 5]".replace("Clear?", "Is it clear?"))
    assert rater(create_app(folder, study=reworded), "ann").task()["code"]
    with pytest.raises(UsageError, match="a new name"):
        create_app(folder, study=study(f"{ONE}scale = [1, 7]"))
