import importlib
import linecache
import os
import subprocess
import sys
import threading
import time
from pathlib import Path

import cloudpickle
import joblib
import pytest
import sklearn
from sklearn.ensemble import ExtraTreesClassifier

import workbench as wb
from tests.experiments.support import (
    FOUR_FOLDS,
    Crashes,
    Hangs,
    Logged,
    Raises,
    assert_same,
    cell,
    eventually,
    fits,
    is_gone,
    mixed,
    run,
)
from workbench.classifiers import registry
from workbench.evaluation.experiments.execution import choice, processes

CELL = """
class Halved(wb.WeightedNB, name="Halved"):
    def learn_weights(self, data):
        return [SHARE] * data.n_attributes
"""


def test_a_notebooks_class_gives_the_same_results_in_workers(monkeypatch):
    monkeypatch.setattr(registry, "_entries", dict(registry._entries))
    exec(CELL, notebook := {"__name__": "__main__", "wb": wb, "SHARE": 0.5})
    method = notebook["Halved"].learn_weights
    filtered = wb.Filtered("Halved", [wb.MissingAsValue()])
    learners = ["Halved", filtered, "WANBIA", "LR", ExtraTreesClassifier(3)]
    parallel = run(["iris", mixed()], learners, n_jobs=2, keep_models=True)
    assert_same(run(["iris", mixed()], learners), parallel)
    assert type(parallel.model("iris", "Halved")) is notebook["Halved"]
    assert notebook["Halved"].learn_weights is method


def test_a_small_run_of_our_learners_starts_no_worker(monkeypatch):
    monkeypatch.setattr(choice, "proves_slow", lambda estimate: False)
    monkeypatch.setattr(choice, "workers", None)
    assert cell(run("iris", "NB", n_jobs=2), "iris", "NB").complete


def test_a_run_that_proves_slow_moves_to_workers(monkeypatch):
    answers = iter([False, True])
    monkeypatch.setattr(choice, "proves_slow", lambda estimate: next(answers))
    moved = run(["iris", "wine"], ["NB", "TAN"], n_jobs=2)
    assert_same(run(["iris", "wine"], ["NB", "TAN"]), moved)


def test_workers_have_one_thread_and_no_widgets_or_plots():
    class Looks(wb.NB):
        def fit_codes(self, data):
            import threadpoolctl

            loaded = {"matplotlib", "ipywidgets", "scikit_posthocs"} & set(sys.modules)
            threads = {pool["num_threads"] for pool in threadpoolctl.threadpool_info()}
            raise ValueError(loaded, threads)

    assert run("iris", Looks, n_jobs=2).failures.message[0] == "ValueError: (set(), {1})"


MODULES = {
    "mine": """
import functools
import workbench as wb

POWER = 1.0

@functools.cache
def cached():
    return POWER

class Direct(wb.WeightedNB):
    def weight(self):
        return POWER

    def learn_weights(self, data):
        return [self.weight()] * data.n_attributes

class Cached(Direct):
    def weight(self):
        return cached()

class Imports(Direct):
    def weight(self):
        from my_tools.scale import scale
        return scale()

class Named(Direct, name="My inner"):
    pass

class Makes(Direct):
    def weight(self):
        return wb.make("my inner").weight()
""",
    "my_tools/__init__": "",
    "my_tools/scale": "def scale():\n    from . import numbers\n    return numbers.SCALE",
    "my_tools/numbers": "SCALE = 1.0",
}


@pytest.fixture
def mine(tmp_path, monkeypatch):
    (tmp_path / "my_tools").mkdir()
    for name, source in MODULES.items():
        (tmp_path / f"{name}.py").write_text(source)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(registry, "_entries", dict(registry._entries))
    yield importlib.import_module("mine")
    for name in [name for name in sys.modules if name.startswith(("mine", "my_tools"))]:
        del sys.modules[name]


def test_workers_run_the_code_that_is_in_memory(mine, tmp_path):
    learners = {name: getattr(mine, name) for name in ("Direct", "Cached", "Imports", "Makes")}
    run("iris", learners)
    (tmp_path / "mine.py").write_text("raise ImportError('edited, and not reloaded')")
    for value in (0.1, 0.3):
        mine.POWER = sys.modules["my_tools.numbers"].SCALE = value
        mine.cached.cache_clear()
        results = wb.Experiment("iris", learners, FOUR_FOLDS, keep_models=True).start().wait()
        assert not [*results.failures.traceback]
        assert_same(run("iris", dict.fromkeys(learners, wb.NBw(w=value))), results)
    assert type(results.model("iris", "Imports")) is mine.Imports
    assert not cloudpickle.list_registry_pickle_by_value()


def test_no_idle_worker_keeps_a_module_that_it_imported(mine, tmp_path):
    for value in (0.5, 0.125):
        (tmp_path / "my_tools" / "numbers.py").write_text(f"SCALE = {value}")
        results = wb.Experiment("iris", {"it": mine.Imports}, FOUR_FOLDS).start().wait()
        assert_same(run("iris", {"it": wb.NBw(w=value)}), results)


def test_code_that_cannot_be_sent_is_imported_with_a_warning(mine):
    mine.POWER = threading.Lock()
    with pytest.warns(wb.DataWarning, match="'Direct' cannot be sent as it is in memory"):
        results = run("iris", mine.Direct, n_jobs=2, protocol=wb.TrainingSet())
    assert cell(results, "iris", "Direct").complete


def test_a_worker_started_ahead_serves_the_next_run_in_its_surroundings(tmp_path, monkeypatch):
    class Looks(wb.NB):
        def fit_codes(self, data):
            raise ValueError(f"{os.getpid()} {os.environ['MY_SETTING']} {Path.cwd()}")

    for _ in range(2):
        processes.start_worker()
    waiting = [worker._process.pid for worker in processes._idle]
    monkeypatch.setenv("MY_SETTING", "new")
    monkeypatch.chdir(tmp_path)
    (message,) = wb.Experiment("iris", Looks).start().wait().failures.message
    assert message == f"ValueError: {waiting[-1]} new {tmp_path}"


@pytest.mark.parametrize("time_limit", [None, 60])
def test_a_learners_own_jobs_stay_in_its_process(time_limit):
    class Spreads(wb.NB):
        def fit_codes(self, data):
            pids = joblib.Parallel(2)(joblib.delayed(os.getpid)() for _ in range(2))
            raise ValueError(set(pids) == {os.getpid()})

    assert run("iris", Spreads, time_limit=time_limit).failures.message[0] == "ValueError: True"


def test_processes_that_a_learner_leaves_end_with_the_run():
    class Leaves(wb.NB):
        def fit_codes(self, data):
            sleep = "import time; time.sleep(300)"
            raise ValueError(subprocess.Popen([sys.executable, "-c", sleep]).pid)

    (message,) = run("iris", Leaves, time_limit=60).failures.message
    eventually(lambda: is_gone(int(message.split()[-1])))


def test_scikit_learns_settings_reach_the_workers():
    class Looks(wb.NB):
        def fit_codes(self, data):
            raise ValueError(sklearn.get_config()["working_memory"])

    for size in (7, 8):
        with sklearn.config_context(working_memory=size):
            started = wb.Experiment("iris", Looks).start()
        assert started.wait().failures.message[0] == f"ValueError: {size}"


def test_a_crash_is_blamed_on_the_right_learner():
    results = wb.Experiment("iris", ["NB", Crashes, Raises, "TAN"], FOUR_FOLDS).start().wait()
    messages = dict(zip(results.failures.learner, results.failures.message, strict=True))
    assert list(messages) == ["Crashes", "Raises"]
    assert "SIGKILL" in messages["Crashes"]
    assert_same(run("iris", ["NB", "TAN"]), results)


def test_a_hang_ends_at_the_time_limit():
    results = run("iris", ["NB", Hangs, "TAN"], time_limit=3)
    (failure,) = results.failures.itertuples()
    assert (failure.learner, failure.message) == ("Hangs", "Stopped at the time limit of 3 s.")
    assert_same(run("iris", ["NB", "TAN"]), results)


def test_compiling_counts_neither_in_a_fits_time_nor_towards_the_limit():
    class CompilesOnce(wb.NB):
        def fit_codes(self, data):
            from workbench.classifiers.compiling import compiled

            loop = compiled(lambda x: x + 1)
            loop._cache.load_overload = lambda *_: spin(3)
            loop._cache.save_overload = lambda *_: None
            loop(1)
            super().fit_codes(data)

    def spin(seconds):
        end = time.process_time() + seconds
        while time.process_time() < end:
            pass

    experiment = wb.Experiment("iris", CompilesOnce, wb.PercentageSplit(), time_limit=2)
    results = experiment.run(progress=False)
    assert results.failures.empty
    assert results.table("fit_time").iloc[0, 0] < 2


def test_a_failure_shows_the_lines_of_a_notebooks_cell(monkeypatch):
    monkeypatch.setattr(registry, "_entries", dict(registry._entries))
    for name in ("SHARE", "EDITED"):
        source = CELL.replace("SHARE", name)
        # As IPython keeps a cell.
        monkeypatch.setitem(linecache.cache, "cell.py", (0, None, source.splitlines(True), ""))
        exec(compile(source, "cell.py", "exec"), {"__name__": "__main__", "wb": wb})
        (traceback,) = wb.Experiment("iris", "Halved").start().wait().failures.traceback
        assert f"return [{name}] * data.n_attributes" in traceback


class Prints(wb.NB):
    text: str = ""
    then: str = "raises"

    def fit_codes(self, data):
        print(self.text)
        print("careful", file=sys.stderr)
        while self.then == "hangs":
            print(end="")
            time.sleep(0.01)
        {"raises": Raises, "crashes": Crashes}.get(self.then, wb.NB).fit_codes(self, data)


@pytest.mark.parametrize(("then", "limit"), [("raises", None), ("crashes", None), ("hangs", 2)])
def test_a_failure_shows_what_that_fit_printed(then, limit):
    learners = {"fine": Prints(text="other", then="fits"), "bad": Prints(text="mine", then=then)}
    results = wb.Experiment("iris", learners, FOUR_FOLDS, time_limit=limit).start().wait()
    (traceback,) = results.failures.traceback
    assert traceback.startswith("Printed by this fit:\nmine\ncareful\n\n")
    assert cell(results, "iris", "fine").complete


def test_a_failure_keeps_only_the_end_of_long_output():
    results = wb.Experiment("iris", {"it": Prints(text="a" * 10**5 + "z")}).start().wait()
    assert f"\n...{'a' * 3990}z\ncareful\n" in results.failures.traceback[0]


def test_a_learner_that_cannot_be_sent_fails_alone():
    lock = threading.Lock()

    class Locked(wb.NB):
        def fit_codes(self, data):
            with lock:
                super().fit_codes(data)

    results = run("iris", [Locked, "NB"], n_jobs=2)
    assert "cannot be sent to a worker" in results.failures.message[0]
    assert cell(results, "iris", "NB").complete


def test_stop_kills_the_fit_and_keeps_what_is_finished(tmp_path):
    log, store = tmp_path / "log", tmp_path / "run.sqlite"
    learners = {"it": Logged(log=str(log), free_fits=4)}
    started = wb.Experiment(["iris", "wine"], learners, FOUR_FOLDS, store).start()
    try:
        eventually(lambda: len(fits(log)) == 5 or started.finished)
        assert (started.done, started.total, started.finished) == (4, 8, False)
        with pytest.raises(TimeoutError):
            started.wait(0.01)
    finally:
        started.stop()
    results = started.wait()
    assert fits(log)[-1] != os.getpid()
    assert is_gone(fits(log)[-1])
    assert repr(started) == "<Run: stopped, 4 of 8 fits>"
    for kept in (results, wb.open_results(store)):
        assert_same(run("iris", {"it": "NB"}), kept)
        assert not cell(kept, "wine", "it").outcomes


def test_a_background_run_keeps_its_error(tmp_path):
    started = wb.Experiment(tmp_path / "absent.csv", "NB").start()
    with pytest.raises(wb.DataError, match="absent"):
        started.wait()
    assert (started.finished, started.total) == (True, 0)
    assert isinstance(started.error, wb.DataError)
    assert started.results.failures.empty
