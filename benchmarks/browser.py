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
from pathlib import Path
from weakref import WeakSet

from playwright.sync_api import Browser, BrowserContext, Page, sync_playwright

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
SERVE = (sys.executable, "-m", "gaia_core.cli", "serve", "--no-browser")
LOOPBACK_NAME = "explorer.test"  # the one name that this Chromium resolves, to 127.0.0.1
_NO_NETWORK = (
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-quic",
    f"--host-resolver-rules=MAP {LOOPBACK_NAME} 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
)
_THRIFTY = (  # no page lives long enough to repay an optimising compiler or an emulated GPU
    "--disable-gpu",
    "--disable-gpu-rasterization",
    "--js-flags=--no-maglev --no-turbofan --no-flush-bytecode --min-semi-space-size=64",
)
_SETTLED = Path(__file__).with_name("settled.js").read_text("utf-8")
_watched: WeakSet[Page] = WeakSet()


@contextmanager
def chromium() -> Iterator[Browser]:
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=_NO_NETWORK)


@contextmanager
def profile(folder: Path) -> Iterator[BrowserContext]:
    """A Chromium that keeps compiled scripts in `folder`. Its tab loads a page for a third of what a new one takes."""
    with sync_playwright() as playwright:
        arguments = (*_NO_NETWORK, *_THRIFTY)
        with playwright.chromium.launch_persistent_context(
            folder,
            executable_path=CHROMIUM,
            args=arguments,
            ignore_https_errors=True,  # the test of the proxy signs its own certificate
        ) as context:
            yield context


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


def watch(page: Page) -> None:
    """Follow what the page is busy with, from now on."""
    if page not in _watched:
        _watched.add(page)
        page.add_init_script(_SETTLED)
        page.evaluate(f"() => {{ {_SETTLED} }}")


def settle(page: Page) -> None:
    """Wait until the page has done all that it was asked to, and has drawn it."""
    watch(page)
    page.wait_for_function("window.settled()", polling="raf", timeout=90_000)
