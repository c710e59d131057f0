"""The list of what this browser has uploaded."""

from datetime import UTC, datetime, timedelta

import streamlit as st
from markupsafe import Markup

from gaia_core.ui import page
from gaia_core.ui.state import releases, uploads
from gaia_core.ui.state.releases import View
from gaia_core.ui.state.uploads import Upload
from gaia_core.ui.studies import form
from gaia_core.ui.widgets import params, show


def _expiry(upload: Upload) -> str:
    """By the browser's clock, if it has told its zone."""
    behind = st.context.timezone_offset
    when = datetime.fromtimestamp(upload.expires, UTC) - timedelta(minutes=behind or 0)
    return f"{when.day} {when:%B at %H:%M}{' UTC' if behind is None else ''}"


def _opening(upload: Upload) -> tuple[str, Markup]:
    """What an upload is, and a link that opens it."""
    if not isinstance(upload.value, View):
        return "Drug prior", page.anchor("priors", upload.name, prior=upload.key)
    if upload.value.against:
        return "Predictions", page.anchor("compare", upload.name, release=upload.key)
    if upload.value.draft:
        return "Study", page.anchor("study", upload.name, release=upload.key)
    return "Release", page.anchor("home", upload.name, release=upload.key)


def remove(key: str) -> None:
    """Forget an upload, and take it out of the view."""
    form.forget(key)
    releases.remove_upload(key)
    params.put(**{name: None for name, values in params.everything().items() if key in values})


def shelf() -> None:
    """This browser's uploads, each with its expiry and a way to remove it."""
    kept = uploads.mine()
    for upload in kept.values():
        kind, link = _opening(upload)
        with st.container(horizontal=True, vertical_alignment="center", wrap=False, key=f"kept_{upload.key}"):
            about = f"{kind}. Expires on {_expiry(upload)}."
            show.say(Markup('{} <span class="gx-note">{}</span>').format(link, about))
            if isinstance(upload.value, View):
                form.edit_link(upload.value)
            name = f"remove_{upload.key}"
            st.button("Remove", name, icon=":material/delete:", type="tertiary", on_click=remove, args=(upload.key,))
    show.note(
        f"{len(kept)} of at most {uploads.MOST_EACH}." if kept else "This browser has none.",
        uploads.GONE,
        "A restart of the server forgets them too, so download a release as a zip to keep it.",
    )
