"""Time nlgkit beside its peers, one after the other on the same cores, and print the ratios."""

import argparse
import json
import os
import platform
import re
import shutil
import statistics
import sys
import tempfile
from contextlib import suppress
from pathlib import Path

import inputs
import scale
from measure import NLGKIT, header, row, run

import nlgkit
from nlgkit.formats.records import json_line
from nlgkit.formats.scenes import to_record

HERE = Path(__file__).parent
PHOTOS, SCENES, ITEMS, ADDED_ITEMS = 20, 200, 5000, 1000
GRID = "glue|template|simplenlg|compose:planner=single|grouped|nested|caption"


class Bench:
    """Each public method measures some rows of the table."""

    def __init__(self, peers, data, folder):
        self._python, self._data, self._folder = peers / "bin/python", data, folder
        self._photos = inputs.photos(data, PHOTOS, folder / "photos")
        self._texts = folder / "texts.json"
        self._texts.write_text(json.dumps(inputs.texts(data, ITEMS)))

    def parse(self):
        sizes = self._folder / "sizes.json"
        sizes.write_text(json.dumps(self._ours("input_sizes", self._photos)))
        # A shared machine's speed drifts, so the contestants take turns.
        rounds = [
            self._theirs("detect_all", sizes)
            + [self._ours("parse", self._photos, precision) for precision in ("int8", "float32")]
            for _ in range(3)
        ]
        same, default, int8, float32 = map(statistics.median, zip(*rounds, strict=True))
        for precision, ours in (("int8", int8), ("float32", float32)):
            work = f"`parse`, {precision}, a photo"
            _compare(work, ours, "transformers' DETR, our size", same)
            _compare(work, ours, "the same, its default size", default)

    def concepts(self):
        rounds = [
            [self._ours("parse", self._photos, "int8", name) for name in ("default", "babytalk")]
            for _ in range(7)
        ]
        ours, paper = map(statistics.median, zip(*rounds, strict=True))
        _compare("`parse`, int8, a photo", ours, "`--front-end babytalk`", paper)

    def describe(self):
        photo = min(self._photos.iterdir())
        ours, theirs = _alternate(
            [NLGKIT, "describe", photo, "--no-cache"],
            [self._python, HERE / "peers.py", "detect_once", photo],
            times=3,
        )
        _compare("`describe`, whole process", ours, "import transformers, detect", theirs)

    def metrics(self):
        ours, theirs = self._ours("metrics", self._texts), self._theirs("metrics", self._texts)
        work = f"BLEU-1 to 4, ROUGE-L, CIDEr: 5 systems, {ITEMS:,} items"
        _compare(work, ours, "pycocoevalcap", theirs)

    def bootstrap(self):
        ours, theirs = self._ours("bootstrap", self._texts), self._theirs("bootstrap", self._texts)
        _compare(f"1,000 paired samples of BLEU, {ITEMS:,} items", ours, "sacreBLEU", theirs)

    def entailment(self):
        command = sys.executable, HERE / "entailment.py", self._folder, *filter(None, [self._data])
        ours, same, plain, asked, pairs = json.loads(run(*command).output)
        work = "`fact-recall` and `fact-precision`: 16 systems"
        _compare(work, ours, f"transformers' pipeline, the same {asked:,} pairs", same)
        _compare(work, ours, f"the same, the plain method's {pairs:,} pairs", plain)

    def add(self):
        """Outputs made elsewhere are the hard case, since the first run generates nothing."""
        texts = json.loads(self._texts.read_text())
        references, folder = texts["references"][:ADDED_ITEMS], self._folder / "systems"
        refs = self._folder / "references.jsonl"
        refs.write_text("".join(json.dumps({"references": own}) + "\n" for own in references))
        folder.mkdir()
        for number, own in enumerate(inputs.changed(references, 17)):
            path = (folder if number else self._folder) / f"system{number}.txt"
            path.write_text("\n".join(own) + "\n")
        facts = self._folder / "facts.jsonl"
        scenes, _ = inputs.facts(self._data, 500, self._folder)
        facts.write_text("".join(json_line(to_record(scene)) for scene in scenes))
        told = nlgkit.generate(scenes, "simplenlg")
        texts_of_facts = self._folder / "told.jsonl"
        texts_of_facts.write_text("".join(json_line({"id": o.id, "text": o.text}) for o in told))
        for work, first, more in (
            (
                f"16 files of {ADDED_ITEMS:,} texts",
                ["--outputs", folder, "--refs", refs],
                ["--system", self._folder / "system0.txt"],
            ),
            (
                "a grid of 16 on 500 sets of facts",
                [facts, "--refs", texts_of_facts, "--grid", GRID],
                ["-g", "glue:max_words=1"],
            ),
        ):
            rounds = []
            for _ in range(3):
                shutil.rmtree(output := self._folder / "run", ignore_errors=True)
                whole = run(NLGKIT, "compare", *first, "-o", output).seconds
                rounds.append((run(NLGKIT, "compare", "--add", *more, "-o", output).seconds, whole))
            added, whole = map(statistics.median, zip(*rounds, strict=True))
            _compare(f"`compare --add`, one system to {work}", added, "the first run", whole)

    def crf(self):
        own, whole = self._ours("crf", self._photos)
        _compare("CRF, median", own, "a whole photo, one job", own + whole)

    def generators(self):
        scenes = self._folder / "scenes.jsonl"
        run(NLGKIT, "parse", inputs.photos(self._data, SCENES, self._folder / "more"), "-o", scenes)

        def seconds(name):
            return statistics.median(self._ours("generator", name, scenes) for _ in range(3))

        theirs = seconds("simplenlg")
        for name in ("template", "glue", "compose"):
            _compare(f"`{name}`, a scene", seconds(name), "`simplenlg`", theirs)

    def startup(self):
        triple = self._folder / "triple.txt"
        triple.write_text("<<white,cloud>,in,<blue,sky>>\n")
        peer = [self._python.with_name("sacrebleu"), "--help"]
        for work, arguments in (
            ("`nlgkit --help`", ["--help"]),
            ("`generate -g template`, one triple", ["generate", triple, "-g", "template"]),
        ):
            ours, theirs = _alternate([NLGKIT, *arguments], peer, times=31)
            _compare(work, ours, "`sacrebleu --help`", theirs)

    def _ours(self, *arguments):
        return json.loads(run(sys.executable, HERE / "ours.py", *arguments).output)

    def _theirs(self, *arguments):
        return json.loads(run(self._python, HERE / "peers.py", *arguments).output)


def _alternate(ours, theirs, times):
    """The median seconds of two commands, after a first run of each that fills the caches."""
    pairs = [(run(*ours).seconds, run(*theirs).seconds) for _ in range(times + 1)]
    return map(statistics.median, zip(*pairs[1:], strict=True))


def _compare(work, ours, peer, theirs):
    row(work, _time(ours), peer, _time(theirs), f"{theirs / ours:.2f}")


def _time(seconds):
    return f"{seconds:.2f} s" if seconds >= 1 else f"{seconds * 1000:.3g} ms"


def _processor():
    with suppress(OSError, TypeError):
        return re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())[1]
    return platform.processor() or platform.machine()


def main():
    rows = [name for name in vars(Bench) if not name.startswith("_")]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--peers", type=Path, default=Path(".venv-peers"), help="their environment")
    parser.add_argument("--data", type=Path, help="the data sets; without them, inputs are made up")
    parser.add_argument("--scale", action="store_true", help="time and memory as the work grows")
    parser.add_argument("--only", nargs="+", choices=rows + list(scale.PARTS), metavar="PART")
    options = parser.parse_args()
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # or we would time the compiling of imports
    print(f"{_processor()}, {os.cpu_count()} cores, Python {platform.python_version()}\n")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        _own_photo_cache(folder / "cache")
        if options.scale:
            scale.measure(options.only or scale.PARTS, options.data, folder)
            return
        bench = Bench(options.peers, options.data, folder)
        header("Work", "nlgkit", "Peer", "Its time", "Times faster")
        for part in options.only or rows:
            getattr(bench, part)()


def _own_photo_cache(folder):
    """Keep the user's built networks, but start with no parsed photo."""
    from nlgkit.formats.files import cache_dir

    networks = cache_dir() / "networks"
    networks.mkdir(parents=True, exist_ok=True)
    folder.mkdir()
    (folder / "networks").symlink_to(networks.resolve())
    os.environ["NLGKIT_CACHE"] = str(folder)


if __name__ == "__main__":
    main()
