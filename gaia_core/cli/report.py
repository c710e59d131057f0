"""`report`: one offline evidence report."""

from pathlib import Path
from typing import Annotated

import typer

from gaia_core.cli.common import MissingOption, ReleaseArgument, VerboseOption, say
from gaia_core.cli.predictions import (
    AgainstOption,
    EarlierOption,
    IdColumnOption,
    LowerIsBetterOption,
    PredictionColumnOption,
    audited,
)
from gaia_core.cli.releases import opened
from gaia_core.files.atomic import write_bytes
from gaia_core.files.destination import HTML, check_file


def command(
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="FILE.html", dir_okay=False, help="Where to write.")
    ],
    release: ReleaseArgument = "published",
    earlier: EarlierOption = None,
    against: AgainstOption = None,
    id_column: IdColumnOption = None,
    prediction_column: PredictionColumnOption = None,
    lower_is_better: LowerIsBetterOption = None,
    missing: MissingOption = None,
    verbose: VerboseOption = False,
) -> None:
    """Write the ledger, plots, stress tests, sources and gaps as one HTML file that opens offline.

    RELEASE may also be a file of ids and predictions.
    """
    check_file(output, HTML, inputs=[name for name in (release, earlier, against) if name])
    from gaia_core.audit.report.evidence import evidence_report

    loaded = audited(release, against, verbose, id_column, prediction_column, lower_is_better, missing)
    write_bytes(output, evidence_report(loaded, earlier=opened(earlier, verbose) if earlier else None).encode())
    say(f"Wrote the report on {loaded.label} to {output}.")
