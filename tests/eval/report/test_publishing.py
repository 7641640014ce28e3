"""Tables and figures for a paper, and a report for a reader who has never seen nlgkit."""

import re
import shutil
import subprocess
from xml.etree import ElementTree

import pytest
from playwright.sync_api import expect

import nlgkit

LONG = [f"t5-large-finetuned-webnlg-lr{rate}-epoch{n}-beam5" for rate in "1357" for n in range(5)]
PAPER = r"""\documentclass[%s]{article}
\usepackage{booktabs,pgfplots}\pgfplotsset{compat=1.16}
\begin{document} Text. %s \end{document}"""
PEOPLE = [
    "<<Nie_Haisheng>,birthPlace,<Zaoyang>>",
    "<<woman>,on,<bench>>",
    "<<man>,near,<red,bus>>",
    "<<bus>,near,<red,man>>",
]


def twenty(world, **changes):
    def system(n):
        return lambda scene: world.generators[int(scene.id[1:]) < n](scene)

    generators = {name: system(n) for n, name in enumerate(LONG)}
    return world.compare(generators=generators, output=world.folder / "run", **changes)


def opened(page, result):
    page.goto(result.report.as_uri())
    expect(page.locator("#found")).to_contain_text("items")


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex, booktabs and pgfplots")
def test_every_table_and_figure_fits_its_page(world):
    twenty(world, metrics=["bleu-1", "bleu-4", "cider", "chrf++", "rouge-l", "coverage"])
    world.cross(grid="x|y:more=1|2,planner=a|b", output=world.folder / "sweep")
    odd = dict.fromkeys(["T5 β=0.5 p≥0.9", *world.hostile], world.generators[0])
    world.compare(generators=odd, output=world.folder / "odd")
    files = [*world.folder.glob("run/*/*.tex"), *world.folder.glob("[so]*/figures/*.tex")]
    body = "".join(f"\\input{{{file.relative_to(world.folder)}}}\\clearpage\n" for file in files)
    for options in ("12pt", "twocolumn"):
        (world.folder / "paper.tex").write_text(PAPER % (options, body))
        call = ["pdflatex", "-interaction=batchmode", "-halt-on-error", "-draftmode", "paper.tex"]
        subprocess.run(call, cwd=world.folder, check=True, capture_output=True)
        log = (world.folder / "paper.log").read_text(errors="replace")
        assert not re.findall(r"Overfull.*|Float too large.*", log)


def test_an_export_has_the_rows_and_columns_chosen_in_their_order(world, cli):
    result = world.compare(output=world.folder / "run")
    call = ["--rows", "dream*,people", "--row", "faithful", "--columns", "CIDEr,bleu-1"]
    call += ["--rename", "dreamer=Ours", "--no-intervals", "--format", "csv"]
    header, *rows = cli("export", world.folder / "run", *call).out.splitlines()
    assert header == "System,CIDEr,BLEU-1"
    assert [row.split(",")[0] for row in rows] == ["Ours", "faithful", "people"]
    assert float(rows[0].split(",")[1]) == result.scores["dreamer"]["cider"].score
    assert "Did you mean 'cider'" in cli("export", world.folder / "run", "-m", "cidr").err


def test_with_no_samples_nothing_claims_intervals(world, page):
    result = world.cross(grid="x|y:planner=a|b", samples=0)
    opened(page, result)
    files = [path.read_text() for path in result.report.parent.glob("*/*.*") if path.is_file()]
    for text in (str(result), page.inner_text("main"), *files, *result.warnings):
        assert not re.search(r"(?i)interval|bootstrap|significan|whisker|±|paired", text)


def test_the_note_on_people_fits_items_with_one_reference(tmp_path, cli):
    for name in ("texts", "refs"):
        (tmp_path / name).write_text("a dog sleeps\na cat runs\n")
    result = cli("score", tmp_path / "texts", "--refs", tmp_path / "refs", "--controls")
    assert "no item has two references" in result.out + result.err
    assert "fewer" not in result.out + result.err


def test_twenty_systems_stay_distinct_on_a_phone_on_paper_and_in_a_saved_chart(world, page):
    page.set_viewport_size({"width": 380, "height": 700})
    page.emulate_media(color_scheme="dark")
    opened(page, twenty(world))
    names = [text for text in page.locator("#intervals text").all_text_contents() if "t5" in text]
    swatches = "(all) => all.map((one) => one.style.getPropertyValue('--colour'))"
    colours = page.locator(".leaderboard .swatch").evaluate_all(swatches)
    assert len(set(names)) == len(set(colours)) == 20

    page.locator(".leaderboard tbody tr").last.scroll_into_view_if_needed()
    for selector in (".leaderboard thead", "#metric"):
        expect(page.locator(selector)).to_be_in_viewport()

    with page.expect_download() as download:
        page.locator(".save").first.click()
    chart = ElementTree.parse(download.value.path()).getroot()
    assert download.value.suggested_filename == "cider-by-system.svg"
    assert {*LONG, "CIDEr"} <= set(chart.itertext())
    assert chart.find("{*}text").get("fill") == "rgb(27, 31, 39)"

    page.set_viewport_size({"width": 700, "height": 900})
    page.emulate_media(media="print")
    blocks = page.locator("#matrix .printed table")
    expect(blocks.nth(1)).to_be_visible()
    assert blocks.locator("th.column").count() == page.locator("#matrix > table th.column").count()
    assert all(box["x"] + box["width"] <= 700 for box in (b.bounding_box() for b in blocks.all()))


def test_after_back_the_menus_and_the_content_agree(world, page):
    opened(page, world.compare(output=world.folder / "run"))
    page.select_option("#metric", label="hallucination")
    page.select_option("#order", "worst")
    page.fill("#search", "cow")
    found = page.inner_text("#found")
    page.goto((world.folder / "refs.jsonl").with_name("photos").as_uri())
    page.go_back()
    expect(page.locator("#intervals-title")).to_have_text("hallucination by system")
    expect(page.locator("#found")).to_have_text(found)
    assert (page.input_value("#search"), page.input_value("#order")) == ("cow", "worst")


def test_search_goes_by_whole_words_phrases_ids_and_triples(tmp_path, page):
    opened(page, nlgkit.compare(PEOPLE, generators="template", output=tmp_path / "run"))
    for query, ids in {
        "man": ["3", "4"],
        '"red bus"': ["3"],
        "wom*": ["2"],
        "2": ["2"],
        "Nie_Haisheng | birthPlace | Zaoyang": ["1"],
        PEOPLE[3]: ["4"],
        "Nie_Haisheng": ["1"],
    }.items():
        page.fill("#search", query)
        assert page.locator(".item .id").all_text_contents() == ids, query
    assert set(page.locator("mark.hit").all_text_contents()) == {"Nie_Haisheng"}


def test_the_report_says_why_a_system_wins(world, page):
    opened(page, world.compare(output=world.folder / "run"))
    expect(page.locator("#glossary")).to_contain_text("It is not even English.")
    assert page.locator(".breakdown td.ahead").count() == 9  # five animals and four places
    page.select_option("#phrase-kind", "unmatched")
    first = page.locator("#phrases-second tbody tr").first
    assert first.locator("th, td").all_text_contents() == ["one zebra and one", "0", "30"]
    first.locator("button").click()
    assert page.locator("mark.hit").first.inner_text().startswith("One")


def test_a_mailed_report_has_its_photos_and_no_links_to_them(world, page):
    result = world.compare(output=world.folder / "run")
    shutil.rmtree(world.folder / "photos")
    opened(page, result)
    assert page.locator("a:not([href^='#'], [href^='data:'])").count() == 0
    page.locator(".enlarge").first.click()
    page.wait_for_function("document.querySelector('#enlarged img').naturalWidth > 0")
