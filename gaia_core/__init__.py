"""Gaia Explorer's core. The names in `__all__` are the public API and keep working; every submodule is private.

Each name is imported on first use, so that importing the package costs nothing.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from gaia_core.claims.ledger import Claim, Ledger, verify
    from gaia_core.errors import InputError
    from gaia_core.release.check import Check
    from gaia_core.release.model import Release
    from gaia_core.sources.opening import open_release

__all__ = ["Check", "Claim", "InputError", "Ledger", "Release", "open_release", "verify"]

_HOMES = {
    "claims.ledger": ("Claim", "Ledger", "verify"),
    "errors": ("InputError",),
    "release.check": ("Check",),
    "release.model": ("Release",),
    "sources.opening": ("open_release",),
}


def __getattr__(name: str) -> Any:
    for module, names in _HOMES.items():
        if name in names:
            return getattr(import_module(f"{__name__}.{module}"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
