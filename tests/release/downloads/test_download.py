import contextlib
import socket

import pytest

from gaia_core import InputError, open_release, verify
from gaia_core.built_in import BUILT_IN
from gaia_core.release.downloads import pinned, pins
from gaia_core.release.downloads.web import Incomplete

FILES = {**pins.pinned("gaia"), **pins.pinned("gaia-earlier")}


def cached(cache):
    """The names of the pinned files that the cache holds, and of anything else in it."""
    names = {file.sha256: file.name for file in FILES.values()}
    return {names.get(file.name, file.name) for file in cache.rglob("*") if file.is_file()}


@pytest.fixture
def served(mirror, server, monkeypatch):
    """The mirror over HTTP on loopback."""
    server.folder = mirror
    monkeypatch.setenv("GAIA_MIRROR", server.address + "/")
    return server


def test_files_download_once_with_progress(served, cache):
    steps = []
    open_release("published", progress=lambda *step: steps.append(step))
    assert steps == [(done, 12) for done in range(13)]
    assert verify(open_release("published"))["cohort.pearson"].status == "reproduced"
    assert len(served.asked) == len(cached(cache)) == 12


@pytest.mark.parametrize("fault", ["cut", "corrupt"])
def test_a_bad_download_leaves_nothing_and_costs_only_what_rests_on_it(served, cache, fault):
    served.faults[FILES["prior"].name] = [fault] * 5
    with pytest.warns(Incomplete, match=FILES["prior"].name):
        release = open_release("published")
    ledger = verify(release)
    assert (ledger["prior.pearson"].status, ledger["cohort.pearson"].status) == ("unavailable", "reproduced")
    assert FILES["prior"].name in release.notices[0]
    assert len(cached(cache)) == 11 and FILES["prior"].name not in cached(cache)
    served.faults.clear()
    assert verify(open_release("published"))["prior.pearson"].status == "reproduced"


def test_passing_trouble_loses_no_file(served, cache, cli):
    troubles = [429, 503, "cut", "drop", "unmeasured cut", 502]
    served.faults = {
        file.name: [trouble] for file, trouble in zip(pins.needed("gaia").values(), troubles * 2, strict=True)
    }
    ran = cli("verify")
    assert (ran.code, len(served.asked), len(cached(cache))) == (0, 24, 12)
    assert "9 reproduced" in ran.out


def test_a_server_that_stays_down_is_not_asked_for_every_file(served, cache, cli):
    served.faults = {file.name: [503] * 5 for file in FILES.values()}
    ran = cli("verify")
    assert ran.code == 2 and "answered 503" in ran.err and len(set(served.asked)) == 2


@pytest.mark.parametrize(
    ("status", "requests", "advice"), [(403, 1, "answered 403"), (429, 5, "wait a few minutes before you try again")]
)
def test_a_server_that_refuses_is_asked_for_no_other_file(served, cache, cli, status, requests, advice):
    served.faults = {file.name: [status] * 500 for file in pins.family("compass")}
    ran = cli("verify", "compass")
    assert (ran.code, len(served.asked)) == (2, requests) and advice in ran.err


def test_a_copy_of_the_cache_serves_as_a_mirror(mirror, cache, cli, tmp_path, monkeypatch):
    assert cli("fetch", "published-earlier").code == 0
    monkeypatch.setenv("GAIA_MIRROR", str(cache.rename(tmp_path / "copy")))
    assert BUILT_IN["published-earlier"].at_hand() and not BUILT_IN["published"].at_hand()
    assert verify(open_release("published-earlier"))["cohort.pearson"].status == "reproduced"


def test_a_pinned_file_and_an_address_share_one_copy(served, cache, cli):
    file = FILES["earlier_scores"]
    assert cli("fetch", pinned.address(file)).code == 0
    open_release("published-earlier")
    assert served.asked == [file.name]


def test_a_damaged_cache_is_fetched_again(mirror, cache):
    open_release("published-earlier")
    next(cache.glob("downloads/*")).write_text("damaged")
    assert verify(open_release("published-earlier"))["cohort.pearson"].status == "reproduced"


@pytest.fixture
def without(mirror, cache, tmp_path, monkeypatch):
    """Use a mirror folder that has a pin file's family, but for one file."""

    def use(pin_file, absent):
        for file in set(pins.family(pin_file)) - {absent}:
            file.under(tmp_path / "part").parent.mkdir(parents=True, exist_ok=True)
            file.under(tmp_path / "part").symlink_to(file.under(mirror))
        monkeypatch.setenv("GAIA_MIRROR", str(tmp_path / "part"))

    return use


@pytest.mark.slow
@pytest.mark.parametrize("key", sorted(pins.needed("gaia")))
def test_the_release_opens_without_any_one_file(without, key):
    without("gaia", FILES[key])
    with pytest.warns(Incomplete):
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
    monkeypatch.setattr(pinned, "APP_ROOT", tmp_path / "checkout")
    assert pinned.address(FILES["licence"]).startswith("https://raw.githubusercontent.com/alunalabs/open-benchmarks/")
    (beside := tmp_path / "shared" / "gaia-upstream").mkdir(parents=True)
    assert pinned.mirror() == str(beside)
    monkeypatch.setenv("GAIA_MIRROR", "elsewhere")
    assert pinned.mirror() == "elsewhere"


def test_fetch_fills_the_cache(mirror, cache, cli):
    assert cli("fetch").code == 0
    assert cached(cache) == {file.name for file in FILES.values()}


@pytest.mark.slow
@pytest.mark.parametrize("name", [name for name, release in BUILT_IN.items() if release.pins])
def test_what_was_fetched_opens_with_no_server(served, cache, cli, name):
    assert cli("fetch", name).code == 0
    assert all(map(pinned.is_cached, pins.family(BUILT_IN[name].pins)))
    assert max(len(str(path.relative_to(cache))) for path in cache.rglob("*")) < 100  # Windows allows 260 in all
    served.asked.clear()
    assert set(open_release(name).data) == set(BUILT_IN[name].tables) and not served.asked


def test_fetch_names_what_it_could_not_get_or_keep(without, cli, cache, monkeypatch):
    without("gaia", FILES["prior"])
    ran = cli("fetch")
    assert ran.code == 2 and f"{FILES['prior'].name} could not be had: it is not in the mirror folder." in ran.err
    assert "is not built in" in cli("fetch", "publishd").err
    assert "needs no download" in cli("fetch", "example").out
    monkeypatch.setenv("GAIA_CACHE", str(cache / "downloads" / FILES["licence"].sha256))
    assert "cannot be written" in cli("fetch", "published-earlier").err


@pytest.mark.slow
@pytest.mark.parametrize(
    "command",
    [
        "verify",
        "verify --json",
        "stress cohort.mae",
        "export -o out",
        pytest.param("report -o out.html", marks=pytest.mark.slow),
        "compare published-earlier published",
    ],
)
def test_a_command_on_an_incomplete_release_gives_what_it_can_and_does_not_exit_0(without, cli, tmp_path, command):
    without("gaia", FILES["prior"])
    with contextlib.chdir(tmp_path):
        ran = cli(*command.split())
    assert ran.code == 3 and ran.out
    assert FILES["prior"].name in ran.err and "The published release is incomplete" in ran.err


@pytest.mark.slow
@pytest.mark.parametrize("name", [name for name, release in BUILT_IN.items() if release.pins][2:])
def test_every_built_in_release_says_when_it_is_incomplete(without, cli, name):
    absent = list(pins.needed(BUILT_IN[name].pins).values())[-1]
    without(BUILT_IN[name].pins, absent)
    ran = cli("verify", name)
    assert ran.code != 0 and f"gaia-explorer fetch {name}" in ran.err
    assert absent.name in ran.err or "data cannot be had" in ran.err
