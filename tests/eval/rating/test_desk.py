import time
from collections import Counter
from itertools import combinations

import pytest

from nlgkit.eval import rank
from nlgkit.eval.rating import raters, store
from nlgkit.eval.rating.app import create_app
from nlgkit.eval.rating.tasks import schedule

SHARED = 'base = "paper"\nraters_per_item = {}\nitems_per_rater = {}\n'


def raters_by_item(folder):
    rated = {(r.unit.item, r.rater) for r in store.read(folder) if not r.left_out}
    return Counter(item for item, _ in rated)


def rows(folder):
    table = raters.overview(folder).table
    texts = ([cell.text for cell in line.cells] for line in table.lines)
    return {own[0]: dict(zip(table.header, own, strict=True)) for own in texts}


def test_each_item_gets_its_raters_and_each_rater_their_items(facts, study, rater):
    app = create_app(folder := facts(6, 1), study=study(SHARED.format(2, 4)))
    people = [rater(app, name) for name in "abc"]
    for _ in range(4):
        assert [len(one.work(lambda unit: 3, items=1)) for one in people] == [1, 1, 1]
    assert list(raters_by_item(folder).values()) == [2] * 6
    assert len({one.task()["code"] for one in people} - {None}) == 3
    assert (rater(app, "late").task()["units"], rater(app, "late").task()["code"]) == ([], None)
    assert raters.overview(folder).progress[0].startswith("overall: 6 of 6 items finished by 2")


def test_without_a_quota_items_go_out_one_at_a_time(facts, study, rater):
    app = create_app(folder := facts(4, 1), study=study('base = "paper"\nraters_per_item = 1'))
    assert rater(app, "ann").task()["total"] == 4
    assert len(rater(app, "bob").work(lambda unit: 3)) == 3
    assert len(rater(app, "ann").work(lambda unit: 3)) == 1
    assert set(raters_by_item(folder).values()) == {1}


def test_abandoned_items_go_back_even_across_a_restart(facts, study, rater, monkeypatch):
    design = study(SHARED.format(1, 4) + 'abandoned_after = 5\ncompletion_code = "C0DE"')
    ann = rater(create_app(folder := facts(4, 1), study=design), "ann")
    ann.work(lambda unit: 3, items=1)
    assert "C0DE" not in str(ann.task()) + ann.client.get("/").text
    bob = rater(create_app(folder, study=design), "bob")
    assert not bob.task()["units"]
    monkeypatch.setattr(time, "time", lambda now=time.time: now() + 301)
    assert rows(folder)["ann"]["Status"] == "stopped"
    assert (len(bob.work(lambda unit: 3)), bob.task()["code"]) == (3, "C0DE")
    assert (ann.task()["total"], set(raters_by_item(folder).values())) == (1, {1})


def test_a_rater_is_left_out_and_taken_back_and_nothing_is_deleted(facts, study, rater, cli):
    app = create_app(folder := facts(2, 1), study=study(SHARED.format(1, 2)))
    rater(app, "Spam").work(lambda unit: 1)
    assert "left out" in cli("raters", folder, "--leave-out", "spam").out
    assert "kept, but not counted: 2" in (folder / "report.html").read_text()
    assert len(rater(app, "ann").work(lambda unit: 4)) == 2
    assert (rank(folder)["overall"].systems[0].score, len(store.read(folder))) == (4, 4)
    assert cli("raters", folder, "--take-back", "SPAM").status == 0
    assert rank(folder)["overall"].systems[0].score == 2.5
    assert "Did you mean 'ann'" in cli("raters", folder, "--leave-out", "anne").err


def test_studies_of_different_systems_share_out_their_own_work(facts, study, rater):
    folder, designs = facts(2), [SHARED.format(1, 2) + f'systems = ["secret-{n}"]' for n in (0, 1)]
    apps = [create_app(folder, study=study(design)) for design in designs]
    assert [len(rater(app, "ann").work(lambda unit: 3)) for app in apps] == [2, 2]


def test_a_code_that_was_given_stays_on_record(facts, rater):
    (ann := rater(create_app(folder := facts(2, 1)), "ann")).work(lambda unit: 3)
    code = ann.task()["code"]
    assert rater(create_app(facts(2, 2)), "ann").task()["code"] is None
    assert (rows(folder)["ann"]["Code"], rows(folder)["ann"]["Status"]) == (code, "working")


def test_the_owner_sees_time_and_agreement(facts, rater, monkeypatch):
    app, clock = create_app(folder := facts(3)), [0]
    monkeypatch.setattr(time, "time", lambda: clock[0])

    def judge(seconds, good, bad):
        def score(unit):
            clock[0] += seconds
            return bad if "Mars" in unit["text"] else good

        return score

    for name, *way in (("ann", 20, 4, 1), ("bob", 900, 4, 1), ("cy", 1, 1, 4)):
        rater(app, name).work(judge(*way))
    raters.leave_out(folder, ["cy"])
    found = [(row["Minutes"], row["Seconds each"], row["Shared"]) for row in rows(folder).values()]
    assert found == [("3.0", "20.0", "9"), ("45.0", "300.0", "9"), ("0.1", "1.0", "9")]
    assert (rows(folder)["ann"]["Alpha"], float(rows(folder)["cy"]["Alpha"]) < 0) == ("1.00", True)


@pytest.mark.parametrize(("systems", "most"), [(2, 3), (4, 1), (5, 2), (7, 3)])
def test_pairs_and_sides_are_balanced(systems, most):
    shown = Counter(
        pair for own in schedule([list("abcdefg"[:systems])] * 45, most) for pair in own
    )
    pairs = list(combinations("abcdefg"[:systems], 2))
    met = [shown[a, b] + shown[b, a] for a, b in pairs]
    assert max(met) - min(met) <= 1
    assert all(abs(shown[a, b] - shown[b, a]) <= 1 for a, b in pairs)


def test_an_items_raters_see_its_pairs_both_ways_and_never_one_text_twice(facts, study, rater):
    texts = {name: ["Ann is here.", "Ann is there."] for name in "ab"} | {"c": ["No.", "No."]}
    app = create_app(facts(2), study=study('base = "preference"'))
    shown = [
        {
            (u["text"], u["other"])
            for task in rater(app, name).work(lambda u: 0)
            for u in task["units"]
        }
        for name in ("ann", "bob")
    ]
    assert (len(shown[0]), shown[0]) == (6, {pair[::-1] for pair in shown[1]})
    assert list(map(len, schedule(list(zip(*texts.values(), strict=True)), 3))) == [1, 1]


@pytest.mark.parametrize("base", ["paper", "webnlg", "preference", "errors"])
def test_attention_checks_tell_the_careful_from_the_careless(facts, study, rater, base):
    design = study(f'base = "{base}"\nitems_per_rater = 4\nattention_checks = 2')
    app = create_app(folder := facts(4, 2), study=design)
    true = {
        text
        for line in (folder / "items.csv").read_text().splitlines()
        for text in [line.split(",")[2]]
    }

    def careful(unit):
        if base == "errors":
            return [] if unit["text"] in true else [[0, len(unit["text"]), "unsupported"]]
        if base == "preference":
            return (unit["text"] in true) - (unit["other"] in true)
        return 4 if unit["text"] in true else 2

    tasks = rater(app, "ann").work(careful)
    rater(app, "bob").work(lambda unit: {"errors": [], "preference": 0}.get(base, 3))
    assert [row["Checks passed"] for row in rows(folder).values()] == ["2 of 2", "0 of 2"]
    assert len({tuple(unit) for task in tasks for unit in task["units"]}) == 1
    assert not any(word in str(tasks) for word in ("secret", "shuffled", "invented"))
    expected = {"errors": 0, "preference": 0}.get(base, 3.5)
    assert {place.score for own in rank(folder).values() for place in own.systems} == {expected}


@pytest.mark.parametrize(
    "marks", [3, [[0, 0, "incorrect"]], [[0, 999, "incorrect"]], [[0, 3, "odd"]], [[0, 3]], ["abc"]]
)
def test_marks_that_fit_no_text_are_refused(facts, study, rater, marks):
    ann = rater(create_app(folder := facts(1, 1), study=study('base = "errors"')), "ann")
    assert (ann.answer(ann.task()["units"][0], marks), store.read(folder)) == (400, [])
