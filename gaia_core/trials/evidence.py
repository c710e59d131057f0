"""The trial records and the historical prior behind each target, and doubts about the prior's arms."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

import pandas as pd

from gaia_core.metrics.rows import SourceNote
from gaia_core.release.model import Release, once
from gaia_core.text import phrases
from gaia_core.text.links import web_address
from gaia_core.trials.tables import EVIDENCE, PRIOR_ARMS

ORR_TOLERANCE = 0.1 + 1e-9  # points
SHRINK_ARMS = 8


def weighted_orrs(release: Release) -> pd.DataFrame:
    """By target, where every record has an ORR and a denominator: their weighted mean `orr` and total `n`."""
    records = release.rows(EVIDENCE)
    responders = (records["reported_orr_pct"] * records["evaluable_n"]).where(records["evaluable_n"] > 0)
    parts = pd.DataFrame({"orr": responders, "n": records["evaluable_n"], "lacking": responders.isna()})
    sums = parts.groupby(records["target_id"]).sum().query("lacking == 0")
    return pd.DataFrame({"orr": sums["orr"] / sums["n"], "n": sums["n"]})


def shrunk_prior(rows: pd.DataFrame) -> pd.Series:
    """n/(n + 8) × the disease's past ORR + 8/(n + 8) × the all-disease ORR, n being the disease's arms."""
    arms = rows["prior_disease_arms"]
    in_disease = (arms * rows["prior_disease_orr_pct"]).mask(arms == 0, 0.0)
    return (in_disease + SHRINK_ARMS * rows["prior_global_orr_pct"]) / (arms + SHRINK_ARMS)


def records_of(release: Release, target: str) -> pd.DataFrame:
    """A target's source records. A link that is not http or https is dropped."""
    records = release.rows(EVIDENCE)
    return _linked(records[records["target_id"] == target])


def arms_of(release: Release, target: str) -> pd.DataFrame:
    """The historical arms that are tied to a target. `doubt` says where an ORR is not what the registry posted."""
    arms = release.rows(PRIOR_ARMS)
    arms = _linked(arms.loc[[f";{target};" in f";{targets};" for targets in arms["target_ids"]]])
    return arms.assign(doubt=_doubts(arms))


def _linked(rows: pd.DataFrame) -> pd.DataFrame:
    return rows.assign(source_url=rows["source_url"].map(web_address).astype(object))


def weighted_working(target: pd.Series, records: pd.DataFrame) -> str:
    """The denominator-weighted ORR worked out, or why it cannot be."""
    if records.empty:
        return "No source record is given for this target, so its observed ORR cannot be traced to a trial."
    if pd.isna(target["weighted_orr_pct"]):
        lacking = int((records["reported_orr_pct"].isna() | ~(records["evaluable_n"] > 0)).sum())
        which = "The record lacks" if len(records) == 1 else f"{lacking} of the {len(records)} records lack"
        return f"{which} an ORR or a denominator, so the observed ORR cannot be worked out from its sources."
    terms = " + ".join(f"{row.reported_orr_pct:g} × {row.evaluable_n:,.0f}" for row in records.head(12).itertuples())
    agrees = abs(target["weighted_orr_pct"] - target["observed_orr_pct"]) <= ORR_TOLERANCE
    return (
        f"Weighted by denominator: ({terms}{' + …' if len(records) > 12 else ''}) / "
        f"{records['evaluable_n'].sum():,.0f} = {phrases.number(target['weighted_orr_pct'], 2)}%, which "
        f"{'agrees with' if agrees else 'is not'} the target's observed ORR."
    )


def prior_working(target: pd.Series) -> str:
    """The historical prior worked out, or why it cannot be."""
    if pd.isna(target["prior_orr_pct"]):
        return "No historical prior is reported for this target."
    recomputed, n = shrunk_prior(target.to_frame().T.infer_objects()).iloc[0], target["prior_disease_arms"]
    if pd.isna(recomputed):
        return f"The prior is stored as {phrases.number(target['prior_orr_pct'], 1)}%, without the figures behind it."
    everywhere = f"{phrases.number(target['prior_global_orr_pct'], 2)}% (its broad class of therapy, in all diseases)"
    if n == 0:
        return f"No past arm has this disease and class of therapy, so the prior is {everywhere}."
    return (
        f"{n:.0f}/{n + SHRINK_ARMS:.0f} × {phrases.number(target['prior_disease_orr_pct'], 2)}% "
        f"({phrases.count(n, 'past arm')} of this class in this disease) + {SHRINK_ARMS}/{n + SHRINK_ARMS:.0f} × "
        f"{everywhere} = {phrases.number(recomputed, 2)}%."
    )


MOST_EXAMPLES = 8
_PERCENTAGE = re.compile("percent|%", re.IGNORECASE)
_ROUNDING = 0.05 + 1e-9  # points


def _taken_as_count(arms: pd.DataFrame) -> pd.Series:
    """Whether an arm's ORR is its posted value over the denominator, and not that value itself."""
    posted, orr = arms["posted_value"], arms["reported_orr_pct"]
    return ((orr - 100 * posted / arms["evaluable_n"]).abs() <= _ROUNDING) & ((orr - posted).abs() > 2 * _ROUNDING)


def _is_percentage(arms: pd.DataFrame) -> pd.Series:
    return arms["posted_unit"].astype(str).str.contains(_PERCENTAGE)


def _doubts(arms: pd.DataFrame) -> pd.Series:
    taken = arms[_taken_as_count(arms)]
    doubts = {}
    for arm, is_percentage in zip(taken.itertuples(), _is_percentage(taken), strict=True):
        stored = (
            f"The file's {arm.reported_orr_pct:.1f}% takes that for a count of responders among {arm.evaluable_n:,.0f}."
        )
        if is_percentage:
            doubts[arm.Index] = f"The registry posted {arm.posted_value:g}%. {stored}"
        elif arm.posted_value % 1:
            doubts[arm.Index] = f"The registry posted {arm.posted_value:g}, which is no whole number. {stored}"
    return pd.Series(doubts, dtype=object).reindex(arms.index, fill_value="")


def orr_text(record: Mapping[str, Any]) -> str:
    """A record's ORR. One that does not follow from what the registry posted is never given alone."""
    stored = phrases.percent(record["reported_orr_pct"] / 100)
    if not record.get("doubt"):
        return stored
    unit = "%" if _PERCENTAGE.search(record["posted_unit"]) else ""
    return f"{record['posted_value']:g}{unit} posted, but {stored} in the file"


def _note(id: str, brief: str, arms: pd.DataFrame, bearing: str = "") -> SourceNote:
    rows = pd.DataFrame(
        {
            "Trial": arms["source_id"],
            "Arm": arms["arm"],
            "Posted": arms["posted_value"].round(6),
            "Posted unit": arms["posted_unit"],
            "Patients": arms["evaluable_n"].astype(int),
            "ORR in the file (%)": arms["reported_orr_pct"].round(1),
        }
    )
    each = (
        f"{arm.source_id} posted {arm.posted_value:g} and has {arm.reported_orr_pct:.1f}%"
        for arm in arms.head(MOST_EXAMPLES).itertuples()
    )
    return SourceNote(id, brief, f"{'; '.join(each)}.", bearing, rows.reset_index(drop=True))


def _notes(arms: pd.DataFrame) -> Iterator[SourceNote]:
    taken = arms[_taken_as_count(arms)]
    is_percentage = _is_percentage(taken)
    of_all = f"of the prior's {phrases.count(len(arms), 'historical arm')}"
    if len(percentages := taken[is_percentage]):
        brief = (
            f"In {phrases.spelled(len(percentages))} {of_all}, a posted percentage was read as a count of responders."
        )
        bearing = "This is about the prior, not the model's predictions, and its effect on the prior is not known."
        yield _note("percentage_read_as_count", brief, percentages, bearing)
    if len(others := taken[~is_percentage & (taken["posted_value"] % 1 > 0)]):
        which = f"{phrases.spelled(len(others))} {'more' if len(percentages) else of_all}"
        brief = f"In {which}, the unit does not spell out a percentage, but the count is not a whole number."
        yield _note("fraction_read_as_count", brief, others)


@once
def source_notes(release: Release) -> tuple[SourceNote, ...]:
    """Notes on the arms whose posted value was read as a count of responders, though it cannot be one.

    8.1% posted for 37 patients, with an ORR of 8.1 / 37 = 21.9%, is such an arm.
    """
    return tuple(_notes(release.rows(PRIOR_ARMS)))
