"""A timer's run repeats old values, which must not undo a click."""

import pytest
from streamlit.testing.v1 import AppTest


def script(others, is_timed):
    import streamlit as st
    from streamlit.runtime.scriptrunner_utils.script_run_context import get_script_run_ctx

    from gaia_core.ui.state import polling
    from gaia_core.ui.widgets import params

    st.fragment(polling.mark)()
    context = get_script_run_ctx()
    context.fragment_ids_this_run = [*st.session_state["polls"], *others] if is_timed else others
    params.put(subgroup="old")
    context.fragment_ids_this_run = None
    st.text(params.get("subgroup"))


@pytest.mark.parametrize(
    ("others", "is_timed", "expected"),
    [([], True, "new"), ([], False, "old"), (["part"], False, "old"), (["part"], True, "old")],
)
def test_only_a_poll_alone_cannot_change_the_view(others, is_timed, expected):
    app = AppTest.from_function(script, args=(others, is_timed), default_timeout=60)
    app.query_params["subgroup"] = "new"
    assert app.run().text[0].value == expected
