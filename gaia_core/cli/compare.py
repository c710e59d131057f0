"""`compare`: two models on the rows that they share."""

from pathlib import Path
from typing import Annotated

import typer

from gaia_core.cli.common import JsonOption, print_json, print_table, say
from gaia_core.cli.releases import opened
from gaia_core.sources import BUILT_IN
from gaia_core.text import phrases


def command(
    a: Annotated[str, typer.Argument(help="A release. Its observed values are used.")],
    b: Annotated[str, typer.Argument(help="A release, or a file of ids and predictions.")],
    json: JsonOption = False,
) -> None:
    """Compare two models on their shared rows. Each difference is A minus B, with a paired 95% interval."""
    from gaia_core.claims.compare.comparison import compare
    from gaia_core.claims.compare.predictions import open_predictions
    from gaia_core.claims.stress.alternatives import ZERO_NOTE

    first = opened(a)
    if b not in BUILT_IN and Path(b).is_file():
        second = open_predictions(b, first)
        for notice in second.notices:
            say(notice, error=True)
    else:
        second = opened(b)
    result = compare(first, second)
    if json:
        keys = ("id", "a", "b", "difference", "interval", "n")
        print_json(
            {"a": first.name, "b": second.name, "simulated": first.simulated, "replay": first.replay or second.replay}
            | {"claims": [{key: getattr(claim, key) for key in keys} for claim in result.claims.values()]}
            | {"unshared": result.unshared.to_dict("records"), "disagreements": result.disagreements.to_dict("records")}
        )
        return
    say(f"A is {first.label} and B is {second.label}. Observed values are A's.\n")
    print_table(("Claim", "A", "B", "A − B", "95% interval", "n"), ((c.id, *c.texts) for c in result.claims.values()))
    say(f"\n{ZERO_NOTE} {result.remark}".rstrip())
    for side, rows in result.unshared.groupby("only_in"):
        say(f"Only in {side.upper()}: {phrases.listing(rows['id'].unique(), 30)}.")
    if len(result.disagreements):
        say()
        print_table(("Table", "Id", "Column", "A", "B"), result.disagreements.to_numpy(), "Observed values that differ")
