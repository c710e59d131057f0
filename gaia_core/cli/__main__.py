"""`python -m gaia_core.cli`, the same as `gaia-explorer`."""

from gaia_core.cli import main

main()
