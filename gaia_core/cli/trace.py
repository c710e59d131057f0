"""`trace`: the lineage of a patient, target or row."""

from dataclasses import asdict
from typing import Annotated

import typer

from gaia_core.cli.common import JsonOption, ReleaseOption, VerboseOption, print_json, print_table, say
from gaia_core.cli.releases import facts, opened
from gaia_core.text import phrases

MOST_SHOWN = 30


def command(
    id: Annotated[
        str, typer.Argument(help="A patient, sample, slide, GSM, region, study, target or BiologyBench row.")
    ],
    release: ReleaseOption = "published",
    json: JsonOption = False,
    verbose: VerboseOption = False,
) -> None:
    """Follow an id from its sources to the claims that it enters. A slide, GSM or region finds its patients."""
    from gaia_core.audit.trace import trace

    loaded = opened(release, verbose)
    lineages = trace(loaded, id)
    if json:
        print_json(facts(loaded) | {"id": id, "lineages": [asdict(lineage) for lineage in lineages]})
        return
    if len(lineages) > MOST_SHOWN:
        say(f"{id} leads to {phrases.listing((lineage.id for lineage in lineages), 100)}. Trace one, or use --json.")
        return
    for lineage in lineages:
        say(lineage.title)
        steps = ((s.lane, s.stage, s.label, s.basis, f"{s.detail} {s.url}".strip()) for s in lineage.steps)
        print_table(("Timepoint", "Stage", "What", "Basis", "Detail"), steps)
        say()
