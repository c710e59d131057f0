"""A dashboard on loopback and a Chromium to drive it, for the benchmarks and the browser tests."""

import os
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager, suppress
from http.client import HTTPConnection, HTTPException

from playwright.sync_api import Browser, Page, sync_playwright

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
SERVE = (sys.executable, "-m", "gaia_core.cli", "serve", "--no-browser")
LOOPBACK_NAME = "explorer.test"  # the one name that this Chromium resolves, to 127.0.0.1
_NO_NETWORK = (
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-quic",
    f"--host-resolver-rules=MAP {LOOPBACK_NAME} 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
)
_IDLE = """() => document.querySelector('[data-test-script-state="notRunning"] h1')
    && !document.querySelector('[data-stale="true"], [data-testid="stSkeleton"], .gx-working')"""


@contextmanager
def chromium() -> Iterator[Browser]:
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=_NO_NETWORK)


@contextmanager
def server(command: Sequence[object], env: Mapping[str, str] | None = None, port_flag: str = "--port") -> Iterator[str]:
    """Start a server on a free port, and yield its address once it answers Streamlit's health check."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    arguments, environment = [*map(str, command), port_flag, str(port)], {**os.environ, **(env or {})}
    with (
        tempfile.TemporaryFile("w+") as log,
        subprocess.Popen(arguments, env=environment, stdout=log, stderr=log) as process,
    ):
        try:
            deadline = time.monotonic() + 120
            while not _healthy(port):
                if process.poll() is not None or time.monotonic() > deadline:
                    raise RuntimeError(f"The server never answered. Its exit code: {process.returncode}.")
                time.sleep(0.01)
            yield f"http://127.0.0.1:{port}"
        finally:
            process.kill()
            log.seek(0)
            if "Traceback" in (output := log.read()) or process.returncode:
                print(output, file=sys.stderr)


def _healthy(port: int) -> bool:
    with suppress(OSError, HTTPException), closing(HTTPConnection("127.0.0.1", port, timeout=10)) as client:
        client.request("GET", "/_stcore/health")
        return client.getresponse().status == 200
    return False


def settle(page: Page) -> None:
    """Wait until the page has run to its end and stayed there."""
    for _ in range(2):
        page.wait_for_timeout(250)
        page.wait_for_function(_IDLE, timeout=180_000)
