"""A claim's stress tests on its page: a line for each question, which opens to its answer in full."""

from collections.abc import Callable, Sequence
from itertools import starmap

import streamlit as st
from markupsafe import Markup

from gaia_core.audit.charts import stress as charts
from gaia_core.audit.ledger import Claim
from gaia_core.audit.ledger_html import chip
from gaia_core.audit.stress.alternatives import ZERO_NOTE
from gaia_core.audit.stress.answers import Answer, expected, question_of
from gaia_core.audit.stress.suite import Stress
from gaia_core.audit.verdict import HEADINGS, KEY, RULES
from gaia_core.built_in import BUILT_IN
from gaia_core.metrics.nulls import Null
from gaia_core.release.model import Release
from gaia_core.text import phrases
from gaia_core.text.markup import prose, reference
from gaia_core.ui import page
from gaia_core.ui.state import releases
from gaia_core.ui.state.releases import View
from gaia_core.ui.widgets import params, plots, show, tables

CLOSED = "none"  # in the URL, where another parameter would open a question


def finished(claim: Claim, by: str, earlier: Release | None) -> Stress:
    """A claim's tests with every one of them run."""
    tests = Stress(claim, by, earlier)
    _ = tests.answers, tests.verdict
    return tests


def other_releases(view: View) -> dict[str, str]:
    """The host's and the reader's releases that this one can be set against, each with its label."""
    views = {key: releases.ready(key) for key in releases.choices() if key not in (view.key, *BUILT_IN)}
    alike = {key: other for key, other in views.items() if other and other.release.simulated == view.release.simulated}
    return {
        key: other.release.label for key, other in alike.items() if set(other.release.data) & set(view.release.data)
    }


def rulings(tests: Stress | None) -> list[tuple[str, object, str]]:
    """The verdict's rulings, to stand among the headline figures."""
    asked = tests.verdict.rulings if tests else {}
    title = Markup('<abbr title="{} {}">{}</abbr>')
    return [(title.format(RULES[key], KEY, HEADINGS[key]), chip(ruling), "") for key, ruling in asked.items() if ruling]


def pictured(tests: Stress | None) -> str:
    """The first question that a feature answers with a picture, which is open from the start."""
    answers = tests.answers.values() if tests else ()
    return next((answer.id for answer in answers if answer.finding.chart), "")


def questions(view: View, claim: Claim, tests: Stress | None, opened: str) -> None:
    """One line a question, and under the one that is `opened` its whole answer.

    Until the tests are done the lines hold their place.
    """
    briefs = dict.fromkeys(expected(claim), "…")
    if tests:
        briefs = {id: answer.brief for id, answer in tests.answers.items()}
    ids = list(briefs)
    split = ids.index(opened) + 1 if opened in briefs else len(ids)
    _lines({id: briefs[id] for id in ids[:split]}, opened)
    with page.pane("answer"):
        if tests and opened in briefs:
            with st.container(border=True, gap="xsmall"):
                _in_full(view, tests, opened)
    _lines({id: briefs[id] for id in ids[split:]}, opened)


def _lines(briefs: dict[str, str], opened: str) -> None:
    def line(id: str, brief: str) -> Markup:
        sign, goal = ("▾", CLOSED) if id == opened else ("▸", id)
        question = page.here(question_of(id), question=goal)
        return Markup('<dt><span aria-hidden="true">{}</span> {}</dt><dd>{}</dd>').format(sign, question, prose(brief))

    if briefs:
        st.html(Markup('<dl class="gx-summary">{}</dl>').format(Markup().join(starmap(line, briefs.items()))))


def _null_charts(view: View, nulls: Sequence[Null], key: str) -> None:
    for start in range(0, len(nulls), 3):
        for index, (column, null) in enumerate(
            zip(st.columns(3 if nulls[2:] else 2), nulls[start:], strict=False), start
        ):
            with column.container(gap="xxsmall"):
                show.note(null.name)
                plots.chart(view.memo(charts.null, null, view.mark), f"{key}_{index}", null.sentence)


def _sentences(view: View, tests: Stress, answer: Answer) -> None:
    if answer.sentences[1:]:
        show.bullets(answer.sentences)
    else:
        show.say(*answer.sentences)


def _chance(view: View, tests: Stress, answer: Answer) -> None:
    _sentences(view, tests, answer)
    _null_charts(view, [null for null in tests.nulls if not null.by], "null")
    show.note("Each of these p is one-sided, towards the better result. A sampled one is (hits + 1) / (draws + 1).")


def _influence(view: View, tests: Stress, answer: Answer) -> None:
    data = tests.data
    kinds = {"row": phrases.capital(data.noun)} | {by: data.title(by) for by in tests.groups}
    by = params.segments("Leave out each", "leave", kinds) if tests.groups else "row"
    influence = tests.influence("" if by == "row" else by)

    def exclude(id: str) -> None:
        params.put(exclude=[*params.get_all("exclude"), id if by == "row" else f"{by}:{id}"], row=None)

    if params.get_all("exclude"):  # the headline is far above a point that was just clicked
        show.lead(f"With your exclusions, {tests.statistic.name} is {tests.claim.value_text} on {tests.claim.n_text}.")
    show.say(influence.sentence, tests.flips[1] if tests.flips else "")
    if influence.ends:
        figure = view.memo(charts.influence, influence.rows, tests.statistic, tests.value, view.mark)
        plots.plot(figure, "influence", influence.sentence, exclude)
        show.note("Click a point to exclude it. The figure and every test then follow.")
        tables.download(influence.rows, "leave_out", view.mark)


def _others(view: View, tests: Stress, answer: Answer) -> None:
    _sentences(view, tests, answer)
    if any(item.interval for item in tests.differences):
        spec = view.memo(charts.against_others, tuple(tests.differences), view.mark)
        plots.chart(spec, "differences", "Paired differences with their intervals")
        show.note(ZERO_NOTE)
    show.note(*dict.fromkeys(item.caution for item in tests.differences))


def _adds(view: View, tests: Stress, answer: Answer) -> None:
    _sentences(view, tests, answer)
    _null_charts(view, [null for null in tests.nulls if null.by], "null_within")


def _inputs(view: View, tests: Stress, answer: Answer) -> None:
    _sentences(view, tests, answer)
    if tests.inputs:
        plots.chart(view.memo(charts.inputs, tests.inputs, tests.data, view.mark), "inputs", "Each input's own AUC")


def _changes(view: View, tests: Stress, answer: Answer) -> None:
    _sentences(view, tests, answer)
    if not (changes := tests.changes):
        return
    if len(changes.dropped_rows):
        show.note(f"The dropped {tests.data.noun}s, as {changes.earlier} has them:")
        tables.table(changes.dropped_rows, "dropped_rows", view.mark, titles=tests.data.titles)
    if len(changes.changed_rows) > 3:
        tables.table(changes.changed_rows.drop(columns="id"), "changed_values", view.mark)
    sides = {"a": params.get("release") or view.key, "b": params.get("earlier") or changes.earlier}
    page.link("compare", "Compare the two releases on the rows that they share", "compare_arrows", **sides)


def _sources(view: View, tests: Stress, answer: Answer) -> None:
    for note in tests.data.source_notes:
        show.say(note.brief, note.bearing)
        cells = note.rows.head(50).to_numpy()
        show.facts(note.rows.columns, ((reference(id, simulated=view.release.simulated), *rest) for id, *rest in cells))
        tables.download(note.rows, note.id, view.mark)


_SHOWN_BY: dict[str, Callable[[View, Stress, Answer], None]] = {  # the questions that have more than sentences
    "chance": _chance,
    "influence": _influence,
    "others": _others,
    "adds": _adds,
    "inputs": _inputs,
    "changes": _changes,
    "sources": _sources,
}


def _in_full(view: View, tests: Stress, id: str) -> None:
    answer = tests.answers[id]
    _SHOWN_BY.get(id, _sentences)(view, tests, answer)
    if answer.finding.chart:
        plots.plot(view.memo(answer.finding.chart), f"answer_{id}", answer.brief)
