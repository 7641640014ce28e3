"""The benchmarks' photos and texts: from the data sets if there are any, and else made up."""

import gzip
import importlib.util
import itertools
import random
import re
import shutil
from pathlib import Path

from PIL import Image

import nlgkit


def photos(data, count, folder):
    """Fill a folder with distinct photos. Past the real ones come crops of them."""
    if data:
        sources = sorted(data.glob("pascal/*/images/*")) + sorted(data.glob("coco/images/*"))
    else:
        sklearn = Path(importlib.util.find_spec("sklearn").origin).parent
        sources = sorted(sklearn.glob("datasets/images/*.jpg"))
    chance = random.Random(0)
    chance.shuffle(sources)
    folder.mkdir()
    for number, source in zip(range(count), itertools.cycle(sources)):
        path = folder / f"{number:05}.jpg"
        if number < len(sources):
            shutil.copyfile(source, path)
            continue
        with Image.open(source) as image:
            left, top, right, bottom = (chance.uniform(0, 0.1) for _ in range(4))
            width, height = image.size
            box = left * width, top * height, (1 - right) * width, (1 - bottom) * height
            image.crop(box).save(path, quality=90)
    return folder


def texts(data, count):
    """Five references an item, and five systems that each change some words of one of them."""
    chance = random.Random(0)
    sentences = _captions(data) if data else _made_up(chance)
    references = [[next(sentences) for _ in range(5)] for _ in range(count)]
    systems = {f"system{n}": own for n, own in enumerate(changed(references, 5, chance))}
    return {"references": references, "systems": systems}


def changed(references, systems, chance=None):
    """Each system's texts: one of each item's five references, with some words changed."""
    chance = chance or random.Random(0)
    words = " ".join(each[0] for each in references).split()

    def text(own, n):
        share = 0.3 + n % 5 / 10
        return " ".join(
            chance.choice(words) if chance.random() < share else w for w in own[n % 5].split()
        )

    return [[text(own, n) for own in references] for n in range(systems)]


def facts(data, count, folder):
    """Scenes, and 16 systems' texts: WebNLG 2020's, or else made-up facts in shuffled orders."""
    chance = random.Random(0)
    if not data:
        return _made_up_facts(chance, count)
    for name in ("release-3.0-en", "outputs-2020"):
        shutil.unpack_archive(data / f"webnlg/{name}.tar.gz", folder / name, filter="data")
    items = nlgkit.read_items(next(folder.rglob("*-test-data-with-refs-en.xml")))
    drawn = chance.sample(range(len(items)), count)
    files = sorted((folder / "outputs-2020").rglob("*.txt"))
    lines = {path.stem: path.read_text(encoding="utf-8").split("\n") for path in files}
    return [items[n].scene for n in drawn], {k: [own[n] for n in drawn] for k, own in lines.items()}


def _made_up_facts(chance, count):
    names = map("".join, itertools.product(["Al", "Bor", "Kel", "Dex"], *[["an", "is", "or"]] * 6))
    predicates = ["founder", "location", "owner", "acquired", "supplier", "capital"]
    rows = [
        [f"<<{subject}>,{p},<{next(names)}{n}>>" for p in chance.sample(predicates, 3)]
        for n, subject in enumerate(itertools.islice(names, count))
    ]

    def told(row):
        return nlgkit.generate("; ".join(chance.sample(row, len(row))), "template")[0].text

    scenes = [item.scene for item in nlgkit.read_items("\n".join(map("; ".join, rows)))]
    return scenes, {f"system{n}": list(map(told, rows)) for n in range(16)}


def _captions(data):
    while True:
        for name in ("flickr", "coco"):
            with gzip.open(data / f"corpora/{name}-captions.txt.gz", "rt") as lines:
                yield from filter(None, (" ".join(re.findall("[a-z]+", x.lower())) for x in lines))


def _made_up(chance):
    """Words with Zipf's frequencies, in sentences as long as captions."""
    words = ["".join(chance.choices("abcdeilmnorst", k=chance.randint(2, 8))) for _ in range(8000)]
    weights = list(itertools.accumulate(1 / rank for rank in range(1, len(words) + 1)))
    while True:
        yield " ".join(chance.choices(words, cum_weights=weights, k=chance.randint(7, 17)))
