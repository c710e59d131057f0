"""One patient, shown in place."""

from itertools import islice

from gaia_core.audit.lineage import TIMEPOINTS
from gaia_core.release.study import Score
from gaia_core.text import phrases
from gaia_core.tissue import working
from gaia_core.tissue.alignment import Alignment
from gaia_core.tissue.gated import GatedStudy
from gaia_core.tissue.sample_lineage import located
from gaia_core.tissue.samples import LINKS, samples_of
from gaia_core.ui import page
from gaia_core.ui.state.releases import View
from gaia_core.ui.widgets import show

MOST_OTHER_COLUMNS = 8  # of the file's own
_TISSUE = {"pre": "pretreatment", "on": "on-treatment"}


def tissue(view: View, cohort: str, patient: str, timepoint: str = "") -> None:
    """The patient's study and specimens, of one timepoint if given, and the way to their whole lineage."""
    samples = view.get(samples_of, cohort, patient)
    specimens, when = located(samples), f"{_TISSUE[timepoint]} " if timepoint else ""
    if timepoint:
        specimens = specimens[specimens["timepoint"].isin([timepoint, ""])]
    show.heading(phrases.capital(f"{when}tissue"), 3)
    cells = (
        (TIMEPOINTS[row["timepoint"]], *(row[link] or phrases.MISSING for link in LINKS))
        for row in specimens.to_dict("records")
    )
    show.facts(("Timepoint", *map(phrases.capital, LINKS.values())), cells)
    studies = {f"{row.study} ({row.study_basis or 'stated'})" for row in samples.itertuples() if row.study}
    show.note(
        "" if len(specimens) else f"No {when}specimen is reported.",
        f"Study: {phrases.listing(sorted(studies)) or phrases.MISSING}.",
    )
    page.link("trace", f"Trace {patient} to their samples", "account_tree", patient=patient, cohort=cohort)


def _worked(worked: working.Working) -> None:
    show.formula(worked.text)
    show.say(worked.limit)
    if worked.table:
        show.facts(worked.table[0], worked.table[1:])


def scored(view: View, study: GatedStudy, score: Score, patient: str) -> None:
    """The formula of one score, with the patient's own numbers, and the tissue that it is about."""
    rows, formula = study.computed(view.release), study.formulas[score.name]
    row = rows[rows["patient_id"] == patient].iloc[0]
    show.figures(
        (score.label, phrases.precise(row[score.column]), "not a probability"),
        ("Outcome", row["response"], phrases.spaced(row.get("outcome", ""))),
    )
    show.note(formula.text)
    _worked(formula.explain(row, rows))
    others = (name for name in view.release.unknown_columns(study.table) if row[name] != "")
    show.note(
        f"Regimen: {row['regimen']}." if row.get("regimen") else "",
        *(f"{name}: {row[name]}." for name in islice(others, MOST_OTHER_COLUMNS)),
    )
    tissue(view, study.cohort, patient, study.timepoint)


def cosine(vectors: Alignment, patient: str, step: int) -> None:
    """The cosine of a patient's predicted and measured changes at one step, worked out."""
    value = vectors.cosines[vectors.patients.get_loc(patient), vectors.steps.get_loc(step)]
    best = "the best step" if step == vectors.steps[vectors.best] else f"the best is step {vectors.steps[vectors.best]}"
    show.figures((f"Cosine at step {step}", phrases.defined(value), best))
    show.note("Σ (predicted × measured) / (length of predicted × length of measured)")
    _worked(working.cosine(vectors.changes(patient, step)))
