"""Where a release's rows came from."""

from collections.abc import Iterable

import streamlit as st
from markupsafe import Markup

from gaia_core.release.manifest import Origin
from gaia_core.text import phrases
from gaia_core.text.markup import link
from gaia_core.ui.state.releases import View
from gaia_core.ui.widgets import show

MOST_OPEN = 25  # files that are listed unasked


def sources(view: View) -> None:
    """Where the release came from, and its terms."""
    manifest = view.release.manifest
    show.heading("Sources")
    source = link(manifest.source or phrases.MISSING, manifest.source)
    show.say(Markup("Source: {}.").format(source), f"Licence: {manifest.license or phrases.MISSING}")
    show.bullets(f"Our inference: {item.text}" for item in manifest.inferences)
    if len(manifest.origins) > MOST_OPEN:
        with st.expander(phrases.count(len({origin.sha256 for origin in manifest.origins}), "file")):
            origins(manifest.origins)
    else:
        origins(manifest.origins)


def origins(listed: Iterable[Origin]) -> None:
    """Files, with their commits and hashes."""
    code = Markup("<code>{}</code>")
    files = {origin.sha256: origin for origin in listed}.values()
    cells = (
        (
            link(item.file.rpartition("/")[2], item.url),
            Markup("{} {}").format(code.format(item.commit[:7]), item.note),
            code.format(item.sha256),
        )
        for item in files
    )
    show.facts(("File", "Commit", "SHA-256"), cells)
