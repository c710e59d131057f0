"""The two sides of a comparison: choosing them, uploading one, and the way on to the reader's own model."""

import streamlit as st
from markupsafe import Markup

from gaia_core.audit.compare.baselines import with_baselines
from gaia_core.audit.compare.pairing import require_alike
from gaia_core.features import LABELS
from gaia_core.files.source import Source
from gaia_core.release.model import Release
from gaia_core.runner.predictions.opening import read_predictions
from gaia_core.runner.template import fold_columns, predictable_tables, predictions_template
from gaia_core.trials.prior import prior_as_model
from gaia_core.ui import page
from gaia_core.ui.site import PAGES
from gaia_core.ui.state import releases, uploads
from gaia_core.ui.state.releases import View
from gaia_core.ui.widgets import params, reading, show, tables

PRIOR = "historical_prior"  # no release's id has an underscore
_USUAL_RIVALS = {"published": "published-earlier", "published-earlier": "published"}


def choose(view: View) -> tuple[View, Release | None, View | None]:
    """Side A, side B, and B's view if it is one of the reader's uploads.

    A reader who comes with their own predictions on screen finds them as B, against the release they were made for.
    """
    choices = releases.choices()
    has_returned = view.against in choices and not params.get("a") and params.get("b") in ("", view.key)
    a = releases.view(view.against) if has_returned else view
    prior = a.get(prior_as_model)
    usual = view.key if has_returned else _USUAL_RIVALS.get(a.key, a.against if a.against in choices else None)
    usual = usual or (PRIOR if prior else None)
    left, right = st.columns(2, gap="medium")
    with left, st.container(gap="xsmall"):
        label, kept = "A, whose observed values are used", {"b": view.key} if has_returned else {}
        params.select(label, "a", choices, a.key, clears=["target"], keeps=kept, noun="release")
        if params.get("b").startswith(uploads.PREFIX) and params.get("b") not in choices:
            usual = None
            show.note(uploads.GONE)
        rivals = choices | ({PRIOR: "A's historical prior"} if prior else {})
        hint = "Choose a release, or upload"
        key = params.select(
            "B", "b", rivals, usual, clears=["target"], keeps={"a": a.key}, noun="release", placeholder=hint
        )
    with right, st.container(gap="xsmall"):
        _upload(a)
        _template(a)
    if key in (None, PRIOR):
        return a, prior if key else None, None
    b = releases.view(str(key))
    return a, b.release, b if b.is_upload else None


def _upload(a: View) -> None:
    def take(source: Source) -> None:
        release = read_predictions(source, a.release)
        require_alike(a.release, release)
        params.put(a=a.key, b=releases.add_upload(with_baselines(release, a.release), a.key), target=None)

    reading.one_file("Or upload your own as B: a column of ids and a column of predictions", "predictions", take)


@st.fragment
def _template(a: View) -> None:
    if not (offered := {table.title: table for table in a.get(predictable_tables)}):
        return
    panel = st.expander("Get A's rows to fill in", key="template", on_change="rerun", type="compact")
    if not panel.open:
        return
    with panel:
        table = offered[st.selectbox("Predict", list(offered)) if len(offered) > 1 else next(iter(offered))]
        folds = st.selectbox("Hold out by", a.get(fold_columns, table), None, LABELS.label, placeholder="No folds")
        if folds:
            show.note("Predict each fold with a model fitted without it. A file that keeps the fold column says so.")
        tables.download(a.get(predictions_template, table, folds), "predictions_to_fill", a.mark)


def invitation(a: View) -> None:
    """What to bring, for a reader who has no second model yet."""
    show.lead("Choose or upload a second model. The two are scored on the rows that they share.")
    if a.get(predictable_tables):
        show.say(
            "A file needs two columns. With target ids, predictions are ORRs in percent; with patient ids, scores on "
            "any scale; with BiologyBench row ids, KO deltas. Save it from any spreadsheet."
        )
    if a.release.manifest.studies:
        page.link("study", "Compare the scores within this study", PAGES["study"].icon)


def about(shown: View, a: View, b: Release, upload: View | None) -> None:
    """The marks that the top of the page has not given, and how B was read."""
    for side, release in (("A", a.release), ("B", b)):
        page.say_marks([mark for mark in release.marks if mark not in shown.release.marks], f"{side}: ")
    reading.receipts(b.receipts if upload else (), b.notices)
    if b is a.release:
        show.alert("A and B are the same release.")


def onward(upload: View) -> None:
    """Links to the pages that have something to show of the reader's own model."""
    pages = {name: item for name, item in PAGES.items() if item.section == "Evidence"}
    names = ["home", "claim", *(name for name, item in pages.items() if item.has_rows(upload.release))]
    with st.container(horizontal=True, vertical_alignment="center", gap="small", key="own_model"):
        st.html(Markup("<b>See {} on its upload:</b>").format(upload.release.name), width="content")
        for name in names:
            page.link(name, icon=PAGES[name].icon, release=upload.key)
