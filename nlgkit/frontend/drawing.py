"""`parse --draw`: a photo with its boxes, stuff regions and triples, never over another file."""

from __future__ import annotations

import io
from collections.abc import Sequence
from itertools import cycle
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from nlgkit.errors import OutputError
from nlgkit.formats.files import safe_name, write_atomic
from nlgkit.frontend.crf.decision import entity_id
from nlgkit.frontend.evidence import Evidence
from nlgkit.frontend.runner import Seen
from nlgkit.frontend.vision.photo import Photo, load_photo
from nlgkit.scene import Entity, Scene, in_brief

LONG_SIDE = 800
_MARK = b"drawn by nlgkit"
_FONT_SIZE, _LINE, _MARGIN = 15, 20, 8
_TINT = 0.35
# Okabe and Ito's colours, which colour-blind readers can tell apart.
_COLOURS = ("#e69f00", "#56b4e9", "#009e73", "#f0e442", "#d55e00", "#cc79a7", "#4a90d9")


def check_folder(folder: Path, inputs: Sequence[Path]) -> None:
    if folder.exists() and not folder.is_dir():
        raise OutputError(f"{folder}: this is a file; name a folder to draw in")
    if any(folder.resolve() == path.resolve() for path in inputs):
        raise OutputError(f"{folder}: this folder is also an input; draw in another")


def save_drawing(folder: Path, seen: Seen, scene: Scene) -> None:
    path = folder / f"{safe_name(scene.id)}.jpg"
    if path.exists() and not _is_drawing(path):
        raise OutputError(f"{path}: this is not one of our drawings; draw in another folder")
    picture = _draw(load_photo(seen.path), seen.evidence, scene)
    with write_atomic(path) as file:
        file.write(picture)


def _draw(photo: Photo, evidence: Evidence | Scene, scene: Scene) -> bytes:
    """A JPEG. Stuff is tinted where the evidence has its mask."""
    scale = LONG_SIDE / max(photo.size)
    size = max(1, round(photo.size[0] * scale)), max(1, round(photo.size[1] * scale))
    picture = Image.fromarray(photo.pixels).resize(size, Image.Resampling.BICUBIC)
    lines = _caption(scene)
    page = Image.new("RGB", (LONG_SIDE, size[1] + _LINE * len(lines) + 2 * _MARGIN), "white")
    page.paste(picture)
    pen = ImageDraw.Draw(page)
    pen.font = ImageFont.load_default(_FONT_SIZE)

    labels = []
    regions = evidence.regions if isinstance(evidence, Evidence) else ()
    masks = {entity_id(at): r.mask for at, r in enumerate(regions) if r.kind == "stuff"}
    for entity, colour in zip(scene.entities, cycle(_COLOURS)):
        if (mask := masks.get(entity.id)) is not None:
            cover = Image.fromarray((mask * 255 * _TINT).astype(np.uint8))
            page.paste(colour, (0, 0, *size), cover.resize(size, Image.Resampling.NEAREST))
            cells = np.argwhere(mask)
            middle = cells[np.abs(cells - cells.mean(axis=0)).sum(axis=1).argmin()]
            y, x = middle / mask.shape * size[::-1]
            labels.append((x, y, entity, colour))
        elif entity.box is not None:
            x0, y0, x1, y1 = (value * scale for value in entity.box)
            pen.rectangle((x0, y0, x1, y1), outline=colour, width=3)
            labels.append((x0, y0, entity, colour))
    for x, y, entity, colour in labels:
        text = _name(entity) + ("" if entity.score is None else f" {entity.score:.2f}")
        width = pen.textlength(text) + 6
        x, y = min(x, LONG_SIDE - width), max(0, min(y, size[1] - _LINE))
        pen.rectangle((x, y, x + width, y + _LINE), colour)
        pen.text((x + 3, y + 1), text, "black")
    for number, line in enumerate(lines):
        pen.text((_MARGIN, size[1] + _MARGIN + number * _LINE), line, "black")

    file = io.BytesIO()
    page.save(file, "JPEG", quality=90, comment=_MARK)
    return file.getvalue()


def _is_drawing(path: Path) -> bool:
    """Whether `_draw` made this file, so that it is ours to replace."""
    try:
        with path.open("rb") as file:
            return _MARK in file.read(200)
    except OSError:
        return False


def _name(entity: Entity) -> str:
    return f"{entity.id} {in_brief(entity)}"


def _caption(scene: Scene) -> list[str]:
    lines = [f"<{_name(a)}>  {predicate}  <{_name(b)}>" for a, predicate, b in scene.triples()]
    alone = [f"<{_name(entity)}>" for entity in scene.unrelated()]
    lines += ["  ".join(alone[at : at + 3]) for at in range(0, len(alone), 3)]
    return lines or ["Nothing was found."]
