"""Runs that a timer asked for.

A busy browser's timer sends the widgets' values from before the last click. Streamlit takes them for changes, and calls
their callbacks, which would undo that click.
"""

import streamlit as st
from streamlit.runtime.scriptrunner_utils.script_run_context import ThreadState, get_script_run_ctx


def mark() -> None:
    """Call this in a fragment that a timer runs, and that has no widget."""
    st.session_state.setdefault("polls", set()).add(ThreadState.get().fragment_id)


def is_poll() -> bool:
    """Whether this run is of such fragments alone, so that the reader has done nothing."""
    context = get_script_run_ctx()
    fragments = context.fragment_ids_this_run if context else None
    return bool(fragments and st.session_state.get("polls", set()).issuperset(fragments))
