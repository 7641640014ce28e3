"""Photos in, scenes out. The vision libraries are imported only once there is a photo to parse."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

from nlgkit.errors import Failure, InputError
from nlgkit.formats.text import PathLike
from nlgkit.frontend.finding import Found, find_photos
from nlgkit.frontend.settings import Settings
from nlgkit.progress import Progress
from nlgkit.scene import Scene

if TYPE_CHECKING:
    from nlgkit.frontend.evidence import Evidence


@dataclass(frozen=True)
class Seen:
    """One photo's evidence, ready for the CRF."""

    id: str
    path: str
    evidence: Evidence


def parse(
    photos: PathLike | Iterable[PathLike],
    *,
    settings: Settings | None = None,
    progress: Progress | None = None,
    failures: list[Failure] | None = None,
) -> list[Scene]:
    """The scenes of these photos and folders of photos, in order.

    A photo that cannot be read raises `InputError`, unless `failures` is a list to add it to.
    """
    paths = [photos] if isinstance(photos, str | os.PathLike) else list(photos)
    scenes = []
    for item in parse_photos(paths, settings or Settings(), progress):
        if isinstance(item, Scene):
            scenes.append(item)
        elif failures is None:
            raise InputError(item.message)
        else:
            failures.append(item)
    return scenes


def parse_photos(
    paths: Sequence[PathLike], settings: Settings, progress: Progress | None = None
) -> Iterator[Scene | Failure]:
    """A scene or a failure for each photo, in order, as they are asked for."""
    seen = gather(paths, settings, progress)

    from nlgkit.frontend.crf import Labeller

    labeller = Labeller(settings.priors, settings.crf)
    return (
        labeller.label(item.evidence, item.id, item.path) if isinstance(item, Seen) else item
        for item in seen
    )


def gather(
    paths: Sequence[PathLike],
    settings: Settings,
    progress: Progress | None = None,
    skip: PathLike | None = None,
) -> Iterator[Seen | Failure]:
    """As `parse_photos`, stopping before the CRF. `skip` is a subfolder to pass over."""
    photos = find_photos(paths, skip)
    # A bad photo among others is a failed item; named alone, it is a wrong input.
    alone = len(photos) == 1 and not any(Path(path).is_dir() for path in paths)
    return _gather(photos, settings, progress, alone)


def _gather(
    photos: Sequence[Found], settings: Settings, progress: Progress | None, alone: bool
) -> Iterator[Seen | Failure]:
    from nlgkit.frontend.running import look_at_all
    from nlgkit.frontend.vision.prepositions import Prepositions

    prepositions = Prepositions(settings.prepositions)
    with closing(look_at_all([photo.path for photo in photos], settings, progress)) as results:
        for done, (photo, result) in enumerate(zip(photos, results, strict=True), 1):
            if progress is not None:
                progress("Parsing photos", done, len(photos))
            if not isinstance(result, InputError):
                pairs = prepositions.relate(result.regions, result.size)
                yield Seen(photo.id, photo.path, replace(result, pairs=pairs))
            elif alone:
                raise result
            else:
                yield Failure(photo.id, str(result))
