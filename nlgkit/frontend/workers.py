"""Where the networks run: on this machine's threads, or on a Dask cluster.

Threads do, since decoders and ONNX Runtime release the interpreter's lock. They share one copy of
the weights, and a killed run leaves no process behind.
"""

from __future__ import annotations

import functools
import io
import threading
from typing import BinaryIO, Protocol

from threadpoolctl import threadpool_limits

from nlgkit.errors import InputError, ModelError
from nlgkit.frontend.cache import encode, fingerprint, for_regions
from nlgkit.frontend.settings import Settings
from nlgkit.frontend.vision.photo import decode_photo
from nlgkit.models.machines import Cluster, FatalTask, usable_cores
from nlgkit.progress import Progress

_loading = threading.Lock()


def start_workers(settings: Settings, progress: Progress | None) -> Workers:
    if settings.scheduler is None:
        return LocalWorkers(for_regions(settings), settings.jobs, progress)
    return ClusterWorkers(settings.scheduler, for_regions(settings), settings.jobs)


class Workers(Protocol):
    jobs: int

    def look(self, file: BinaryIO, name: str) -> str:
        """The photo's regions as a cache entry. Called from `jobs` threads at once."""

    def close(self) -> None: ...


class LocalWorkers:
    def __init__(self, settings: Settings, jobs: int | None, progress: Progress | None) -> None:
        # A run that the cache answers never needs this, nor the OpenCV that it imports.
        from nlgkit.frontend.vision.regions import RegionFinder

        self.jobs = jobs or usable_cores()
        self._finder = RegionFinder(settings, progress)
        self._limits = threadpool_limits(1)  # or numpy would start a thread a core in every job

    def look(self, file: BinaryIO, name: str) -> str:
        return encode(self._finder.look(decode_photo(file, name)))

    def close(self) -> None:
        self._limits.restore_original_limits()


class ClusterWorkers:
    def __init__(self, address: str, settings: Settings, jobs: int | None) -> None:
        self._task = functools.partial(_look, settings, fingerprint(settings))
        self._cluster = Cluster(address)
        self.jobs = jobs or self._cluster.jobs

    def look(self, file: BinaryIO, name: str) -> str:
        try:
            answer = self._cluster.run(self._task, file.read(), name)
        except FatalTask:
            raise InputError("every worker that tried this photo died", name) from None
        if isinstance(answer, InputError):
            raise answer
        return answer

    def close(self) -> None:
        self._cluster.close()


def _look(settings: Settings, expected: str, data: bytes, name: str) -> str | InputError:
    """Runs on a worker. A bad photo is an answer, so that Dask does not log it as a fault."""
    with _loading:
        workers = _load(settings, expected)
    try:
        return workers.look(io.BytesIO(data), name)
    except InputError as error:
        return error


@functools.lru_cache(maxsize=1)
def _load(settings: Settings, expected: str) -> LocalWorkers:
    if fingerprint(settings) != expected:
        raise ModelError("a worker has another version of nlgkit or of its models")
    return LocalWorkers(settings, jobs=1, progress=None)
