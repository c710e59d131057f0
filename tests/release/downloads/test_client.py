import gzip
import shutil
import socket
import ssl
import subprocess
import time
from email.utils import formatdate

import pytest

from gaia_core.release.downloads import client
from gaia_core.release.downloads.client import Client
from gaia_core.release.downloads.web import Failed, Unreachable
from tests.support import need

DATA = b"id,value\n" + b"SIM-1,5\n" * 100


@pytest.fixture
def get(server):
    """Ask for a file, with these things going wrong first."""
    (server.folder / "a.csv").write_bytes(DATA)
    with Client() as asker:

        def get(*faults, address=server.address):
            server.faults["a.csv"] = list(faults)
            return asker.get(f"{address}/a.csv", is_whole=DATA.__eq__).data

        yield get


@pytest.fixture
def closed():
    """An address at which nothing listens."""
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield f"http://127.0.0.1:{held.getsockname()[1]}"


@pytest.fixture
def impatient(monkeypatch):
    monkeypatch.setattr(client, "FIRST_SILENCES", (0.1, 0.2))


@pytest.mark.parametrize("fault", [408, 429, 500, 502, 503, 504, "drop", "cut", "unmeasured cut"])
def test_passing_trouble_is_tried_again_with_backoff(get, waits, fault):
    assert get(*[fault] * 4) == DATA and waits == [1, 2, 4]


@pytest.mark.parametrize("fault", ["stall", "stall midway"])
def test_a_stall_is_tried_again(get, server, monkeypatch, fault):
    monkeypatch.setattr(client, "FIRST_SILENCES", (0.3, 8))
    assert get(fault) == DATA and len(server.asked) == 2


def test_a_server_that_is_always_slow_gets_a_longer_second_try(get, server, monkeypatch):
    monkeypatch.setattr(client, "FIRST_SILENCES", (0.2, 8))
    server.stall = 0.8
    assert get("stall", "stall") == DATA and len(server.asked) == 2


def test_retry_after_is_honoured_in_seconds_and_as_a_date(get, waits):
    soon = formatdate(time.time() + 50, usegmt=True)
    assert get((429, {"Retry-After": 7}), (503, {"Retry-After": soon}), (503, {"Retry-After": "later"})) == DATA
    assert waits == [7, pytest.approx(45, abs=5), 2]


def test_retry_after_holds_for_the_next_file_too(get, waits):
    with pytest.raises(Failed, match="answered 503, on the last of 5 tries"):
        get(*[(503, {"Retry-After": 9})] * 5)
    assert get() == DATA and waits == [9] * 5


def test_a_wait_that_the_server_asks_for_is_announced(get, caplog):
    get((429, {"Retry-After": 9}))
    assert caplog.messages == ["Waiting 9 seconds, since the server answered 429, too many requests."]


def test_a_long_wait_is_named_and_not_cut_short(get, server, waits):
    with pytest.raises(Unreachable, match="too many requests; wait 60 minutes before you try again"):
        get((429, {"Retry-After": 3600}))
    assert len(server.asked) == 1 and not waits


@pytest.mark.parametrize("status", [401, 403, 404])
def test_a_final_answer_is_not_asked_for_again(get, server, status):
    with pytest.raises(Failed, match=f"answered {status}") as failed:
        get(status)
    assert len(server.asked) == 1 and isinstance(failed.value, Unreachable) == (status != 404)


@pytest.mark.parametrize("error", [socket.gaierror(), TimeoutError(), ConnectionRefusedError()])
def test_with_no_network_there_is_one_try_and_no_wait(get, waits, monkeypatch, error):
    timeouts = []

    def connect(address, timeout, **_):
        timeouts.append(timeout)
        raise error

    monkeypatch.setattr("urllib3.util.connection.create_connection", connect)
    with pytest.raises(Unreachable, match=r"127\.0\.0\.1 cannot be reached"):
        get()
    assert timeouts == [4] and not waits


def test_a_server_that_has_answered_is_given_time_to_come_back(get, waits, closed):
    get()
    with pytest.raises(Failed, match="cannot be reached, on the last of 5 tries"):
        get(address=closed)
    assert waits == [1, 2, 4]


def test_a_server_that_never_speaks_is_soon_given_up(get, impatient, waits):
    with pytest.raises(Unreachable, match="stayed silent"):
        get(*["stall"] * 5)
    assert not waits


def test_a_certificate_is_named_and_can_be_trusted(get, server, tmp_path, monkeypatch, waits):
    need(shutil.which("openssl"), "openssl is not installed")
    key, certificate = tmp_path / "key.pem", tmp_path / "certificate.pem"
    words = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -subj /CN=test -addext"
    files = ["-keyout", key, "-out", certificate]
    subprocess.run([*words.split(), "subjectAltName=IP:127.0.0.1", *files], check=True, capture_output=True)
    secure = server.address.replace("http", "https")
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(certificate, key)
    accept = server.get_request
    server.get_request = lambda: (context.wrap_socket(accept()[0], server_side=True), ("127.0.0.1", 0))
    with pytest.raises(Unreachable, match=r"certificate is not trusted \(self.signed.*REQUESTS_CA_BUNDLE"):
        get(address=secure)
    monkeypatch.setenv("REQUESTS_CA_BUNDLE", str(tmp_path / "absent.pem"))
    with pytest.raises(Unreachable, match=r"REQUESTS_CA_BUNDLE.*is not there"):
        get(address=secure)
    monkeypatch.setenv("REQUESTS_CA_BUNDLE", str(certificate))
    assert get(address=secure) == DATA and not waits


@pytest.mark.parametrize("scheme", ["http", "https"])
def test_a_proxy_is_named_and_its_password_is_not(get, server, closed, monkeypatch, waits, scheme):
    target = closed.replace("http", scheme)
    for proxy, cause in ((closed, "the proxy cannot be reached"), (server.address, "the proxy .* a login")):
        monkeypatch.setenv(f"{scheme}_proxy", proxy.replace("//", "//me:secret@"))
        with pytest.raises(Unreachable, match=f"{cause}.*HTTPS_PROXY") as failed:
            get(407, address=target)
        assert "secret" not in str(failed.value) and not waits


def test_a_proxy_of_a_kind_that_cannot_be_used_is_named(get, closed, monkeypatch):
    monkeypatch.setenv("http_proxy", closed.replace("http", "socks5"))
    with pytest.raises(Unreachable, match="SOCKS proxy needs PySocks"):
        get()


def test_a_file_past_the_limit_is_refused_packed_or_not(get, server, monkeypatch):
    monkeypatch.setattr(client, "MAX_BYTES", len(DATA) - 1)
    with pytest.raises(Failed, match="over the limit"):
        get()
    (server.folder / "a.csv").write_bytes(gzip.compress(DATA))
    server.headers["Content-Encoding"] = "gzip"
    with pytest.raises(Failed, match="over the limit"):
        get()
