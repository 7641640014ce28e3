import csv
import random
import re
from dataclasses import replace
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

from nlgkit.eval.comparison import title
from nlgkit.eval.runs import folder as runfolder

expect.set_options(timeout=30_000)


@pytest.fixture
def report(world, page):
    """Compares, and opens the report."""

    def open(**changes):
        result = world.compare(output=world.folder / "run", **changes)
        page.goto(result.report.as_uri())
        expect(page.locator("#found")).to_contain_text("items")
        return result

    return open


def ids(page):
    return page.locator(".item .id").all_text_contents()


def test_it_is_one_file_with_charts_and_a_note(world, page, report):
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    result = report(note="The references are model-written.")
    assert [url for url in requests if not url.startswith("data:")] == [result.report.as_uri()]
    expect(page.locator("#note")).to_have_text("The references are model-written.")
    expect(page.locator("#warnings")).to_contain_text("faithful does not beat word-salad on BLEU-1")
    expect(page.locator("#scatter-title")).to_have_text("Quality against faithfulness")
    expect(page.locator("#matrix .better").first).to_be_visible()
    axes = page.locator("#buckets svg > text").all_text_contents()
    assert axes[-3:] == ["4+", "number of objects", "CIDEr"]
    assert result.scores["dreamer"]["cider"].signature in page.inner_text(".signatures")
    for metric in result.scores["faithful"]:
        page.select_option("#metric", label=title(metric))
        shown = f"{result.scores['faithful'][metric].score:.1f}"
        assert shown in page.locator("#intervals text").all_text_contents()
        assert "NaN" not in page.inner_html("#charts")


def test_the_leaderboard_sorts_and_controls_stay_below(page, report):
    report()
    names = page.locator(".leaderboard tbody th")
    assert names.all_text_contents()[:2] == ["faithful", "dreamer"]
    page.click(".leaderboard th:has-text('hallucination')")
    assert names.all_text_contents()[:2] == ["faithful", "dreamer"]
    page.click(".leaderboard th:has-text('hallucination')")
    assert names.all_text_contents()[:2] == ["dreamer", "faithful"]


def test_tables_download_as_they_are_in_the_folder(world, page, report):
    report()
    with page.expect_download() as download:
        page.click("#table-leaderboard a:has-text('LaTeX')")
    kept = world.folder / "run/tables/leaderboard.tex"
    assert download.value.path().read_bytes() == kept.read_bytes()
    with page.expect_download() as download:
        page.locator(".save").first.click()
    assert "dreamer" in ElementTree.parse(download.value.path()).getroot().itertext()


def test_the_gallery_searches_pages_and_finds_the_largest_gap(world, page, report):
    good = world.generators[0]
    report(generators={"a": good, "b": lambda s: "Café" if s.id == "p27" else good(s)})
    page.click("#next")
    assert ids(page) == [f"p{n}" for n in range(20, 30)]
    page.select_option("#order", "differ")
    assert ids(page)[0] == "p27"
    page.fill("#search", "CAFE")
    assert ids(page) == ["p27"]


def test_words_are_marked_and_boxes_drawn_in_place(world, page, report):
    scene = world.scenes[0]
    report(
        source=[replace(scene, entities=(replace(scene.entities[0], noun="couch"),))],
        references={"p0": ["my sofa"]},
        generators={"x": lambda scene: "😀 My couch, no zebra"},
    )
    marks = [page.locator(f".item mark.{kind}").all_text_contents() for kind in "esu"]
    assert marks == [["My"], ["couch"], ["zebra"]]
    page.wait_for_function("document.querySelector('.item img').complete")
    photo, box = page.locator(".item img").bounding_box(), page.locator(".box").bounding_box()
    assert (box["x"] - photo["x"], box["width"]) == (photo["width"] / 4, photo["width"] / 2)


def test_photos_beyond_the_thumbnails_are_linked(world, page, report, monkeypatch):
    monkeypatch.setattr("nlgkit.eval.report.page.MAX_THUMBNAILS", 1)
    odd = (world.folder / "photos/p1.png").rename(world.folder / "photos/a #1 50%.png")
    (world.folder / "photos/p2.png").unlink()
    report(source=[world.scenes[0], replace(world.scenes[1], image=str(odd)), world.scenes[2]])
    expect(page.locator(".photo.missing")).to_have_count(1)
    page.wait_for_function("[...document.images].every((image) => image.naturalWidth === 200)")
    sources = [image.get_attribute("src") for image in page.locator("img").all()]
    assert [source[:10] for source in sources] == ["data:image", "../photos/"]


def test_hostile_text_stays_text_everywhere(world, page, report):
    texts = (*world.hostile, "</script><!--<img src=x onerror='window.pwned=1'>")
    scenes = [
        replace(s, id=text, entities=(replace(s.entities[0], noun=text),), relations=())
        for s, text in zip(world.scenes, texts, strict=False)
    ]
    report(
        source=scenes,
        references={text: [text, text] for text in texts},
        generators={text: lambda scene: scene.id for text in texts},
        note=texts[0],
    )
    assert page.evaluate("window.pwned") is None
    assert ids(page) == list(texts)
    assert page.locator(".output .text").all_text_contents()[::4] == list(texts)
    assert page.locator(".leaderboard tbody th").all_text_contents()[:4] == list(texts)
    for path in (world.folder / "run").rglob("*.*[!z]"):
        text = path.read_text(encoding="utf-8")
        if path.suffix == ".csv":
            assert not [c for row in csv.reader(text.splitlines()) for c in row if c[:1] == "="]
        elif path.suffix in (".md", ".tex", ".html"):
            assert texts[0] not in text
            assert path.suffix == ".html" or texts[2] not in text


@pytest.mark.parametrize(
    "changes",
    [
        {},
        {"references": None, "metrics": None},
        {"source": None, "generators": None, "systems": {"x" * 90: ["y" * 200] * 30}},
        {"source": None, "generators": None, "systems": {"x": [""]}, "references": None},
        {"samples": 0},
    ],
)
def test_every_kind_of_run_fits_a_phone(page, report, changes):
    page.set_viewport_size({"width": 360, "height": 700})
    report(**changes)
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    assert not re.search(r"\b(NaN|undefined|None|null)\b", page.inner_text("main"))


def test_five_thousand_items_stay_under_25_mb(world, page):
    """The worst case: photos of noise, many systems, and long texts that differ."""
    noise = np.random.default_rng(0).integers(256, size=(400, 400, 3), dtype=np.uint8)
    Image.fromarray(noise).save(world.scenes[0].image)
    draw, words = random.Random(0), [f"word{n}" for n in range(500)]
    small = world.compare(source=world.scenes[:1])
    rows = [
        replace(
            small.systems[0],
            name=f"system{n}",
            texts=[" ".join(draw.choices(words, k=30)) for _ in range(5000)],
            marks=[[(0, 4, "exact"), (20, 30, "synonym")]] * 5000,
            item_scores={m: [100 * draw.random() for _ in range(5000)] for m in small.metrics},
        )
        for n in range(8)
    ]
    items = [replace(small.items[0], id=f"item-{n}") for n in range(5000)]
    runfolder.write_run(replace(small, items=items, rows=rows, tests=()), world.folder / "run")
    path = world.folder / "run/report.html"
    assert path.stat().st_size < 25_000_000
    page.goto(path.as_uri())
    expect(page.locator("#found")).to_have_text("5,000 of 5,000 items.")
    assert len(ids(page)) == 20
    page.fill("#search", "item-4999")
    assert ids(page) == ["item-4999"]


def test_the_grid_shows_one_metric_at_a_time(world, page):
    result = world.cross("x", "x:planner=b", "y:planner=a", "y", "z")
    page.goto(result.report.as_uri())
    shown = page.locator(".one-grid:visible")
    assert shown.locator("th").all_text_contents() == ["Planner", "x", "y", "z", "a", "b"]
    cells = [text.split()[0] for text in shown.locator("td").all_text_contents()]
    assert cells == ["10.00", "20.00", "–", "30.00", "60.00", "60.00"]
    expect(page.locator("#spread")).to_contain_text("64% comes from the planner")
    page.select_option("#metric", "hallucination")
    expect(shown).to_contain_text("cannot be divided: the scores do not vary")


def test_names_stay_text_in_the_matrix_of_identical_texts(world, page, report):
    report(generators=dict.fromkeys(world.hostile, world.generators[0]))
    assert page.locator(".identical thead .number").all_text_contents() == list(world.hostile)
    assert page.locator(".identical td.best").all_text_contents() == ["100.0"] * 6
    expect(page.locator("#alike li").first).to_contain_text(f"{world.hostile[0]} and =1+1 write")
    assert page.evaluate("window.pwned") is None
    tables = world.folder / "run/tables"
    assert "'=1+1" in (tables / "identical.csv").read_text().splitlines()[0]
    assert r"50\% \& \$x\_1\$" in (tables / "identical.tex").read_text()
