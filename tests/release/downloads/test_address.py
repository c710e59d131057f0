import hashlib

import pytest

from gaia_core import InputError, open_release, verify
from gaia_core.release.address import file_at
from gaia_core.release.downloads import client
from gaia_core.release.writer import release_files, zip_bytes
from gaia_core.trials.tables import COHORT

TABLE = b"target_id,disease,drug,observed_orr_pct,predicted_orr_pct,simulated\n" + b"".join(
    b"SIM-%d,SIM-d,SIM-drug-%d,%d,%d,yes\n" % (n, n, 10 * n, 7 * n + 3) for n in range(5)
)
HASH = hashlib.sha256(TABLE).hexdigest()


@pytest.fixture
def address(server, cache):
    (server.folder / "my scores.csv").write_bytes(TABLE)
    return f"{server.address}/my%20scores.csv"


def first_prediction(release):
    return release.rows(COHORT)["predicted_orr_pct"][0]


@pytest.mark.slow
def test_a_repositorys_zip_opens_as_it_is(server, cache, example):
    others = {
        "README.md": b"# Results",
        "LICENSE": b"Some terms",
        "requirements.txt": b"numpy>=2\npandas\n",
        "pyproject.toml": b"[project]\nname = 'x'\n",
        "package.json": b'{"name": "x"}',
        "notebooks/figures.ipynb": b'{"cells": []}',
        "scripts/score.py": b"print(1)",
        "tests/fixtures/tiny.csv": b"a,b\n1,2\n",
        ".github/workflows/test.yml": b"on: push",
    }
    files = others | {f"data/{name}": data for name, data in release_files(example).items()}
    packed = zip_bytes({f"results-main/{name}": data for name, data in files.items()})
    (server.folder / "main").write_bytes(packed)
    server.faults["main.zip"] = [(302, {"Location": "/main"})]
    server.headers["Content-Disposition"] = "attachment; filename=results-main.zip"
    release = open_release(f"{server.address}/main.zip")
    assert [claim.value_text for claim in verify(release).values()] == [c.value_text for c in verify(example).values()]
    origin = release.origins(COHORT)[-1]
    assert (origin.file, origin.sha256) == ("results-main.zip", hashlib.sha256(packed).hexdigest())


def test_the_address_and_hash_are_recorded_and_exported_without_secrets(address, cli, tmp_path):
    assert cli("export", address.replace("//", "//me:secret@") + "?token=secret", "-o", tmp_path / "out").code == 0
    origin = open_release(tmp_path / "out").origins(COHORT)[0]
    assert (origin.file, origin.sha256, origin.url) == ("my scores.csv", HASH, address)
    assert not any(b"secret" in file.read_bytes() for file in tmp_path.rglob("*") if file.is_file())


def test_a_current_copy_is_not_downloaded_again_and_a_change_is_said(address, server):
    assert not open_release(address).notices and not open_release(address).notices
    assert server.statuses == [200, 304]
    (server.folder / "my scores.csv").write_bytes(TABLE.replace(b",3,", b",4,"))
    changed = open_release(address)
    assert first_prediction(changed) == 4 and "has changed" in changed.notices[0] and HASH in changed.notices[0]
    assert first_prediction(open_release(f"{address}#sha256={HASH}")) == 3 and len(server.asked) == 3


def test_the_copy_serves_when_the_server_does_not_and_says_so(address, server):
    open_release(address)
    server.faults["my scores.csv"] = [503] * 5
    assert "This is the copy of" in open_release(address).notices[0]


def test_a_damaged_copy_is_downloaded_again(address, server, cache):
    open_release(address)
    (cache / "downloads" / HASH).write_bytes(TABLE.replace(b",3,", b",4,"))
    assert first_prediction(open_release(address)) == 3 and server.statuses == [200, 200]


@pytest.mark.parametrize("fragment", ["b#sha256={}", "sha256={}#b", "b&sha256={}"])
def test_a_folder_and_a_hash_go_together(server, cache, fragment):
    packed = zip_bytes({"a/cohort_orr.csv": TABLE, "b/cohort_orr.csv": TABLE.replace(b",3,", b",4,")})
    (server.folder / "repo.zip").write_bytes(packed)
    address = f"{server.address}/repo.zip#{fragment}"
    for _ in ("downloaded", "from the cache"):
        assert first_prediction(open_release(address.format(hashlib.sha256(packed).hexdigest()))) == 4
    assert len(server.asked) == 1
    with pytest.raises(InputError, match="another file"):
        open_release(address.format("0" * 64))


def test_a_large_file_reports_its_progress(server, cache):
    (server.folder / "large.csv").write_bytes(b"1" * 2_500_000)
    steps = []
    file_at(f"{server.address}/large.csv", lambda *step: steps.append(step))
    assert steps[0] == (1_000_000, 2_500_000) and steps[-1] == (2_500_000, 2_500_000)


def test_fetch_gives_the_hash_to_pin(address, cli):
    assert f"#sha256={HASH}" in cli("fetch", address).out


@pytest.mark.parametrize(
    ("ending", "message"),
    [
        ("my%20scores.csv#sha256=" + "0" * 64, f"its SHA-256 is {HASH}"),
        ("my%20scores.csv#sha256=abc", "all 64 digits"),
        ("absent.zip", "absent.zip: cannot be had: the server answered 404"),
        ("page.csv", "is a web page"),
        ("half.zip", "cut short"),
    ],
)
def test_what_is_not_the_release_is_refused(address, server, cli, ending, message):
    (server.folder / "page.csv").write_text("\n<!DOCTYPE html>\n<html></html>")
    (server.folder / "half.zip").write_bytes(zip_bytes({"cohort_orr.csv": TABLE})[:-30])
    ran = cli("verify", f"{server.address}/{ending}")
    assert ran.code == 2 and message in ran.err


@pytest.mark.parametrize(
    ("address", "message"),
    [("https://results.invalid/a.zip", "GAIA_OFFLINE is set"), ("http://[::1/a.zip", "not a valid address")],
)
def test_some_addresses_are_never_asked(cache, monkeypatch, address, message):
    monkeypatch.delattr(client.Client, "get")
    with pytest.raises(InputError, match=message):
        open_release(address)


@pytest.mark.slow
def test_a_visitor_cannot_make_the_dashboard_open_an_address(address, server):
    from tests.apptest import open_page, text

    assert "SIM-drug-1" not in text(open_page("cohort", release=address)) and not server.asked
