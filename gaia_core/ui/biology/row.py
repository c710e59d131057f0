"""A BiologyBench row, on the pages that serve every level."""

from gaia_core.audit.ledger import Claim
from gaia_core.biology.browse import statements_of
from gaia_core.ui import page
from gaia_core.ui.audit.section import Section
from gaia_core.ui.biology.statement import statement_detail
from gaia_core.ui.state.releases import View
from gaia_core.ui.widgets import show


def _link(id: str) -> None:
    page.link("biology", "Open in BiologyBench", "biotech", row=id)


def _detail(view: View, claim: Claim, id: str) -> None:
    if id in view.get(statements_of).ids:
        _link(id)
        statement_detail(view, id)
    else:
        show.say("The release has gene counts for this row, but not its statement.")


SECTION = Section(_detail, lambda subject: _link(subject.id))
