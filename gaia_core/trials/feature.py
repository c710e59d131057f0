"""The level of trial response rates."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from markupsafe import Markup

from gaia_core.audit.declaration import declared_at
from gaia_core.audit.feature import Feature
from gaia_core.audit.ledger import Claim, Ledger
from gaia_core.audit.level import Hit, Level
from gaia_core.audit.lineage import Subject
from gaia_core.audit.stress.finding import FeatureTest, Finding
from gaia_core.metrics.correlation import PEARSON
from gaia_core.release.model import Release
from gaia_core.trials import checks
from gaia_core.trials.picks import picks
from gaia_core.trials.rows import orr_rows
from gaia_core.trials.tables import COHORT, EVIDENCE, PRIOR_ARMS
from gaia_core.trials.targets import OBSERVED, target_steps, targets

if TYPE_CHECKING:
    import plotly.graph_objects as go

    from gaia_core.plots.canvas import Canvas


def _search(release: Release) -> Iterator[Hit]:
    rows = targets(release)
    names = dict(zip(rows["target_id"], rows["name"], strict=True))
    for drug in rows["drug"].unique():
        yield Hit("Drug", drug, drug, "cohort", {"drug": drug})
    for row in rows.itertuples():
        yield Hit("Target", row.target_id, row.name, "cohort", {"target": row.target_id}, f"{row.name} {row.mechanism}")
    for target, source, title in release.rows(EVIDENCE)[["target_id", "source_id", "title"]].to_numpy():
        if target in names:
            yield Hit("Trial", source, f"{source}, for {names[target]}", "cohort", {"target": target}, title)
    for source, informed in release.rows(PRIOR_ARMS)[["source_id", "target_ids"]].to_numpy():
        for target in (target for target in informed.split(";") if source and target in names):
            query = {"target": target, "arm": source}
            yield Hit("Historical arm", source, f"{source}, for {names[target]}", "cohort", query)


def _picture(claim: Claim) -> "go.Figure":
    from gaia_core.trials.charts import picture

    return picture(claim)


def _picks(claim: Claim) -> Finding | None:
    if not (result := picks(claim.data)):
        return None

    def chart() -> "go.Figure":
        from gaia_core.trials import charts

        return charts.picks(result, sorted(set(targets(claim.release)["disease"])), claim.release.mark)

    return Finding(result.brief, result.sentences, result.record(), chart)


def _is_about_ranking_diseases(claim: Claim) -> bool:
    """A pick rests on order alone, so it is asked of the featured correlation and not again of each figure."""
    is_of_targets = claim.statistic is PEARSON and COHORT in claim.data.tables and "drug" in claim.data.rows
    return is_of_targets and bool(claim.data.rows["drug"].duplicated().any())


def _trial_records(ledger: Ledger, canvas: "Canvas") -> Markup:
    from gaia_core.plots.offline import fill

    records = ledger.release.rows(EVIDENCE).to_dict("records")
    return fill("trials/report.html", records=records, simulated=ledger.release.simulated)


LEVEL = Level(
    "cohort",
    "Trial response rates",
    "Can the model predict a drug's objective response rate (ORR) in a disease?",
    package="gaia",
    results=lambda release: {COHORT: {OBSERVED: 0.05}},
    rows={"orr": orr_rows},
    claims=lambda release: declared_at("cohort"),
    checks=checks.RULES,
    recomputed=checks.recomputed,
    subjects=lambda release: (Subject("target", id) for id in release.rows(COHORT)["target_id"]),
    steps=lambda release, subject: target_steps(release, subject.id),
    search=_search,
)


FEATURE = Feature(
    LEVEL,
    _picture,
    tables=(COHORT, EVIDENCE),
    optional_tables=(PRIOR_ARMS,),
    report_sources=_trial_records,
    stress_tests=(
        FeatureTest("picks", "Given a drug, does it pick the right disease?", _is_about_ranking_diseases, _picks),
    ),
)
