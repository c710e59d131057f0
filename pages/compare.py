"""Is this model better than that one?"""

import streamlit as st

from gaia_core.claims.compare.comparison import compare
from gaia_core.claims.declared import declaration
from gaia_core.claims.stress.alternatives import AUC_NOTE, ZERO_NOTE
from gaia_core.cohort.targets import targets
from gaia_core.errors import InputError
from gaia_core.release.model import WARNINGS
from gaia_core.ui import comparison, page, params, releases, show, tables

view = page.start("Compare models", "a")
choices = releases.choices()
left, right = st.columns(2, gap="medium")
with left:
    params.select("A, whose observed values are used", "a", choices, view.key, clears=["target"], noun="release")
    usual = {"published": "published-earlier", "published-earlier": "published"}.get(view.key)
    other = params.select(
        "B", "b", choices, usual, clears=["target"], noun="release", placeholder="Choose a release, or upload"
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
    b = releases.view(other)
    memory = b if other.startswith(releases.UPLOAD) else view  # a visitor's rows are never kept in a shared release
    result = memory.memo(compare, view.release, b.release)
except InputError as error:
    show.alert(str(error), "error")
    st.stop()
for mark in set(b.release.marks) - set(view.release.marks):
    show.alert(f"B: {WARNINGS[mark]}", "warning")
show.alert("\n".join(b.release.notices), "warning")
headline = st.container(gap="xsmall")
comparison.targets(memory, view.key, result)

with headline:  # the intervals come after the plot, so that it does not wait on them
    claims = list(result.claims.values())
    show.lead(claims[0].sentence if claims else "The shared rows are too few for any metric.")
    show.facts(
        ("Metric", "A", "B", "A − B", "95% interval", "n"),
        ((declaration(item.id).title, *item.texts) for item in claims),
    )
    show.note(
        "These are on the shared rows, and so are not the reported figures. For an error or a p, lower is better.",
        ZERO_NOTE,
        AUC_NOTE if any(item.statistic.family == "auc" for item in claims) else "",
    )
    tables.download(result.table(), "comparison", result.mark)
comparison.patients_and_rows(memory, result)
comparison.differences_of_rows(result)
