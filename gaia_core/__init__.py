"""Gaia Explorer's core. The names in `__init__.pyi` are the public API and keep working; every submodule is private.

Each name is imported on first use, so that importing the package costs nothing.
"""

import lazy_loader

from gaia_core.version import VERSION

__version__ = VERSION

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
