"""Fixtures for every test. No test reaches outside this machine or touches the user's cache."""

import os
import sys
from dataclasses import dataclass
from pathlib import Path

import pytest
from hypothesis import settings

from gaia_core.settings import Settings
from tests.manual import follow
from tests.support import SHARED, need

pytest_plugins = ["tests.jobs"]

settings.register_profile("quick", max_examples=40, derandomize=True, deadline=None, database=None)
settings.load_profile("quick")


def pytest_collection_modifyitems(items):
    """A test is marked by what it uses."""
    for item in items:
        for name in {"browser", "manual"}.intersection(item.fixturenames):
            item.add_marker(name)


@pytest.fixture(scope="session", autouse=True)
def isolated(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("GAIA_OFFLINE", "1")
        patch.setenv("GAIA_CACHE", str(tmp_path_factory.mktemp("cache")))
        patch.setenv("XDG_DATA_HOME", str(tmp_path_factory.mktemp("data")))
        yield


@pytest.fixture(autouse=True)
def own_main(monkeypatch):
    """AppTest leaves its script behind as `__main__`, which a later test's new processes would run."""
    monkeypatch.setitem(sys.modules, "__main__", sys.modules["__main__"])


@pytest.fixture(scope="session")
def shared() -> Path:
    """The folder of real data, which is read in place."""
    need(SHARED.is_dir(), "the real data is not in ../shared beside the checkout")
    return SHARED


@pytest.fixture(scope="session")
def mirror() -> Path:
    folder = Path(os.environ.get("GAIA_MIRROR") or SHARED / "gaia-upstream")
    need(folder.is_dir(), "there is no mirror of Gaia's files: set GAIA_MIRROR to a folder that holds them")
    return folder


@pytest.fixture(scope="session")
def published(mirror):
    from gaia_core import open_release

    return open_release("published")


@pytest.fixture(scope="session")
def example():
    from gaia_core import open_release

    return open_release("example")


@pytest.fixture(scope="session")
def compass(mirror):
    from gaia_core import open_release

    return open_release("compass")


@pytest.fixture(scope="session")
def own_study():
    """A release with one made-up study."""
    from tests import trial

    return trial.release()


@dataclass
class Ran:
    code: int
    out: str
    err: str


@pytest.fixture
def cli(capsys):
    """Run `gaia-explorer ARGS...` in this process."""
    from gaia_core.cli import main

    def run(*args):
        capsys.readouterr()
        with pytest.raises(SystemExit) as stopped:
            main([str(arg) for arg in args])
        return Ran(stopped.value.code or 0, *capsys.readouterr())

    return run


@pytest.fixture
def manual(cli, tmp_path, monkeypatch):
    """Run a manual page's commands and Python in an empty folder. Gives the Python's names and what is printed."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("gaia_core.settings._current", Settings())
    monkeypatch.setattr("gaia_core.ui.server.serve", lambda *args, **options: None)  # the browser tests serve
    monkeypatch.syspath_prepend(tmp_path)
    return lambda page: follow(page, cli)


@pytest.fixture(scope="session")
def browser():
    from benchmarks.browser import CHROMIUM, chromium

    need(CHROMIUM, "Chromium is not installed")
    with chromium() as launched:
        yield launched


@pytest.fixture
def page(browser):
    """A fresh browser profile at desktop size."""
    with browser.new_context(viewport={"width": 1280, "height": 900}) as context:
        yield context.new_page()


@pytest.fixture(scope="session")
def dashboard(browser):
    """The address of a dashboard with the default settings. `benchmarks.browser.server` starts others."""
    from benchmarks.browser import SERVE, server

    with server(SERVE) as address:
        yield address
