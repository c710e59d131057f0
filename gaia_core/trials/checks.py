"""Checks of the cohort tables."""

from collections.abc import Iterator

from gaia_core.audit.check import Check, CheckRule, Recomputed, absent, conclude, findings
from gaia_core.release.model import Release
from gaia_core.text import phrases
from gaia_core.trials.evidence import ORR_TOLERANCE, shrunk_prior
from gaia_core.trials.tables import COHORT, EVIDENCE
from gaia_core.trials.targets import OBSERVED, targets


def covers_targets(release: Release) -> Check:
    """Every target has a source record, and every record a target."""
    name = "evidence.covers_targets"
    if gap := absent(name, release, COHORT, EVIDENCE):
        return gap
    ids, cited = release.rows(COHORT)["target_id"], release.rows(EVIDENCE)["target_id"]
    bare = ids[~ids.isin(cited)]
    faults = [
        findings(release, COHORT, "gap", bare, "This target has no source record."),
        findings(release, EVIDENCE, "fail", cited[~cited.isin(ids)], f"This target is not in {COHORT.file}."),
    ]
    summary = f"{phrases.count(len(cited), 'source record')} for {len(ids) - len(bare):,} of {len(ids):,} targets."
    return conclude(name, faults, summary + (f" Without any: {phrases.listing(bare, 8)}." if len(bare) else ""))


def weighted_orr(release: Release) -> Check:
    """Fully denominated records give the target's ORR, within rounding."""
    name = "evidence.weighted_orr"
    if gap := absent(name, release, COHORT, EVIDENCE):
        return gap
    rows = targets(release)
    tested = rows.dropna(subset=["weighted_orr_pct", OBSERVED])
    if tested.empty:
        return Check(name, "gap", "No target has an ORR and a denominator in every one of its source records.")
    wrong = tested[(tested["weighted_orr_pct"] - tested[OBSERVED]).abs() > ORR_TOLERANCE]
    problems = (f"Its records give {r.weighted_orr_pct:.2f}, not {r.observed_orr_pct:g}." for r in wrong.itertuples())
    summary = f"The records give the observed ORR of all {len(tested):,} fully denominated targets, of {len(rows):,}."
    return conclude(name, [findings(release, COHORT, "fail", wrong["target_id"], problems)], summary)


def recomputed(release: Release) -> Iterator[Recomputed]:
    """The stored prior, where the figures behind it are given."""
    yield Recomputed(COHORT, "prior_orr_pct", shrunk_prior(release.rows(COHORT)), ORR_TOLERANCE)


RULES = (
    CheckRule(10, "evidence.covers_targets", "Every target has a source record", covers_targets),
    CheckRule(20, "evidence.weighted_orr", "Source records give the observed ORR", weighted_orr),
)
