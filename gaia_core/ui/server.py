"""Starting the dashboard's server in this process."""

import os
import socket
import threading
import time
import webbrowser
from contextlib import suppress

from gaia_core.errors import InputError
from gaia_core.paths import APP_ROOT


def serve(host: str, port: int | None, *, browser: bool) -> None:
    """Serve until stopped, on `port` or else the first free one from 8501."""
    from streamlit.web import cli

    port = _free_port(host, [port] if port else list(range(8501, 8521)))
    options = [f"--server.address={host}", f"--server.port={port}", "--server.headless=true"]
    if browser:
        local = "localhost" if host in ("0.0.0.0", "::", "::1") else host
        threading.Thread(target=_open_when_ready, args=(local, port), daemon=True).start()
    cli.main(["run", str(APP_ROOT / "app.py"), *options], prog_name="streamlit")


def _free_port(host: str, ports: list[int]) -> int:
    """Bind as Streamlit will, but never listen: whoever waits for the port would take that for the server."""
    for port in ports:
        try:
            with socket.socket(socket.AF_INET6 if ":" in host else socket.AF_INET) as trial:
                trial.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, os.name != "nt")
                trial.bind((host, port))
            return port
        except OSError as error:
            reason = error.strerror
    raise InputError(f"Cannot listen on {host}, port {port}: {reason}. Choose another with --port or --host.")


def _open_when_ready(host: str, port: int) -> None:
    """Streamlit opens no browser for an `st.App`."""
    for _ in range(300):
        with suppress(OSError), socket.create_connection((host, port), timeout=1):
            webbrowser.open(f"http://{host}:{port}")
            return
        time.sleep(0.1)
