"""`report`: one offline evidence report."""

from pathlib import Path
from typing import Annotated

import typer

from gaia_core.cli.common import ReleaseArgument, say
from gaia_core.cli.releases import opened
from gaia_core.files.atomic import write_bytes


def command(
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="FILE.html", dir_okay=False, help="Where to write.")
    ],
    release: ReleaseArgument = "published",
) -> None:
    """Write the ledger, plots, stress tests, sources and gaps as one HTML file that opens offline."""
    from gaia_core.report import evidence_report

    loaded = opened(release)
    write_bytes(output, evidence_report(loaded).encode())
    say(f"Wrote the report on {loaded.label} to {output}.")
