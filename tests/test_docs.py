"""Runs the docs' examples, each page in an empty folder of its own.

A block with `title="NAME"` is saved under that name. Other Python blocks are run, unless
`<!-- not run -->` comes before them. In a `console` block each `$ nlgkit` command is run, and must
print the lines below it, up to any `...`.
"""

import re
import shlex
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", ROOT / "NOTICE.md", *sorted((ROOT / "docs").rglob("*.md"))]
BLOCK = re.compile(r'(<!-- not run -->\s*)?^```(\w+)(?: title="(.+?)")?\n(.*?)^```', re.M | re.S)


def blocks(page):
    found = BLOCK.findall(page.read_text(encoding="utf-8"))
    return [
        (language, title, body)
        for skipped, language, title, body in found
        if not skipped and (title or language in ("python", "console"))
    ]


@pytest.mark.parametrize("page", list(filter(blocks, PAGES)), ids=lambda page: page.name)
def test_the_examples_run(page, cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    namespace = {"__name__": "example"}
    for language, title, body in blocks(page):
        if title:
            Path(title).parent.mkdir(parents=True, exist_ok=True)
            Path(title).write_text(body, encoding="utf-8")
        elif language == "python":
            exec(compile(body, str(page), "exec"), namespace)
        else:
            for example in re.split(r"^\$ ", body, flags=re.M)[1:]:
                run_command(cli, *example.split("\n", 1))


def run_command(cli, line, shown):
    piped, _, command = line.rpartition(" | ")
    program, *arguments = shlex.split(command)
    assert program == "nlgkit"
    result = cli(*arguments, stdin=shlex.split(piped)[-1] if piped else "")
    assert result.status == 0, result.err
    start, more, _ = shown.partition("...\n")
    assert (result.out[: len(start)] if more else result.out).strip() == start.strip()


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    text = re.sub(r"```.*?```|`.*?`", "", page.read_text(encoding="utf-8"), flags=re.S)
    for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", text):
        linked = page.parent / target if target else page
        assert linked.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", linked.read_text(encoding="utf-8"), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", h.lower()).replace(" ", "-") for h in headings]
