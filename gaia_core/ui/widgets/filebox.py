"""An upload box that hands its files over and empties, so that a form can keep them beyond its page."""

from collections.abc import Callable, Iterable

import streamlit as st
from streamlit.runtime.memory_uploaded_file_manager import MemoryUploadedFileManager
from streamlit.runtime.scriptrunner import get_script_run_ctx
from streamlit.runtime.uploaded_file_manager import UploadedFile

from gaia_core.errors import InputError
from gaia_core.files.source import MAX_BYTES, MB, Source
from gaia_core.text.markup import markdown
from gaia_core.ui.widgets import show


def free(file: UploadedFile) -> None:
    """Drop Streamlit's own copy of a file, which it would keep until the tab closes."""
    context = get_script_run_ctx()
    if context and isinstance(files := context.uploaded_file_mgr, MemoryUploadedFileManager):
        files.remove_file(context.session_id, file.file_id)


def box(label: str, key: str, take: Callable[[list[Source]], None], *, several: bool = False, help: str = "") -> None:
    """`take` gets the files as they arrive. An `InputError` from it is shown."""
    state = st.session_state
    turn = state.get(f"{key}_turn", 0)
    widget = f"{key}_{turn}" if turn else key

    def arrived() -> None:
        files = (state[widget] if several else [state[widget]] if state[widget] else None) or []
        try:
            if files:
                take([Source(file.name, file.getvalue()) for file in files])
        except InputError as error:
            state[f"{key}_refusal"] = str(error)
        state[f"{key}_turn"] = turn + 1
        for file in files:
            free(file)

    limit = MAX_BYTES // MB
    st.file_uploader(label, None, several, widget, help or None, arrived, max_upload_size=limit)
    show.alert(state.pop(f"{key}_refusal", ""), "error")


def held(names: Iterable[str], key: str, remove: Callable[[str], None]) -> None:
    """A button for each file that a form holds, which takes it away."""
    if names := list(names):
        with st.container(horizontal=True, gap="xsmall"):
            for name in names:
                label = markdown(f"Close {name}")
                st.button(label, f"{key}_close_{name}", icon=":material/close:", on_click=remove, args=(name,))
