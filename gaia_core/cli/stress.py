"""`stress`: how much a claim's figure can bear."""

from typing import Annotated

import typer

from gaia_core.cli.common import JsonOption, ReleaseOption, print_json, say
from gaia_core.cli.releases import facts, opened


def command(
    claim: Annotated[str, typer.Argument(help="A claim's id, such as cohort.pearson.")],
    release: ReleaseOption = "published",
    exclude: Annotated[
        list[str] | None, typer.Option(metavar="ID", help="A row, or a group such as drug:NAME. Repeatable.")
    ] = None,
    by: Annotated[str, typer.Option(metavar="COLUMN", help="Resample groups, such as drug, not rows.")] = "",
    json: JsonOption = False,
) -> None:
    """Give a claim's interval, nulls, most influential rows and alternatives."""
    from gaia_core.claims.stress.alternatives import ZERO_NOTE
    from gaia_core.claims.stress.suite import stress
    from gaia_core.stats.resample import DRAWS, SEED

    loaded = opened(release)
    tests = stress(loaded, claim, exclude=exclude or (), by=by)
    if not json:
        say(f"{tests.claim.title}, in {loaded.label}: {tests.claim.value_text} on {tests.claim.n_text}.")
        say(f"{tests.claim.detail}\n\nOur analyses, not reported figures:")
        say("\n".join(f"- {sentence}" for sentence in tests.sentences))
        say(ZERO_NOTE if tests.differences else "")
        return
    least, most = tests.leave_one_out or (None, None)
    keys = ("id", "a", "b", "difference", "interval", "n")
    print_json(
        facts(loaded)
        | {"claim": claim, "value": tests.value, "n": tests.claim.n, "excluded": exclude or [], "seed": SEED}
        | {"draws": DRAWS, "interval": tests.interval, "leave_one_out": {"min": least, "max": most}}
        | {"nulls": [{"name": null.name, "p": null.p} for null in tests.nulls]}
        | {"leave_out": {by: tests.influence(by).rows.to_dict("records") for by in tests.groups}}
        | {"label_flips": tests.flips[0] if tests.flips else None}
        | {
            "differences": [
                {"statistic": d.statistic.label} | {k: getattr(d, k) for k in keys} for d in tests.differences
            ]
        }
        | {"yardsticks": {name: value for name, value, _ in tests.remarks}, "sentences": tests.sentences}
    )
