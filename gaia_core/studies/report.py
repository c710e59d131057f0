"""A study's part of the report: its ranking, its subgroups, its first score's curves, and how its table was read."""

from collections.abc import Callable, Iterator
from typing import Any

import plotly.graph_objects as go
from markupsafe import Markup

from gaia_core.audit.ledger import Ledger
from gaia_core.metrics.declared import statistics_of
from gaia_core.plots.offline import fill
from gaia_core.plots.vega import Spec
from gaia_core.release.study import Study
from gaia_core.studies import reading, subgroups
from gaia_core.studies.charts import curves as curve_charts
from gaia_core.studies.charts import heatmap
from gaia_core.studies.charts import ranking as charts
from gaia_core.studies.curves import Curves
from gaia_core.studies.ids import Figure
from gaia_core.studies.patients import patients_of
from gaia_core.studies.ranking import ranking_of

MOST_GROUPS = 4  # columns that get a forest plot
WIDE, NARROW = 780, 390  # pixels

Draw = Callable[[go.Figure | Spec, int], Markup]  # a chart and its width, as HTML


def sections(ledger: Ledger, draw: Draw) -> Markup:
    """A section for each of the release's studies."""
    studies = ledger.release.manifest.studies
    return Markup().join(fill("studies/report.html", **_parts(ledger, study, draw)) for study in studies)


def _parts(ledger: Ledger, study: Study, draw: Draw) -> dict[str, Any]:
    mark, patients = ledger.release.mark, patients_of(ledger.release, study)
    leading: dict[object, str] = {}  # the first statistic of each kind of outcome
    for statistic in statistics_of(study).values():
        leading.setdefault(statistic.outcome, statistic.id)
    figures = [Figure(study, study.scores[0], statistic) for statistic in leading.values()]
    rankings = [ranking_of(ledger, figure) for figure in figures]
    main = subgroups.main_group(ledger.release, study) if study.groups else ""
    groups = sorted((group for group in study.groups if patients.subgroups[group]), key=lambda group: group != main)
    forests = {group: subgroups.forest_of(ledger, figures[0], group) for group in groups[:MOST_GROUPS]}
    curves = Curves(ledger, figures[0])
    return {
        "study": study,
        "mark": mark,
        "summary": patients.summary(),
        "reported": subgroups.reported_summary(ledger, study),
        "rankings": [(found, draw(charts.ranking(found, mark), WIDE)) for found in rankings],
        "heatmap": _heatmap(ledger, figures[0], groups[0], draw) if groups and len(study.scores) > 1 else None,
        "forests": [(group, found, draw(charts.forest(found, mark), WIDE)) for group, found in forests.items()],
        "other_groups": groups[MOST_GROUPS:],
        "threshold": curves.origin(curves.start) if curves.span else "",
        "curves": list(_curves(curves, study, mark, draw)),
        "roles": (reading.HEADERS, reading.roles(patients)),
    }


def _heatmap(ledger: Ledger, figure: Figure, group: str, draw: Draw) -> tuple[Markup, str]:
    cells = subgroups.by_subgroup(ledger, figure.study, figure.statistic, group)
    statistic = subgroups.claim_of(ledger, figure).statistic
    drawn = heatmap.heatmap(cells, statistic, mark=ledger.release.mark)
    legend = f"{heatmap.legend(cells, statistic)} {subgroups.perfect_score_warning(cells, statistic)}"
    return draw(drawn, 960), f"{figure.definition.title} of each score by {group}. {legend}"


def _curves(curves: Curves, study: Study, mark: str, draw: Draw) -> Iterator[tuple[Markup, str]]:
    """Each picture with its caption."""
    if not curves.span:
        return
    if study.has_response and not curves.no_response:
        for key, (_, figure) in curve_charts.of_response(curves, curves.start, mark).items():
            yield draw(figure, NARROW), " ".join(curves.captions[key][1:])
    if study.time and (arms := curves.arms(curves.start)).curves:
        yield draw(curve_charts.kaplan_meier(arms, mark), WIDE), arms.sentence
