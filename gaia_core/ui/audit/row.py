"""Which part of the dashboard explains a row of each level."""

from gaia_core.ui.audit.section import Section
from gaia_core.ui.biology import row as biology
from gaia_core.ui.studies import row as studies
from gaia_core.ui.tissue import row as tissue
from gaia_core.ui.trials import row as trials

_SECTIONS = {"cohort": trials.SECTION, "patient": tissue.SECTION, "biology": biology.SECTION, "study": studies.SECTION}
_PLAIN = Section(detail=lambda view, claim, id: None, onward=lambda subject: None)


def section(level: str) -> Section:
    """The section of a level. One that has no page of its own shows a row's columns alone."""
    return _SECTIONS.get(level, _PLAIN)
