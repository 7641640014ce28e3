"""Photos in, scenes out: many side by side, from the cache where it can, and always in order."""

from __future__ import annotations

import hashlib
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing
from dataclasses import dataclass, replace
from pathlib import Path

from nlgkit.errors import Failure, InputError, interruptible
from nlgkit.formats.text import PathLike
from nlgkit.frontend.base import Chosen
from nlgkit.frontend.cache import PhotoCache, decode
from nlgkit.frontend.crf.labeller import Labeller
from nlgkit.frontend.evidence import Evidence
from nlgkit.frontend.photo_files import Found, find_photos
from nlgkit.frontend.settings import Settings
from nlgkit.frontend.vision.photo import load_photo, open_photo
from nlgkit.frontend.vision.prepositions import Prepositions
from nlgkit.frontend.workers import Workers, start_workers
from nlgkit.models.hub import digest_of
from nlgkit.models.runtime import device_name, find_provider
from nlgkit.progress import Progress
from nlgkit.scene import Scene

Result = Evidence | Scene | InputError
# Photos queued for each job. The queue holds only paths, and keeps workers busy past a slow photo.
_AHEAD = 8


@dataclass(frozen=True)
class Seen:
    """One photo's evidence, ready for the CRF, or the scene that a plugin wrote."""

    id: str
    path: str
    evidence: Evidence | Scene

    def scene(self, labeller: Labeller) -> Scene:
        if isinstance(self.evidence, Scene):
            return replace(self.evidence, id=self.id, image=self.path)
        return labeller.label(self.evidence, self.id, self.path)


def parse_photos(
    paths: Sequence[PathLike], chosen: Chosen, settings: Settings, progress: Progress | None = None
) -> Iterator[Scene | Failure]:
    """A scene or a failure for each photo, in order, as they are asked for."""
    seen = gather(paths, chosen, settings, progress)
    labeller = Labeller.of(settings)
    return (item.scene(labeller) if isinstance(item, Seen) else item for item in seen)


def gather(
    paths: Sequence[PathLike],
    chosen: Chosen,
    settings: Settings,
    progress: Progress | None = None,
    skip: PathLike | None = None,
) -> Iterator[Seen | Failure]:
    """As `parse_photos`, stopping before the CRF. `skip` is a subfolder to pass over."""
    photos = find_photos(paths, skip)
    # A bad photo among others is a failed item; named alone, it is a wrong input.
    alone = len(photos) == 1 and not any(Path(path).is_dir() for path in paths)
    return _gather(photos, chosen, settings, progress, alone)


def _gather(
    photos: Sequence[Found],
    chosen: Chosen,
    settings: Settings,
    progress: Progress | None,
    alone: bool,
) -> Iterator[Seen | Failure]:
    prepositions = Prepositions(settings.prepositions)
    with closing(_Run(chosen, settings, progress)) as run:
        results = run.look_at_all(photo.path for photo in photos)
        for done, photo in enumerate(photos, 1):
            with interruptible(f"in the front end {chosen.front_end.name}, on {photo.path}"):
                result = next(results)
            if progress is not None:
                progress("Parsing photos", done, len(photos))
            if isinstance(result, Scene):
                yield Seen(photo.id, photo.path, result)
            elif isinstance(result, Evidence):
                pairs = prepositions.relate(result.regions, result.size)
                yield Seen(photo.id, photo.path, replace(result, pairs=pairs))
            elif alone:
                raise result
            else:
                yield Failure(photo.id, str(result))


class _Run:
    """Answers from the cache, and starts the workers when it first cannot."""

    def __init__(self, chosen: Chosen, settings: Settings, progress: Progress | None) -> None:
        if settings.scheduler is None and device_name(settings.device) != "cpu":
            find_provider(settings.device)  # say so even if the cache holds every photo
        self._chosen, self._settings, self._progress = chosen, settings, progress
        self._cache = PhotoCache(settings, chosen.identity) if settings.cache else None
        self._started: tuple[Workers, ThreadPoolExecutor] | None = None

    def look_at_all(self, paths: Iterable[str]) -> Iterator[Result]:
        queue: deque[Result | Future[Result]] = deque()
        for path in paths:
            queue.append(self._begin(path))
            most = _AHEAD * (self._started[0].jobs if self._started else 1)
            while queue and (len(queue) > most or not isinstance(queue[0], Future)):
                yield _finished(queue.popleft())
        yield from map(_finished, queue)

    def close(self) -> None:
        if self._started is not None:
            workers, pool = self._started
            pool.shutdown(wait=False, cancel_futures=True)
            workers.close()
            pool.shutdown()

    def _begin(self, path: str) -> Result | Future[Result]:
        try:
            if self._cache and (known := self._cache.get(digest_of(Path(path)))):
                return known
            if self._started is None:
                load_photo(path)  # refuse what is no photo before 250 MB are downloaded for it
        except InputError as error:
            return error
        if self._started is None:
            workers = start_workers(self._chosen, self._settings, self._progress)
            self._started = workers, ThreadPoolExecutor(workers.jobs, "nlgkit")
        workers, pool = self._started
        return pool.submit(self._look, workers, path)

    def _look(self, workers: Workers, path: str) -> Result:
        try:
            with open_photo(path) as file:
                # Taken again from the file that is decoded: it may have been replaced meanwhile.
                digest = hashlib.file_digest(file, "sha256").hexdigest()
                file.seek(0)
                entry = workers.look(file, path)
        except InputError as error:
            return InputError(error.cause, path)  # without the traceback, which holds the pixels
        if self._cache:
            self._cache.put(digest, entry)
        return decode(entry)  # so that a fresh result equals a cached one exactly


def _finished(item: Result | Future[Result]) -> Result:
    return item.result() if isinstance(item, Future) else item
