import json
import shutil
from pathlib import Path

import pytest

import nlgkit

TEXTS = [f"text {n}" for n in range(20)]


def compare(systems, **options):
    references = [["a text"]] * len(next(iter(systems.values())))
    return nlgkit.compare(
        systems=systems, references=references, metrics="rouge-l", samples=0, **options
    )


def alike(result):
    return [warning for warning in result.warnings if "the same text" in warning]


def test_only_spacing_may_differ_and_empty_texts_never_agree(tmp_path):
    systems = {
        "a": ["A dog.", "A  cat. ", "A cow.", "", "x"],
        "b": ["A dog.", "A cat.", "a cow.", " ", "y"],
        "c": ["A cat.", "A dog.", "A cow.", "", "z"],
    }
    result = compare(systems, output=tmp_path)
    assert (result.identical("a", "b"), result.identical("b", "a")) == (40, 40)
    assert json.loads((tmp_path / "scores.json").read_text())["identical"] == {
        "a": {"b": 40, "c": 20},
        "b": {"a": 40, "c": 0},
        "c": {"a": 20, "b": 0},
    }
    rows = (tmp_path / "tables/identical.csv").read_text().splitlines()
    assert rows[:2] == ["System,a,b,c", "a,,40.0,20.0"]
    with pytest.raises(nlgkit.UsageError, match="people"):
        result.identical("a", "people")


def test_two_generators_that_fail_do_not_agree(world):
    result = world.compare(generators=dict.fromkeys("ab", lambda scene: 1 / 0))
    assert result.identical("a", "b") == 0


@pytest.mark.parametrize(
    ("differing", "warnings"),
    [(1, ["a and b write the same text for 95.0% of the items."]), (2, [])],
)
def test_it_warns_above_90_percent(differing, warnings):
    assert alike(compare({"a": TEXTS, "b": ["no"] * differing + TEXTS[differing:]})) == warnings


def test_a_generator_and_a_file_are_warned_of_everywhere(world, cli):
    scenes, texts, run = (world.folder / name for name in ("scenes.jsonl", "texts.jsonl", "run"))
    cli("generate", scenes, "-g", "triples", "-o", texts)
    result = cli("compare", scenes, "-g", "triples", "--system", f"copy={texts}", "-o", run)
    warning = "triples and copy write the same text for 100.0% of the items."
    assert (result.status, f"Warning: {warning}" in result.err) == (0, True)
    assert warning in (run / "report.html").read_text()


@pytest.mark.parametrize(
    ("columns", "shown"), [(400, "system-9  system-10"), (110, "(11)   (12)"), (60, "most alike")]
)
def test_many_alike_give_few_warnings_and_fit_the_terminal(monkeypatch, columns, shown):
    monkeypatch.setenv("COLUMNS", str(columns))
    result = compare({f"system-{n}": TEXTS for n in range(12)})
    assert len(alike(result)) == 4
    assert alike(result)[-1].startswith("63 more pairs, among 12 systems, ")
    assert " ".join(shown.split()) in " ".join(str(result).split())


def test_a_released_run_folder_gains_the_table(tmp_path, cli):
    run = shutil.copytree(Path(__file__).parents[2] / "samples/run-1", tmp_path / "run")
    assert cli("report", run).status == 0
    assert "| full |  | 0.0 |" in (run / "tables/identical.md").read_text()
    assert "Identical texts" in (run / "report.html").read_text()
