"""`compare`: two models on the rows that they share."""

from typing import TYPE_CHECKING, Annotated

import typer

from gaia_core.cli.common import JsonOption, MissingOption, VerboseOption, print_json, print_table, say
from gaia_core.cli.predictions import IdColumnOption, LowerIsBetterOption, PredictionColumnOption, beside
from gaia_core.cli.releases import opened
from gaia_core.text import phrases

if TYPE_CHECKING:
    from gaia_core.audit.compare.comparison import Comparison

MOST_LISTED = 30


def command(
    a: Annotated[str, typer.Argument(help="A release. Its observed values are used.")],
    b: Annotated[str, typer.Argument(help="A release, or a file of ids and predictions.")],
    id_column: IdColumnOption = None,
    prediction_column: PredictionColumnOption = None,
    lower_is_better: LowerIsBetterOption = None,
    missing: MissingOption = None,
    json: JsonOption = False,
    verbose: VerboseOption = False,
) -> None:
    """Compare two models on their shared rows. Each difference is A minus B, with a paired 95% interval."""
    from gaia_core.audit.compare.comparison import compare
    from gaia_core.runner.predictions.columns import Settings

    first = opened(a, verbose)
    second = beside(first, b, verbose, Settings(id_column, prediction_column, lower_is_better, missing or ()))
    result = compare(first, second)
    if json:
        keys = ("id", "a", "b", "difference", "interval", "n")
        print_json(
            {
                "a": first.name,
                "b": second.name,
                "simulated": first.simulated,
                "replay": first.replay or second.replay,
                "claims": [{key: getattr(claim, key) for key in keys} for claim in result.claims.values()],
                "unshared": result.unshared.to_dict("records"),
                "disagreements": result.disagreements.to_dict("records"),
                "verdicts": result.verdicts,
                "out_of_fold": result.out_of_fold,
                "held_out_by": result.held_out_by,
                "above_noise_ceiling": bool(result.above_ceiling),
                "remarks": result.remarks,
            }
        )
    else:
        say(f"A is {first.label} and B is {second.label}. Observed values are A's.\n")
        _print(result)


def _print(result: "Comparison") -> None:
    from gaia_core.audit.stress.alternatives import ZERO_NOTE

    say("\n".join([*result.verdicts, *result.remarks, ""]))
    print_table(("Claim", "A", "B", "A − B", "95% interval", "n"), ((c.id, *c.texts) for c in result.shown.values()))
    say(" ".join([f"\n{ZERO_NOTE}", *result.cautions]))
    for side, rows in result.unshared.groupby("only_in"):
        say(f"Only in {side.upper()}: {phrases.listing(rows['id'].unique(), MOST_LISTED)}.")
    if count := len(result.disagreements):
        say()
        first = result.disagreements.head(MOST_LISTED).to_numpy()
        print_table(("Table", "Id", "Column", "A", "B"), first, "Observed values that differ")
        say(f"And {count - MOST_LISTED:,} more, which --json lists." if count > MOST_LISTED else "")
