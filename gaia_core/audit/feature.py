"""What a feature declares. `gaia_core.features` lists each one, and shared code knows them from there alone."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from markupsafe import Markup

from gaia_core.audit.ledger import Claim, Ledger
from gaia_core.audit.level import Level
from gaia_core.audit.plot_kind import PlotKind
from gaia_core.audit.stress.finding import FeatureTest
from gaia_core.files.schema import Table
from gaia_core.release.recognition import Recognition

if TYPE_CHECKING:
    import plotly.graph_objects as go

    from gaia_core.plots.canvas import Canvas

ReportPart = Callable[[Ledger, "Canvas"], Markup]


def _no_part(ledger: Ledger, canvas: "Canvas") -> Markup:
    return Markup()


@dataclass(frozen=True, eq=False)
class Feature:
    """Charts are slow to import, so the functions that draw import them when they are called."""

    level: Level
    picture: Callable[[Claim], "go.Figure"]  # a plot whose points are the rows that enter a claim
    tables: tuple[Table, ...] = ()  # those of Gaia's package
    optional_tables: tuple[Table, ...] = ()
    recognition: Recognition = field(default_factory=Recognition)
    stress_tests: tuple[FeatureTest, ...] = ()
    plots: tuple[PlotKind, ...] = ()
    report_findings: ReportPart = _no_part  # stands before the report's ledger
    report_sources: ReportPart = _no_part
