"""`--lowercase`, and the warnings about systems that are lower-cased or tokenised."""

import json
import re
import tarfile

import pytest

import nlgkit
from nlgkit.eval.runs.record import read_run

NAMES = [
    f"{first} {last}" for first in ("Blue", "Old", "Red", "Far") for last in ["Ash", "Elm", "Oak"]
]
PLAIN = [f"Try {name}, which isn't family-friendly. Ann's meal was £20." for name in NAMES]
LOWER = [text.lower() for text in PLAIN]
FIRST_CAPITAL = [text.capitalize() for text in PLAIN]
SPACED_STOPS = [re.sub(r"([.,])", r" \1", text) for text in PLAIN]
TREEBANK = [re.sub(r"(n't|'s|(?<=£))", r" \1", text) for text in SPACED_STOPS]
HYPHENS = [text.replace("-", " - ") for text in SPACED_STOPS]


def warned(texts, references=PLAIN, metrics="bleu-4", **options):
    scores = nlgkit.score(texts, references, metrics=metrics, **options)
    return [warning for warning in scores.warnings if "ranking" in warning]


@pytest.mark.parametrize(
    ("texts", "references", "tokenize", "metric", "advice"),
    [
        (LOWER, PLAIN, "13a", "bleu-4", {"lowercase": True}),
        (FIRST_CAPITAL, PLAIN, "13a", "bleu-4", {"lowercase": True}),
        (PLAIN, LOWER, "none", "rouge-l", {"lowercase": True}),
        (LOWER, PLAIN, "caption", "chrf++", {"lowercase": True}),
        (TREEBANK, PLAIN, "13a", "bleu-4", {"tokenize": "split"}),
        (PLAIN, TREEBANK, "13a", "bleu-4", {"tokenize": "split"}),
        (SPACED_STOPS, PLAIN, "none", "bleu-4", {"tokenize": "13a"}),
        (HYPHENS, PLAIN, "caption", "bleu-4", {"tokenize": "split", "lowercase": True}),
    ],
)
def test_the_advice_gives_back_every_point(texts, references, tokenize, metric, advice):
    [warning] = warned(texts, references, metric, tokenize=tokenize)
    flags = " ".join(f"--{k} {v}".removesuffix(" True") for k, v in advice.items())
    assert warning.endswith(f"Add {flags}.")
    assert warning.startswith("The references are" if texts is PLAIN else "The texts of")

    before = nlgkit.score(texts, references, metrics=metric, tokenize=tokenize)
    options = {"tokenize": tokenize} | advice
    after = nlgkit.score(texts, references, metrics=metric, **options)
    assert before[metric].score < 99
    assert after[metric].score == pytest.approx(100)
    assert not warned(texts, references, metric, **options)


@pytest.mark.parametrize(
    ("texts", "references", "tokenize", "metric"),
    [
        (LOWER, LOWER, "13a", "bleu-4"),
        (LOWER, PLAIN, "caption", "bleu-4"),
        (LOWER, PLAIN, "13a", "meteor"),
        (["a dog on a sofa"] * 12, ["A dog lies on a sofa."] * 12, "caption", "chrf++"),
        (["The dog."], ["A cat by the dog."], "13a", "bleu-4"),
        ([""] * 12, PLAIN, "13a", "bleu-4"),
        (SPACED_STOPS, PLAIN, "13a", "bleu-4"),
        (TREEBANK, PLAIN, "caption", "bleu-4"),
        (TREEBANK, TREEBANK, "none", "bleu-4"),
    ],
)
def test_no_warning_where_nothing_is_lost(texts, references, tokenize, metric):
    assert not warned(texts, references, metric, tokenize=tokenize)


def test_compare_warns_and_records(tmp_path, monkeypatch, cli):
    monkeypatch.chdir(tmp_path)
    for name, texts in {
        "refs": PLAIN,
        "plain": PLAIN,
        "small": LOWER,
        "mixed": FIRST_CAPITAL,
    }.items():
        (tmp_path / f"{name}.txt").write_text("\n".join(texts), encoding="utf-8")
    command = [
        "compare",
        "--refs",
        "refs.txt",
        "--tokenize",
        "13a",
        "-m",
        "bleu-4",
        "-m",
        "chrf++",
        "-o",
        "run",
    ]
    command += [f"--system={name}.txt" for name in ("plain", "small", "mixed")]
    warning = "The texts of small and mixed are lower-cased, and the references are not."

    def written():
        return [(tmp_path / "run" / f).read_text("utf-8") for f in ("scores.json", "report.html")]

    assert all(warning in text for text in (cli(*command).err, *written()))
    assert not any("case:lc" in text for text in written())

    result = cli(*command, "--lowercase")
    cli("report", "run")
    assert not any(warning in text for text in (result.err, *written()))
    assert all("12 items, lower-cased" in text for text in (result.out, written()[1]))
    assert read_run(tmp_path / "run").lowercase
    record = json.loads(written()[0])
    assert record["lowercase"]
    for score in record["systems"]["small"].values():
        assert score["score"] == pytest.approx(100)
        assert "|case:lc|" in score["signature"]


def test_a_plugin_gets_lower_case_and_hallucination_keeps_the_capitals():
    class Exact(nlgkit.Metric):
        name = "exact"

        def score(self, text, item):
            return 100 * (text in item.references)

    scene = nlgkit.Scene("1", [nlgkit.Entity("a", "Ann", kind="name")])
    metrics = [Exact, "hallucination"]
    scores = nlgkit.score(
        ["ANN met Bob."], ["Ann met BOB."], scenes=scene, metrics=metrics, lowercase=True
    )
    assert (scores["exact"].score, scores["hallucination"].score) == (100, 100)
    assert ["case:lc" in score.signature for score in scores.values()] == [True, False]


def test_the_e2e_challenge(shared, tmp_path):
    for name in ("e2e-dataset", "outputs-2017"):
        with tarfile.open(shared / f"data/e2e/{name}.tar.gz") as archive:
            for member in filter(tarfile.TarInfo.isfile, archive):
                path = tmp_path / member.name.rpartition("/")[2]
                path.write_bytes(archive.extractfile(member).read())
    given = {
        "references": tmp_path / "testset_w_refs.csv",
        "systems": {path.stem: path for path in sorted(tmp_path.glob("*.tsv"))},
        "metrics": "bleu-4",
        "samples": 0,
    }
    case, spacing = nlgkit.compare(**given).suspicions
    assert case.startswith("The texts of chen and tr1 are lower-cased")
    assert spacing.startswith("The texts of adapt and zhang are tokenised")

    run = nlgkit.compare(**given, lowercase=True)
    published = {"slug": 66.19, "tgen": 65.93, "dangnt": 59.90, "tuda": 56.57}
    assert {name: round(run.scores[name]["bleu-4"].score, 2) for name in published} == published


def test_bart_on_dart(shared):
    files = ("bart-large_dart.txt.gz", "dart-v1.1.1-full-test.xml.gz")
    paths = (shared / "data/dart" / name for name in files)
    scores = nlgkit.score(*paths, metrics="bleu-4", lowercase=True)
    assert round(scores["bleu-4"].score, 2) == 45.54
