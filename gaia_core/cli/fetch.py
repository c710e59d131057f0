"""`fetch`: download the published data ahead of time."""

from gaia_core.cli.common import progress, say
from gaia_core.errors import InputError, Problem
from gaia_core.text import phrases


def command() -> None:
    """Download Gaia's public files into the cache, and check each against its hash."""
    from gaia_core.paths import cache_dir
    from gaia_core.sources import download

    files = download.files()
    with progress("Downloading") as update:
        found, reasons = download.fetch(files, update)
    if reasons:
        problems = [Problem(f"cannot be had: {reason}.", files[key].name) for key, reason in reasons.items()]
        raise InputError([*problems, Problem(download.HOW_TO_GET)])
    say(f"{phrases.count(len(found), 'file')} checked and ready, with the cache in {cache_dir()}.")
