"""Work that starts with the server, so that it runs while the browser is still loading."""

import asyncio
import threading
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from starlette.formparsers import MultiPartParser
from streamlit import config

from gaia_core.ui.state import uploads

SWEEP_SECONDS = 5
_LOOPBACK = ["127.0.0.1", "localhost", "::1"]


def refuse_foreign_hosts() -> None:
    """A web page could otherwise reach a server on loopback, through a name of its own that it points there."""
    address = config.get_option("server.address") or ""
    if (address in _LOOPBACK or address.startswith("127.")) and not config.get_option("server.allowedHosts"):
        config.set_option("server.allowedHosts", [*_LOOPBACK, address])


def keep_uploads_in_memory() -> None:
    """Starlette would write any upload over 1 MB to a temporary file. Streamlit still refuses one past its limit."""
    MultiPartParser.spool_max_size = 0  # no limit


def _warm_up() -> None:
    from gaia_core.plots import theme
    from gaia_core.ui import shell  # noqa: F401
    from gaia_core.ui.state import releases

    theme.figure([]).to_json()
    releases.start_loading(releases.default_key())


_thread = threading.Thread(target=_warm_up, daemon=True)


async def _sweep() -> None:
    """Expired and removed uploads leave the memory even if no visitor comes."""
    while True:
        await asyncio.sleep(SWEEP_SECONDS)
        uploads.shelf.sweep()


@asynccontextmanager
async def lifespan(_: object) -> AsyncIterator[None]:
    """Settle how the server listens, and start warming up."""
    refuse_foreign_hosts()
    config.on_config_parsed(refuse_foreign_hosts, force_connect=True)  # an edited file is read anew
    keep_uploads_in_memory()
    _thread.start()
    sweeper = asyncio.create_task(_sweep())
    yield
    sweeper.cancel()


def wait() -> None:
    """A page waits for the imports to end: Plotly would take a half-imported pandas for a whole one."""
    if _thread.is_alive():
        _thread.join()
