"""`trace`: the lineage of a patient, target or row."""

from dataclasses import asdict
from typing import Annotated

import typer

from gaia_core.cli.common import JsonOption, ReleaseOption, print_json, print_table, say
from gaia_core.cli.releases import facts, opened


def command(
    id: Annotated[str, typer.Argument(help="A patient, sample, slide, GSM, target or BiologyBench row.")],
    release: ReleaseOption = "published",
    json: JsonOption = False,
) -> None:
    """Follow an id from its sources to the claims that it enters. A sample, slide or GSM finds its patients."""
    from gaia_core.claims.trace import trace

    loaded = opened(release)
    found = trace(loaded, id)
    if json:
        print_json(facts(loaded) | {"id": id, "lineages": [asdict(lineage) for lineage in found]})
        return
    for lineage in found:
        say(f"{lineage.cohort} {lineage.kind} {lineage.id}, in {loaded.label}".strip())
        steps = ((s.lane, s.stage, s.label, s.basis, f"{s.detail} {s.url}".strip()) for s in lineage.steps)
        print_table(("Timepoint", "Stage", "What", "Basis", "Detail"), steps)
        say()
