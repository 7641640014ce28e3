"""The benchmarks' photos and texts: from the data sets if there are any, and else made up."""

import gzip
import importlib.util
import itertools
import random
import re
import shutil
from pathlib import Path

from PIL import Image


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
    words = " ".join(each[0] for each in references).split()

    def changed(text, share):
        return " ".join(
            chance.choice(words) if chance.random() < share else w for w in text.split()
        )

    systems = {
        f"system{number}": [changed(each[number], 0.3 + number / 10) for each in references]
        for number in range(5)
    }
    return {"references": references, "systems": systems}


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
