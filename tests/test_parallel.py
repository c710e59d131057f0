import os
import socket
import subprocess
import sys
import time

import pytest

from gaia_core import parallel, run_model
from gaia_core.errors import InputError
from gaia_core.parallel import run_all
from tests.runner.runs import cohort_cases, command, written

pytestmark = pytest.mark.slow


@pytest.fixture(params=["jobs", "scheduler"])
def workers(request):
    return {"jobs": 2} if request.param == "jobs" else {"scheduler": request.getfixturevalue("scheduler")}


def test_results_come_in_order_from_other_processes(workers):
    results = list(run_all(lambda n: (n, os.getpid(), time.sleep(0.2 * (n == 0))), range(20), **workers))
    assert [n for n, _, _ in results] == list(range(20))
    assert os.getpid() not in {pid for _, pid, _ in results}


def test_unordered_results_do_not_wait_for_a_slow_item(workers, tmp_path):
    def wait_if_first(n):
        for _ in range(3000):
            if n or (tmp_path / "go").exists():
                return n
            time.sleep(0.01)
        return n

    results = run_all(wait_if_first, range(2), ordered=False, **workers)
    assert next(results) == 1
    (tmp_path / "go").touch()
    assert list(results) == [0]


def test_a_run_on_workers_gives_the_serial_file_and_follows_edits(cli, adapter, work, workers):
    flags = [part for name, value in workers.items() for part in (f"--{name}", value)]
    for body in ("return 60 / int(case['code'])", "return 7.0 * int(case['code']) - 1"):
        spec = adapter(f"time.sleep(0.02 * (int(case['code']) % 3))\n{body}")
        assert cli(*command(spec, cohort_cases(12), output="serial.csv"), "--restart").code == 1
        assert cli(*command(spec), "--restart", *flags).code == 1
        assert (work / "out.csv").read_bytes() == (work / "serial.csv").read_bytes()
        assert (written()["predicted_orr_pct"] != "").sum() == 11


def test_each_worker_makes_one_model(cli, work):
    source = "class Model:\n    def __init__(self): open('made', 'a').write('.')\n"
    (work / "counted.py").write_text(source + "    def predict_cohort(self, case): return 1\n")
    assert cli(*command("counted:Model", cohort_cases(30)), "--jobs", 2).code == 0
    assert (work / "made").read_text() in (".", "..")


def test_other_processes_are_started_only_for_long_work(monkeypatch):
    def where(_):
        return sum(range(20_000)) and os.getpid()

    monkeypatch.setattr(parallel, "TRIAL_SECONDS", 0)
    monkeypatch.setattr(parallel, "cores", lambda: 2)
    assert set(parallel.run_where_it_pays(where, range(6), 6)) == {os.getpid()}
    monkeypatch.setattr(parallel, "WORTH_SECONDS", 1e-6)
    assert [pid == os.getpid() for pid in parallel.run_where_it_pays(where, range(6), 6)] == [True] + [False] * 5


def test_a_crashed_process_is_reported():
    with pytest.raises(InputError, match="crashed or ran out of memory"):
        list(run_all(os._exit, [1, 1], jobs=2))


def test_a_cluster_that_cannot_work_is_reported(monkeypatch, local_cluster):
    monkeypatch.setattr(parallel, "CONNECT_SECONDS", 1)
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        with pytest.raises(InputError, match="No Dask scheduler answers at"):
            list(run_all(abs, [1], scheduler=f"tcp://127.0.0.1:{closed.getsockname()[1]}"))
    with local_cluster(0) as empty, pytest.raises(InputError, match="has no workers"):
        list(run_all(abs, [1], scheduler=empty.scheduler_address))


def test_a_cluster_that_stops_is_reported(monkeypatch, local_cluster):
    monkeypatch.setattr(parallel, "CONNECT_SECONDS", 2)
    with local_cluster(1) as cluster:
        results = run_all(abs, range(50), scheduler=cluster.scheduler_address, ordered=False)
        next(results)
    with pytest.raises(InputError, match="was lost"):
        list(results)


def test_a_run_whose_last_worker_has_left_says_so_and_resumes(monkeypatch, local_cluster, adapter, work):
    monkeypatch.setattr(parallel, "RETURN_SECONDS", 2)
    spec = adapter("time.sleep(0.05); return 5")
    with local_cluster(1) as cluster:

        def leave(done, total):
            if done == 3:
                cluster.scale(0)

        with pytest.raises(InputError, match=r"last worker left.* With \d+ of 60 cases finished, the same command"):
            run_model("cohort", spec, cohort_cases(60), "out.csv", scheduler=cluster.scheduler_address, progress=leave)
    said = []
    assert not run_model("cohort", spec, "cases.csv", "out.csv", log=said.append).failures
    assert said[-1].startswith("Resuming") and set(written()["predicted_orr_pct"]) == {"5"}


def test_workers_let_go_of_the_model(cli, work, scheduler):
    (work / "held.py").write_text(
        f"""class Model:
    def __init__(self): open({str(work / "made")!r}, 'a').write('.')
    def __del__(self): open({str(work / "freed")!r}, 'a').write('.')
    def predict_cohort(self, case): return 1
"""
    )
    assert cli(*command("held:Model", cohort_cases(30)), "--scheduler", scheduler).code == 0
    assert (work / "freed").read_text() == (work / "made").read_text()


WITHOUT_THE_PACKAGE = """import sys
sys.modules["gaia_core"] = None
from distributed import LocalCluster
loopback = {"dashboard_address": "127.0.0.1:0", "dashboard": False}
with LocalCluster(
    n_workers=1, processes=False, protocol="tcp", host="127.0.0.1", dashboard_address=None, scheduler_kwargs=loopback
) as cluster:
    print(cluster.scheduler_address, flush=True)
    sys.stdin.read()"""


def test_a_scheduler_without_the_package_is_named(cli, adapter, local_cluster):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", WITHOUT_THE_PACKAGE], text=True, **pipes) as cluster:
        address = cluster.stdout.readline().strip()
        ran = cli(*command(adapter("return 5"), cohort_cases()), "--scheduler", address)
    assert (ran.code, f"scheduler at {address} does not have gaia-explorer installed" in ran.err) == (2, True)


def test_the_missing_extra_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    with pytest.raises(InputError, match=r"gaia-explorer\[cluster\]"):
        list(run_all(abs, [1], scheduler="unused"))
