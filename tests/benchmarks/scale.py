"""Time and memory of whole commands, each at two sizes, the second ten times the first."""

import json
import multiprocessing

import inputs
from measure import NLGKIT, header, row, run

PARTS = ("photos", "scenes", "items")


def measure(parts, data, folder):
    header("Command", "Work", "Seconds", "CPU seconds", "Peak MB")
    for part in parts:
        for size in (500, 5000) if part == "photos" else (5000, 50_000):
            globals()[f"_{part}"](data, size, folder / f"{part}{size}")


def _photos(data, count, folder):
    photos = inputs.photos(data, count, folder)
    run(NLGKIT, "parse", min(photos.iterdir()))  # builds the networks if this is the first use
    run(NLGKIT, "cache", "clear")
    for work in ("photos", "photos, cached"):
        _show("`parse`", f"{count:,} {work}", "parse", photos, "-o", folder / "scenes.jsonl")


def _scenes(data, count, folder):
    folder.mkdir()
    line = "<<brown,dog>,near,<dog#2>>; <<dog#2>,on,<green,grass>>; <furry,sheep>\n"
    (folder / "triples.txt").write_text(line * count)
    arguments = folder / "triples.txt", "-g", "template", "-o", folder / "outputs.jsonl"
    _show("`generate -g template`", f"{count:,} scenes", "generate", *arguments)


def _items(data, count, folder):
    # A child's peak memory starts at its parent's, so this process must not hold the texts.
    writer = multiprocessing.Process(target=_write_items, args=(data, count, folder))
    writer.start()
    writer.join()
    arguments = folder / "outputs.txt", "--refs", folder / "references.jsonl"
    _show("`score`, default metrics", f"{count:,} items", "score", *arguments)


def _write_items(data, count, folder):
    folder.mkdir()
    texts = inputs.texts(data, count)
    (folder / "outputs.txt").write_text("\n".join(texts["systems"]["system0"]))
    records = ({"id": at, "references": each} for at, each in enumerate(texts["references"], 1))
    (folder / "references.jsonl").write_text("\n".join(map(json.dumps, records)))


def _show(command, work, *arguments):
    cost = run(NLGKIT, *arguments)
    row(command, work, f"{cost.seconds:,.1f}", f"{cost.cpu_seconds:,.1f}", f"{cost.megabytes:,.0f}")
