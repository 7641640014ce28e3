"""Where the networks run: on this machine's threads, or on a Dask cluster.

Threads do, since decoders and ONNX Runtime release the interpreter's lock. They share one copy of
the weights, and a killed run leaves no process behind.
"""

from __future__ import annotations

import functools
import importlib
import io
import logging
import os
import threading
import warnings
from contextlib import suppress
from pathlib import Path
from typing import Any, BinaryIO, Protocol

from threadpoolctl import threadpool_limits

from nlgkit.errors import InputError, ModelError, UsageError
from nlgkit.frontend.cache import encode, fingerprint, for_regions
from nlgkit.frontend.settings import Settings
from nlgkit.frontend.vision.photo import decode_photo
from nlgkit.progress import Progress

CONNECT_SECONDS = 10
FIRST_WORKER_SECONDS = 60
# Photos in flight for each of the cluster's threads: one in work, one on its way.
_IN_FLIGHT = 2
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


def usable_cores() -> int:
    """The cores that this process may use, which in a container are fewer than the machine's."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    with suppress(OSError, ValueError):
        quota, period = map(int, Path("/sys/fs/cgroup/cpu.max").read_text().split())
        cores = min(cores or 1, -(-quota // period))
    return cores or 1


class ClusterWorkers:
    """Photos travel as bytes, so no disk is shared. Dask runs a lost worker's photos again."""

    def __init__(self, address: str, settings: Settings, jobs: int | None) -> None:
        try:
            distributed: Any = importlib.import_module("distributed")
        except ImportError:
            raise UsageError(
                "a scheduler needs Dask: install nlgkit with the extra 'cluster'"
            ) from None
        warnings.filterwarnings("ignore", "Sending large graph")  # it is a large photo
        # It logs a traceback for a lost scheduler, which `look` reports in one line.
        logging.getLogger("distributed.client").setLevel(logging.CRITICAL)
        self._address = address
        self._task = functools.partial(_look, settings, fingerprint(settings))
        try:
            self._client = distributed.Client(
                address, timeout=CONNECT_SECONDS, set_as_default=False
            )
        except (OSError, ValueError) as error:
            raise UsageError(f"cannot reach a Dask scheduler at {address}: {error}") from error
        try:
            self._client.wait_for_workers(1, timeout=FIRST_WORKER_SECONDS)
        except TimeoutError:
            self.close()
            raise UsageError(f"the Dask scheduler at {address} has no workers") from None
        self.jobs = jobs or _IN_FLIGHT * sum(self._client.nthreads().values())

    def look(self, file: BinaryIO, name: str) -> str:
        from distributed import KilledWorker

        try:
            task = self._client.submit(self._task, file.read(), name, pure=False)
            answer = task.result()
        except KilledWorker:
            raise InputError("every worker that tried this photo died", name) from None
        except Exception as error:  # a lost scheduler, or a worker without nlgkit
            cause = str(error).strip().partition("\n")[0].rstrip(".") or type(error).__name__
            raise ModelError(
                f"the cluster at {self._address} failed: {cause}. "
                "Run again to go on where this run stopped."
            ) from error
        if isinstance(answer, InputError):
            raise answer
        return str(answer)

    def close(self) -> None:
        self._client.close()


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
