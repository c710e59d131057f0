"""What a submitter starts from: the datasets, a template of their sample ids, and their expression."""

import logging
import threading
from collections.abc import Callable
from functools import lru_cache, partial
from weakref import WeakSet

import streamlit as st

from gaia_core import settings
from gaia_core.embeddings.suite import export
from gaia_core.embeddings.suite.folder import Suite
from gaia_core.errors import InputError
from gaia_core.files.spreadsheet import to_csv
from gaia_core.text import markup, phrases
from gaia_core.ui.embeddings.snapshots import Snapshot
from gaia_core.ui.widgets import show

_TITLES = {"dataset_id": "Dataset", "rows": "Rows of expression", "scale": "Values"}

_bundling = threading.Lock()
_unfit: WeakSet[Suite] = WeakSet()  # suites whose expression turned out not to be fit to give out


def datasets(snapshot: Snapshot) -> None:
    """Nothing here names a task, so that no dataset stands beside its disease."""
    try:
        listed = snapshot.get(export.dataset_table, snapshot.suite)
        template = snapshot.get(export.sample_table, snapshot.suite)
    except InputError as error:  # it may name the host's files
        logging.getLogger(__name__).error("The suite's samples cannot be listed: %s", error)
        show.alert("The samples of this suite cannot be listed here. Ask the host for them and for their expression.")
        return
    filled = listed.loc[:, (listed != "").any()].replace("", phrases.MISSING)
    show.facts([_TITLES.get(name, phrases.label(name)) for name in filled], filled.itertuples(index=False))
    built_in = snapshot.benchmark.built_in
    may_share = bool(built_in or settings.current().share_expression)
    is_shared = may_share and snapshot.suite.has_expression and snapshot.suite not in _unfit
    with st.container(horizontal=True):
        _button(snapshot, "Template of sample ids", partial(to_csv, template), "template.csv")
        if is_shared:
            _button(snapshot, "Expression of every dataset", partial(_bundle, snapshot.suite), "expression.zip")
        if built_in and built_in.trial_submission:
            trial = snapshot.suite.folder / built_in.trial_submission
            _button(snapshot, "A submission to try", trial.read_bytes, "submission.csv")
    if built_in and not snapshot.suite.has_expression:
        show.note("This suite comes without expression. Its source is", markup.link(built_in.url, built_in.url))
    elif not is_shared:
        show.note("The expression is not offered here. Ask the host for it.")


def _button(snapshot: Snapshot, label: str, make: Callable[[], bytes], file: str) -> None:
    name = "_".join(filter(None, (snapshot.mark, file)))
    key = f"download_{file.partition('.')[0]}"
    st.download_button(label, make, name, key=key, on_click="ignore", icon=":material/download:")


def _bundle(suite: Suite) -> bytes:
    """One bundle is made at a time, and the last is kept, however many visitors ask."""
    try:
        with _bundling:
            return _last_bundle(suite)
    except InputError:  # Streamlit logs why for the host, and tells the visitor only that it failed
        _unfit.add(suite)
        raise


_last_bundle = lru_cache(maxsize=1)(export.bundle)
