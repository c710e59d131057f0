"""Fixtures for long jobs: a working directory with adapters in it, and a Dask cluster on the loopback address."""

import sys
import textwrap

import pytest

from tests.support import need


@pytest.fixture
def work(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    return tmp_path


@pytest.fixture
def adapter(work):
    """Write a model whose method has this body, and return its module:factory."""

    def write(body, level="cohort", module="my_model"):
        head = f"import json, os, time\nimport numpy as np\n\nclass Model:\n    def predict_{level}(self, case):\n"
        (work / f"{module}.py").write_text(head + textwrap.indent(textwrap.dedent(body), " " * 8) + "\n")
        return f"{module}:Model"

    return write


@pytest.fixture(scope="session")
def exported(tmp_path_factory):
    """The folder of a built-in release, as `export` writes it."""
    from gaia_core import open_release
    from gaia_core.release.writer import release_files, write_folder

    def export(name):
        folder = tmp_path_factory.getbasetemp() / f"exported-{name}"
        if not folder.exists():
            write_folder(release_files(open_release(name)), folder)
        return folder

    return export


@pytest.fixture(scope="session")
def local_cluster():
    """Starts clusters that bind to 127.0.0.1 only."""
    from importlib.util import find_spec

    need(find_spec("distributed"), "the cluster extra is not installed")
    from distributed import LocalCluster

    loopback = {"dashboard_address": "127.0.0.1:0", "dashboard": False}
    return lambda workers, processes=False: LocalCluster(
        n_workers=workers,
        threads_per_worker=2,
        processes=processes,
        protocol="tcp",
        host="127.0.0.1",
        dashboard_address=None,
        scheduler_kwargs=loopback,
    )


@pytest.fixture(scope="session")
def scheduler(local_cluster):
    with local_cluster(2, processes=True) as cluster:
        yield cluster.scheduler_address
