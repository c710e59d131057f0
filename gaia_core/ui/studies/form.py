"""Making a study from a visitor's table: each column's role is proposed, and the reading is shown as it is changed."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from gaia_core.errors import Ambiguous, InputError
from gaia_core.files.source import MAX_BYTES, MB, Source
from gaia_core.memo import Memo
from gaia_core.release.model import Release
from gaia_core.release.writer import release_files, zip_bytes
from gaia_core.studies import reading
from gaia_core.studies.importing.choices import Choices, is_measurement, says_no_event
from gaia_core.studies.importing.classes import EVENT, RESPONSE, Dichotomy
from gaia_core.studies.importing.making import PatientTable, study_release
from gaia_core.studies.importing.proposal import MOST_SUBGROUPS, likely_values, propose, value_counts
from gaia_core.studies.patients import patients_of
from gaia_core.text import phrases
from gaia_core.text.markup import markdown
from gaia_core.ui import page
from gaia_core.ui.state import releases
from gaia_core.ui.widgets import show
from gaia_core.ui.widgets.reading import notices, refusal

_FIELDS = {  # what the form calls each flag of the command, which the core's messages name
    "--score": "Scores",
    "--outcome": "Outcome",
    "--responder": "Responder values",
    "--non-responder": "Non-responder values",
    "--time": "Time",
    "--event": "Event",
    "--event-value": "Event values",
    "--censored-value": "Censored values",
    "--missing": "Values that mean no value",
}
_AUDITED = "study_audited"  # the table that was last audited, since an uploader is empty when its page is come back to
_KEPT: dict[str, Any] = {"persist_state": "session"}


@st.fragment
def form() -> None:
    """The whole form, which runs apart from the rest of its page."""
    label = "A table with a row a patient: CSV, TSV, a workbook, Parquet or JSONL"
    file = st.file_uploader(label, key="study_file", max_upload_size=MAX_BYTES // MB)
    if file:
        _forget_audited()
        source, key = Source(file.name, file.getvalue()), f"study_{file.file_id}"
    elif _AUDITED in st.session_state:
        source, key = st.session_state[_AUDITED]
        st.button(markdown(f"Close {source.name}"), icon=":material/close:", on_click=_forget_audited)
    else:
        st.session_state.pop("study_tables", None)
        return
    opened = st.session_state.setdefault("study_tables", Memo(2))
    try:
        table = opened(_opened, source, key)
        if isinstance(table, Ambiguous):
            sheet = st.selectbox(
                "Sheet", table.options, None, key=key, placeholder="Which holds the patients?", **_KEPT
            )
            table = opened(_opened, replace(source, sheet=sheet), f"{key}_{sheet}") if sheet else None
        if isinstance(table, _Form):
            release = table.release()
            if _show_reading(release):
                st.session_state[_AUDITED], table.audited_figures = (source, key), table.figures
                page.go("study", release=releases.add_upload(release))
    except InputError as error:
        problems = (replace(problem, message=_in_its_words(problem.message)) for problem in error.problems)
        refusal(InputError(problems), "study_errors")


def _forget_audited() -> None:
    st.session_state.pop(_AUDITED, None)


def _in_its_words(message: str) -> str:
    return re.sub(r"--[a-z-]+", lambda flag: f"“{_FIELDS[flag[0]]}”" if flag[0] in _FIELDS else flag[0], message)


def _opened(source: Source, key: str) -> "_Form | Ambiguous":
    try:
        return _Form(PatientTable.of_source(source), source.stem, key)
    except Ambiguous as error:
        return error


class _Form:
    """The fields for one table. Their keys start with its own, so that another file starts afresh."""

    def __init__(self, given: PatientTable, name: str, key: str) -> None:
        self.given, self.key, self.proposed = given, key, propose(given.grid, name)
        self.counts, self.made = Memo(), Memo(1)
        self.figures: Source | None = None
        self.audited_figures: Source | None = None

    def release(self) -> Release:
        """Draw the fields, and make the release that they describe."""
        grid, proposed = self.given.grid, self.proposed
        size = f"{phrases.count(len(grid.cells), 'row')} and {phrases.count(len(grid.headers), 'column')}"
        show.note(f"{grid.file} has {size}. The roles below are proposed from its headers and values: check each.")
        left, right = st.columns(2)
        with left:
            name = (
                st.text_input("Name of the study", proposed.name, 60, key=f"{self.key}_name", **_KEPT) or proposed.name
            )
        with right:
            id = self._column("Patient id", proposed.id, "None: number the rows")
        choices = self._scores(self._outcomes(Choices(name, id=id)))
        groups = self._columns("Groups, such as site or cancer type", grid.headers, proposed.groups)
        missing = st.multiselect(
            _FIELDS["--missing"],
            [],
            key=f"{self.key}_missing",
            help="Empty cells, NA, n.d., ? and the like need no naming.",
            placeholder="Type any code of your own, such as -999",
            accept_new_options=True,
            **_KEPT,
        )
        with st.expander("The paper's figures, to check them"):
            show.note("A table of claim and value, and optionally n. A claim reads like study.score.auc@site:Leeds.")
            file = st.file_uploader("Reported figures", key=f"{self.key}_reported", max_upload_size=10)
            self.figures = Source(file.name, file.getvalue()) if file else None
            if not file and (kept := self.audited_figures):
                self.figures = kept if st.checkbox(markdown(f"Check those of {kept.name} again"), True) else None
        simulated = st.checkbox("These rows are made up", key=f"{self.key}_simulated", **_KEPT)
        return self.made(self._made, replace(choices, groups=groups, missing=tuple(missing)), self.figures, simulated)

    def _made(self, choices: Choices, reported: Source | None, simulated: bool) -> Release:
        figures = PatientTable.of_source(reported, ["claim", "value"]) if reported else None
        return study_release(self.given, choices, figures, simulated=simulated)

    def _outcomes(self, choices: Choices) -> Choices:
        first, *beside = st.columns(3)
        with first:
            outcome = self._column("Outcome", self.proposed.outcome, "None")
        responders, non_responders = self._classes(outcome, RESPONSE, beside)
        first, second = st.columns(2)
        with first:
            time = self._column("Time", self.proposed.time, "None: no survival")
        with second:
            event = self._column("Event", self.proposed.event, "None")
        events, censored = self._classes(event, EVENT, st.columns(2) if event else ())
        response = replace(choices, outcome=outcome, responders=responders, non_responders=non_responders)
        return replace(response, time=time, event=event, events=events, censored=censored)

    def _classes(self, header: str, question: Dichotomy, places: Sequence[DeltaGenerator]) -> list[tuple[str, ...]]:
        """The values on each side. A measurement with many values has no classes to choose."""
        counts = self.counts(self._counts, header) if header else {}
        if not counts or (is_measurement(counts) and len(counts) > MOST_SUBGROUPS):
            return [(), ()]
        is_proposed = not is_measurement(counts) and not (question is EVENT and says_no_event(header))
        sides = []
        for place, flag, side in zip(places, question.flags, (True, False), strict=True):
            options = list(counts)[:200]
            likely = [value for value in likely_values(question, counts, side) if is_proposed and value in options]
            label, key = _FIELDS[flag], f"{self.key}_{header}_{flag}"
            chosen = place.multiselect(
                label, options, likely, lambda v: f"{v} ({counts[v]:,})", key, select_all=False, **_KEPT
            )
            sides.append(tuple(chosen))
        return sides

    def _counts(self, header: str) -> dict[str, int]:
        return value_counts(self.given.grid, header)

    def _scores(self, choices: Choices) -> Choices:
        scores = self._columns("Scores", self.given.grid.headers, self.proposed.scores)
        first, second, third = st.columns(3)
        with first:
            lower = self._columns("Lower is better for", scores)
        with second:
            probabilities = self._columns("Probabilities of response", scores, self.proposed.probabilities)
        with third:
            called = self._columns("Scores with a threshold", scores)
        thresholds = {}
        with st.container(horizontal=True):
            for score in called:
                label = markdown(f"A responder has {score} at {'most' if score in lower else 'least'}")
                key = f"{self.key}_threshold_{score}"
                if (value := st.number_input(label, value=None, format="%g", key=key, width=280, **_KEPT)) is not None:
                    thresholds[score] = float(value)
        return replace(
            choices, scores=scores, lower_is_better=lower, probabilities=probabilities, thresholds=thresholds
        )

    def _column(self, label: str, proposed: str, none: str) -> str:
        options = ["", *self.given.grid.headers]
        return st.selectbox(
            label, options, options.index(proposed), lambda h: h or none, f"{self.key}_{label}", **_KEPT
        )

    def _columns(self, label: str, options: Sequence[str], proposed: Sequence[str] = ()) -> tuple[str, ...]:
        start, key = [header for header in proposed if header in options], f"{self.key}_{label}"
        return tuple(st.multiselect(label, options, start, key=key, placeholder="None", select_all=False, **_KEPT))


def _show_reading(release: Release) -> bool:
    """Returns whether the reader asks to audit the study."""
    study = release.manifest.studies[0]
    patients, figures = patients_of(release, study), len(release.manifest.reported)
    show.heading("How it will be read", 3)
    show.say(f"{patients.summary()}.", f"{phrases.count(figures, 'reported figure')} to check." if figures else "")
    notices(map(_in_its_words, release.notices))
    show.facts(reading.HEADERS, reading.roles(patients))
    with st.container(horizontal=True):
        is_asked = st.button("Audit this study", type="primary")
        st.download_button(
            "Download the release",
            lambda: zip_bytes(release_files(release)),
            f"{study.name}.zip",
            on_click="ignore",
            icon=":material/download:",
        )
    return is_asked
