"""A claim's stress tests on its page."""

import streamlit as st

from gaia_core.charts import stress as charts
from gaia_core.claims.ledger import Claim
from gaia_core.claims.stress.alternatives import AUC_NOTE, ZERO_NOTE
from gaia_core.claims.stress.suite import Stress
from gaia_core.release import labels
from gaia_core.text import phrases
from gaia_core.ui.state.releases import View
from gaia_core.ui.widgets import params, plots, show, tables


def finished(claim: Claim, by: str) -> Stress:
    """A claim's tests with every one of them run."""
    tests = Stress(claim, by)
    _ = tests.sentences
    return tests


def nulls(view: View, tests: Stress) -> None:
    if not tests.nulls:
        return
    show.heading("Against chance", 3)
    for index, (column, null) in enumerate(zip(st.columns(2), tests.nulls, strict=False)):
        with column:
            show.say(null.sentence)
            plots.chart(view.memo(charts.null, null, view.mark), f"null_{index}", null.sentence)
    show.note("Every p is one-sided, towards the better result. A sampled one is (hits + 1) / (draws + 1).")


def influence(view: View, tests: Stress) -> None:
    claim = tests.claim
    kinds = {"row": phrases.capital(claim.data.noun)} | {by: labels.label(by) for by in tests.groups}
    by = params.segments("Leave out each", "leave", kinds) if tests.groups else "row"
    found = tests.influence("" if by == "row" else by)

    def exclude(id: str) -> None:
        params.put(exclude=[*params.get_all("exclude"), id if by == "row" else f"{by}:{id}"], row=None)

    show.say(found.sentence, tests.flips[1] if tests.flips else "")
    if found.ends:
        figure = view.memo(charts.influence, found.rows, claim.statistic, tests.value, view.mark)
        plots.plot(figure, "influence", found.sentence, exclude)
        show.note("Click a point to exclude it. The figure and every test then follow.")
        tables.download(found.rows, "leave_out", view.mark)


def alternatives(view: View, tests: Stress) -> None:
    if not tests.differences and not tests.remarks:
        return
    show.heading("Against other answers", 3)
    show.bullets([*(item.sentence for item in tests.differences), *(sentence for *_, sentence in tests.remarks)])
    if any(item.interval != (0, 0) for item in tests.differences):
        plots.chart(
            view.memo(charts.against_others, tuple(tests.differences), view.mark),
            "differences",
            "Paired differences with their intervals",
        )
        show.note(ZERO_NOTE, AUC_NOTE if tests.claim.statistic.family == "auc" else "")
