import asyncio
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from distributed import Client, LocalCluster
from faulty import Faulty
from helpers import SMALL_FOREST, protocol, run, scores_of, stored_jobs, wait_until
from pandas.testing import assert_frame_equal

import benchtrial
from benchtrial.errors import IncompleteError

LOOPBACK = {
    "host": "127.0.0.1",
    "dashboard_address": None,
    "scheduler_kwargs": {"dashboard": False, "dashboard_address": "127.0.0.1:0"},
}


@pytest.fixture
def cluster(tmp_path):
    """A scheduler and two workers on loopback. The workers can see neither the data nor the learner's file."""
    (empty := tmp_path / "elsewhere").mkdir()
    with (
        LocalCluster(n_workers=0, **LOOPBACK) as scheduler,
        Client(scheduler, set_as_default=False) as client,
    ):
        command = [
            sys.executable,
            "-m",
            "dask",
            "worker",
            scheduler.scheduler_address,
            "--host",
            "127.0.0.1",
            "--nthreads",
            "1",
            "--no-nanny",
            "--no-dashboard",
            "--dashboard-address",
            "127.0.0.1:0",
        ]
        workers = [subprocess.Popen(command, cwd=empty, stderr=subprocess.DEVNULL) for _ in range(2)]
        try:
            client.wait_for_workers(2, timeout=90)
            yield client, workers
        finally:
            for worker in workers:
                worker.kill()
                worker.wait()


def test_a_cluster_that_loses_a_worker_gives_the_local_scores(cluster, data, tmp_path):
    (client, workers), out = cluster, tmp_path / "out"
    keys = protocol(
        data, learners={"slow": Faulty(pause=0.04), "rf": SMALL_FOREST}, resampling={"repeats": 5}
    )
    with ThreadPoolExecutor(1) as background:
        running = background.submit(run, keys, out=out, scheduler=client.scheduler.address)
        wait_until(lambda: stored_jobs(out) > 3 or running.done())
        assert stored_jobs(out) < 150
        workers[0].kill()
        result = running.result(150)
    assert result.tables["failures"].empty
    local = run(keys | {"learners": {"slow": Faulty(), "rf": SMALL_FOREST}})
    assert_frame_equal(scores_of(result), scores_of(local), check_exact=True)

    client.run(lambda: setattr(__import__("scipy"), "__version__", "0.1"))
    with pytest.raises(benchtrial.BenchtrialError, match=r"refused: it has scipy 0\.1"):
        run(keys, out=tmp_path / "other", scheduler=client)
    assert not (tmp_path / "other").exists()


@pytest.fixture
def small_cluster():
    """It has no workers yet, and those that it gets are threads of this process."""
    with (
        LocalCluster(
            n_workers=0, processes=False, threads_per_worker=1, protocol="tcp://", **LOOPBACK
        ) as cluster,
        Client(cluster, set_as_default=False) as client,
    ):
        yield cluster, client


def test_a_slow_result_is_asked_for_once(small_cluster, data):
    (cluster, client), asked = small_cluster, []
    cluster.scale(1)
    client.wait_for_workers(1)
    handlers = next(iter(cluster.workers.values())).handlers
    send = handlers["get_data"]

    async def send_slowly(comm, keys, **how):
        asked.extend(keys)
        if len(asked) == 1:
            await asyncio.sleep(1.3)
        return await send(comm, keys, **how)

    handlers["get_data"] = send_slowly
    result = run(protocol(data, learners={"lr": "logistic"}), scheduler=client)
    assert result.tables["failures"].empty
    assert asked.count(asked[0]) == 1


def test_an_adaptive_cluster_grows_from_nothing(small_cluster, data):
    cluster, client = small_cluster
    adaptive = cluster.adapt(minimum=0, maximum=2, interval="100ms", wait_count=100)
    result = run(
        protocol(data, learners={"lr": "logistic"}, resampling={"repeats": 3}), scheduler=client, wait=60
    )
    assert result.tables["failures"].empty
    assert max(change["n"] for _, change in adaptive.log) == 2
    wait_until(lambda: not cluster.scheduler.unrunnable, 10)


def test_the_wait_for_a_worker_can_be_set(small_cluster, data):
    with pytest.raises(IncompleteError, match=r"no worker for 0\.1 s.* wait=86400"):
        run(protocol(data, learners={"lr": "logistic"}), scheduler=small_cluster[1], wait=0.1)
