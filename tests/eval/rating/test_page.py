import signal
import subprocess
import sys
from contextlib import contextmanager
from threading import Thread

import pytest
from playwright.sync_api import expect

from nlgkit import OutputError
from nlgkit.eval.rating import store
from nlgkit.eval.rating.app import listen

expect.set_options(timeout=30_000)


@contextmanager
def serving(folder, token=None):
    with listen(folder, "127.0.0.1", 0, token) as (server, address):
        Thread(target=server.serve_forever, args=[0.05]).start()
        try:
            yield address
        finally:
            server.shutdown()


def begin(page, address):
    page.goto(address)
    page.fill("#name", "Ann 1")
    page.keyboard.press("Enter")
    expect(page.locator(".unit").first).to_be_visible()


def test_the_whole_job_by_keyboard(page, folder):
    with serving(folder, "a-long-secret") as address:
        begin(page, address)
        assert "token" not in page.url
        page.wait_for_selector(".photo img")
        shown = page.locator(".unit .text").all_text_contents()
        page.keyboard.type("4321")  # faster than the server answers
        expect(page.locator("#place")).to_have_text("Item 2 of 5")
        expect(page.locator("[aria-pressed=true]")).to_have_text("1 failure")
        saved = {rating.unit.text: rating.score for rating in store.read(folder)}
        assert ([saved[text] for text in shown], len(saved)) == ([3, 2], 4)

        page.reload()
        expect(page.locator("#progress")).to_have_text("1 of 5 done")
        for key in ("ArrowLeft", "ArrowDown", "1", "u"):
            page.keyboard.press(key)
        page.keyboard.type("4" * 11)
        expect(page.locator("#finished")).to_be_visible()
    saved = {rating.unit.text: rating.score for rating in store.read(folder) if rating.score < 4}
    assert ([saved[text] for text in shown], len(store.read(folder))) == ([1, 2], 15)


def test_the_page_stays_where_a_rating_was_not_saved(page, folder, monkeypatch):
    def full(*arguments):
        raise OutputError("the disk is full")

    with serving(folder) as address:
        begin(page, address)
        with monkeypatch.context() as patch:
            patch.setattr(store, "save", full)
            page.keyboard.press("4")
            expect(page.locator("#error")).to_have_text(
                "The rating was not saved. the disk is full"
            )
        assert page.locator("[aria-pressed=true]").count() == 0
        page.keyboard.press("2")
        expect(page.locator("#error")).to_be_hidden()
    assert [(r.unit.kind, r.score) for r in store.read(folder)] == [("parse", 2)]


def test_on_a_phone_without_photos_and_with_hostile_texts(page, world):
    systems = {f"s{n}": [text] for n, text in enumerate(world.hostile)}
    run = world.folder / "run"
    world.compare(
        source=None, generators=None, systems=systems, references=[world.hostile], output=run
    )
    page.set_viewport_size({"width": 360, "height": 700})
    with serving(run) as address:
        begin(page, address)
        shown = page.locator(".unit .text").all_text_contents()
        assert sorted(shown) == sorted(page.locator("#source li").all_text_contents())
        assert sorted(shown) == sorted(world.hostile)
        assert page.evaluate("[window.pwned, document.documentElement.scrollWidth]") == [None, 360]
        page.locator(".unit").last.get_by_role("button", name="perfect").click()
        expect(page.locator("[aria-pressed=true]")).to_have_count(1)
    assert [(r.unit.text, r.score) for r in store.read(run)] == [(shown[-1], 4)]


@pytest.mark.skipif(sys.platform == "win32", reason="stops the server with a signal")
def test_stopping_the_command_puts_the_ratings_in_the_report(page, folder):
    program = "from nlgkit.cli.app import main; main()"
    command = [sys.executable, "-c", program, "rate", folder, "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            address = process.stdout.readline().strip()
            assert address.startswith("http://127.0.0.1:")
            begin(page, address)
            page.keyboard.type("432")
            expect(page.locator("#progress")).to_have_text("1 of 5 done")
        finally:
            process.send_signal(signal.SIGTERM)
    assert process.returncode == 0
    page.goto((folder / "report.html").as_uri())
    expect(page.locator("#ratings")).to_contain_text("3 ratings by 1 rater")
    expect(page.locator(".output .score small")).to_have_count(2)
