"""One patient, shown in place."""

import pandas as pd

from gaia_core.levels.patients import cohorts, scores
from gaia_core.levels.patients.lineage import samples_of
from gaia_core.levels.patients.samples import LINKS, TIMEPOINTS
from gaia_core.release import labels
from gaia_core.text import phrases
from gaia_core.ui import page
from gaia_core.ui.state.releases import View
from gaia_core.ui.widgets import show


def _row(rows: pd.DataFrame, patient: str) -> pd.Series | None:
    own = rows[rows["patient_id"] == patient]
    return own.iloc[0] if len(own) else None


def tissue(view: View, cohort: str, patient: str) -> None:
    """The patient's specimens and study, and the way to their whole lineage."""
    own = view.get(samples_of, cohort, patient)
    located = own[(own[list(LINKS)] != "").any(axis=1)]
    show.heading("Tissue", 3)
    cells = (
        (TIMEPOINTS[row["timepoint"]], *(row[link] or phrases.MISSING for link in LINKS))
        for row in located.to_dict("records")
    )
    show.facts(("Timepoint", *map(phrases.capital, LINKS.values())), cells)
    studies = {f"{row.study} ({row.study_basis or 'stated'})" for row in own.itertuples() if row.study}
    show.note(
        "" if len(located) else "No specimen is reported.",
        f"Study: {phrases.listing(sorted(studies)) or phrases.MISSING}.",
    )
    page.link("trace", f"Trace {patient} to their samples", "account_tree", patient=patient, cohort=cohort)


def gates(view: View, cohort: str, patient: str) -> None:
    """The pretreatment formula with the patient's own numbers."""
    if (row := _row(view.get(cohorts.patients, cohort), patient)) is None:
        return
    show.figures(
        ("Pretreatment score", phrases.precise(row["score"]), "not a probability"),
        ("Outcome", row["response"], phrases.spaced(row["outcome"])),
    )
    show.note(cohorts.FORMULA)
    show.formula(cohorts.working(row))
    show.say(cohorts.limit_sentence(row))
    show.note(f"Regimen: {row['regimen'] or phrases.MISSING}.")


def risks(view: View, patient: str) -> None:
    """The panel formula with the patient's own numbers."""
    if (row := _row(view.get(cohorts.panel), patient)) is None:
        return
    names = cohorts.risk_columns(view.release)
    show.figures(
        (
            "Panel score",
            phrases.precise(row["score"]),
            "stored" if row["stored_only"] else "geometric mean of supports",
        ),
        ("Signed risk", phrases.precise(row["signed_risk"]), "high means failure"),
        ("Outcome", row["response"], ""),
    )
    cells = (
        (labels.label(name), phrases.precise(row[name]), phrases.precise(scores.risk_support(row[name])))
        for name in names
    )
    show.facts(("Measured", "Risk", "Support: sigmoid(−risk / 0.10)"), cells)
    show.formula(cohorts.panel_working(row, names))


def patient_summary(view: View, cohort: str, patient: str) -> None:
    gates(view, cohort, patient)
    tissue(view, cohort, patient)
    page.link("patients", "See all their gates among the cohort's", "groups", patient=patient, cohort=cohort)
