"""What the report and the rating page both show: a scene, its photo, and their HTML templates."""

from __future__ import annotations

import io
import os
import re
from collections import Counter
from functools import cache
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from nlgkit.errors import InputError
from nlgkit.facts import predicate_words
from nlgkit.scene import Scene, in_brief


@cache
def pages() -> Environment:
    return Environment(
        loader=PackageLoader("nlgkit.templates", "."),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )


def facts(scene: Scene) -> list[list[str]]:
    """Each relation as three texts, then each entity that takes part in none as one."""
    labels = _labels(scene)
    triples = [[labels[r.subject], r.predicate, labels[r.object]] for r in scene.relations]
    return triples + [[labels[entity.id]] for entity in scene.unrelated()]


def in_words(scene: Scene) -> list[list[str]]:
    """`facts` for someone who has never seen a triple: `birth place`, not `birthPlace`."""

    def plain(label: str) -> str:
        return re.sub(r'^"(.*)"(?:@[\w-]+|\^\^\S+)?$', r"\1", label).replace("_", " ")

    return [
        [
            " ".join(predicate_words(part)) or part if n == 1 else plain(part)
            for n, part in enumerate(f)
        ]
        for f in facts(scene)
    ]


def scene_view(scene: Scene) -> dict[str, Any]:
    """What the pages' script needs to list the facts and draw the boxes."""
    labels = _labels(scene)
    boxes = [[labels[e.id], e.kind, *map(round, e.box)] for e in scene.entities if e.box]
    return {"facts": facts(scene), "boxes": boxes, "size": scene.size}


def jpeg(path: str, side: int, quality: int) -> tuple[bytes, tuple[int, int]]:
    """The photo, upright and at most `side` pixels long, and the size of the original.

    Encoding it anew lets a browser show any format, and lets out nothing but pixels.
    """
    from PIL import Image

    from nlgkit.frontend.vision.photo import load_photo

    if not os.path.isfile(path):  # noqa: PTH113
        raise InputError("is no longer there", path)
    photo = load_photo(path)
    image = Image.fromarray(photo.pixels)
    image.thumbnail((side, side))
    encoded = io.BytesIO()
    image.save(encoded, "JPEG", quality=quality, optimize=True)
    return encoded.getvalue(), photo.size


def _labels(scene: Scene) -> dict[str, str]:
    """Like entities are told apart as the paper's notation does it: `dog`, `dog #2`."""
    seen: Counter[str] = Counter()
    labels = {}
    for entity in scene.entities:
        words = in_brief(entity)
        seen[words] += 1
        labels[entity.id] = words if seen[words] == 1 else f"{words} #{seen[words]}"
    return labels
