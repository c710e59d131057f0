"""The kinds of figure for a paper that a study's claims have."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from gaia_core.audit.ledger import Claim
from gaia_core.audit.plot_kind import PlotKind, PlotRequest
from gaia_core.metrics.outcomes import RESPONSE, SURVIVAL
from gaia_core.metrics.scores import PROBABILITY
from gaia_core.studies.ids import Estimand

if TYPE_CHECKING:
    from gaia_core.plots.paper import PaperFigure


def _of_studies(holds: Callable[[Estimand], object]) -> Callable[[Claim], bool]:
    return lambda claim: isinstance(claim.declared.of, Estimand) and bool(holds(claim.declared.of))


def _drawn_by(pick: Callable[[Any], Any]) -> Callable[[PlotRequest], "PaperFigure"]:
    """`pick` takes a function from the module that draws, which is imported only then."""

    def draw(request: PlotRequest) -> "PaperFigure":
        from gaia_core.studies.charts import paper

        return pick(paper)(request)

    return draw


_has_response = _of_studies(lambda of: of.study.has_response)
_compares_arms = _of_studies(lambda of: of.definition.compares_arms)

KINDS = (
    PlotKind(
        "arms",
        "Each arm's outcome",
        _drawn_by(lambda paper: paper.arms),
        _compares_arms,
        _compares_arms,
        ("threshold",),
    ),
    PlotKind(
        "calibration",
        "Calibration",
        _drawn_by(lambda paper: paper.calibration),
        _of_studies(lambda of: of.study.has_response and of.score.probability),
        _of_studies(lambda of: of.definition.form is PROBABILITY),
    ),
    PlotKind(
        "roc",
        "ROC curve",
        _drawn_by(lambda paper: paper.roc),
        _has_response,
        _of_studies(lambda of: of.definition.outcome is RESPONSE),
    ),
    PlotKind(
        "survival",
        "Survival curves",
        _drawn_by(lambda paper: paper.survival),
        _of_studies(lambda of: of.study.time),
        _of_studies(lambda of: of.definition.outcome is SURVIVAL),
        ("threshold",),
    ),
    PlotKind("precision", "Precision–recall curve", _drawn_by(lambda paper: paper.precision_recall), _has_response),
    PlotKind(
        "thresholds", "Effect across thresholds", _drawn_by(lambda paper: paper.across_thresholds), _compares_arms
    ),
    PlotKind(
        "forest",
        "Forest plot",
        _drawn_by(lambda paper: paper.forest),
        _of_studies(lambda of: of.study.groups),
        takes=("by",),
    ),
)
