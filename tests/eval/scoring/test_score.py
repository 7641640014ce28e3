"""`score`, from Python and from the command line, with outsiders' metrics too."""

import json
import sys
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

import pytest

import nlgkit

TEXTS = {"a": "a dog on a sofa", "b": "a cat"}
REFERENCES = {"a": ["a dog on a couch", "a dog"], "b": ["one cat", "a kitten"], "c": ["a cow"]}
TWO = [REFERENCES["a"], REFERENCES["b"]]


@pytest.fixture
def files(tmp_path):
    def write(name, key, values):
        lines = (json.dumps({"id": id, key: value}) + "\n" for id, value in values.items())
        (tmp_path / name).write_text("".join(lines))
        return tmp_path / name

    return write("out.jsonl", "text", TEXTS), write("refs.jsonl", "references", REFERENCES)


def test_files_lists_and_dicts_agree(files, tmp_path):
    for n in (0, 1):
        (tmp_path / f"{n}.txt").write_text("".join(f"{texts[n]}\n" for texts in TWO))
    expected = dict(nlgkit.score(*files))
    for texts, references in [
        (TEXTS, REFERENCES),
        (list(TEXTS.values()), TWO),
        (iter(TEXTS.values()), [str(tmp_path / "0.txt"), tmp_path / "1.txt"]),
        ([{"image_id": id, "caption": text} for id, text in TEXTS.items()], str(files[1])),
        ([nlgkit.Output(id, text) for id, text in TEXTS.items()], REFERENCES),
        ({1: ["a dog on a sofa"], 2: ["a cat"]}, {"0001.jpg": TWO[0], "0002.jpg": TWO[1]}),
    ]:
        assert dict(nlgkit.score(texts, references)) == expected


@pytest.mark.parametrize(
    ("texts", "references", "message"),
    [
        (["a", "b"], ["a"], "counts must be equal"),
        (["a", None], ["a", "b"], "item 2: expected one text"),
        ([["a", "dog"]], ["a dog"], "expected one text"),
        (["a"], [[["a", "dog"]]], "expected one text"),
        ([], [], "there are none"),
        ({"a", "b"}, ["a", "b"], "not set"),
        ({"x": "a"}, {"x": ["", " "]}, "only blank references for 'x'"),
        ({"x": "a"}, {"y": "a"}, "its ids look like 'y'"),
        (["a"], None, "nothing to score against"),
    ],
)
def test_bad_input(texts, references, message):
    with pytest.raises(nlgkit.NlgkitError, match=message):
        nlgkit.score(texts, references)


def test_blank_lines_keep_their_place_and_the_last_ones_are_no_items(tmp_path):
    (tmp_path / "out.txt").write_text("\na cat\n\n\n")
    assert nlgkit.score(tmp_path / "out.txt", ["a dog", "a cat"]).by_item("rouge-l") == {
        "1": 0,
        "2": 100,
    }


def test_json_gives_scores_reasons_and_the_count(cli, files):
    result = cli("score", files[0], "--refs", files[1], "-m", "bleu-1", "-m", "coverage", "--json")
    records = json.loads(result.out)
    assert (result.status, "Scored 2 of 3 items" in result.err) == (0, True)
    assert records["bleu-1"].keys() == {"score", "signature"}
    assert records["coverage"]["score"] is None
    assert "scenes" in records["coverage"]["reason"]


def test_table_with_baseline_and_controls(cli, files):
    flags = ["-m", "bleu-1", "--baseline", files[0], "--controls", "--samples", 50]
    header, line = cli("score", files[0], "--refs", files[1], *flags).out.splitlines()
    assert header.split()[:5] == ["metric", "score", "baseline", "p", "people"]
    assert line.startswith("bleu-1  85.71 [80.00, 100.00]  85.71 [80.00, 100.00]  1.000")
    record = json.loads(cli("score", files[0], "--refs", files[1], *flags, "--json").out)["bleu-1"]
    assert record["baseline"]["p"] == 1


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["-m", "blue-1"], "Did you mean 'bleu-1'"),
        (["-m", "x=bleu-1", "-m", "x=cider"], "two metrics are called 'x'"),
        (["--samples", "-1"], "from 0 to"),
        (["--synonyms", "nowhere.txt"], "no such file"),
    ],
)
def test_wrong_call(cli, files, flags, message):
    result = cli("score", files[0], "--refs", files[1], *flags)
    assert (result.status, result.out) == (2, "")
    assert message in result.err


class Length(nlgkit.Metric):
    name = "length"
    needs = ()

    def __init__(self, unit: str = "words") -> None:
        self.unit = unit

    def score(self, text, item):
        return len(text.split() if self.unit == "words" else text)


def test_a_users_metric_gets_a_signature_an_interval_and_a_test():
    scores = nlgkit.score(TEXTS, metrics=Length("letters"), baseline={"a": "", "b": ""})
    assert (scores["length"].score, scores["length"].low, scores["length"].high) == (10, 5, 15)
    assert scores["length"].signature.startswith("length|unit:letters|")
    assert scores.test("length").difference == 10


@pytest.mark.parametrize(
    ("members", "message"),
    [
        ({"score": lambda *_: 1 / 0}, "ZeroDivisionError"),
        ({"score": lambda *_: sys.exit("bye")}, "bye"),
        ({"score": lambda *_: "high"}, "other than numbers"),
        ({"score": lambda *_: "3"}, "other than numbers"),
        ({"score": lambda *_: float("nan")}, "no finite number for 'a'"),
        ({}, "defines score()"),
        ({"statistics": lambda *_: [[1, 1]]}, "each of the 2 texts"),
        ({"score": lambda *_: 1, "combine": lambda *_: float("inf")}, "its score is inf"),
        ({"score": lambda *_: 1, "settings": lambda *_: None}, "TypeError"),
        ({"needs": "references"}, "`needs` must be"),
        ({"needs": None}, "TypeError"),
        ({"__init__": lambda self: 1 / 0}, "could not start"),
    ],
)
def test_a_faulty_metric_is_named_and_the_others_finish(members, message):
    faulty = type("Faulty", (nlgkit.Metric,), {"name": "faulty", **members})
    scores = nlgkit.score(TEXTS, REFERENCES, metrics=[faulty, "bleu-1"], controls=True, samples=10)
    [failure] = scores.failures
    assert "faulty" in failure.message
    assert message in failure.message
    assert (scores["faulty"].score, scores["faulty"].reason) == (None, failure.message)
    assert scores.by_item("faulty") == {"a": None, "b": None}
    assert scores["bleu-1"].low


def test_a_faulty_plugin_file_gives_status_1_and_clean_json(cli, files, tmp_path):
    (tmp_path / "mine.py").write_text(
        "import nlgkit\n"
        "class Noisy(nlgkit.Metric):\n"
        "    name = 'noisy'\n"
        "    def score(self, text, item):\n"
        "        print('hello')\n"
        "        raise KeyError(text)\n"
        "@nlgkit.hookimpl\n"
        "def nlgkit_metrics():\n"
        "    return [Noisy]\n"
    )
    result = cli("score", files[0], "--refs", files[1], "--plugin", tmp_path / "mine.py", "--json")
    assert result.status == 1
    assert "the metric noisy failed: KeyError" in result.err
    assert "Traceback" not in result.err
    assert json.loads(result.out)["bleu-1"]["score"] > 0


def test_a_baseline_without_ids_follows_the_references_order():
    backwards, references = dict(reversed(TEXTS.items())), dict(zip("ab", TWO, strict=True))
    scores = nlgkit.score(backwards, references, baseline=list(TEXTS.values()), metrics="rouge-l")
    assert scores.test("rouge-l").difference == 0


def test_records_from_python_are_read_as_those_in_files():
    outputs = [{"image": "b", "prediction": "cat"}, {"image": "a", "prediction": "dog"}]
    references = {"a": [{"caption": "dog"}], "b": [{"caption": "cat"}]}
    assert nlgkit.score(outputs, references, metrics="bleu-1")["bleu-1"].score == 100


def test_a_misspelt_file_of_references_is_not_taken_for_a_text(files):
    with pytest.raises(nlgkit.InputError, match=r"ref2\.txt: no such file"):
        nlgkit.score(["a dog", "a cat"], [str(files[1]), "ref2.txt"])


def test_pairs_of_ids_and_references_are_not_taken_for_two_texts():
    with pytest.raises(nlgkit.InputError, match="expected one text"):
        nlgkit.score(["a dog"], [("a", ["a dog"])])


def test_a_function_is_no_metric():
    with pytest.raises(nlgkit.UsageError, match="a metric is a name or a Metric"):
        nlgkit.score(TEXTS, REFERENCES, metrics=len)


def test_scores_can_come_back_from_a_worker_process():
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        scores = pool.submit(nlgkit.score, ["a"], [["a"]], metrics="bleu-1-syn").result()
    assert scores["bleu-1-syn"].score == 100


def test_folders_of_webnlg_are_scored_with_13a(tmp_path):
    triple = "<modifiedtripleset><mtriple>A | is | B</mtriple></modifiedtripleset>"
    (tmp_path / "a.xml").write_text(f"<entry>{triple}<lex>A is B.</lex></entry>")
    scores = nlgkit.score(["A is B."], [tmp_path, tmp_path], metrics="bleu-1")
    assert "tok:13a" in scores["bleu-1"].signature
