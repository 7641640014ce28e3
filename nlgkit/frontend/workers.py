"""Where the networks run: on this machine's threads, or on a Dask cluster.

Threads do, since decoders and ONNX Runtime release the interpreter's lock. They share one copy of
the weights, and a killed run leaves no process behind.
"""

from __future__ import annotations

import functools
import io
import pickle
import sys
import threading
from importlib import import_module
from typing import Any, BinaryIO, Protocol

from threadpoolctl import threadpool_limits

from nlgkit.errors import InputError, ModelError, blaming
from nlgkit.frontend.base import BabyTalk, Chosen, Default, FrontEnd
from nlgkit.frontend.cache import encode, fingerprint, for_regions
from nlgkit.frontend.outsiders import look_by_plugin
from nlgkit.frontend.settings import Settings
from nlgkit.frontend.vision.photo import decode_photo
from nlgkit.models.machines import Cluster, FatalTask, usable_cores
from nlgkit.placement import Placement, placed
from nlgkit.progress import Progress

_loading = threading.Lock()


def start_workers(chosen: Chosen, settings: Settings, progress: Progress | None) -> Workers:
    if settings.scheduler is None:
        return LocalWorkers(chosen.front_end, for_regions(settings), settings.jobs, progress)
    return ClusterWorkers(settings.scheduler, chosen, for_regions(settings), settings.jobs)


class Workers(Protocol):
    jobs: int

    def look(self, file: BinaryIO, name: str) -> str:
        """What is in the photo, as a cache entry. Called from `jobs` threads at once."""

    def close(self) -> None: ...


class LocalWorkers:
    def __init__(
        self, front_end: FrontEnd, settings: Settings, jobs: int | None, progress: Progress | None
    ) -> None:
        self.jobs = jobs or usable_cores()
        self._front_end = front_end
        where = Placement(settings.device, progress)
        with placed(where), blaming(f"the front end {front_end.name} could not start:"):
            front_end.start(settings)
        self._limits = threadpool_limits(1)  # or numpy would start a thread a core in every job

    def look(self, file: BinaryIO, name: str) -> str:
        front_end, photo = self._front_end, decode_photo(file, name)
        if type(front_end) in (BabyTalk, Default) and isinstance(front_end, BabyTalk):
            return encode(front_end.finder.look(photo))
        return encode(look_by_plugin(front_end, photo, name))

    def close(self) -> None:
        self._limits.restore_original_limits()


class ClusterWorkers:
    def __init__(self, address: str, chosen: Chosen, settings: Settings, jobs: int | None) -> None:
        self._cluster = Cluster(address)
        expected = fingerprint(settings, chosen.identity)
        self._task = functools.partial(_look, (_packed(chosen), settings, expected))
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


def _packed(chosen: Chosen) -> bytes:
    """A plugin of one file is not installed on the workers, so its code travels."""
    cloudpickle: Any = import_module("cloudpickle")  # it comes with Dask
    module = sys.modules.get(type(chosen.front_end).__module__)
    if module and module.__name__.startswith("nlgkit_plugin_"):
        cloudpickle.register_pickle_by_value(module)
    return bytes(cloudpickle.dumps(chosen))


def _look(job: tuple[bytes, Settings, str], data: bytes, name: str) -> str | InputError:
    """Runs on a worker. A bad photo is an answer, so that Dask does not log it as a fault."""
    with _loading:
        workers = _load(*job)
    try:
        return workers.look(io.BytesIO(data), name)
    except InputError as error:
        return error


@functools.lru_cache(maxsize=1)
def _load(packed: bytes, settings: Settings, expected: str) -> LocalWorkers:
    chosen: Chosen = pickle.loads(packed)  # from the client, which Dask trusts with any code
    if fingerprint(settings, chosen.identity) != expected:
        raise ModelError("a worker has another version of nlgkit or of its models")
    return LocalWorkers(chosen.front_end, settings, jobs=1, progress=None)
