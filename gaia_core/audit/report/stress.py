"""The report's section on each claim that it stress-tests."""

from collections import defaultdict
from dataclasses import dataclass

from markupsafe import Markup

from gaia_core.audit.charts import stress as charts
from gaia_core.audit.ledger import Claim, Ledger
from gaia_core.audit.stress.analyses import draw_nulls_together
from gaia_core.audit.stress.suite import Stress
from gaia_core.features import picture
from gaia_core.metrics.rows import ClaimRows
from gaia_core.plots.canvas import Canvas
from gaia_core.release.model import Release

WIDE, NARROW = 640, 300  # pixels


@dataclass(frozen=True)
class Part:
    """One question, with the sentences that answer it and the charts that go with them."""

    question: str
    sentences: list[str]
    drawings: list[Markup]


@dataclass(frozen=True)
class Section:
    """Claims on the same rows share a picture and many findings. Those go with the first, which the others name."""

    claim: Claim
    first: Claim
    picture: Markup | None
    parts: list[Part]
    briefs: dict[str, str]  # by question. A baseline's own claim has these in place of parts


def sections(ledger: Ledger, canvas: Canvas, earlier: Release | None) -> dict[str, Section]:
    """The section of each featured claim that has a value, by id."""
    every = [Stress(claim, earlier=earlier) for claim in ledger.featured() if claim.value is not None]
    draw_nulls_together(every)
    firsts: dict[ClaimRows, Claim] = {}
    said: dict[ClaimRows, set[str]] = {}
    found = {}
    for tests in every:
        claim, data = tests.claim, tests.data
        first = firsts.setdefault(data, claim)
        old = said.setdefault(data, {note.sentence for note in data.source_notes})  # those have a section to themselves
        new = {answer: [text for text in answer.sentences if text not in old] for answer in tests.answers.values()}
        new = {answer: sentences for answer, sentences in new.items() if sentences}
        old.update(tests.sentences)
        parts, briefs = [], {}
        if claim.declared.baseline:
            briefs = {answer.question: answer.brief for answer in new}
        else:
            drawings = _drawings(tests, canvas, is_first=claim is first)
            parts = [Part(answer.question, texts, drawings.get(answer.id, [])) for answer, texts in new.items()]
        figure = picture(claim) if claim is first else None
        found[claim.id] = Section(claim, first, canvas.draw(figure, WIDE) if figure else None, parts, briefs)
    return found


def _drawings(tests: Stress, canvas: Canvas, *, is_first: bool) -> dict[str, list[Markup]]:
    """A claim's charts, by the id of the question that each answers."""
    if tests.statistic.is_derived:  # its null is drawn with the statistic that it is read off
        return {}
    mark, found = tests.claim.release.mark, defaultdict(list)
    for null in tests.nulls:
        if is_first or not null.by:
            found["adds" if null.by else "chance"].append(canvas.draw(charts.null(null, mark), NARROW, null.name))
    if any(item.interval != (0, 0) for item in tests.differences):
        chart = charts.against_others(tests.differences, mark)
        found["others"].append(canvas.draw(chart, WIDE, "Paired differences, with 95% intervals"))
    for id, answer in tests.answers.items():
        if answer.finding.chart:
            found[id].append(canvas.draw(answer.finding.chart(), WIDE))
    if tests.inputs:
        found["inputs"].append(canvas.draw(charts.inputs(tests.inputs, tests.data, mark), WIDE, "Each input alone"))
    return found
