"""Whole releases and reports as downloads. Each is made only when its button is pressed."""

from collections.abc import Callable

import streamlit as st

from gaia_core.errors import InputError
from gaia_core.files.schema import fold
from gaia_core.progress import Cancelled
from gaia_core.release.reference import templates
from gaia_core.release.writer import release_files, zip_bytes
from gaia_core.ui.state import background, uploads
from gaia_core.ui.state.releases import View


def _button(label: str, make: Callable[[], bytes], name: str) -> None:
    st.download_button(label, make, name, on_click="ignore", icon=":material/download:")


def report(view: View) -> None:
    """A button for the evidence report."""

    owner = uploads.owner()

    def make() -> bytes:
        from gaia_core.audit.report.evidence import evidence_report

        job = background.start(owner, view.gone, evidence_report, view.release)
        if isinstance(job.future.exception(), Cancelled):
            raise InputError("The upload was removed before its report was ready.")
        return job.future.result().encode()

    _button("Evidence report", make, f"{fold(view.release.label)}_report.html")


def release(view: View) -> None:
    """A button for the release as a zip."""
    _button("This release as a zip", lambda: zip_bytes(release_files(view.release)), f"{fold(view.release.label)}.zip")


def blank_tables() -> None:
    """A button for a template of every table."""
    _button("Templates of every table", lambda: zip_bytes(templates()), "templates.zip")
