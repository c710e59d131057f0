"""Fixtures for every test. No test reaches outside this machine or touches the user's cache."""

import gc
import os
import socket
import sys
from dataclasses import dataclass
from pathlib import Path

import pytest
from hypothesis import settings

from gaia_core.settings import Settings
from tests.manual import follow
from tests.support import SHARED, need

pytest_plugins = ["tests.jobs"]

gc.set_threshold(50_000, 20, 50)  # the shared releases make each full collection slow
settings.register_profile("quick", max_examples=40, derandomize=True, deadline=None, database=None)
settings.load_profile("quick")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """A test is marked by what it uses.

    Browser tests come first, so that one worker starts on them all, with one server. The other takes its work from the
    far end of the queue, and starts a second server only if nothing else is left.
    """
    for item in items:
        for name in {"browser", "manual"}.intersection(item.fixturenames):
            item.add_marker(name)
    items.sort(key=lambda item: "browser" not in item.fixturenames)


@pytest.fixture(scope="session", autouse=True)
def isolated(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("GAIA_OFFLINE", "1")
        patch.setenv("GAIA_CACHE", str(tmp_path_factory.mktemp("cache")))
        patch.setattr("gaia_core.cli.bar.QUICK", 600)  # what a command prints must not depend on the machine's speed
        patch.setenv("XDG_DATA_HOME", str(tmp_path_factory.mktemp("data")))
        yield


@pytest.fixture(autouse=True)
def restored_main(monkeypatch):
    """AppTest leaves its script behind as `__main__`, which a later test's new processes would run."""
    monkeypatch.setitem(sys.modules, "__main__", sys.modules["__main__"])


@pytest.fixture
def few_draws(monkeypatch):
    """For a test of what is shown rather than of its value. Use it on releases of the test's own making only: a
    shared release would remember the rough intervals."""
    monkeypatch.setattr("gaia_core.metrics.resample.DRAWS", 200)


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
def profile(tmp_path_factory):
    from benchmarks.browser import CHROMIUM, profile
    from tests.browsing import NO_ANIMATION

    need(CHROMIUM, "Chromium is not installed")
    with profile(tmp_path_factory.mktemp("chromium")) as context:
        context.add_init_script(NO_ANIMATION)
        yield context


@pytest.fixture(scope="session")
def browser(profile):
    """For a test that needs two visitors at once. A new context or tab costs three times what `page` does."""
    return profile.browser


@pytest.fixture
def tab(profile, browser):
    """The one tab that all tests share, where the last test left it. `browsing.go` takes it on with no reload.

    It is for tests that only look and click. One that uploads takes `page`.
    """
    from tests.browsing import DESKTOP, close_toasts, set_screen

    tab = profile.pages[0] if profile.pages else profile.new_page()
    set_screen(tab, DESKTOP, "light")
    close_toasts(tab)
    return tab


@pytest.fixture
def page(tab, profile):
    """The same tab, as a new visitor's."""
    from tests.browsing import forget

    forget(tab)
    yield tab
    for other in profile.pages[1:]:
        other.close()
    if not tab.is_closed():
        tab.unroute_all()
        forget(tab)


@pytest.fixture(scope="session")
def dashboard(browser):
    """The address of a dashboard that makes few draws. `benchmarks.browser.server` starts others."""
    from benchmarks.browser import server
    from tests.browsing import ROUGH_SERVE

    with server(ROUGH_SERVE) as address:
        yield address


@pytest.fixture(scope="session")
def offline_dashboard(browser, tmp_path_factory):
    """The address of a dashboard on its first start, whose mirror refuses every connection."""
    from benchmarks.browser import server
    from tests.browsing import ROUGH_SERVE

    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        mirror, cache = f"http://127.0.0.1:{closed.getsockname()[1]}", tmp_path_factory.mktemp("empty_cache")
        with server(ROUGH_SERVE, {"GAIA_MIRROR": mirror, "GAIA_CACHE": str(cache)}) as address:
            yield address
