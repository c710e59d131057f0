"""Where the dashboard's own files and the user's cache are, in a checkout or an installed copy."""

import os
from pathlib import Path

import platformdirs

_PACKAGE = Path(__file__).resolve().parent
APP_ROOT = _PACKAGE / "_app" if (_PACKAGE / "_app").is_dir() else _PACKAGE.parent
DATA = APP_ROOT / "data"


def cache_dir() -> Path:
    """The per-user cache, which `GAIA_CACHE` moves. Everything in it can be made again."""
    return Path(os.environ.get("GAIA_CACHE") or platformdirs.user_cache_dir("gaia-explorer")).expanduser()
