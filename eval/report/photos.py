"""The gallery's photos: a few hundred as thumbnails inside the report, and a link to each."""

from __future__ import annotations

import os
from base64 import b64encode
from collections.abc import Sequence
from pathlib import Path
from typing import Any
from urllib.parse import quote

from nlgkit.errors import InputError
from nlgkit.eval.display import jpeg
from nlgkit.plugin.base import Item
from nlgkit.progress import Progress

# Photos take about 20 kB each at this size; noisy ones meet the limit on bytes first.
MAX_THUMBNAILS = 400
MAX_THUMBNAIL_BYTES = 10_000_000
SIDE, QUALITY = 400, 65


def photos(
    items: Sequence[Item], folder: Path, progress: Progress | None = None
) -> list[dict[str, Any]]:
    """For each item, the fields that the gallery needs to show its photo."""
    paths = {n: item.scene.image for n, item in enumerate(items) if item.scene and item.scene.image}
    found: list[dict[str, Any]] = [{} for _ in items]
    for n, path in paths.items():
        found[n]["link"] = _link(path, folder)
    room = MAX_THUMBNAIL_BYTES
    chosen = list(paths)[:MAX_THUMBNAILS]
    for done, n in enumerate(chosen, 1):
        try:
            data, size = jpeg(paths[n], SIDE, QUALITY)
        except InputError:  # the page says so, in the photo's place
            continue
        thumbnail = f"data:image/jpeg;base64,{b64encode(data).decode()}"
        if (room := room - len(thumbnail)) < 0:
            break
        found[n] |= {"thumbnail": thumbnail, "size": size}
        if progress:
            progress("Making thumbnails", done, len(chosen))
    return found


def _link(path: str, folder: Path) -> str:
    """Relative, so that the link holds when the run and its photos are moved together."""
    try:
        relative = os.path.relpath(path, folder.resolve())
    except ValueError:  # on another drive
        return Path(path).as_uri()
    return quote(os.fsencode(Path(relative).as_posix()))
