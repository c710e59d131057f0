"""One score's curves at a threshold that the reader moves: against a response, for survival, and by arm."""

from dataclasses import replace

import pandas as pd
import streamlit as st

from gaia_core.audit.plot_kind import PlotRequest
from gaia_core.metrics.outcomes import RESPONSE, SURVIVAL
from gaia_core.studies import benefit, survival
from gaia_core.studies.charts import curves as charts
from gaia_core.studies.charts import effects
from gaia_core.studies.curves import Curves, pairs_of
from gaia_core.studies.estimates import Estimate
from gaia_core.studies.ids import Estimand
from gaia_core.text import phrases
from gaia_core.ui import page
from gaia_core.ui.audit import figure_files
from gaia_core.ui.state.releases import View
from gaia_core.ui.studies import controls, ranking
from gaia_core.ui.widgets import params, plots, show, tables

_BANDS = "Bands are 95% intervals, and ticks are censored patients."


def section(view: View, estimand: Estimand, against: Estimand) -> None:
    """The curves of the estimand's outcome, and those of the study's other outcome one click away."""
    curves = view.memo(Curves, view.ledger, replace(estimand, statistic=""), against.score.name)
    statistic = estimand.definition

    @params.part("threshold")
    def draw() -> None:
        with st.container(gap="xsmall"):
            if statistic.compares_arms:
                _by_arm(view, curves, estimand)
            elif curves.span and statistic.outcome is RESPONSE:
                threshold = _response(view, curves, curves.span)
                if curves.study.time:
                    controls.folded(
                        "Survival curves at this threshold", "survival", lambda: _survival(view, curves, threshold)
                    )
            elif curves.span and curves.study.time:
                _survival(view, curves, None)


def _heading(curves: Curves, text: str) -> None:
    show.heading(text + (f", in {curves.estimand.subgroup} alone" if curves.estimand.group else ""))


def _figures(*estimates: Estimate) -> None:
    """One at the reader's own threshold has no claim to open."""
    show.figures(
        *(
            (
                page.anchor("claim", item.statistic.title, claim=item.claim) if item.claim else item.statistic.title,
                item.value_text,
                item.uncertainty,
            )
            for item in estimates
        )
    )


def _offer(curves: Curves, statistic: str, kind: str, threshold: float | None = None) -> None:
    """The files of a picture that is on screen, and its rows."""
    against = curves.rival.score.name if curves.study.has_response and curves.rival else ""
    request = PlotRequest(curves.ledger, curves.claim(statistic), threshold=threshold, against=against)
    figure_files.offer(request, [kind], kind)


def _response(view: View, curves: Curves, span: tuple[float, float, float]) -> float:
    _heading(curves, f"Curves of {curves.score.label}")
    left, right = st.columns([41, 59], gap="medium")
    with left, st.container(gap="xxsmall"):
        threshold = controls.threshold(curves, *span)
    if curves.no_response:
        show.alert(f"There is no ROC curve. {curves.no_response}")
        return threshold
    calls = view.memo(curves.calls, threshold)
    with right, st.container(gap="xsmall"):
        _figures(*calls.estimates)
        show.note(calls.sentence, "A diamond marks it on the curves.")
    pictures = {
        "roc": ("ROC curve", view.memo(charts.roc, curves, calls.on_roc, view.mark), "auc"),
        "precision": (
            "Precision–recall curve",
            view.memo(charts.precision_recall, curves, calls.on_precision, view.mark),
            "average_precision",
        ),
    }
    if curves.score.probability:
        pictures["calibration"] = "Calibration", view.memo(charts.calibration, curves, view.mark), "brier"
    for place, (kind, (title, picture, statistic)) in zip(st.columns(len(pictures)), pictures.items(), strict=True):
        with place, st.container(gap=None):
            plots.plot(picture, kind, title)
            _offer(curves, statistic, kind)
    pairs = view.memo(pairs_of, curves.claim("auc").data)
    show.say(curves.calibration_sentence, "" if pairs.is_cut_short else pairs.sentence)
    if len(pairs.wrong) and not pairs.is_cut_short:
        controls.folded("Pairs ranked the wrong way, or tied", "pairs", lambda: _wrong_pairs(view, curves, pairs.wrong))
    return threshold


def _wrong_pairs(view: View, curves: Curves, wrong: pd.DataFrame) -> None:
    subject, titles = controls.subject(curves.estimand), {header: header for header in wrong}
    tables.table(
        wrong,
        "wrong_pairs",
        view.mark,
        subject=subject,
        titles=titles,
        on_click=lambda pair: params.put(patient=pair.iloc[0]),
    )


def _survival(view: View, curves: Curves, threshold: float | None) -> None:
    """Without a threshold, it has a heading and a control of its own."""
    if threshold is None:
        _heading(curves, f"Survival by {curves.score.label}")
    left, right = st.columns([59, 41], gap="medium")
    with right, st.container(gap="xsmall"):
        if threshold is None:
            assert curves.span
            threshold = controls.threshold(curves, *curves.span)
        split = view.memo(survival.by_threshold, curves, threshold)
        if split.curves:
            _figures(split.ratio, view.memo(curves.estimate, "logrank_p", threshold))
            show.facts(survival.HEADERS, split.table())
            show.note(split.ratio.remark, _BANDS)
    with left, st.container(gap=None):
        if not split.curves:
            show.alert(split.ratio.remark)
            return
        plots.plot(view.memo(effects.kaplan_meier, split, view.mark), "survival", "Kaplan–Meier curves")
        _offer(curves, "c_index", "survival", threshold)


def _by_arm(view: View, curves: Curves, estimand: Estimand) -> None:
    if not curves.span:
        ranking.figures(view, estimand)
        return
    outcome, pictures = estimand.definition.outcome, st.container()
    left, right = st.columns([59, 41], gap="medium")
    with left, st.container(gap="xxsmall"):
        threshold = controls.threshold(curves, *curves.span)
    split = view.memo(benefit.benefit_of, curves, outcome, threshold)
    with right:
        _figures(split.interaction)
    with pictures:
        for place, key, side in zip(st.columns(2, gap="medium"), ("high", "low"), split.sides, strict=True):
            with place, st.container(gap="xxsmall"):
                _side(view, side, key)
    with st.container(horizontal=True, vertical_alignment="center"):
        show.note(split.interaction.remark, _BANDS if outcome is SURVIVAL else "Lines are 95% intervals.")
        if split.interaction.n:
            _offer(curves, estimand.statistic, "arms", threshold)
    left, right = st.columns([59, 41], gap="medium")
    with left, st.container(gap="xxsmall"):
        _across_thresholds(view, curves, estimand, threshold)
    with right, st.container(gap="xsmall"):
        ranking.figures(view, estimand)


def _side(view: View, side: benefit.Side, key: str) -> None:
    show.heading(f"{side.name}: {phrases.count(side.effect.n, 'patient')}", 3)
    if side.effect.n:
        plots.plot(view.memo(effects.by_arm, side, view.mark), f"arms_{key}", f"Each arm, with {side.name}")
    if side.survival:
        show.facts(("Arm", *survival.HEADERS[1:]), side.survival.table())
    show.note(side.effect.remark)


def _across_thresholds(view: View, curves: Curves, estimand: Estimand, threshold: float) -> None:
    outcome = estimand.definition.outcome
    rows = view.memo(benefit.across_thresholds, curves, outcome)
    show.heading("The treatment's effect at other thresholds", 3)
    if rows.empty:
        show.say("No threshold leaves enough patients in both arms.")
        return
    drawn = effects.across_thresholds(
        rows, curves.score, benefit.effect_title(curves.study, outcome), threshold, view.mark
    )
    alt = "The treatment's effect on each side of every threshold"
    plots.plot(drawn, "thresholds", alt, lambda point: controls.put_threshold(curves, float(point)))
    with st.container(horizontal=True, vertical_alignment="center"):
        show.note(benefit.EXPLORATORY, "Large points are the study's own." if rows["is_declared"].any() else "")
        _offer(curves, estimand.statistic, "thresholds")
