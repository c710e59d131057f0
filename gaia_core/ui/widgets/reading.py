"""Taking a visitor's file, and showing what came of it: its receipt, or all that is wrong with it."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import TypeVar

import pandas as pd
import streamlit as st

from gaia_core.errors import InputError, Question, reworded
from gaia_core.features import LABELS
from gaia_core.files.asking import Answers
from gaia_core.files.receipt import Receipt
from gaia_core.files.source import MAX_BYTES, MB, Source
from gaia_core.text import phrases
from gaia_core.text.markup import markdown
from gaia_core.ui.widgets import show, tables

MOST_LISTED = 10  # problems or notices on screen
MOST_RECEIPTS = 40
T = TypeVar("T")


def with_labels(text: object, labels: Mapping[str, str] | None = None) -> str:
    """A message of the core, with each setting in it named as its control is. `labels` has those, by keyword."""
    return reworded(str(text), lambda keyword, _: f"“{(labels or {}).get(keyword) or phrases.label(keyword)}”")


def _first(lines: Sequence[object]) -> str:
    more = [f"… and {len(lines) - MOST_LISTED:,} more."] if len(lines) > MOST_LISTED else []
    return "\n".join([*map(with_labels, lines[:MOST_LISTED]), *more])


def refusal(error: InputError, name: str = "errors", labels: Mapping[str, str] | None = None) -> None:
    """The first problems, and a download of them all under this `name`."""
    problems = [replace(problem, message=with_labels(problem.message, labels)) for problem in error.problems]
    show.alert(_first(problems), "error")
    if len(problems) > 1 or problems[0].line:
        cells = [(item.file, item.line, item.column, item.message) for item in problems]
        rows = pd.DataFrame(cells, columns=["file", "line", "column", "problem"]).astype({"line": "Int64"})
        tables.download(rows, name, label=f"Download {phrases.count(len(rows), 'error')}")


def ask(
    question: Question, key: str, settle: Callable[[str], None] | None = None, answer: str | None = None
) -> str | None:
    """A question as a control. Gives the answer once there is one, and calls `settle` when it changes."""
    key = f"{key}_{question.key}"
    meanings = {option.answer: option.meaning or option.answer for option in question.options}
    if answer in meanings:
        st.session_state[key] = answer
    with st.container(border=True):
        show.say(with_labels(question.cause))
        return st.radio(
            "Which is meant?",
            meanings,
            None,
            lambda option: markdown(meanings[option]),
            key,
            on_change=(lambda: settle(st.session_state[key])) if settle else None,
            persist_state="session",
        )


class Asker:
    """Reads a visitor's files in one run of a page, with a control for each question, however many reads raise it.

    `kept` holds the answers between runs, so that they outlast a reload.
    """

    def __init__(self, key: str, kept: dict[str, str]) -> None:
        self._key, self._kept = key, kept
        self._given: dict[str, str] = {}

    def __call__(self, read: Callable[[dict[str, str]], T]) -> T | None:
        """What `read(answers)` gives, or None while a question is open. Any other `InputError` is raised.

        It is called again for each question, so it should remember what is slow.
        """
        answers: dict[str, str] = {}
        while True:
            try:
                return read(dict(answers))
            except Question as question:
                if question.key in answers:  # the same key, about another file
                    raise InputError(question.cause) from question
                if (answer := self._given.get(question.key) or self._ask(question)) is None:
                    return None
                answers[question.key] = self._given[question.key] = answer

    def _ask(self, question: Question) -> str | None:
        return ask(question, self._key, partial(self._kept.__setitem__, question.key), self._kept.get(question.key))


def one_file(label: str, key: str, take: Callable[[Source], None]) -> None:
    """An upload box whose file goes to `take`, and is emptied once that succeeds.

    An `InputError` is shown. A question is asked, and `take` then gets the source with its answers.
    """
    turn, state = st.session_state.get(f"{key}_turn", 0), st.session_state
    box = f"{key}_{turn}" if turn else key

    def attempt(answers: dict[str, str]) -> None:
        state[f"{key}_error"], state[f"{key}_answers"] = None, answers
        try:
            if file := state[box]:
                take(Source(file.name, file.getvalue(), answers=Answers(answers)))
                state[f"{key}_turn"] = turn + 1
        except InputError as error:
            state[f"{key}_error"] = error.with_traceback(None)

    file = st.file_uploader(label, key=box, on_change=attempt, args=({},), max_upload_size=MAX_BYTES // MB)
    if not (file and (error := state.get(f"{key}_error"))):
        return
    if isinstance(error, Question):
        ask(error, f"{box}_{file.file_id}", lambda answer: attempt(state[f"{key}_answers"] | {error.key: answer}))
    else:
        refusal(error, f"{key}_errors")


def notices(texts: Iterable[str], labels: Mapping[str, str] | None = None) -> None:
    """What was unusual in a file, which is shown unasked."""
    texts = [with_labels(text, labels) for text in dict.fromkeys(texts)]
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
