import json
import random

import pytest

import nlgkit
from nlgkit.eval import audit
from nlgkit.eval.auditing.planting import ERRORS, HARMLESS, Plot, values_by_predicate
from nlgkit.formats.triples import parse_line

PEOPLE = [("Ann", "Rome", 1950), ("Bob", "Oslo", 1961), ("Cleo", "Lima", 1972)]
FACTS = "".join(f"<<{a}>,birthPlace,<{b}>>; <<{a}>,birthYear,<{c}>>\n" for a, b, c in PEOPLE)
REFERENCES = [
    [f"{a} was born in {b}. {a} was born in {c}.", f"{a} is from {b} and was born in {c}."]
    for a, b, c in PEOPLE
]


def planted(kind, text, facts):
    scenes = [parse_line(line, "1") for line in (facts, "<<Bob>,birthPlace,<Oslo>>")]
    plots = (
        Plot(text, scenes[0], values_by_predicate(scenes), random.Random(n)) for n in range(30)
    )
    return set(map((ERRORS | HARMLESS)[kind], plots))


ANN, DOG = "<<Ann>,birthPlace,<Rome>>", "<<brown,dog>,on,<couch>>"
YEAR = f"{ANN}; <<Ann>,birthYear,<1950>>"


@pytest.mark.parametrize(
    ("kind", "facts", "text", "changed"),
    [
        ("roles", ANN, "Ann was born in Rome.", "Rome was born in Ann."),
        ("roles", DOG, "A dog is on a couch.", "A couch is on a dog."),
        ("roles", "<<Ann>,spouse,<Bob>>", "Ann is married to Bob.", None),
        ("negation", ANN, "Ann was born in Rome.", "Ann was not born in Rome."),
        ("negation", ANN, "Ann is not from Oslo.", "Ann is from Oslo."),
        ("predicate", DOG, "A dog is on a couch.", "A dog is under a couch."),
        ("value", ANN, "Ann was born in Rome.", "Ann was born in Oslo."),
        ("colour", ANN, "Ann was born in Rome.", None),
        ("dropped", YEAR, "Ann is from Rome and was born in 1950.", "Ann is from Rome."),
        ("dropped", ANN, "Ann is from Rome. Ann was born in Rome.", None),
        ("synonym", DOG, "A dog is on a couch.", "A dog is on a sofa."),
        ("spelling", ANN, "Ann was born on May 2, 1950.", "Ann was born on 2 May 1950."),
        ("spelling", ANN, "Ann has 12500 fans.", "Ann has 12,500 fans."),
        ("order", YEAR, "Ann is from Rome. Ann is 70.", "Ann is 70. Ann is from Rome."),
        ("order", YEAR, "Ann is from Rome. She is 70.", None),
    ],
)
def test_what_is_planted(kind, facts, text, changed):
    assert planted(kind, text, facts) == {changed}


def test_a_wrong_colour_keeps_its_article_right():
    texts = planted("colour", "A brown dog.", DOG)
    assert {"An orange dog.", "A white dog."} <= texts
    assert "A brown dog." not in texts


def test_word_matching_is_seen_to_miss_meaning():
    found = audit(FACTS, references=REFERENCES, metrics=["coverage", "hallucination"])
    both = found.noticed["coverage + hallucination"]
    assert [both[kind] for kind in ("roles", "negation", "value", "dropped")] == [0, 0, 100, 100]
    assert (both["colour"], found.counts["colour"], found.counts["roles"]) == (None, 0, 3)
    assert found.counts["errors"] == sum(trial.is_error for trial in found.trials)


class Nots(nlgkit.Metric):
    name, higher_is_better = "nots", False

    def score(self, text, item):
        assert text not in item.references
        return text.count(" not ")


def test_ones_own_metric_is_judged_in_its_direction_against_the_other_references():
    found = audit(FACTS, references=REFERENCES, metrics=Nots)
    assert not found.failures
    assert {kind for kind, rate in found.noticed["nots"].items() if rate} == {"negation", "errors"}


def test_the_seed_fixes_the_texts():
    first, again, other = (
        audit(FACTS, references=REFERENCES, metrics="bleu-1", seed=seed).trials
        for seed in (1, 1, 2)
    )
    assert first == again != other


def test_a_lone_reference_is_warned_of():
    [warning] = audit(references=[own[:1] for own in REFERENCES], metrics="bleu-1").warnings
    assert "3 of 3 items have one reference" in warning


def test_the_command(cli, tmp_path):
    (facts := tmp_path / "facts.txt").write_text(FACTS)
    lines = (json.dumps({"id": str(n), "references": r}) for n, r in enumerate(REFERENCES, 1))
    (references := tmp_path / "refs.jsonl").write_text("\n".join(lines))
    table = cli("audit", facts, "--refs", references, "-m", "coverage")
    assert (table.status, table.out.count("\ncoverage ")) == (0, 2)
    record = json.loads(cli("audit", facts, "--refs", references, "--items", 1, "--json").out)
    assert record["counts"]["shuffled"] == 1
    assert len({trial["id"] for trial in record["trials"]}) == 1
    without = cli("audit", facts)
    assert without.status == 2
    assert "facts.txt: holds no references" in without.err


@pytest.mark.usefixtures("neural")
def test_entailment_notices_what_words_miss():
    found = audit(FACTS, references=REFERENCES, metrics=["fact-recall", "fact-precision"])
    both = found.noticed["fact-recall + fact-precision"]
    assert [both[kind] for kind in ("roles", "negation", "value", "invented")] == [100] * 4
