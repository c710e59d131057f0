"""Starting a server: choosing its port, and knowing when it is ready."""

import asyncio
import socket
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from http.client import HTTPConnection

import pytest
from starlette.formparsers import MultiPartParser
from starlette.requests import Request

from benchmarks.browser import server
from gaia_core.ui import startup
from gaia_core.ui.server import serve
from tests.support import ROOT

FALSE_START = """
import http.server, socket, sys, time
address = "127.0.0.1", int(sys.argv[-1])
with socket.create_server(address) as early:
    early.accept()[0].close()
time.sleep(0.5)
class Healthy(http.server.BaseHTTPRequestHandler):
    def do_GET(self):
        self.send_response(200)
        self.end_headers()
http.server.HTTPServer(address, Healthy).serve_forever()
"""


def test_serve_names_a_port_that_is_taken(cli):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        ran = cli("--port", taken.getsockname()[1], "--no-browser")
    assert (ran.code, "Choose another with --port" in ran.err) == (2, True)


def test_a_port_just_left_is_free_and_nothing_listens_on_it_before_streamlit(monkeypatch):
    with socket.create_server(("127.0.0.1", 0)) as earlier, socket.create_connection(earlier.getsockname()):
        port = earlier.getsockname()[1]
        earlier.accept()[0].close()  # the side that closes first holds the port in TIME_WAIT
    started = []
    monkeypatch.setattr(socket.socket, "listen", lambda *_: pytest.fail("a client could connect too early"))
    monkeypatch.setattr("streamlit.web.cli.main", lambda arguments, **_: started.extend(arguments))
    serve("127.0.0.1", port, browser=False)
    assert f"--server.port={port}" in started


def test_a_server_is_ready_when_it_answers_not_when_it_first_takes_a_connection():
    with server([sys.executable, "-c", FALSE_START]) as address:
        client = HTTPConnection(address.removeprefix("http://"), timeout=30)
        client.request("GET", "/")
        with client.getresponse() as response:
            assert response.status == 200


def handshake(address, host):
    """The status with which the server on loopback answers a page that knows it by this name."""
    with closing(HTTPConnection(address.removeprefix("http://"), timeout=30)) as client:
        upgrade = {"Connection": "Upgrade", "Upgrade": "websocket", "Sec-WebSocket-Version": "13"}
        names = {"Host": host, "Origin": f"http://{host}", "Sec-WebSocket-Key": "A" * 22 + "=="}
        client.request("GET", "/_stcore/stream", headers=upgrade | names)
        return client.getresponse().status


@pytest.mark.slow
def test_streamlit_run_refuses_a_foreign_name():
    with server([sys.executable, "-m", "streamlit", "run", ROOT / "app.py"], port_flag="--server.port") as address:
        statuses = [handshake(address, host) for host in ("localhost", "127.0.0.1", "[::1]", "elsewhere.test")]
    assert statuses == [101, 101, 101, 403]


@pytest.mark.parametrize(("address", "allowed"), [("0.0.0.0", []), ("127.0.0.1", ["ours.test"])])
def test_a_host_that_chose_an_address_or_its_names_keeps_them(monkeypatch, address, allowed):
    monkeypatch.setattr(startup.config, "get_option", {"server.address": address, "server.allowedHosts": allowed}.get)
    monkeypatch.setattr(startup.config, "set_option", lambda *_: pytest.fail("the host's choice was changed"))
    startup.refuse_foreign_hosts()


def test_a_large_upload_is_never_written_to_disk(monkeypatch):
    part = b'--b\r\nContent-Disposition: form-data; name="file"; filename="a.csv"\r\n\r\n'

    async def receive():
        return {"type": "http.request", "body": part + b"x" * 3_000_000 + b"\r\n--b--\r\n"}

    async def has_a_file():
        scope = {"type": "http", "headers": [(b"content-type", b"multipart/form-data; boundary=b")]}
        async with Request(scope, receive).form() as form:
            return form["file"].file.name is not None

    monkeypatch.setattr(MultiPartParser, "spool_max_size", MultiPartParser.spool_max_size)
    with ThreadPoolExecutor(1) as apart:  # Playwright may have an event loop running in this thread
        assert apart.submit(asyncio.run, has_a_file()).result()
        startup.keep_uploads_in_memory()
        assert not apart.submit(asyncio.run, has_a_file()).result()
