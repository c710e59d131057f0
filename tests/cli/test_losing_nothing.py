"""Commands that once lost a file or crashed. Their inputs are copies of those in the shared folder."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from gaia_core.plots.svg import NOT_DRAWN


@pytest.fixture
def case(shared, tmp_path, monkeypatch):
    def enter(name):
        for file in (shared / "cases" / name).iterdir():
            shutil.copyfile(file, tmp_path / file.name)
        monkeypatch.chdir(tmp_path)
        monkeypatch.setattr(sys, "path", list(sys.path))

    return enter


@pytest.mark.parametrize("release", ["cohort_orr.csv", ".", "example"])
def test_a_report_never_replaces_a_table(cli, case, release):
    case("report-overwrites-input")
    before = Path("cohort_orr.csv").read_bytes()
    ran = cli("report", release, "-o", "cohort_orr.csv")
    assert (ran.code, "must end in .html" in ran.err, Path("cohort_orr.csv").read_bytes()) == (2, True, before)


def test_a_run_leaves_a_file_that_it_did_not_write(cli, case):
    case("run-deletes-genes")
    for name in ("out.genes.csv", "notes.csv"):
        Path(name).write_text("mine\n")
    run = ("run", "cohort", "--adapter", "ad:build", "--cases", "cases.csv", "--output")
    assert [cli(*run, name).code for name in ("out.csv", "out.csv", "notes.csv", "cases.csv")] == [0, 0, 2, 2]
    assert Path("out.genes.csv").read_text() == Path("notes.csv").read_text() == "mine\n"


def test_an_export_fills_the_folder_that_the_shell_is_in(cli, mirror, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert "to this folder." in cli("export", "published", "-o", ".").out
    assert len(os.listdir()) == 11  # noqa: PTH208
    assert "not an empty folder" in cli("export", "published", "-o", ".").err


def limited(limit, *args):
    command = ["bash", "-c", f'ulimit {limit}; exec "$@"', "bash", sys.executable, "-B", "-m", "gaia_core.cli", *args]
    return subprocess.run(command, capture_output=True, text=True, env=os.environ | {"OPENBLAS_NUM_THREADS": "1"})


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="needs ulimit -v")
def test_a_report_under_a_memory_cap_is_written_and_says_what_it_lacks(case):
    case("report-ulimit")
    ran = limited("-v 6000000", "report", "cohort_orr.csv", "-o", "r.html")
    assert ran.returncode == 0, ran.stderr
    html = Path("r.html").read_text("utf-8")
    assert "0.941" in html and NOT_DRAWN in html


@pytest.mark.slow
@pytest.mark.skipif(sys.platform == "win32", reason="needs ulimit")
def test_an_export_to_a_full_disk_is_one_line_and_leaves_nothing(tmp_path):
    ran = limited("-f 3", "export", "example", "-o", tmp_path / "out")
    assert (ran.returncode, len(ran.stderr.splitlines()), list(tmp_path.iterdir())) == (2, 1, [])


@pytest.mark.parametrize("error", [MemoryError(), ImportError("x.so: failed to map segment from shared object")])
def test_running_out_of_memory_is_a_message(cli, monkeypatch, error):
    def fail(*args, **options):
        raise error

    monkeypatch.setattr("gaia_core.built_in.opening.open_release", fail)
    ran = cli("verify", "example")
    assert (ran.code, ran.err.startswith("There is not enough memory")) == (2, True)
