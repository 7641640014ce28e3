"""The figures of docs/meaning.md that no command gives: `meaning.py PART DATA`."""

import hashlib
import json
import random
import shutil
import sys
import tempfile
from pathlib import Path
from statistics import pstdev

from scipy.stats import mannwhitneyu

import nlgkit
from nlgkit.formats.building import scene_of, triple_fact

FACTS = ["fact-recall", "fact-precision", "coverage", "hallucination"]


def quintd(data):
    """How often a text without errors scores above one with. Half the entities were tuned on."""
    lines = (data / "faithfulness/quintd-wikidata.jsonl").read_text(encoding="utf-8").splitlines()
    rows = list(map(json.loads, lines))
    scenes = [scene_of(str(n), map(triple_fact, row["triples"])) for n, row in enumerate(rows)]
    scores = nlgkit.score([row["text"] for row in rows], scenes=scenes, metrics=FACTS)
    halves = [hashlib.sha256(row["triples"][0][0].encode()).digest()[0] % 2 for row in rows]
    for name, kept in {"tuned on": {0}, "held out": {1}, "all": {0, 1}}.items():
        for metric in FACTS:
            sign = -1 if metric == "hallucination" else 1
            clean, faulty = [], []
            for row, half, score in zip(rows, halves, scores.by_item(metric).values(), strict=True):
                if half in kept:
                    (faulty if row["errors"] else clean).append(sign * score)
            auc = mannwhitneyu(clean, faulty).statistic / len(clean) / len(faulty)
            print(f"{name}, {len(clean)} and {len(faulty)} texts, {metric}: AUC {100 * auc:.1f}")


def flattery(data):
    """Our generators beside people, who were asked to state every fact and no other."""
    with tempfile.TemporaryDirectory() as folder:
        shutil.unpack_archive(data / "webnlg/release-3.0-en.tar.gz", folder, filter="data")
        every = nlgkit.read_items(next(Path(folder).glob("*/en/dev")))
    chance = random.Random(7)
    items = chance.sample(every, 200)
    scenes = [item.scene for item in items]
    systems = {"people": [chance.choice(item.references) for item in items]}
    for name in ("template", "simplenlg", "glue", "compose"):
        systems[name] = [output.text for output in nlgkit.generate(scenes, name)]
    for name, texts in systems.items():
        by_id = {item.id: text for item, text in zip(items, texts, strict=True)}
        scores = nlgkit.score(by_id, scenes=scenes, metrics=FACTS)
        print(name, *(f"{metric} {scores[metric].score:.1f}" for metric in FACTS), sep=", ")


def weight(data):
    """How much wider `semantic` spreads than `photo-match`, on right and wrong captions."""
    photos = sorted((data / "flickr8k/train/images").iterdir())[:200]
    items = nlgkit.read_items(photos, data / "flickr8k/train/references.jsonl")
    scenes, references = [i.scene for i in items], {i.id: i.references[1:] for i in items}
    found = {"semantic": [], "photo-match": []}
    for authors in (items, [*items[1:], items[0]]):
        texts = {item.id: author.references[0] for item, author in zip(items, authors, strict=True)}
        scores = nlgkit.score(texts, references, scenes=scenes, metrics=list(found))
        for metric, values in found.items():
            values += scores.by_item(metric).values()
    print(f"{pstdev(found['semantic']) / pstdev(found['photo-match']):.1f}")


if __name__ == "__main__":
    {"quintd": quintd, "flattery": flattery, "weight": weight}[sys.argv[1]](Path(sys.argv[2]))
