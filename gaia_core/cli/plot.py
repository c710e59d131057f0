"""`plot`: a claim's figure, as a file for a paper."""

from pathlib import Path
from typing import Annotated

import typer

from gaia_core.cli.common import ReleaseOption, VerboseOption, say
from gaia_core.cli.releases import opened
from gaia_core.errors import InputError, Problem
from gaia_core.files.atomic import write_bytes
from gaia_core.files.destination import Kind, check_file

_FORMATS = {
    ".svg": Kind("an SVG picture", lambda head: b"<svg" in head),
    ".pdf": Kind("a PDF", lambda head: head.startswith(b"%PDF")),
    ".png": Kind("a PNG picture", lambda head: head.startswith(b"\x89PNG")),
}


def command(
    claim: Annotated[str, typer.Argument(help="A claim's id, such as cohort.pearson.")],
    output: Annotated[Path, typer.Option("--output", "-o", metavar="FILE", help="Ends in .svg, .pdf or .png.")],
    release: ReleaseOption = "published",
    kind: Annotated[
        str,
        typer.Option(
            metavar="NAME",
            help="Such as scatter, roc, survival, forest, calibration or tissue. By default, the claim's natural one.",
        ),
    ] = "",
    by: Annotated[str, typer.Option(metavar="COLUMN", help="The groups of a forest or scatter plot.")] = "",
    threshold: Annotated[float | None, typer.Option(metavar="X", help="Where to split the patients.")] = None,
    patient: Annotated[str, typer.Option(metavar="ID", help="Whose tissue to draw.")] = "",
    verbose: VerboseOption = False,
) -> None:
    """Draw a claim as a figure that stands alone, with its value, interval and n. No browser is needed."""
    suffix = output.suffix.lower()
    if suffix not in _FORMATS:
        raise InputError(Problem("must end in .svg, .pdf or .png, which chooses its format.", str(output)))
    check_file(output, _FORMATS[suffix], inputs=[release])
    from gaia_core.audit.plot import plot

    loaded = opened(release, verbose)
    figure = plot(loaded, claim, kind, by=by, threshold=threshold, patient=patient)
    write_bytes(output, figure.content(suffix[1:]))
    say(f"Wrote the figure of {claim}, in {loaded.label}, to {output}.")
