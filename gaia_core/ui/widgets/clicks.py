"""Keeping charts and tables clickable.

The browser holds on to what was last clicked, and reports a click only if it differs from that. So once the view has
moved on, by Back or by any other control, the widget must be made to forget.
"""

import streamlit as st

from gaia_core.ui.widgets import params


def record(key: str) -> None:
    """Note the view that a click on this widget led to. Call it after the click's own work."""
    st.session_state[f"{key}_led_to"] = params.everything()


def is_outdated(key: str) -> bool:
    """Whether the view has moved on since the widget's last click. This is true once for each click."""
    if st.session_state.get(f"{key}_led_to") in (None, params.everything()):
        return False
    del st.session_state[f"{key}_led_to"]
    return True


def revision(key: str) -> int:
    """A number that rises whenever the widget's last click is outdated, and so can give it a new identity."""
    number: int = st.session_state.get(f"{key}_revision", 0)
    if is_outdated(key):
        number += 1
    st.session_state[f"{key}_revision"] = number
    return number
