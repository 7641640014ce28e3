"""Workers on a Dask cluster. Photos travel as bytes, so the machines need no shared disk."""

from __future__ import annotations

import functools
import importlib
import io
import logging
import threading
import warnings
from typing import Any, BinaryIO

from nlgkit.errors import InputError, ModelError, UsageError
from nlgkit.frontend.running import LocalWorkers
from nlgkit.frontend.vision.frontend import Setup

CONNECT_SECONDS = 10
FIRST_WORKER_SECONDS = 60
# Photos in flight for each of the cluster's threads: one in work, one on its way.
_IN_FLIGHT = 2
_loading = threading.Lock()


class ClusterWorkers:
    """Dask runs a lost worker's photos again elsewhere."""

    def __init__(self, address: str, setup: Setup, jobs: int | None) -> None:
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
        self._task = functools.partial(_look, setup, setup.fingerprint())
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


def _look(setup: Setup, fingerprint: str, data: bytes, name: str) -> str | InputError:
    """Runs on a worker. A bad photo is an answer, so that Dask does not log it as a fault."""
    with _loading:
        workers = _load(setup, fingerprint)
    try:
        return workers.look(io.BytesIO(data), name)
    except InputError as error:
        return error


@functools.lru_cache(maxsize=1)
def _load(setup: Setup, fingerprint: str) -> LocalWorkers:
    if setup.fingerprint() != fingerprint:
        raise ModelError("a worker has another version of nlgkit or of its models")
    return LocalWorkers(setup, jobs=1, progress=None)
