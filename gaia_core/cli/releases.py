"""Opening a release for a command, and saying which it is."""

from typing import TYPE_CHECKING

from gaia_core.cli.bar import progress
from gaia_core.cli.common import say_read
from gaia_core.cli.parsing import answers

if TYPE_CHECKING:
    from gaia_core.release.model import Release


def opened(name: str, verbose: bool = False) -> "Release":
    """The release, with download progress and its notices on standard error, and all its receipts if `verbose`."""
    from gaia_core.audit.verify import verify
    from gaia_core.built_in.opening import open_release

    with progress("Downloading") as update:
        release = open_release(name, progress=update, answers=answers())
    verify(release)  # refuses a release that reports a figure for an unknown claim
    say_read(release.receipts if verbose else (), verbose, release.notices)
    return release


def facts(release: "Release") -> dict[str, object]:
    """The keys that every JSON result about a release starts with."""
    return {"release": release.name, "simulated": release.simulated, "replay": release.replay}
