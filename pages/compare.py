"""Is this model better than that one?"""

import streamlit as st

from gaia_core.claims.compare.comparison import compare
from gaia_core.errors import InputError
from gaia_core.levels.trials.prior import prior_as_model
from gaia_core.levels.trials.targets import targets
from gaia_core.release.model import WARNINGS
from gaia_core.ui import page
from gaia_core.ui.sections import comparison
from gaia_core.ui.state import releases, uploads
from gaia_core.ui.widgets import params, show, tables

PRIOR = "historical_prior"  # no release's id has an underscore

view = page.start("Compare models", "a")
choices, prior = releases.choices(), view.get(prior_as_model)
left, right = st.columns(2, gap="medium")
with left:
    params.select("A, whose observed values are used", "a", choices, view.key, clears=["target"], noun="release")
    fallback = PRIOR if prior else None
    usual = {"published": "published-earlier", "published-earlier": "published"}.get(view.key, fallback)
    if params.get("b").startswith(uploads.PREFIX) and params.get("b") not in choices:
        usual = None
        show.note(uploads.GONE)
    rivals = choices | ({PRIOR: "A's historical prior"} if prior else {})
    other = params.select(
        "B", "b", rivals, usual, clears=["target"], noun="release", placeholder="Choose a release, or upload"
    )
with right:
    comparison.upload(view)
    blank = view.get(targets)[["target_id", "disease", "drug"]].assign(prediction="")
    if len(blank):
        tables.download(blank, "predictions_to_fill", view.mark, "Download A's targets, to fill in")
if not other:
    show.lead("Choose or upload a second model. The two are scored on the rows that they share.")
    show.say(
        "A file needs two columns. With target ids, predictions are ORRs in percent; with patient ids, scores on any "
        "scale; with BiologyBench row ids, KO deltas. Save it from any spreadsheet."
    )
    st.stop()

try:
    b = prior if prior and other == PRIOR else releases.view(other).release
    # A visitor's rows are never kept in a shared release.
    memory = releases.view(other) if other.startswith(uploads.PREFIX) else view
    result = memory.memo(compare, view.release, b)
except InputError as error:
    show.alert(str(error), "error")
    st.stop()
for mark in set(b.marks) - set(view.release.marks):
    show.alert(f"B: {WARNINGS[mark]}", "warning")
show.alert("\n".join(b.notices), "warning")
headline = st.container(gap="xsmall")
comparison.targets(memory, view.key, result)
comparison.patients_and_rows(memory, result)
comparison.differences_of_rows(result)
with headline:  # the intervals come last, so that nothing waits on them
    comparison.metrics(memory, result)
