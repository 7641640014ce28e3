"""The costly half of the front end: from pixels to regions with their scores."""

from __future__ import annotations

from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from PIL import Image

from nlgkit.english import vocabulary
from nlgkit.frontend.evidence import Evidence
from nlgkit.frontend.vision.digest import digest_files, digest_of
from nlgkit.frontend.vision.networks.detr import DETR, Detr
from nlgkit.frontend.vision.networks.dino import DINO, Dino
from nlgkit.frontend.vision.photo import Photo
from nlgkit.models.runtime import Runtime
from nlgkit.progress import Progress

# A picture shows nothing if no cell of a coarse grid stands out, or if a side has too few pixels.
# The networks would still see things in it.
BLANK_GRID, BLANK_CONTRAST = 32, 20
LEAST_SIDE = 12
# In a thumbnail, any blur passes for water or a window, so only sure regions are kept.
THUMBNAIL_SIDE, THUMBNAIL_SCORE = 48, 0.9


@dataclass(frozen=True)
class Setup:
    """Everything but the photo that decides what `FrontEnd` finds."""

    runtime: Runtime
    things: Path | None = None
    stuff: Path | None = None
    objects: Path | None = None
    attributes: Path | None = None
    places: Path | None = None
    scene_node: bool = True

    def fingerprint(self) -> str:
        """Changes with any setting, model or line of code that could change a result."""
        here = Path(__file__).parent
        ours = [
            *(here / f"{name}.py" for name in ("frontend", "photo")),
            *(
                file
                for part in ("networks", "things", "heads")
                for file in (here / part).glob("*.*")
            ),
            *(here / "heads").glob("*/*.npz"),
            Path(vocabulary.__file__).with_suffix(".toml"),
        ]
        theirs = (self.things, self.stuff, self.objects, self.attributes, self.places)
        return repr(
            (
                digest_files(ours),
                [model and digest_of(model) for model in theirs],
                [network.identity(self.runtime.weights) for network in (DETR, DINO)],
                (self.runtime.precision, self.runtime.device, self.scene_node),
            )
        )


class FrontEnd:
    """Holds the networks and the heads. Several threads may call `look` at once."""

    def __init__(self, setup: Setup, progress: Progress | None = None) -> None:
        # A run that the cache answers never needs these, nor the OpenCV that they import.
        from nlgkit.frontend.vision.heads import Heads
        from nlgkit.frontend.vision.things import Things

        self._things = Things(setup.things)
        self._heads = Heads(
            setup.stuff, setup.objects, setup.attributes, setup.places, setup.scene_node
        )
        runtime = replace(setup.runtime, progress=progress)
        self._detr, self._dino = Detr(runtime), Dino(runtime)
        self._precision = runtime.precision

    def look(self, photo: Photo) -> Evidence:
        """The photo's regions. Its pairs are cheap, and are left to `Prepositions`."""
        regions = []
        if not _is_blank(photo):
            features = self._dino.of_photo(photo.pixels)
            things = self._things.find(self._detr(photo.pixels), features, photo.size)
            regions = self._heads.look(photo, features, things)
        if max(photo.size) < THUMBNAIL_SIDE:
            regions = [each for each in regions if max(each.labels.values()) >= THUMBNAIL_SCORE]
        return Evidence(photo.size, tuple(regions), (), self._precision)


def _is_blank(photo: Photo) -> bool:
    if min(photo.size) < LEAST_SIDE:
        return True
    # Averaging takes out grain, and comparing with the neighbours takes out uneven light.
    cells = Image.fromarray(photo.pixels).resize((BLANK_GRID, BLANK_GRID), Image.Resampling.BOX)
    levels = np.asarray(cells, np.int16)
    return all(np.abs(np.diff(levels, 2, axis)).max() < BLANK_CONTRAST for axis in (0, 1))
