"""From a target's trials to its error."""

from collections.abc import Iterator

import pandas as pd

from gaia_core.audit.lineage import Step
from gaia_core.release.model import Release
from gaia_core.text import phrases
from gaia_core.trials import evidence
from gaia_core.trials.targets import OBSERVED, predictors, targets


def target_steps(release: Release, target: str) -> Iterator[Step]:
    """From a target's trial records to its observed and predicted ORR."""
    rows, records = targets(release), evidence.records_of(release, target)
    row = rows[rows["target_id"] == target].iloc[0]
    if records.empty:
        yield Step("Source", "Not reported", "missing")
    for record in records.itertuples():
        size = f"ORR {phrases.percent(record.reported_orr_pct / 100)}; patients {phrases.number(record.evaluable_n, 0)}"
        yield Step("Source", record.source_id, "stated", f"{record.title}. {size}".lstrip(". "), record.source_url)
    observed = f"Observed ORR {phrases.percent(row[OBSERVED] / 100)}"
    detail = f"{row['name']}. {evidence.weighted_working(row, records)} {row['note']}".strip()
    yield Step("Inputs", observed, "stated" if pd.notna(row[OBSERVED]) else "missing", detail)
    for key, item in predictors(release).items():
        value = phrases.percent(row[item.column] / 100) if item.is_orr else phrases.number(row[item.column])
        detail = evidence.prior_working(row) if key == "prior" else ""
        yield Step("Score", f"{item.name}: {value}", "stated" if pd.notna(row[item.column]) else "missing", detail)
