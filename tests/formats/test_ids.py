from itertools import permutations

import pytest

from nlgkit import InputError
from nlgkit.formats.ids import Keyed, align, numbered

SPELLINGS = ["139", "139.0", "000000000139.jpg", "COCO_val2014_000000000139.JPG", "val/139.png"]


@pytest.mark.parametrize(("ours", "theirs"), list(permutations(SPELLINGS, 2)))
def test_spellings_of_one_id_find_each_other(ours, theirs):
    assert align([ours, "7"], Keyed({"1390": "no", theirs: "yes"})) == {ours: "yes"}


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [("2008_000716", "2009_000716"), ("716", "2008_000716"), ("a/1", "b/1"), ("1.5", "1")],
)
def test_different_ids_stay_apart(ours, theirs):
    assert align([ours], Keyed({theirs: "no"})) == {}


def test_an_exact_id_wins():
    assert align(["01", "1"], Keyed({"1": "a", "01": "b"})) == {"01": "b", "1": "a"}


@pytest.mark.parametrize(("ours", "theirs"), [(["1"], ["a/1", "b/1"]), (["a/1", "b/1"], ["1"])])
def test_an_ambiguous_id_is_named(ours, theirs):
    with pytest.raises(InputError, match="'1' is ambiguous: it could be 'a/1', 'b/1'"):
        align(ours, Keyed(dict.fromkeys(theirs, "")))


def test_without_ids_order_decides_and_counts_must_agree():
    assert align(["x", "y"], numbered(["a", "", "", ""])) == {"x": "a", "y": ""}
    with pytest.raises(InputError, match="has 3 items where 2 are needed"):
        align(["x", "y"], numbered(["a", "", "c"]))
