"""The parts of /study under its ranking, and the way down to each."""

import streamlit as st
from markupsafe import Markup

from gaia_core.release.study import Study
from gaia_core.ui.widgets import show


def contents(study: Study) -> None:
    """A link to each part that this study has."""
    parts = {
        "subgroups": ("Subgroups", study.groups),
        "curves": ("ROC and other curves", study.has_response),
        "survival": ("Survival", study.time),
        "patients": ("Patients", True),
    }
    link = Markup('<a class="gx-jump" href="#study-{}">{}</a>')
    show.note("Below:", Markup(" · ").join(link.format(id, name) for id, (name, has) in parts.items() if has))


def heading(id: str, text: str, level: int = 2) -> None:
    """The heading that a link of `contents` leads to."""
    st.html(Markup('<h{0} id="study-{1}" class="gx-answer">{2}</h{0}>').format(level, id, text))
