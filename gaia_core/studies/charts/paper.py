"""A study's figures for a paper, from the same curves as the page's."""

from dataclasses import replace
from typing import cast

import numpy as np
import pandas as pd
from matplotlib import ticker
from matplotlib.axes import Axes
from matplotlib.gridspec import SubplotSpec

from gaia_core.audit.plot_kind import PlotRequest
from gaia_core.audit.stress.alternatives import reference
from gaia_core.errors import InputError
from gaia_core.metrics.outcomes import SURVIVAL
from gaia_core.metrics.scores import call_text
from gaia_core.plots import paper
from gaia_core.studies import benefit
from gaia_core.studies.curves import Curves
from gaia_core.studies.estimates import Estimate, estimate_on
from gaia_core.studies.forest import forest_of
from gaia_core.studies.ids import Estimand
from gaia_core.studies.subgroups import claim_of, main_group
from gaia_core.studies.survival import Survival, by_threshold
from gaia_core.text import phrases

MOST_SUBGROUPS = 40  # the largest, in a forest plot
_BANDS = "Bands are 95% intervals, and ticks are censored patients."
_SQUARE = (5.2, 5.8)  # inches


def _estimand(request: PlotRequest) -> Estimand:
    return cast(Estimand, request.claim.declared.of)


def _curves(request: PlotRequest) -> Curves:
    return Curves(request.ledger, _estimand(request), request.against)


def _title(curves: Curves, what: str) -> str:
    return ", ".join(filter(None, [f"{what} {curves.score.label}", curves.estimand.subgroup]))


def _labelled(curves: Curves, statistic: str) -> str:
    """For example "TMB: AUC 0.712 (0.610 to 0.790), n = 120"."""
    claim = curves.claim(statistic)
    estimate = estimate_on(claim.statistic, claim.data)
    span = f" ({claim.statistic.span(estimate.interval)})" if estimate.interval else ""
    name = claim.statistic.name.removeprefix("the ")
    return paper.plain(f"{curves.score.label}: {name} {estimate.value_text}{span}, n = {claim.n:,}")


def _with_rival(request: PlotRequest) -> list[Curves]:
    curves = _curves(request)
    if curves.no_response:
        raise InputError(f"There is no curve to draw. {curves.no_response}")
    return [curves, *filter(None, [curves.rival])]


def _square(request: PlotRequest, title: str, rows: pd.DataFrame, note: str = "") -> tuple[paper.PaperFigure, Axes]:
    caption = f"{request.caption} Brackets hold 95% intervals. {note}".strip()
    drawn = paper.figure(title, caption, request.claim.release.mark, rows, _SQUARE)
    axes = drawn.subplots()
    axes.set(xlim=(-0.02, 1.02), ylim=(-0.02, 1.02))
    return drawn, axes


def _by_score(frames: list[tuple[Curves, pd.DataFrame]]) -> pd.DataFrame:
    return pd.concat([rows.assign(score=curves.score.label) for curves, rows in frames], ignore_index=True)


def roc(request: PlotRequest) -> paper.PaperFigure:
    """The score's ROC curve over its nearest rival's, each with its AUC."""
    both = _with_rival(request)
    drawn, axes = _square(request, _title(both[0], "ROC curve of"), _by_score([(item, item.roc) for item in both]))
    for curves, colour, dash in zip(both, paper.COLOURS, "-:", strict=False):
        points = curves.roc["false_positive_rate"], curves.roc["sensitivity"]
        axes.plot(*points, color=colour, linestyle=dash, label=_labelled(curves, "auc"))
    paper.diagonal(axes, "Chance")
    paper.tidy(axes, "1 − specificity", "Sensitivity")
    paper.legend_below(axes)
    return drawn


def precision_recall(request: PlotRequest) -> paper.PaperFigure:
    """The steps that average precision sums, against the response rate."""
    both = _with_rival(request)
    rows = _by_score([(item, item.precision) for item in both])
    drawn, axes = _square(request, _title(both[0], "Precision and recall of"), rows)
    for curves, colour, dash in zip(both, paper.COLOURS, "-:", strict=False):
        points, label = (
            (curves.precision["recall"], curves.precision["precision"]),
            _labelled(curves, "average_precision"),
        )
        axes.step(*points, where="pre", color=colour, linestyle=dash, label=label)
    axes.axhline(both[0].rate, label=f"Response rate, {both[0].rate:.3f}", **paper.GUIDE)
    paper.tidy(axes, "Recall", "Precision")
    paper.legend_below(axes)
    return drawn


def calibration(request: PlotRequest) -> paper.PaperFigure:
    """The response rate in each bin of probabilities, with Wilson's interval."""
    curves = _with_rival(request)[0]
    bins = curves.calibration
    drawn, axes = _square(request, _title(curves, "Calibration of"), bins, curves.calibration_sentence)
    reach = [bins["observed"] - bins["low"], bins["high"] - bins["observed"]]
    label = _labelled(curves, "brier")
    axes.errorbar(bins["predicted"], bins["observed"], reach, fmt="o-", color=paper.COLOURS[0], lw=1, label=label)
    paper.diagonal(axes, "Predicted equals observed")
    paper.tidy(axes, "Predicted probability", "Share that responded, with its 95% interval")
    paper.legend_below(axes)
    return drawn


def _threshold(request: PlotRequest, curves: Curves) -> float:
    if not curves.span:
        raise InputError(f"{curves.score.label} does not vary, so it cannot split the patients.")
    if request.threshold is not None and not np.isfinite(request.threshold):
        raise InputError(f"A threshold of {request.threshold} is not a number to split the patients at.")
    return curves.start if request.threshold is None else request.threshold


def _ratio_text(name: str, ratio: Estimate) -> str:
    return f"No {name.lower()}" if ratio.value is None else f"{name} {ratio.text}"


def _kaplan_meier(drawn: paper.PaperFigure, place: SubplotSpec, survival: Survival, heading: str = "") -> None:
    grid = place.subgridspec(2, 1, height_ratios=[6, 1])
    axes = drawn.add_subplot(grid[0])
    counts = drawn.add_subplot(grid[1], sharex=axes)
    for line, curve in enumerate(survival.curves):
        steps, colour = curve.steps, paper.COLOURS[curve.is_reference]
        label, dash = paper.plain(f"{curve.name} (n = {curve.n:,})"), "--" if curve.is_reference else "-"
        axes.step(steps["time"], steps["survival"], where="post", color=colour, linestyle=dash, label=label)
        axes.fill_between(steps["time"], steps["low"], steps["high"], step="post", color=colour, alpha=0.12, lw=0)
        ticks = steps[steps["censored"] > 0]
        axes.plot(ticks["time"], ticks["survival"], "|", color=colour, markersize=5)
        for moment, at_risk in zip(survival.moments, curve.at_risk, strict=True):
            counts.text(moment, line, f"{at_risk:,}", color=colour, fontsize=8, ha="center", va="center")
    end = max(*(curve.steps["time"].max() for curve in survival.curves), survival.moments[-1]) or 1
    axes.set(xlim=(-0.05 * end, 1.04 * end), ylim=(-0.02, 1.02), xticks=survival.moments)
    title = "\n".join(filter(None, [heading, _ratio_text("Hazard ratio", survival.ratio)]))
    axes.set_title(paper.plain(title), loc="left", fontsize=9)
    paper.tidy(axes, survival.time_title, "Share without the event", "best")
    counts.set_title("Patients at risk", loc="left", fontsize=8.5)
    counts.set_yticks(range(len(survival.curves)), [paper.short(curve.short_name, 18) for curve in survival.curves])
    counts.set_ylim(1.5, -0.5)
    counts.tick_params(length=0, labelbottom=False, labelsize=8)
    counts.spines[:].set_visible(False)


def survival(request: PlotRequest) -> paper.PaperFigure:
    """Kaplan–Meier curves on each side of a threshold. A claim that compares arms has them by arm."""
    curves, statistic = _curves(request), request.claim.statistic
    if statistic.compares_arms and statistic.outcome is SURVIVAL:
        return arms(request)
    threshold = _threshold(request, curves)
    if not (split := by_threshold(curves, threshold)).curves:
        raise InputError(f"There is no curve to draw. {split.ratio.remark}")
    caption = f"{request.caption} {curves.origin(threshold)} {_BANDS} {split.ratio.remark}"
    drawn = paper.figure(_title(curves, "Survival by"), caption, request.claim.release.mark, split.frame(), (5.8, 5.8))
    _kaplan_meier(drawn, drawn.add_gridspec()[0], split)
    return drawn


def _response_rates(axes: Axes, side: benefit.Side) -> None:
    rates = cast(pd.DataFrame, side.rates)
    reach = [rates["rate"] - rates["low"], rates["high"] - rates["rate"]]
    axes.errorbar(range(len(rates)), rates["rate"], reach, fmt="o", color=paper.COLOURS[0])
    names = [f"{paper.short(row.arm, 24)}\n{row.responders:,} of {row.n:,}" for row in rates.itertuples()]
    axes.set_xticks(range(len(rates)), names)
    axes.set(xlim=(-0.6, 1.6), ylim=(-0.02, 1.02))
    axes.set_title(paper.plain(f"{side.name}\n{_ratio_text('Odds ratio', side.effect)}"), loc="left", fontsize=9)
    paper.tidy(axes, "Arm", "Share that responded, with its 95% interval")


def arms(request: PlotRequest) -> paper.PaperFigure:
    """The outcome in each arm, on each side of a threshold."""
    curves, outcome = _curves(request), request.claim.statistic.outcome
    threshold = _threshold(request, curves)
    split = benefit.benefit_of(curves, outcome, threshold)
    sides = [side for side in split.sides if side.effect.n]
    notes = [request.caption, curves.origin(threshold), _BANDS if outcome is SURVIVAL else ""]
    if split.interaction.claim != request.claim.id:
        notes.insert(1, f"At this threshold, {split.interaction.statistic.name} is {split.interaction.text}.")
    notes += [f"With {side.name}: {side.effect.remark}" for side in sides if side.effect.remark]
    title = _title(curves, f"{curves.study.treated} against {curves.study.control}, by")
    drawn = paper.figure(title, " ".join(filter(None, notes)), request.claim.release.mark, split.frame(), (9.6, 5.4))
    grid = drawn.add_gridspec(1, len(sides))
    for place, side in enumerate(sides):
        if side.survival:
            _kaplan_meier(drawn, grid[place], side.survival, side.name)
        else:
            _response_rates(drawn.add_subplot(grid[place]), side)
    return drawn


def across_thresholds(request: PlotRequest) -> paper.PaperFigure:
    """The treatment's effect on each side of every threshold."""
    curves, outcome = _curves(request), request.claim.statistic.outcome
    if (rows := benefit.across_thresholds(curves, outcome)).empty:
        raise InputError("No threshold leaves enough patients in both arms.")
    caption = f"{request.caption} Bands are 95% intervals. {benefit.EXPLORATORY}"
    title = _title(curves, "Exploratory: the treatment's effect at each threshold of")
    drawn = paper.figure(title, caption, request.claim.release.mark, rows, (6.2, 5))
    axes = drawn.subplots()
    for is_met, side in rows.groupby("meet"):
        colour, label = paper.COLOURS[not is_met], call_text(curves.at(curves.start), is_met=is_met).rpartition(" ")[0]
        style = "o-" if is_met else "D--"
        axes.plot(side["threshold"], side["value"], style, color=colour, ms=4, label=paper.plain(f"{label} threshold"))
        axes.fill_between(side["threshold"], side["low"], side["high"], color=colour, alpha=0.12, lw=0)
    axes.axhline(1, label="No effect", **paper.GUIDE)
    axes.set_yscale("log", base=2)
    axes.yaxis.set_major_formatter(ticker.FormatStrFormatter("%.3g"))
    paper.tidy(axes, f"Threshold of {curves.score.label}", benefit.effect_title(curves.study, outcome), "best")
    return drawn


def forest(request: PlotRequest) -> paper.PaperFigure:
    """The figure in each subgroup, pooled and within them, with how far they differ."""
    pooled, release = _estimand(request).pooled, request.claim.release
    if not (group := pooled.study.group(request.by) if request.by else main_group(release, pooled.study)):
        groups = phrases.listing(pooled.study.groups, 12, "or")
        raise InputError(f"{request.by} is not a column of groups. Use {groups}.")
    plot, whole = forest_of(request.ledger, pooled, group), claim_of(request.ledger, pooled)
    lines = [
        paper.ForestLine(row.name, row.n, row.value, row.interval, row.text, row in plot.totals)
        for row in (*plot.subgroups[:MOST_SUBGROUPS], *plot.totals)
    ]
    notes = [replace(request, claim=whole).caption, plot.heterogeneity.sentence if plot.heterogeneity else ""]
    if len(plot.subgroups) > MOST_SUBGROUPS:
        notes.append(f"The {MOST_SUBGROUPS} largest subgroups are drawn.")
    title, no_effect = f"{plot.title}, by {plot.by}", reference(plot.statistic, whole.data)
    is_ratio = plot.statistic.scale.kind == "ratio"
    return paper.forest(title, " ".join(notes), release.mark, lines, plot.statistic.label, no_effect, is_ratio=is_ratio)
