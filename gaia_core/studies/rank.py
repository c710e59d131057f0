"""`rank`: a paper's main table, for one study of a release."""

from gaia_core.audit.verify import verify
from gaia_core.metrics.declared import statistics_of
from gaia_core.release.model import Release
from gaia_core.studies.ids import Estimand, score_named, statistic_named, study_named
from gaia_core.studies.ranking import Ranking, ranking_of


def rank(release: Release, *, study: str = "", statistic: str = "", against: str = "") -> Ranking:
    """A paper's main table: each score's figure with its 95% interval, and its paired difference from one score.

    With d the difference on each of B bootstrap draws of the patients who have both scores, the two-sided p is
    2 (1 + min(#{d ≤ 0}, #{d ≥ 0})) / (B + 1). `p_adjusted` is Holm's, over the differences in the table.

    Args:
        study: Its name. By default the release's first.
        statistic: Such as "auc", "brier" or "c_index". By default the study's main one.
        against: The score that differences are taken from. By default the first that has the statistic.

    >>> import pandas as pd
    >>> from gaia_core import study
    >>> rows = pd.DataFrame({"new": [4, 3, 2, 1], "old": [4, 1, 2, 3], "responded": [1, 1, 0, 0]})
    >>> ranking = rank(study(rows, scores=["new", "old"], outcome="responded"))
    >>> [(row.score, row.value, row.difference) for row in ranking.scores]
    [('new', 1.0, None), ('old', 0.5, -0.5)]
    """
    ledger = verify(release)
    computed = (item for level in ledger.levels for item in level.studies(release))
    chosen = study_named(release, study, list(dict.fromkeys([*release.manifest.studies, *computed])))
    other = score_named(chosen, against) if against else None
    name = statistic_named(chosen, statistic or next(iter(statistics_of(chosen))), other)
    other = other or next(score for score in chosen.scores if name in statistics_of(chosen, score))
    return ranking_of(ledger, Estimand(chosen, other, name))
