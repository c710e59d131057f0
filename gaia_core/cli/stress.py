"""`stress`: how much a claim's figure can bear."""

from typing import Annotated

import typer

from gaia_core.cli.common import JsonOption, MissingOption, ReleaseOption, VerboseOption, print_json, say
from gaia_core.cli.predictions import (
    AgainstOption,
    EarlierOption,
    IdColumnOption,
    LowerIsBetterOption,
    PredictionColumnOption,
    audited,
)
from gaia_core.cli.releases import facts, opened


def command(
    claim: Annotated[str, typer.Argument(help="A claim's id, such as cohort.pearson.")],
    release: ReleaseOption = "published",
    exclude: Annotated[
        list[str] | None, typer.Option(metavar="ID", help="A row, or a group such as drug:NAME. Repeatable.")
    ] = None,
    by: Annotated[str, typer.Option(metavar="COLUMN", help="Resample groups, such as drug, not rows.")] = "",
    earlier: EarlierOption = None,
    against: AgainstOption = None,
    id_column: IdColumnOption = None,
    prediction_column: PredictionColumnOption = None,
    lower_is_better: LowerIsBetterOption = None,
    missing: MissingOption = None,
    json: JsonOption = False,
    verbose: VerboseOption = False,
) -> None:
    """Put a referee's questions to a claim: its interval, nulls, most influential rows, alternatives and sources.

    --release may also be a file of ids and predictions.
    """
    from gaia_core.audit.stress.alternatives import ZERO_NOTE
    from gaia_core.audit.stress.record import record
    from gaia_core.audit.stress.suite import stress
    from gaia_core.metrics.resample import DRAWS, SEED

    loaded = audited(release, against, verbose, id_column, prediction_column, lower_is_better, missing)
    tests = stress(loaded, claim, exclude=exclude or (), by=by, earlier=opened(earlier, verbose) if earlier else None)
    if json:
        asked = {"claim": claim, "value": tests.value, "n": tests.claim.n, "excluded": exclude or []}
        print_json(facts(loaded) | asked | {"seed": SEED, "draws": DRAWS} | record(tests))
        return
    say(f"{tests.claim.title}, in {loaded.label}. {tests.verdict.sentence}")
    say(f"{tests.claim.detail} {tests.claim.qualification}\n\nWhat follows are our analyses, not reported figures.")
    for answer in tests.answers.values():
        say("\n".join([f"\n{answer.question}", *(f"- {sentence}" for sentence in answer.sentences)]))
    if tests.differences:
        say(f"\n{ZERO_NOTE}")
