"""Look at many photos side by side, and hand back the results in order.

Workers are threads: decoders and ONNX Runtime release the interpreter's lock, all workers share one
copy of the weights, and a killed run leaves no process behind.
"""

from __future__ import annotations

import hashlib
import os
from collections import deque
from collections.abc import Generator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO, Protocol

from threadpoolctl import threadpool_limits

from nlgkit.errors import InputError
from nlgkit.formats.text import PathLike
from nlgkit.frontend.cache import PhotoCache, decode, encode
from nlgkit.frontend.evidence import Evidence
from nlgkit.frontend.settings import Settings
from nlgkit.frontend.vision.digest import digest_of
from nlgkit.frontend.vision.frontend import FrontEnd, Setup
from nlgkit.frontend.vision.photo import decode_photo, load_photo, open_photo
from nlgkit.models.runtime import Runtime, choose_precision, device_name, find_provider
from nlgkit.progress import Progress

Result = Evidence | InputError
# Photos queued for each job. The queue holds only paths, and keeps workers busy past a slow photo.
_AHEAD = 8


class Workers(Protocol):
    jobs: int

    def look(self, file: BinaryIO, name: str) -> str:
        """The photo's regions as a cache entry. Called from `jobs` threads at once."""

    def close(self) -> None: ...


class LocalWorkers:
    def __init__(self, setup: Setup, jobs: int | None, progress: Progress | None) -> None:
        self.jobs = jobs or usable_cores()
        self._front_end = FrontEnd(setup, progress)
        self._limits = threadpool_limits(1)  # or numpy would start a thread a core in every job

    def look(self, file: BinaryIO, name: str) -> str:
        return encode(self._front_end.look(decode_photo(file, name)))

    def close(self) -> None:
        self._limits.restore_original_limits()


def look_at_all(
    paths: Sequence[str], settings: Settings, progress: Progress | None
) -> Generator[Result, None, None]:
    run = _Run(settings, progress)
    queue: deque[Result | Future[Result]] = deque()
    try:
        for path in paths:
            queue.append(run.begin(path))
            while queue and (len(queue) > _AHEAD * run.jobs or not isinstance(queue[0], Future)):
                yield _finished(queue.popleft())
        yield from map(_finished, queue)
    finally:
        run.close()


def _finished(item: Result | Future[Result]) -> Result:
    return item.result() if isinstance(item, Future) else item


class _Run:
    """Answers from the cache, and starts the workers when it first cannot."""

    def __init__(self, settings: Settings, progress: Progress | None) -> None:
        if settings.scheduler is None and device_name(settings.device) != "cpu":
            find_provider(settings.device)  # say so even if the cache holds every photo
        self._settings, self._progress = settings, progress
        self._setup = make_setup(settings)
        self._cache = PhotoCache(self._setup.fingerprint()) if settings.cache else None
        self._started: tuple[Workers, ThreadPoolExecutor] | None = None
        self.jobs = 1

    def begin(self, path: str) -> Result | Future[Result]:
        try:
            if self._cache and (known := self._cache.get(digest_of(Path(path)))):
                return known
            if self._started is None:
                load_photo(path)  # refuse what is no photo before 250 MB are downloaded for it
        except InputError as error:
            return error
        workers, pool = self._started = self._started or self._start()
        return pool.submit(self._look, workers, path)

    def close(self) -> None:
        if self._started is not None:
            workers, pool = self._started
            pool.shutdown(wait=False, cancel_futures=True)
            workers.close()
            pool.shutdown()

    def _start(self) -> tuple[Workers, ThreadPoolExecutor]:
        workers: Workers
        if self._settings.scheduler is None:
            workers = LocalWorkers(self._setup, self._settings.jobs, self._progress)
        else:
            from nlgkit.frontend.cluster import ClusterWorkers

            workers = ClusterWorkers(self._settings.scheduler, self._setup, self._settings.jobs)
        self.jobs = workers.jobs
        return workers, ThreadPoolExecutor(workers.jobs, "nlgkit")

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


def make_setup(settings: Settings) -> Setup:
    def path(value: PathLike | None) -> Path | None:
        return None if value is None else Path(value)

    precision = choose_precision(settings.precision, settings.device)
    runtime = Runtime(precision, device_name(settings.device), path(settings.networks))
    return Setup(
        runtime,
        things=path(settings.things),
        stuff=path(settings.stuff),
        objects=path(settings.objects),
        attributes=path(settings.attributes),
        places=path(settings.places),
        scene_node=settings.scene_node,
    )


def usable_cores() -> int:
    """The cores that this process may use, which in a container are fewer than the machine's."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    with suppress(OSError, ValueError):
        quota, period = map(int, Path("/sys/fs/cgroup/cpu.max").read_text().split())
        cores = min(cores or 1, -(-quota // period))
    return cores or 1
