"""A real Dask cluster of worker processes, on loopback."""

import os
import signal

import psutil
import pytest
from distributed import Client, LocalCluster

import workbench as wb
from tests.experiments.support import (
    FOUR_FOLDS,
    Logged,
    Raises,
    assert_same,
    eventually,
    fits,
    is_gone,
    mixed,
    run,
)


@pytest.fixture
def client(tmp_path):
    with (
        LocalCluster(
            n_workers=2,
            threads_per_worker=1,
            host="127.0.0.1",
            dashboard_address="127.0.0.1:0",
            scheduler_kwargs={"dashboard": False},
            local_directory=tmp_path,
        ) as cluster,
        Client(cluster) as client,
    ):
        yield client


def test_a_run_that_loses_a_worker_equals_the_serial_run(client, tmp_path, monkeypatch):
    sent, scatter = [], client.scatter

    def noting(content, workers, **options):
        future = scatter(content, workers=workers, **options)
        sent.append((content, *workers))
        return future

    monkeypatch.setattr(client, "scatter", noting)
    log, protocol = tmp_path / "log", wb.CrossValidation(5, 4)
    learners = {"NB": Logged(log=str(log), free_fits=6), "TAN": "TAN", "Raises": Raises}
    started = wb.Experiment(["iris", mixed()], learners, protocol).start(executor=client)
    try:
        eventually(lambda: len(fits(log)) > 6 or started.finished)
        fitting = fits(log)[-1]
        victim = psutil.Process(fitting).ppid()
        assert victim in client.run(os.getpid).values()
        os.kill(victim, signal.SIGKILL)
        eventually(lambda: is_gone(fitting))
        (tmp_path / "log.go").touch()
        results = started.wait(300)
    finally:
        started.stop()
    assert_same(run(["iris", mixed()], ["NB", "TAN"], protocol), results)
    assert list(results.failures.learner) == ["Raises", "Raises"]
    assert len(sent) == len(set(sent)) >= 3

    # The same cluster then serves a run that is stopped in the middle of a fit.
    log = tmp_path / "second"
    stuck = Logged(log=str(log), free_fits=0)
    started = wb.Experiment("iris", stuck, FOUR_FOLDS).start(executor=client)
    try:
        eventually(lambda: fits(log))
    finally:
        started.stop()
    started.wait(300)
    eventually(lambda: is_gone(fits(log)[0]))
    assert client.submit(abs, -1).result() == 1
