"""The targets as the rows of a claim, and what a predicted ORR is set against."""

from collections.abc import Iterator
from contextlib import suppress

from gaia_core.errors import Undefined
from gaia_core.metrics import correlation, prediction_error, resample, weighted
from gaia_core.metrics.outcomes import MEASUREMENT
from gaia_core.metrics.rows import ClaimRows, Remark, Rival, TrivialAnswer, caveats
from gaia_core.release.model import Release
from gaia_core.text import phrases
from gaia_core.trials.evidence import source_notes
from gaia_core.trials.tables import COHORT
from gaia_core.trials.targets import GROUPS, OBSERVED, predictors, targets

DISEASE_MEAN = TrivialAnswer(
    "the mean of the disease's other rows", lambda data: weighted.others_mean(data.columns[1], data.codes("disease"))
)
_TRIVIAL = (TrivialAnswer("the other rows' median", lambda data: weighted.others_median(data.columns[1])), DISEASE_MEAN)
_CALIBRATION = {
    "mean_error": (prediction_error.mean_error, "Predictions differ from observed ORR by {} points on average{}."),
    "calibration_slope": (
        correlation.slope,
        "Observed ORR changes by {} points per predicted point{}; 1 is calibrated.",
    ),
}


def orr_rows(release: Release, column: str) -> ClaimRows:
    """The targets that have both an observed ORR and a value in a predictor's column."""
    known = predictors(release).values()
    rivals = tuple(Rival(item.column, item.phrase, item.is_orr) for item in known if item.column != column)
    described_by = ("orr_basis",) if release.has(COHORT, "orr_basis") else ()
    kept = ["target_id", "name", OBSERVED, column, *(rival.column for rival in rivals), "evaluable_n", *GROUPS]
    rows, declared = targets(release)[[*kept, *described_by]], COHORT.named[column]
    data = ClaimRows(
        (COHORT,),
        "target",
        MEASUREMENT,
        rows,
        column,
        OBSERVED,
        needs=f"both “{declared.label}” and an observed ORR",
        caveats=caveats(release, COHORT, (column, OBSERVED)),
        source_notes=source_notes(release),
        groups=GROUPS,
        strata=GROUPS,
        described_by=described_by,
        rivals=rivals,
        trivial=_TRIVIAL,
        yardsticks=(calibration,) if declared.kind == "percent" else (),
        denominator="evaluable_n",
        owner=next((item.phrase for item in known if item.column == column), ""),
        observed="Observed ORRs",
        unit="points",
    )
    return data.drop({f"{COHORT.named[name].label} is not reported.": rows[name].isna() for name in (column, OBSERVED)})


def calibration(data: ClaimRows, by: str) -> Iterator[Remark]:
    """The mean of predicted − observed, and the slope of observed on predicted."""
    for name, (statistic, template) in _CALIBRATION.items():
        with suppress(Undefined):
            value = weighted.value(statistic, *data.columns, needs=correlation.three_rows)
            ends = resample.interval(resample.prepared(statistic), data.columns, data.codes(by))
            span = f" (95%: {phrases.span(ends, 2, sign=True)})" if ends else ""
            yield Remark(name, value, template.format(phrases.number(value, 2, sign=True), span))
