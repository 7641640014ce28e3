import csv
import math
import threading
import time
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect

from nlgkit import OutputError
from nlgkit.eval.rating import store
from nlgkit.eval.rating.app import create_app, listen
from nlgkit.eval.rating.study import read_study
from nlgkit.eval.runs.folder import rebuild_report

expect.set_options(timeout=30_000)
SIZES = pytest.mark.parametrize("size", ["desktop", "phone"])


@contextmanager
def serving(folder, token=None, study=None):
    with listen(folder, "127.0.0.1", 0, token, study=study) as (server, _):
        threading.Thread(target=server.serve_forever, args=[0.02]).start()
        yield server


@pytest.fixture
def size():
    return "desktop"


@pytest.fixture
def page(browser, size):
    """Its script raises no error, it never runs off the side, and no system's name reaches it."""
    phone = {"viewport": {"width": 360, "height": 700}, "has_touch": True, "is_mobile": True}
    page, errors, bodies = browser.new_page(**phone if size == "phone" else {}), [], []
    page.on("pageerror", lambda error: errors.append(error))
    page.on("response", lambda reply: "/api/task" in reply.url and bodies.append(reply.text()))
    page.press_on = lambda target: target.tap() if size == "phone" else target.click()
    yield page
    assert page.evaluate("document.documentElement.scrollWidth <= screen.width")
    page.close()
    assert (errors, "secret" in "".join(bodies)) == ([], False)


def begin(page, server, name="Ann 1"):
    page.goto(server.address)
    page.fill("#name", name)
    page.keyboard.press("Enter")
    ready(page)


def ready(page, place=None):
    if place:
        expect(page.locator("#place")).to_contain_text(f"Item {place} of")
    expect(page.locator(".unit").first).to_be_visible()
    page.wait_for_function("() => task.isReady && performance.now() > keysFrom")


def type_slowly(page, *keys):
    for key in keys:
        page.keyboard.press(key)
        page.evaluate("queue")


def scores(folder):
    return {rating.unit.text: rating.score for rating in store.read(folder)}


def table(folder, name):
    rebuild_report(folder)
    with (folder / f"tables/{name}.csv").open(newline="", encoding="utf-8") as file:
        return {row["Rated"]: row for row in csv.DictReader(file)}


@SIZES
def test_the_papers_scale_on_photos(page, world):
    world.compare(source=world.scenes[:2], output=(folder := world.folder / "run"))
    with serving(folder, "a-long-secret") as server:
        page.goto(f"{server.address}&PROLIFIC_PID=5f3A")
        assert "token" not in page.url
        page.press_on(page.get_by_role("button", name="Start"))
        for place, labels in enumerate((("perfect", "failure"), ("good", "failure")), 1):
            ready(page, place)
            expect(page.locator(".question").last).to_contain_text("is it true")
            page.press_on(page.locator(".parse-unit").get_by_role("button", name="many errors"))
            for words, label in zip(("A ", "zebra"), labels, strict=True):
                unit = page.locator(".text-unit").filter(
                    has=page.locator(f".text:text-matches('{words}')")
                )
                page.press_on(unit.get_by_role("button", name=label))
                page.evaluate("queue")
        expect(page.locator("#finished")).to_be_visible()
        code = page.inner_text("#code")
        page.goto(server.owners_address)
        expect(page.locator("tbody tr")).to_contain_text(["5f3A"])
        expect(page.locator("tbody tr")).to_contain_text([code])
        means = {name: row["Mean"] for name, row in table(folder, "ratings").items()}
        page.press_on(page.get_by_role("button", name="Leave out"))
        expect(page.locator("tbody")).to_contain_text("left out")
    assert means == {"faithful": "3.5", "dreamer": "1.0", "the parse": "2.0"}


@SIZES
def test_five_criteria_on_sliders(page, size, facts):
    with serving(folder := facts(1, 1), study=read_study("webnlg")) as server:
        begin(page, server)
        expect(page.locator("#source li")).to_have_text("Ann Lee birth place Oslo")
        page.press_on(page.locator("[type=range]").first)
        assert (page.locator(".number").first.input_value(), store.read(folder)) == ("50", [])
        page.press_on(page.get_by_role("button", name="Save").first)
        page.evaluate("queue")
        for n, score in enumerate(["0", "100", "7", "73"], 1):
            if size == "desktop":
                type_slowly(page, *(["ArrowUp", "ArrowDown"] * (n == 1)), *score, "Enter")
            else:
                page.locator(".number").nth(n).fill(score)
                page.locator(".slider button").nth(n).tap()
                page.evaluate("queue")
        expect(page.locator("#finished")).to_be_visible()
    row = table(folder, "ratings-criteria")["secret-0"]
    assert [row[c.name] for c in read_study("webnlg").criteria] == [
        "50.0",
        "0.0",
        "100.0",
        "7.0",
        "73.0",
    ]


@SIZES
def test_preferences(page, size, facts):
    with serving(folder := facts(3, 2), study=read_study("preference")) as server:
        begin(page, server)
        for place in (1, 2, 3):
            ready(page, place)
            shorter = "B" if "likes" in page.locator(".sides .text").first.inner_text() else "A"
            choice = "Tie" if place == 3 else shorter
            if size == "desktop":
                type_slowly(page, choice[0].lower())
            else:
                page.get_by_role("button", name=choice, exact=True).tap()
        expect(page.locator("#finished")).to_be_visible()
    row = table(folder, "ratings-by-preference")["secret-0"]
    assert (float(row["Score"]), row["Items"]) == (pytest.approx(math.log(2.5 / 0.5) / 2), "3")


@pytest.mark.parametrize(
    ("size", "by"), [("desktop", "mouse"), ("desktop", "keys"), ("phone", "touch")]
)
def test_error_spans(page, facts, by):
    text = "😀 Ann's from New York, <b>1,250</b> km off."
    with serving(
        folder := facts(1, systems={"secret": [text]}), study=read_study("errors")
    ) as server:
        begin(page, server)
        new, york, number = (page.locator(".word", has_text=w) for w in ("New", "York", "1,250"))
        if by == "keys":
            type_slowly(
                page, "ArrowRight", "4", "Delete", *["ArrowRight"] * 4, "Shift+ArrowRight", "1"
            )
            type_slowly(page, *["ArrowRight"] * 6, "Enter", "2", "Enter")
        else:
            new.drag_to(york) if by == "mouse" else [york.tap(), new.tap()]
            page.press_on(page.get_by_role("button", name="incorrect"))
            page.press_on(number)
            page.press_on(page.get_by_role("button", name="language"))
            page.press_on(page.get_by_role("button", name="language: 1,250"))
            page.press_on(number)
            expect(page.locator(".done")).to_be_disabled()
            page.press_on(page.get_by_role("button", name="unsupported"))
            assert not store.read(folder)
            page.press_on(page.get_by_role("button", name="Done"))
        expect(page.locator("#finished")).to_be_visible()
    marked = [(text[start:end], kind) for start, end, kind in store.read(folder)[0].marks]
    assert marked == [("New York", "incorrect"), ("1,250", "unsupported")]
    row = table(folder, "ratings-by-errors")["secret"]
    assert [row[k] for k in ("Errors", "Texts with any %", "incorrect", "language")] == [
        "2.0",
        "100.0",
        "1.0",
        "0.0",
    ]
    page.goto((folder / "report.html").as_uri())
    expect(page.locator(".spans li").first).to_have_text("incorrect New York · 1 of 1")
    assert "".join(page.locator(".item mark.span").all_text_contents()) == "New York1,250"


def test_numbers_typed_ahead_of_the_server_are_stored_whole_or_not_at_all(page, facts, monkeypatch):
    save = store.save
    monkeypatch.setattr(store, "save", lambda *given: time.sleep(0.12) or save(*given))
    with serving(folder := facts(1, 1), study=read_study("webnlg")) as server:
        begin(page, server)
        page.locator("[type=range]").first.click()
        page.keyboard.type("80\n75\n100\n", delay=90)
        page.evaluate("queue")
    stored = [rating.score for rating in store.read(folder)]
    assert stored == [80, 75, 100][: max(1, len(stored))]


def test_marks_go_to_the_text_that_was_touched_and_are_not_left_unawares(page, facts):
    with serving(folder := facts(2, 3), study=read_study("errors")) as server:
        begin(page, server)
        page.click("#next")
        ready(page, 2)
        second = page.locator(".words").nth(1)
        second.locator(".word").first.hover()
        page.mouse.down()
        second.locator(".word").nth(1).hover()
        page.mouse.move(5, 5)
        page.mouse.up()
        type_slowly(page, "1", "u")
        expect(page.locator("#error")).to_contain_text("not saved yet")
        enter = "new KeyboardEvent('keydown', { key: 'Enter', bubbles: true })"
        page.evaluate(f"[1, 2].forEach(() => document.body.dispatchEvent({enter}))")
        page.evaluate("queue")
        assert [(r.unit.text, r.marks) for r in store.read(folder)] == [
            (second.text_content(), ((0, 7, "incorrect"),))
        ]


def test_backspace_to_a_text_that_has_gone_selects_no_other_answer(page, facts):
    with serving(folder := facts(2, 1)) as server:
        begin(page, server)
        type_slowly(page, "1")
        ready(page, 2)
        page.evaluate("remember([given()[0].replace(/.$/, 'z')])")
        type_slowly(page, "Backspace")
        expect(page.locator("#error")).to_contain_text("no longer part of the study")
        expect(page.locator("#place")).to_have_text("Item 2 of 2")
    assert list(scores(folder).values()) == [1]


@pytest.mark.parametrize("size", ["phone"])
@pytest.mark.parametrize("writers", [1, 4])
def test_a_double_tap_rates_one_text(page, facts, writers):
    with serving(folder := facts(3, writers)) as server:
        begin(page, server)
        for n, pause in enumerate([0, 150, 350], 1):
            ready(page)
            button = page.locator(".unit:not(:has([aria-pressed=true])) button").first
            button.scroll_into_view_if_needed()
            box = button.bounding_box()
            # The page's own clock spaces the two, so that a slow machine cannot part them.
            page.evaluate(
                """([x, y, pause]) => new Promise((done) => {
                  const tap = () => document.elementFromPoint(x, y).closest("button")?.click();
                  tap();
                  setTimeout(() => done(tap()), pause);
                })""",
                [box["x"] + 20, box["y"] + 20, pause],
            )
            page.evaluate("queue")
            assert len(store.read(folder)) == n


def test_a_stall_is_shown_and_keys_pressed_meanwhile_are_dropped(page, facts, monkeypatch):
    go_on, save = threading.Event(), store.save
    monkeypatch.setattr(store, "save", lambda *given: go_on.wait(30) and save(*given))
    with serving(folder := facts(3)) as server:
        begin(page, server)
        first = page.locator(".unit .text").first.inner_text()
        page.keyboard.type("44444")
        expect(page.locator("#waiting")).to_contain_text("Saving")
        page.keyboard.type("333")
        go_on.set()
        page.evaluate("queue")
        expect(page.locator("#waiting")).to_be_hidden()
    assert scores(folder) == {first: 4}


def test_the_page_stays_where_a_rating_was_not_saved(page, folder, monkeypatch):
    def full(*arguments):
        raise OutputError("secret/ratings.sqlite: the disk is full")

    with serving(folder) as server:
        begin(page, server)
        with monkeypatch.context() as patch:
            patch.setattr(store, "save", full)
            page.keyboard.press("4")
            expect(page.locator("#error")).to_contain_text("not saved. The server cannot store it")
        assert page.locator("[aria-pressed=true]").count() == 0
        type_slowly(page, "2")
        expect(page.locator("#error")).to_be_hidden()
    assert [(r.unit.kind, r.score) for r in store.read(folder)] == [("parse", 2)]


def test_after_a_new_run_backspace_goes_to_the_answer_just_given(page, facts, rater):
    rater(create_app(folder := facts(3, 3)), "ann 1").work(lambda unit: 4)
    facts(3, 4)
    with serving(folder) as server:
        begin(page, server)
        for place in (2, 3):
            type_slowly(page, "1")
            ready(page, place)
        page.reload()
        ready(page, 3)
        type_slowly(page, "Backspace", "Backspace", "2")
        expect(page.locator("#place")).to_have_text("Item 1 of 3")
    assert sorted(s for text, s in scores(folder).items() if text.endswith("Yes.")) == [1, 2]
    assert list(scores(folder).values()).count(4) == 9


@pytest.mark.parametrize("size", ["phone"])
def test_no_fact_is_hidden_on_a_phone_and_hostile_text_stays_text(page, facts, world):
    many = "; ".join(f"<<Ann_Lee>,friend{n}Name,<Bo_{n}>>" for n in range(24))
    systems = {f"secret{n}": [text] * 2 for n, text in enumerate(world.hostile)}
    with serving(facts(2, source=[many, many], systems=systems)) as server:
        begin(page, server)
        assert page.locator("#source").evaluate("(box) => box.scrollHeight <= box.offsetHeight")
        assert sorted(page.locator(".unit .text").all_text_contents()) == sorted(world.hostile)
        page.locator("#next").tap()
        ready(page, 2)
        expect(page.locator("#source li").first).to_be_in_viewport()
        assert page.evaluate("window.pwned") is None


@pytest.mark.parametrize("size", ["phone"])
def test_nothing_is_rated_or_moves_until_the_photo_is_there(page, folder):
    held = []
    page.route("**/photo/*", lambda route: held.append(route))
    with serving(folder) as server:
        page.goto(f"{server.address}?rater=ann")
        page.get_by_role("button", name="Start").tap()
        button = page.locator(".unit button").first
        before = button.bounding_box()
        page.wait_for_timeout(700)
        type_slowly(page, "4")
        expect(button).to_be_disabled()
        held.pop().continue_()
        expect(button).to_be_enabled()
        assert button.bounding_box() == before
        page.locator("#next").tap()
        expect(page.locator("#place")).to_have_text("Item 2 of 5")
        page.wait_for_timeout(700)
        held.pop().abort()
        expect(page.locator("#source")).to_contain_text("cannot be rated")
        type_slowly(page, "4")
        expect(button).to_be_disabled()
    assert not store.read(folder)
