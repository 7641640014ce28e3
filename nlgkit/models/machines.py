"""What there is to run networks on: this machine's cores, or a Dask cluster."""

from __future__ import annotations

import importlib
import logging
import os
import warnings
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar

from nlgkit.errors import ModelError, UsageError

R = TypeVar("R")

CONNECT_SECONDS = 10
FIRST_WORKER_SECONDS = 60
# Tasks in flight for each of the cluster's threads: one in work, one on its way.
_IN_FLIGHT = 2


def usable_cores() -> int:
    """The cores that this process may use, which in a container are fewer than the machine's."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    with suppress(OSError, ValueError):
        quota, period = map(int, Path("/sys/fs/cgroup/cpu.max").read_text().split())
        cores = min(cores or 1, -(-quota // period))
    return cores or 1


class FatalTask(ModelError):
    """Every worker that tried a task died."""


class Cluster:
    """Inputs travel with their tasks, so no disk is shared. Dask runs a lost worker's again."""

    def __init__(self, address: str) -> None:
        try:
            distributed: Any = importlib.import_module("distributed")
        except ImportError:
            raise UsageError(
                "a scheduler needs Dask: install nlgkit with the extra 'cluster'"
            ) from None
        warnings.filterwarnings("ignore", "Sending large graph")  # it is a large photo
        # It logs a traceback for a lost scheduler, which `run` reports in one line.
        logging.getLogger("distributed.client").setLevel(logging.CRITICAL)
        self._address = address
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
        #: How many tasks at a time keep it busy.
        self.jobs: int = _IN_FLIGHT * sum(self._client.nthreads().values())

    def run(self, task: Callable[..., R], *arguments: object) -> R:
        """Waits for one task. Any number of threads may call it."""
        from distributed import KilledWorker

        try:
            answer: R = self._client.submit(task, *arguments, pure=False).result()
        except KilledWorker:
            raise FatalTask("every worker that tried a task died; give them more memory") from None
        except Exception as error:  # a lost scheduler, or a worker without nlgkit
            cause = str(error).strip().partition("\n")[0].rstrip(".") or type(error).__name__
            raise ModelError(
                f"the cluster at {self._address} failed: {cause}. "
                "Run again to go on where this run stopped."
            ) from error
        return answer

    def close(self) -> None:
        self._client.close()
