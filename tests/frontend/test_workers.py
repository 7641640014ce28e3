import os
import signal
import socket
import sys

import pytest
from distributed import LocalCluster

import nlgkit
from nlgkit import Settings, UsageError
from nlgkit.models import machines


def test_a_killed_worker_changes_nothing(photos, cache):
    folder = photos(10)
    (folder / "05b.jpg").write_bytes((folder / "05.jpg").read_bytes()[:3000])
    local_failures, failures = [], []
    local = nlgkit.parse(folder, settings=Settings(cache=False), failures=local_failures)

    with LocalCluster(
        n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None
    ) as cluster:
        killed = []

        def kill_one(stage, done, total):
            for nanny in cluster.workers.values():
                if not killed and cluster.scheduler.workers[nanny.worker_address].processing:
                    nanny.process.on_exit = None  # so that it stays dead
                    killed.append(nanny.pid)
                    os.kill(nanny.pid, signal.SIGKILL)

        settings = Settings(scheduler=cluster.scheduler_address)
        remote = nlgkit.parse(folder, settings=settings, progress=kill_one, failures=failures)
        assert killed, "a worker was in the middle of a photo"
        assert len(cluster.scheduler.workers) == 1

    assert remote == local
    assert failures == local_failures != []
    assert len(list(cache.glob("photos/*/*/*"))) == 10


def test_a_scheduler_that_is_not_there(photos, monkeypatch):
    monkeypatch.setattr(machines, "CONNECT_SECONDS", 0.2)
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        settings = Settings(scheduler=f"127.0.0.1:{silent.getsockname()[1]}")
        with pytest.raises(UsageError, match="cannot reach a Dask scheduler"):
            nlgkit.parse(photos(1), settings=settings)


def test_without_dask_the_extra_is_named(photos, monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    with pytest.raises(UsageError, match="extra 'cluster'"):
        nlgkit.parse(photos(1), settings=Settings(scheduler="unused"))
