"""A web server on the loopback address that can be told what to get wrong."""

import hashlib
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace
from urllib.parse import unquote, urlsplit

import pytest

from gaia_core.release.downloads import client


class Handler(BaseHTTPRequestHandler):
    """Serves `server.folder`. Each request for a file uses up one of `server.faults[its name]`."""

    def do_GET(self):
        server, path = self.server, unquote(urlsplit(self.path).path)
        server.asked.append(name := path.rpartition("/")[2])
        fault = server.faults[name].pop(0) if server.faults.get(name) else None
        file = server.folder / path.lstrip("/")
        if isinstance(fault, int | tuple):
            return self.answer(*fault) if isinstance(fault, tuple) else self.answer(fault)
        if not file.is_file():
            return self.answer(404)
        if fault == "stall":
            server.done.wait(server.stall)
        if fault == "drop":
            return None
        data = file.read_bytes()[:: -1 if fault == "corrupt" else 1]
        tag = f'"{hashlib.sha256(data).hexdigest()}"'
        if self.headers["If-None-Match"] == tag:
            return self.answer(304)
        length = {} if fault == "unmeasured cut" else {"Content-Length": len(data)}
        self.answer(200, {"ETag": tag, **length, **server.headers})
        self.wfile.write(data[: len(data) // 2])
        if fault == "stall midway":
            server.done.wait(server.stall)
        if fault not in ("cut", "unmeasured cut"):
            self.wfile.write(data[len(data) // 2 :])
        return None

    def do_CONNECT(self):
        self.answer(407)

    def answer(self, status, headers=None):
        self.server.statuses.append(status)
        self.send_response(status)
        for name, value in (headers or {}).items():
            self.send_header(name, value)
        self.end_headers()

    def handle(self):
        with suppress(ConnectionError):  # the client has stopped waiting
            super().handle()

    def log_message(self, *_):
        pass


@pytest.fixture
def waits(monkeypatch):
    """The seconds that the client waits between tries, on a clock of its own that takes no time."""
    slept = []
    clock = SimpleNamespace(sleep=lambda seconds: seconds and slept.append(seconds), monotonic=lambda: sum(slept))
    monkeypatch.setattr(client, "time", clock)
    return slept


@pytest.fixture
def server(tmp_path, monkeypatch, waits):
    for name in ("http_proxy", "https_proxy", "all_proxy", "no_proxy"):
        monkeypatch.delenv(name, raising=False)
        monkeypatch.delenv(name.upper(), raising=False)
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.folder, server.address = tmp_path / "served", f"http://127.0.0.1:{server.server_port}"
        server.faults, server.headers, server.asked, server.statuses = {}, {}, [], []
        server.done, server.stall = threading.Event(), 30
        server.folder.mkdir()
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.done.set()
        server.shutdown()


@pytest.fixture
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("GAIA_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"
