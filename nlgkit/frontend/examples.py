"""Run the networks over folders of photos with true boxes, for `nlgkit train things`."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

from nlgkit.errors import InputError
from nlgkit.formats.ids import Keyed, align
from nlgkit.formats.scenes import read_boxes
from nlgkit.frontend.finding import find_photos
from nlgkit.frontend.vision.networks.detr import Detr
from nlgkit.frontend.vision.networks.dino import Dino
from nlgkit.frontend.vision.photo import load_photo
from nlgkit.frontend.vision.things.training import Example, make_example
from nlgkit.models.runtime import Runtime
from nlgkit.progress import Progress


def read_examples(sets: Sequence[Path], runtime: Runtime, progress: Progress) -> list[Example]:
    """A set is taken to mark every object of each noun that it marks at all."""
    wanted = []
    for source, folder in enumerate(sets):
        paths, file = dict(find_photos([folder])), folder / "boxes.jsonl"
        boxes = align(list(paths), Keyed(read_boxes(file), True, str(file)))
        if not boxes:
            raise InputError(f"none of its ids is that of a photo in {folder}", file)
        marked = {each.label for objects in boxes.values() for each in objects}
        wanted += [(source, paths[id], objects, marked) for id, objects in boxes.items()]

    detr, dino, examples = Detr(runtime), Dino(runtime), []
    for source, path, objects, marked in wanted:
        photo = load_photo(path)
        seen = detr(photo.pixels), dino(photo.pixels)
        examples.append(make_example(source, *seen, photo.size, objects, marked))
        progress("Detecting", len(examples), len(wanted))
    return examples
