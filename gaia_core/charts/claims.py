"""The picture of a claim's own rows, for its page and the report."""

import plotly.graph_objects as go

from gaia_core.charts import cohort
from gaia_core.claims.ledger import Claim
from gaia_core.levels.trials.targets import predictors, targets
from gaia_core.release.model import Release


def picture(release: Release, claim: Claim) -> go.Figure | None:
    """A plot whose points are the rows that enter the claim. Only the cohort's can be drawn without Altair's import."""
    sample, mark = claim.data, release.mark
    if sample.rows.empty:
        return None
    if claim.declared.rows == "orr":
        rows, predictor = targets(release), next(p for p in predictors(release).values() if p.column == sample.x)
        diseases = sorted(set(rows["disease"]))
        return cohort.scatter(rows[rows["target_id"].isin(sample.ids)], predictor, diseases, mark)

    from gaia_core.charts import biology, modules, patients
    from gaia_core.levels.biology.audit import with_results
    from gaia_core.levels.biology.results import results
    from gaia_core.levels.patients.alignment import cosine_rows

    if sample.vectors:
        rows = cosine_rows(release)
        return modules.cosines(rows[rows["patient_id"].isin(sample.ids)], mark)
    if claim.declared.level == "patient":
        title = "Signed risk, negated" if sample.x == "signed_score" else "Score (not a probability)"
        return patients.ranked(sample.rows, sample.x, title, mark)
    rows = results(release)
    rows = rows[rows["row_id"].isin(sample.ids)]
    if claim.declared.rows == "audit":
        return biology.share_against_delta(with_results(sample.rows, rows), mark)
    return biology.deltas(rows, mark)
