"""Running a page without a browser."""

import html
import math
import re
from unittest.mock import patch

from streamlit.components.v2.component_manager import BidiComponentManager
from streamlit.testing.v1 import AppTest

from gaia_core.ui.state import background, identity
from gaia_core.ui.state import uploads as kept
from gaia_core.ui.state.releases import View


def _script(name):
    import streamlit as st

    from gaia_core.ui import site

    st.navigation([st.Page(site.script(n), url_path=n, default=n == name) for n in site.PAGES]).run()


def _upload(key, release):
    return kept.Upload(key, release.name, View(key, release), 0, math.inf)


def open_page(name, uploads=None, **query):
    """A page as a deep link opens it in a new browser. `uploads` are the visitor's own releases, by id."""
    owner = identity.new()
    kept.shelf._kept = {owner: {key: _upload(key, release) for key, release in (uploads or {}).items()}}
    return _open(name, owner, query)


def open_again(app, name, **query):
    """A page in the same browser as `app`, as after a reload: only what the server keeps for the browser is left."""
    return _open(name, app.session_state["browser"], query)


def _open(name, owner, query):
    background.PATIENCE = 2400  # no browser is there to ask again
    app = AppTest.from_function(_script, args=(name,), default_timeout=120)
    app.query_params.update(query)
    app.session_state["browser"] = owner
    with patch.object(BidiComponentManager, "discover_and_register_components"):  # slower than a page, and we use none
        app.run()
    assert not app.exception, app.exception[0].stack_trace
    return app


def control(app, label, nth=0):
    """The widget that has this label."""
    kinds = ("selectbox", "multiselect", "text_input", "radio", "checkbox", "button", "file_uploader")
    assert not app.exception, app.exception[0].stack_trace
    widgets = [widget for kind in kinds for widget in app.get(kind)]
    return [widget for widget in widgets if widget.label.replace("\\", "").startswith(label)][nth]


def send(app, files, box=""):
    """Put files, by name, in the upload box of that label. Each is a frame, text or bytes."""
    contents = {name: rows.to_csv(index=False) if hasattr(rows, "to_csv") else rows for name, rows in files.items()}
    sent = [(name, data.encode() if isinstance(data, str) else data, "text/csv") for name, data in contents.items()]
    uploader = next(widget for widget in app.file_uploader if widget.label.startswith(box))
    uploader.set_value(sent if uploader.accept_multiple_files else sent[0]).run()
    assert not app.exception, app.exception[0].stack_trace
    return app


def uploaded(app):
    """The browser's releases, by id."""
    return {key: upload.value.release for key, upload in kept.shelf.of(app.session_state["browser"]).items()}


def text(app):
    """What a reader sees of the page's prose, figures and small tables."""
    body = re.sub(r"</?(abbr|b|a|span|code)\b[^>]*>", "", " ".join(element.proto.body for element in app.get("html")))
    return " ".join(html.unescape(re.sub(r"<[^>]+>", " ", body)).split())
