"""Starting a server: choosing its port, and knowing when it is ready."""

import socket
import sys
from http.client import HTTPConnection

import pytest

from benchmarks.browser import server
from gaia_core.ui.server import serve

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
