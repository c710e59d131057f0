"""`rank`: a study's scores, with intervals and paired differences."""

from dataclasses import asdict
from typing import Annotated

import typer

from gaia_core.cli.common import JsonOption, ReleaseArgument, VerboseOption, print_json, print_table, say
from gaia_core.cli.releases import facts, opened


def command(
    release: ReleaseArgument,
    study: Annotated[str, typer.Option(metavar="ID", help="By default, the release's first.")] = "",
    statistic: Annotated[
        str, typer.Option(metavar="NAME", help="Such as auc, brier or c_index. By default, the study's main one.")
    ] = "",
    against: Annotated[
        str, typer.Option(metavar="SCORE", help="Take differences from this score. By default, the first.")
    ] = "",
    json: JsonOption = False,
    verbose: VerboseOption = False,
) -> None:
    """Rank a study's scores, each with its interval and its paired difference from one of them."""
    from gaia_core.studies.rank import rank

    loaded = opened(release, verbose)
    ranking = rank(loaded, study=study, statistic=statistic, against=against)
    estimand = ranking.estimand
    if json:
        asked = {"study": estimand.study.name, "statistic": estimand.statistic, "against": estimand.score.name}
        scores = [asdict(row) for row in ranking.scores]
        print_json(facts(loaded) | asked | {"scores": scores, "sentences": ranking.sentences, "method": ranking.method})
        return
    say(f"{estimand.study.label}, in {loaded.label}. {' '.join(ranking.sentences)}\n")
    print_table(*ranking.table())
    say(f"\n{ranking.method} {estimand.study.pooled_note}".rstrip())
