"""The cohort's targets, and how well each predictor does on any set of them."""

from collections.abc import Collection, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass

import numpy as np
import pandas as pd

from gaia_core.audit.lineage import Step
from gaia_core.errors import Undefined
from gaia_core.metrics import correlation, prediction_error, weighted
from gaia_core.metrics.intervals import wilson
from gaia_core.release.model import Release, once
from gaia_core.text import phrases
from gaia_core.trials import evidence
from gaia_core.trials.evidence import weighted_orrs
from gaia_core.trials.tables import COHORT, EVIDENCE

OBSERVED = "observed_orr_pct"
GROUPS = ("disease", "drug", "mechanism")
CORRELATIONS = {"pearson": correlation.pearson, "spearman": correlation.spearman}
ERRORS = {"mae": prediction_error.mae, "rmse": prediction_error.rmse}


@dataclass(frozen=True)
class Predictor:
    """A column that is set against the observed ORR. One that is no ORR has correlations only."""

    column: str
    name: str
    is_orr: bool = True

    @property
    def phrase(self) -> str:
        """The name as it reads inside a sentence."""
        is_named = self.column == "predicted_orr_pct" and self.name not in ("Model", "Simulated model")
        return self.name if is_named else f"the {self.name.lower()}"


def predictors(release: Release) -> dict[str, Predictor]:
    """The predictors that have values in this release, by id."""
    known = {
        "model": Predictor("predicted_orr_pct", release.model),
        "prior": Predictor("prior_orr_pct", "Historical prior"),
        "cell_line": Predictor("cell_line_sensitivity_rank", "Cell-line rank", is_orr=False),
    }
    rows = release.rows(COHORT)
    return {key: item for key, item in known.items() if key == "model" or rows[item.column].notna().any()}


def predictor_in(release: Release, column: str) -> Predictor:
    """The predictor whose values a column holds."""
    return next(item for item in predictors(release).values() if item.column == column)


@once
def targets(release: Release) -> pd.DataFrame:
    """The cohort table with each target's `name`, number of `records`, weighted ORR and Wilson interval.

    A target without a denominator of its own takes its records' total, if every record has one.
    """
    rows = release.rows(COHORT)
    pooled = weighted_orrs(release).reindex(rows["target_id"]).set_axis(rows.index)
    n = rows["evaluable_n"].fillna(pooled["n"])
    low, high = wilson(rows[OBSERVED] / 100, n)
    name = rows["drug"] + " in " + rows["disease"]
    return rows.assign(
        name=name.mask(name.duplicated(keep=False), name + " (" + rows["target_id"] + ")"),
        evaluable_n=n,
        orr_low=100 * low,
        orr_high=100 * high,
        weighted_orr_pct=pooled["orr"],
        records=release.rows(EVIDENCE)["target_id"].value_counts().reindex(rows["target_id"], fill_value=0).to_numpy(),
    )


def select(rows: pd.DataFrame, chosen: Mapping[str, Collection[str]]) -> pd.DataFrame:
    """The rows that have one of the chosen values in each column. No choice leaves a column unfiltered."""
    for column, values in chosen.items():
        rows = rows[rows[column].isin(values)] if values else rows
    return rows


def with_errors(rows: pd.DataFrame, predictor: Predictor) -> pd.DataFrame:
    """The rows with the predictor's `error`, predicted minus observed, which a rank does not have."""
    return rows.assign(error=rows[predictor.column] - rows[OBSERVED] if predictor.is_orr else np.nan)


def score(rows: pd.DataFrame, predictor: Predictor) -> dict[str, float]:
    """`n` and each metric that the predictor has, NaN where it is undefined on these rows."""
    x, y = rows[predictor.column].to_numpy(), rows[OBSERVED].to_numpy()
    both = ~np.isnan(x + y)
    values = {"n": float(both.sum())}
    for name, statistic in (CORRELATIONS | (ERRORS if predictor.is_orr else {})).items():
        values[name] = np.nan
        needs = correlation.three_rows if name in CORRELATIONS else weighted.any_row
        with suppress(Undefined):
            values[name] = weighted.value(statistic, x[both], y[both], needs=needs)
    return values


def score_by(rows: pd.DataFrame, predictor: Predictor, group: str) -> pd.DataFrame:
    """`score` for each value of a column."""
    parts = rows[[group, predictor.column, OBSERVED]].groupby(group)
    return pd.DataFrame(
        [{group: name, **score(part, predictor)} for name, part in parts], columns=None if len(rows) else [group]
    )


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
