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
    """A page as a deep link opens it. `uploads` are the visitor's own releases, by id."""
    background.PATIENCE = 2400  # no browser is there to ask again
    app = AppTest.from_function(_script, args=(name,), default_timeout=120)
    app.query_params.update(query)
    app.session_state["browser"] = owner = identity.new()
    kept.shelf._kept = {owner: {key: _upload(key, release) for key, release in (uploads or {}).items()}}
    with patch.object(BidiComponentManager, "discover_and_register_components"):  # slower than a page, and we use none
        app.run()
    assert not app.exception, app.exception[0].stack_trace
    return app


def text(app):
    """What a reader sees of the page's prose, figures and small tables."""
    body = re.sub(r"</?(abbr|b|a|span|code)\b[^>]*>", "", " ".join(element.proto.body for element in app.get("html")))
    return " ".join(html.unescape(re.sub(r"<[^>]+>", " ", body)).split())
