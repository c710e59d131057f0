"""The choices that a study's view is about, which the URL holds: statistic, scores, subgroup and threshold."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from typing import Any

import streamlit as st

from gaia_core.metrics.declared import statistics_of
from gaia_core.release.study import Study
from gaia_core.studies.curves import Curves
from gaia_core.studies.ids import Estimand, column_title, distinct_scores, score_title
from gaia_core.studies.patients import patients_of
from gaia_core.studies.subgroups import EVERYONE, main_group
from gaia_core.text.markup import markdown
from gaia_core.ui.state.releases import View
from gaia_core.ui.widgets import params, show

OF_A_STUDY = ("statistic", "against", "score", "by", "subgroup", "threshold")  # the parameters that it alone explains


def choose(view: View, study: Study) -> tuple[Estimand, Estimand]:
    """Lists, for a row. Gives the chosen figure, and that of the score that differences are taken from."""
    statistics = statistics_of(study)
    titles, main = {id: statistic.title for id, statistic in statistics.items()}, next(iter(statistics))
    statistic = statistics[params.select("Statistic", "statistic", titles, main, width=220) or main]
    scores = {score.name: score for score in study.scores if not statistic.lacks(study, score)}
    names, first = {name: score_title(study, score) for name, score in scores.items()}, next(iter(scores))
    if params.get("score") not in ("", *names):
        params.put(threshold=None)  # it was chosen for a score that is not shown
    if len(names) > 1:
        score = params.select("Score", "score", names, first, clears=["threshold"], width=260) or first
    else:
        score = params.one("score", names) or first
    against = first
    if statistic.is_paired and len(rivals := distinct_scores(study, statistic)) > 1:
        offered = {rival.name: Estimand(study, rival, statistic.id).score_title for rival in rivals}
        against = params.select("Differences from", "against", offered, first, noun="score", width=260) or first
    chosen = Estimand(study, scores[score], statistic.id, *_subgroup(view, study))
    return chosen, replace(chosen, score=scores[against])


def group_by(view: View, study: Study) -> str:
    """The group column that the page is split by."""
    return params.get("by") if params.get("by") in study.groups else view.get(main_group, study)


def _subgroup(view: View, study: Study) -> tuple[str, str]:
    if not study.groups:
        return "", ""
    group = group_by(view, study)
    sizes = patients_of(view.release, study).subgroups[group]
    names = {"": EVERYONE} | {value: f"{value} ({size:,})" for value, size in sizes.items()}
    label = markdown(f"Subgroup, by {study.title_of(group)}")
    value = params.select(label, "subgroup", names, "", clears=["patient"], width=200)
    return (group, value) if value else ("", "")


def choose_group(view: View, study: Study) -> str:
    """A list of the group columns."""
    titles, main = (
        {group: column_title(study, group) for group in study.groups},
        view.get(main_group, study),
    )
    return params.select("Group by", "by", titles, main, clears=["subgroup"], noun="group", width=220) or main


def choose_score(name: str, shown: str, **others: params.Value) -> None:
    """Another score has another scale, and so no use for the reader's threshold."""
    params.put(score=name, threshold=params.get("threshold") if name == shown else None, **others)


def put_threshold(curves: Curves, threshold: float | None) -> None:
    """The URL names the score with it, so that it is never taken for another's."""
    text = None if threshold in (None, curves.start) else repr(float(threshold or 0)).removesuffix(".0")
    params.put(score=curves.score.name, threshold=text)


def _asked_threshold(curves: Curves, low: float, high: float) -> float:
    if asked := params.get("threshold"):
        with suppress(ValueError):
            if low <= float(asked) <= high:
                return float(asked)
        params.unknown("threshold", [asked])
    return float(curves.start)


def threshold(curves: Curves, low: float, high: float, step: float) -> float:
    """A slider and a box for the threshold, with whose choice it is. Each score has widgets of its own."""
    chosen = _asked_threshold(curves, low, high)

    def bound(widget: str) -> dict[str, Any]:
        key = f"threshold_{widget}_{curves.study.name}.{curves.score.name}"
        st.session_state[key] = chosen

        def changed() -> None:
            if params.get("score") in ("", curves.score.name):
                put_threshold(curves, float(f"{st.session_state[key]:.12g}"))

        return {"step": float(step), "format": "%.6g", "key": key, "on_change": changed}

    with st.container(horizontal=True, vertical_alignment="center", gap="medium"):
        st.slider("Threshold of these curves", float(low), float(high), **bound("slider"))
        st.number_input("Or type it", float(low), float(high), width=150, **bound("box"))
    if chosen == curves.start:
        show.note(curves.origin(chosen))
        return chosen
    with st.container(horizontal=True, vertical_alignment="center"):
        show.alert(curves.origin(chosen), "info" if curves.at(chosen) in curves.study.scores else "warning")
        st.button("Put it back", on_click=put_threshold, args=(curves, None), icon=":material/undo:", type="tertiary")
    return chosen


def folded(label: str, id: str, draw: Callable[[], object]) -> None:
    """A part that is worked out only once the reader opens it. The URL holds which are open."""
    key, others = f"open_{id}", [other for other in params.get_all("open") if other != id]
    st.session_state[key] = is_open = id in params.get_all("open")

    def toggled() -> None:
        params.put(open=[*others, id] if st.session_state[key] else others)

    with st.expander(markdown(label), key=key, on_change=toggled, type="compact"):
        if is_open:
            draw()


def subject(estimand: Estimand, *more: str, has_score: bool = True) -> str:
    """Whose rows a download holds, for its name."""
    return " ".join(
        filter(None, [estimand.study.name, estimand.score.name if has_score else "", estimand.subgroup, *more])
    )
