"""Taking a visitor's file, and showing what came of it: its receipt, or all that is wrong with it."""

from collections.abc import Callable, Iterable, Sequence
from inspect import signature

import pandas as pd
import streamlit as st

from gaia_core.errors import Ambiguous, InputError
from gaia_core.features import LABELS
from gaia_core.files.receipt import Receipt
from gaia_core.files.source import MAX_BYTES, MB, Source
from gaia_core.text import phrases
from gaia_core.text.markup import markdown
from gaia_core.ui.widgets import show, tables

MOST_LISTED = 10  # problems or notices on screen
MOST_RECEIPTS = 40


def _first(lines: Sequence[object]) -> str:
    more = [f"… and {len(lines) - MOST_LISTED:,} more."] if len(lines) > MOST_LISTED else []
    return "\n".join([*map(str, lines[:MOST_LISTED]), *more])


def refusal(error: InputError, name: str = "errors") -> None:
    """The first problems, and a download of them all under this `name`."""
    show.alert(_first(error.problems), "error")
    if len(error.problems) > 1 or error.problems[0].line:
        cells = [(item.file, item.line, item.column, item.message) for item in error.problems]
        rows = pd.DataFrame(cells, columns=["file", "line", "column", "problem"]).astype({"line": "Int64"})
        tables.download(rows, name, label=f"Download {phrases.count(len(rows), 'error')}")


def ask(error: Ambiguous, key: str, settle: Callable[[str], None]) -> None:
    """Name the readings that fit, and offer them in place of the last sentence, which is for a command's user."""
    key = f"{key}_{error.setting}"
    show.alert(f"{str(error).rpartition('. ')[0] or str(error).rstrip('.')}.", "error")
    st.selectbox(
        phrases.label(error.setting),
        error.options,
        None,
        key=key,
        placeholder="Choose which is meant",
        on_change=lambda: settle(st.session_state[key]),
    )


def one_file(label: str, key: str, take: Callable[..., None]) -> None:
    """An upload box whose file goes to `take(source)`, and is emptied once that succeeds.

    An `InputError` is shown. Where two readings fit, the visitor picks one: `take` gets a sheet in the source, and
    any other choice as a keyword argument.
    """
    turn, state = st.session_state.get(f"{key}_turn", 0), st.session_state
    box = f"{key}_{turn}" if turn else key

    def attempt(**settled: str) -> None:
        state[f"{key}_error"], state[f"{key}_settled"] = None, settled
        try:
            if file := state[box]:
                choices = {name: choice for name, choice in settled.items() if name != "sheet"}
                take(Source(file.name, file.getvalue(), settled.get("sheet", "")), **choices)
                state[f"{key}_turn"] = turn + 1
        except InputError as error:
            state[f"{key}_error"] = error.with_traceback(None)

    file = st.file_uploader(label, key=box, on_change=attempt, max_upload_size=MAX_BYTES // MB)
    if not (file and (error := state.get(f"{key}_error"))):
        return
    if isinstance(error, Ambiguous) and error.options and error.setting in ("sheet", *signature(take).parameters):
        ask(error, box, lambda choice: attempt(**state[f"{key}_settled"] | {error.setting: choice}))
    else:
        refusal(error, f"{key}_errors")


def notices(texts: Iterable[str]) -> None:
    """What was unusual in a file, which is shown unasked."""
    texts = list(dict.fromkeys(texts))
    show.alert(_first(texts), "warning")
    if len(texts) > MOST_LISTED:
        with st.expander(f"All {len(texts):,} notices"):
            show.bullets(texts[: tables.MOST_ROWS])


def receipts(read: Sequence[Receipt], other_notices: Iterable[str] = ()) -> None:
    """What was unusual, and then a line for each file that opens to show how it was read."""
    notices([*other_notices, *(notice for receipt in read for notice in receipt.notices)])
    for receipt in read[:MOST_RECEIPTS]:
        with st.expander(markdown(receipt.headline), icon=":material/receipt_long:", type="compact"):
            taken = ((theirs, LABELS.label(ours)) for ours, theirs in receipt.columns.items())
            show.facts(("Column in the file", "Read as"), taken)
            others = f"Not used in any figure: {phrases.listing(receipt.other_columns, 20)}."
            show.note(others if receipt.other_columns else "", *map(phrases.capital, receipt.details))
    if len(read) > MOST_RECEIPTS:
        show.note(f"{phrases.count(len(read) - MOST_RECEIPTS, 'more file')} read.")
