import shutil
import socket
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest

from gaia_core import InputError, open_release, verify
from gaia_core.sources import download, pins

FILES = {**pins.pinned("gaia"), **pins.pinned("gaia-earlier")}


@pytest.fixture
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("GAIA_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


def cached(cache):
    return {file.name for file in cache.rglob("*") if file.is_file()}


@pytest.fixture
def served(mirror, monkeypatch):
    """The mirror over HTTP on loopback. `faults` says what goes wrong with a file, by name."""

    class Handler(SimpleHTTPRequestHandler):
        def copyfile(self, source, output):
            data, name = source.read(), self.path.rpartition("/")[2]
            server.asked.append(name)
            output.write({"cut": data[: len(data) // 2], "corrupt": data[::-1]}.get(server.faults.get(name), data))

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=mirror)) as server:
        server.faults, server.asked = {}, []
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        monkeypatch.setenv("GAIA_MIRROR", f"http://127.0.0.1:{server.server_port}/")
        yield server
        server.shutdown()


def test_files_download_once_with_progress(served, cache):
    steps = []
    open_release("published", progress=lambda *step: steps.append(step))
    assert steps == [(done, 12) for done in range(13)]
    assert verify(open_release("published"))["cohort.pearson"].status == "reproduced"
    assert len(served.asked) == len(cached(cache)) == 12


@pytest.mark.parametrize("fault", ["cut", "corrupt"])
def test_a_bad_download_leaves_nothing_and_costs_only_what_rests_on_it(served, cache, fault):
    served.faults[FILES["prior"].name] = fault
    release = open_release("published")
    ledger = verify(release)
    assert (ledger["prior.pearson"].status, ledger["cohort.pearson"].status) == ("unavailable", "reproduced")
    assert FILES["prior"].name in release.notices[0]
    assert len(cached(cache)) == 11 and FILES["prior"].name not in cached(cache)
    served.faults.clear()
    assert verify(open_release("published"))["prior.pearson"].status == "reproduced"


def test_a_damaged_cache_is_fetched_again(mirror, cache):
    open_release("published-earlier")
    next(cache.rglob("*.csv")).write_text("damaged")
    assert verify(open_release("published-earlier"))["cohort.pearson"].status == "reproduced"


@pytest.mark.parametrize("key", sorted(set(FILES) - {"licence", "earlier_scores"}))
def test_the_release_opens_without_any_one_file(mirror, cache, tmp_path, monkeypatch, key):
    shutil.copytree(mirror, tmp_path / "part", ignore=shutil.ignore_patterns(FILES[key].name))
    monkeypatch.setenv("GAIA_MIRROR", str(tmp_path / "part"))
    ledger = verify(open_release("published"))
    assert {claim.status for claim in ledger.values()} == {"reproduced", "consistent", "unavailable"}
    assert "fail" not in {check.status for check in ledger.checks.values()}


def test_with_no_network_commands_say_how_to_get_the_data(cache, monkeypatch, cli):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        monkeypatch.setenv("GAIA_MIRROR", f"http://127.0.0.1:{closed.getsockname()[1]}")
        with pytest.raises(InputError, match=r"cannot be reached.*gaia-explorer fetch"):
            open_release("published")
        assert [cli(command).code for command in ("verify", "fetch")] == [2, 2]
    assert not cached(cache)


def test_the_order_of_bases(monkeypatch, tmp_path):
    monkeypatch.delenv("GAIA_MIRROR", raising=False)
    monkeypatch.setattr(download, "APP_ROOT", tmp_path / "checkout")
    assert download.address(FILES["licence"]).startswith("https://raw.githubusercontent.com/alunalabs/open-benchmarks/")
    (beside := tmp_path / "shared" / "gaia-upstream").mkdir(parents=True)
    assert download.mirror() == str(beside)
    monkeypatch.setenv("GAIA_MIRROR", "elsewhere")
    assert download.mirror() == "elsewhere"


def test_fetch_fills_the_cache(mirror, cache, cli):
    assert cli("fetch").code == 0
    assert cached(cache) == {file.name for file in FILES.values()}
