"""A target, on the pages that serve every level."""

from gaia_core.audit.ledger import Claim
from gaia_core.trials.targets import predictor_in, predictors, targets
from gaia_core.ui import page
from gaia_core.ui.audit.section import Section
from gaia_core.ui.state.releases import View
from gaia_core.ui.trials.target import target_detail


def _detail(view: View, claim: Claim, id: str) -> None:
    rows, plotted = targets(view.release), predictor_in(view.release, claim.data.x)
    key = next(key for key, item in predictors(view.release).items() if item == plotted)
    page.link("cohort", "Open in the ORR plot, with its filters", "scatter_plot", target=id, predictor=key)
    target_detail(view, rows[rows["target_id"] == id].iloc[0], plotted)


SECTION = Section(
    _detail, lambda subject: page.link("cohort", "Its place in the ORR plot", "scatter_plot", target=subject.id)
)
