"""Where `parse --draw` puts each picture, never over a file that is not one of its own."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

from nlgkit.errors import OutputError
from nlgkit.formats.files import safe_name, write_atomic
from nlgkit.frontend.api import Seen
from nlgkit.frontend.vision.draw import draw, is_drawing
from nlgkit.frontend.vision.photo import load_photo
from nlgkit.scene import Scene


def check_folder(folder: Path, inputs: Sequence[Path]) -> None:
    if folder.exists() and not folder.is_dir():
        raise OutputError(f"{folder}: this is a file; name a folder to draw in")
    if any(folder.resolve() == path.resolve() for path in inputs):
        raise OutputError(f"{folder}: this folder is also an input; draw in another")


def save_drawing(folder: Path, seen: Seen, scene: Scene) -> None:
    path = folder / f"{safe_name(scene.id)}.jpg"
    if path.exists() and not is_drawing(path):
        raise OutputError(f"{path}: this is not one of our drawings; draw in another folder")
    picture = draw(load_photo(seen.path), seen.evidence, scene)
    with write_atomic(path) as file:
        file.write(picture)
