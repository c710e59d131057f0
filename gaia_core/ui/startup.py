"""Work that starts with the server, so that it runs while the browser is still loading."""

import asyncio
import threading
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from gaia_core.ui.state import uploads

SWEEP_SECONDS = 60


def _warm_up() -> None:
    from gaia_core.plots import theme
    from gaia_core.ui import shell  # noqa: F401
    from gaia_core.ui.state import releases

    theme.figure([]).to_json()
    releases.start_loading(releases.default_key())


_thread = threading.Thread(target=_warm_up, daemon=True)


async def _sweep() -> None:
    """Expired uploads leave the memory even if no visitor comes."""
    while True:
        await asyncio.sleep(SWEEP_SECONDS)
        uploads.shelf.sweep()


@asynccontextmanager
async def lifespan(_: object) -> AsyncIterator[None]:
    """Start warming up as the server starts."""
    _thread.start()
    sweeper = asyncio.create_task(_sweep())
    yield
    sweeper.cancel()


def wait() -> None:
    """A page waits for the imports to end: Plotly would take a half-imported pandas for a whole one."""
    if _thread.is_alive():
        _thread.join()
