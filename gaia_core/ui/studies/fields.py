"""The study form's controls. Each column's role is proposed, and the draft keeps what the visitor makes of it."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import streamlit as st

from gaia_core.studies.importing.choices import Choices
from gaia_core.studies.importing.classes import EVENT, RESPONSE, Dichotomy
from gaia_core.studies.importing.doubts import says_no_event
from gaia_core.studies.importing.proposal import MOST_SUBGROUPS, likely_values
from gaia_core.studies.importing.values import is_measurement
from gaia_core.text.markup import markdown
from gaia_core.ui.studies.draft import TISSUE, Extra, StudyDraft, Table
from gaia_core.ui.widgets import show

MOST_VALUES = 200  # of a column, that a list offers
MOST_TITLED = 12  # scores
LABELS = {  # by the keyword with which the core's messages name each setting
    "name": "Name of the study",
    "id": "Patient id",
    "outcome": "Outcome",
    "responders": "Responder values",
    "non_responders": "Non-responder values",
    "time": "Time",
    "event": "Event",
    "events": "Event values",
    "censored": "Censored values",
    "follow_up": "Follow-up time, if it has its own column",
    "scores": "Scores",
    "lower_is_better": "Lower is better for",
    "probabilities": "Probabilities of response",
    "thresholds": "Scores with a threshold",
    "groups": "Groups, such as site or cancer type",
    "arm": "Treatment arm",
    "control": "Control arm",
    "treated": "Treated arm",
    "adjust": "Adjust for",
    "missing": "Values that mean no value",
    "keep": "Other columns to keep",
    "simulated": "These rows are made up",
    "reported": "Reported figures",
    "regions": "Regions",
    "cells": "Cells",
}


class Fields:
    """Draws the controls for one table."""

    def __init__(self, draft: StudyDraft, table: Table) -> None:
        self._draft, self._table = draft, table

    def patients(self) -> Choices:
        """The study's name, and who its patients are."""
        proposed = self._table.proposed
        left, right = st.columns(2)
        with left:
            name = self._text("name", LABELS["name"], proposed.name) or proposed.name
        with right:
            return Choices(name, id=self._column("id", proposed.id, "None: number the rows"))

    def tissue_columns(self, kind: Extra, headers: list[str], proposed: dict[str, str]) -> dict[str, str]:
        """Those headers of the regions or cells that the visitor has changed, under keys such as "cells.x"."""
        changed = {}
        with st.grid(4):
            for name, header in proposed.items():
                key, options = f"{kind}.{name}", ["", *headers]
                value = self._draft.fields.get(key, header)
                bound = self._bound(key, value if value in options else header)
                label = TISSUE[kind].named[name].label
                if (
                    chosen := st.selectbox(label, options, 0, lambda item: item or "Not in the file", **bound)
                ) != header:
                    changed[key] = chosen
        return changed

    def roles(self, choices: Choices, tissue_scores: Sequence[str]) -> Choices:
        """Every other choice. `tissue_scores` are the scores that regions and cells can give."""
        choices = self._scores(self._survival(self._response(choices)), tissue_scores)
        choices = replace(choices, groups=self._several("groups", self._table.headers, self._table.proposed.groups))
        with self.section("Treatment arm and adjustment", "arm", "adjust"):
            choices = self._effects(choices)
        with self.section("Missing values, titles and other columns", "missing", "keep"):
            return self._others(choices)

    def is_simulated(self) -> bool:
        return st.checkbox(LABELS["simulated"], **self._bound("simulated", self._draft.fields.get("simulated", False)))

    def section(self, title: str, *names: str, is_used: bool = False) -> Any:
        """A fold, which starts open if one of these fields is in use."""
        key = f"study_{self._draft.key}_{title}"
        st.session_state.setdefault(key, is_used or any(self._draft.fields.get(name) for name in names))
        return st.expander(title, key=key, on_change="rerun")

    def _response(self, choices: Choices) -> Choices:
        first, *beside = st.columns(3)
        with first:
            outcome = self._column("outcome", self._table.proposed.outcome)
        responders, non_responders = self._classes(outcome, RESPONSE, beside)
        return replace(choices, outcome=outcome, responders=responders, non_responders=non_responders)

    def _survival(self, choices: Choices) -> Choices:
        first, second, third = st.columns(3)
        with first:
            time = self._column("time", self._table.proposed.time, "None: no survival")
        with second:
            event = self._column("event", self._table.proposed.event)
        with third:
            follow_up = self._column("follow_up", self._table.proposed.follow_up) if time else ""
        events, censored = self._classes(event, EVENT, st.columns(3)[1:] if event else ())
        return replace(choices, time=time, event=event, follow_up=follow_up, events=events, censored=censored)

    def _classes(self, header: str, sides: Dichotomy, places: Sequence[Any]) -> list[tuple[str, ...]]:
        """The values on each side. A measurement with many values has no classes to choose."""
        counts = self._table.values(header)
        if not counts or (is_measurement(counts) and len(counts) > MOST_SUBGROUPS):
            return [(), ()]
        is_proposed = not is_measurement(counts) and not (sides is EVENT and says_no_event(header))
        options, chosen = list(counts)[:MOST_VALUES], []
        for place, keyword, side in zip(places, sides.keywords, (True, False), strict=True):
            likely = likely_values(sides, counts, side) if is_proposed else []
            with place:
                chosen.append(self._several(keyword, options, likely, of=header, format_func=self._counted(header)))
        return chosen

    def _scores(self, choices: Choices, tissue_scores: Sequence[str]) -> Choices:
        proposed = self._table.proposed
        scores = self._several("scores", [*dict.fromkeys([*self._table.headers, *tissue_scores])], proposed.scores)
        first, second, third = st.columns(3)
        with first:
            lower = self._several("lower_is_better", scores)
        with second:
            probabilities = self._several("probabilities", scores, proposed.probabilities)
        with third:
            with_threshold = self._several("thresholds", scores)
        thresholds = {}
        with st.container(horizontal=True):
            for score in with_threshold:
                label = markdown(f"A responder has {score} at {'most' if score in lower else 'least'}")
                typed = self._text(f"threshold of {score}", label, placeholder="Such as 10, or 10; 16; 20", width=280)
                if values := [value for value in re.split(r",\s+|\s*;\s*|\s+(?!%)", typed) if value]:
                    thresholds[score] = values
        return replace(
            choices, scores=scores, lower_is_better=lower, probabilities=probabilities, thresholds=thresholds
        )

    def _effects(self, choices: Choices) -> Choices:
        show.note("With an arm, the study asks whether a score picks out who benefits from the treatment.")
        first, second, third = st.columns(3)
        with first:
            arm = self._column("arm", "", "None: one treatment")
        arms, control, treated = list(self._table.values(arm))[:MOST_VALUES], "", ""
        if arm:
            with second:
                control = self._one("control", arms, "", "Choose one", arm)
        if len(arms) > 2:
            with third:
                treated = self._one("treated", [value for value in arms if value != control], "", "Choose one", arm)
        taken = (choices.id, choices.outcome, choices.time, choices.event, arm)
        covariates = [header for header in self._table.headers if header not in taken]
        adjust = self._several("adjust", covariates, help="Each score is then also tested in one model with these.")
        return replace(choices, arm=arm, control=control, treated=treated, adjust=adjust)

    def _others(self, choices: Choices) -> Choices:
        missing = st.multiselect(
            LABELS["missing"],
            codes := self._draft.fields.get("missing", []),
            help="Empty cells, NA, n.d., ? and the like need no naming.",
            placeholder="Type any code of your own, such as -999",
            accept_new_options=True,
            select_all=False,
            **self._bound("missing", codes),
        )
        spare = [header for header in self._table.headers if header not in choices.columns]
        keep = self._several("keep", spare, help="A column with no role is left out of the study and its downloads.")
        with st.grid(3):
            titles = {
                score: self._text(f"title of {score}", markdown(f"Title of {score}"))
                for score in choices.scores[:MOST_TITLED]
            }
        titles = {score: title for score, title in titles.items() if title}
        return replace(choices, missing=tuple(missing), keep=keep, titles=titles)

    def _bound(self, name: str, value: object) -> dict[str, Any]:
        """Set a control from the draft, and have a change go back to it."""
        key, fields = f"study_{self._draft.key}_{name}", self._draft.fields
        st.session_state[key] = fields[name] = value
        return {"key": key, "on_change": lambda: fields.update({name: st.session_state[key]})}

    def _counted(self, header: str) -> Any:
        counts = self._table.values(header)
        return lambda value: f"{value} ({counts[value]:,})"

    def _text(self, name: str, label: str, proposed: str = "", **rest: Any) -> str:
        bound = self._bound(name, self._draft.fields.get(name, proposed))
        return (st.text_input(label, max_chars=60, **bound, **rest) or "").strip()

    def _column(self, keyword: str, proposed: str, none: str = "None") -> str:
        return self._one(keyword, self._table.headers, proposed, none)

    def _one(self, keyword: str, options: Sequence[str], proposed: str, none: str, of: str = "") -> str:
        """`of` is the column whose values the options are, if they are no columns."""
        name, label = f"{keyword} of {of}" if of else keyword, self._counted(of) if of else str
        value = self._draft.fields.get(name, proposed)
        bound = self._bound(name, value if value in ("", *options) else proposed)
        return st.selectbox(LABELS[keyword], ["", *options], 0, lambda item: label(item) if item else none, **bound)

    def _several(
        self, keyword: str, options: Sequence[str], proposed: Sequence[str] = (), of: str = "", **rest: Any
    ) -> tuple[str, ...]:
        name = f"{keyword} of {of}" if of else keyword
        bound = self._bound(name, [item for item in self._draft.fields.get(name, proposed) if item in options])
        rest = {"placeholder": "None", "select_all": False, "wrap": True, **rest}
        return tuple(st.multiselect(LABELS[keyword], options, **bound, **rest))
