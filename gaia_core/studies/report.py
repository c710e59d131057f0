"""A study's part of the report: its answer, rankings and subgroups, and the curves of every declared threshold."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

from markupsafe import Markup

from gaia_core.audit.ledger import Ledger
from gaia_core.metrics.declared import STATISTICS, statistics_of
from gaia_core.metrics.outcomes import RESPONSE, SURVIVAL
from gaia_core.metrics.scores import call_text
from gaia_core.plots.canvas import Canvas
from gaia_core.plots.offline import fill
from gaia_core.release.study import Score, Study
from gaia_core.studies import answer, benefit, reading, subgroups, survival
from gaia_core.studies.charts import curves as curve_charts
from gaia_core.studies.charts import effects, heatmap
from gaia_core.studies.charts import ranking as charts
from gaia_core.studies.curves import OF_CALLS, Curves
from gaia_core.studies.forest import forest_of, with_interval
from gaia_core.studies.ids import Estimand
from gaia_core.studies.patients import patients_of
from gaia_core.studies.ranking import ranking_of

MOST_GROUPS = 4  # columns that get a forest plot
MOST_DRAWN = 40  # thresholds that get curves
MOST_UNFOLDED = 3  # and whose curves are open at first
WIDE, NARROW = 780, 390  # pixels


@dataclass(frozen=True)
class _Split:
    """One score at one threshold: each picture with its caption."""

    title: str
    origin: str
    pictures: list[tuple[Markup, str]]


def sections(ledger: Ledger, canvas: Canvas) -> Markup:
    """A section for each of the release's studies."""
    studies = ledger.release.manifest.studies
    return Markup().join(fill("studies/report.html", **_parts(ledger, study, canvas)) for study in studies)


def _leading(study: Study) -> list[Estimand]:
    """The first score's main figure on each type of outcome."""
    statistics: dict[object, str] = {}
    for statistic in statistics_of(study).values():
        statistics.setdefault(statistic.outcome, statistic.id)
    return [Estimand(study, study.scores[0], statistic) for statistic in statistics.values()]


def _parts(ledger: Ledger, study: Study, canvas: Canvas) -> dict[str, Any]:
    mark, patients, leading = ledger.release.mark, patients_of(ledger.release, study), _leading(study)
    has_one_column = len({score.column for score in study.scores}) == 1
    ranked = [estimand for estimand in leading if not (estimand.definition.compares_arms and has_one_column)]
    rankings = [ranking_of(ledger, estimand) for estimand in ranked]
    main = subgroups.main_group(ledger.release, study) if study.groups else ""
    groups = sorted((group for group in study.groups if patients.subgroups[group]), key=lambda group: group != main)
    groups = [group for group in groups if group != study.arm]
    forests = [forest_of(ledger, leading[0], group) for group in groups[:MOST_GROUPS]]
    declared = [score for score in study.scores if score.threshold is not None]
    drawn = list(dict.fromkeys([study.scores[0], *declared]))
    answers = [answer.headline(ledger, estimand, None) for estimand in leading if estimand.definition.compares_arms]
    return {
        "study": study,
        "mark": mark,
        "answers": [*answers, *filter(None, (answer.adjustment(ledger, estimand) for estimand in leading))],
        "summary": patients.summary(),
        "reported": subgroups.reported_summary(ledger, study),
        "rankings": [(ranking, canvas.draw(charts.ranking(ranking, mark), WIDE)) for ranking in rankings],
        "heatmap": _heatmap(ledger, leading[0], groups[0], canvas) if groups and not has_one_column else None,
        "forests": [(forest, canvas.draw(charts.forest(forest, mark), WIDE)) for forest in forests],
        "other_groups": [study.title_of(group) for group in groups[MOST_GROUPS:]],
        "thresholds": [_thresholds(ledger, study, declared, ids) for ids in _threshold_statistics(study)]
        if declared
        else [],
        "splits": [_split(ledger, leading, score, canvas) for score in drawn[:MOST_DRAWN]],
        "undrawn": len(drawn[MOST_DRAWN:]),
        "most_unfolded": MOST_UNFOLDED if len(drawn) <= MOST_UNFOLDED and not study.arm else 1,
        "roles": (reading.HEADERS, reading.roles(patients)),
    }


def _heatmap(ledger: Ledger, estimand: Estimand, group: str, canvas: Canvas) -> tuple[Markup, str]:
    cells = subgroups.by_subgroup(ledger, estimand.study, estimand.statistic, group)
    statistic = subgroups.claim_of(ledger, estimand).statistic
    drawn = heatmap.heatmap(cells, statistic, mark=ledger.release.mark)
    legend = f"{heatmap.legend(cells, statistic)} {subgroups.perfect_score_warning(cells, statistic)}"
    return canvas.draw(drawn, 960), f"{statistic.title} of each score by {estimand.study.title_of(group)}. {legend}"


def _threshold_statistics(study: Study) -> Iterator[list[str]]:
    """The columns of each table of thresholds."""
    for outcome in (SURVIVAL, RESPONSE) if study.arm else ():
        if outcome.headers(study):
            yield [id for id, item in statistics_of(study).items() if item.compares_arms and item.outcome is outcome]
    if study.has_response:
        yield list(OF_CALLS)
    if study.time and not study.arm:
        yield ["hr_high", "logrank_p"]


def _thresholds(ledger: Ledger, study: Study, scores: list[Score], ids: list[str]) -> tuple[list[str], list[list[str]]]:
    rows = []
    for score in scores:
        claims = [subgroups.claim_of(ledger, Estimand(study, score, id)) for id in ids]
        cells = (
            "no value"
            if claim.value is None
            else with_interval(claim.statistic, claim.value, subgroups.interval_of(claim))
            for claim in claims
        )
        rows.append([call_text(score), f"{claims[0].n:,}", *cells])
    return ["Threshold", "n", *(STATISTICS[id].title for id in ids)], rows


def _split(ledger: Ledger, leading: list[Estimand], score: Score, canvas: Canvas) -> _Split | None:
    estimands = [replace(estimand, score=score) for estimand in leading]
    curves = Curves(ledger, estimands[0], estimands[0].study.scores[0].name)
    if not curves.span:
        return None
    pictures: list[tuple[Markup, str]] = []
    for estimand in estimands:
        if estimand.definition.compares_arms:
            pictures += _by_arm(curves, estimand, canvas)
    if curves.study.has_response and not curves.no_response:
        pictures += _of_response(curves, canvas)
    if curves.study.time and not curves.study.arm and (split := survival.by_threshold(curves, curves.start)).curves:
        pictures.append((canvas.draw(effects.kaplan_meier(split, ledger.release.mark), WIDE), split.sentence))
    return _Split(call_text(curves.at(curves.start)), f"{curves.origin(curves.start)} {score.note}", pictures)


def _of_response(curves: Curves, canvas: Canvas) -> Iterator[tuple[Markup, str]]:
    calls, mark = curves.calls(curves.start), curves.ledger.release.mark
    yield (
        canvas.draw(curve_charts.roc(curves, calls.on_roc, mark), NARROW),
        f"A diamond marks the threshold. {calls.sentence}",
    )
    if curves.score == curves.study.scores[0]:
        precision = curve_charts.precision_recall(curves, calls.on_precision, mark)
        yield canvas.draw(precision, NARROW), f"AP is average precision. The response rate is {curves.rate:.3f}."
    if curves.score.probability:
        yield canvas.draw(curve_charts.calibration(curves, mark), NARROW), curves.calibration_sentence


def _by_arm(curves: Curves, estimand: Estimand, canvas: Canvas) -> Iterator[tuple[Markup, str]]:
    outcome, mark = estimand.definition.outcome, curves.ledger.release.mark
    for side in benefit.benefit_of(curves, outcome, curves.start).sides:
        if side.effect.n:
            caption = side.survival.sentence if side.survival else side.effect.remark
            yield canvas.draw(effects.by_arm(side, mark), NARROW), f"With {side.name}. {caption}"
    if curves.score == curves.study.scores[0] and len(rows := benefit.across_thresholds(curves, outcome)):
        drawn = effects.across_thresholds(
            rows, curves.score, benefit.effect_title(curves.study, outcome), curves.start, mark
        )
        yield canvas.draw(drawn, WIDE), benefit.EXPLORATORY
