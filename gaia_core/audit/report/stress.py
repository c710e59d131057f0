"""The report's section on each claim that it stress-tests."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from markupsafe import Markup

from gaia_core import progress
from gaia_core.audit.charts import stress as charts
from gaia_core.audit.ledger import Claim
from gaia_core.audit.stress.analyses import draw_nulls_together
from gaia_core.audit.stress.suite import Stress
from gaia_core.features import picture
from gaia_core.metrics.rows import ClaimRows
from gaia_core.plots.canvas import Canvas

WIDE, NARROW = 640, 300  # pixels


@dataclass(frozen=True)
class Part:
    """One question, with the sentences that answer it and the charts that go with them."""

    question: str
    sentences: list[str]
    drawings: list[Markup]


@dataclass(frozen=True, eq=False)
class Section:
    """The first claim on some rows has their picture and every answer. The `others` on them have their verdicts."""

    claim: Claim
    conclusion: str
    picture: Markup | None
    parts: list[Part]
    others: list[tuple[Claim, str]]


def is_tested(claim: Claim) -> bool:
    """A baseline is only something to beat, and a p or a best step is read off a claim that has a section.

    In a trial with arms, a figure that pools them does not say who benefits.
    """
    statistic = claim.statistic
    if claim.data.arm and not statistic.is_interaction:
        return False
    return claim.value is not None and not claim.declared.baseline and not statistic.is_derived


def sections(every: Sequence[Stress], canvas: Canvas) -> dict[str, Section]:
    """By the id of each claim that it speaks of."""
    by_rows: dict[ClaimRows, list[Stress]] = defaultdict(list)
    for tests in every:
        by_rows[tests.data].append(tests)
    draw_nulls_together([first for first, *_ in by_rows.values()])
    by_claim: dict[str, Section] = {}
    for first, *rest in progress.steps(list(by_rows.values())):
        figure = picture(first.claim)
        others = [(tests.claim, tests.verdict.sentence) for tests in rest]
        drawn = canvas.draw(figure, WIDE) if figure else None
        section = Section(first.claim, first.verdict.sentence, drawn, _parts(first, canvas), others)
        by_claim |= {tests.claim.id: section for tests in (first, *rest)}
    return by_claim


def _parts(tests: Stress, canvas: Canvas) -> list[Part]:
    elsewhere = {note.sentence for note in tests.data.source_notes}  # those have a section to themselves
    drawings, parts = _drawings(tests, canvas), []
    for id, answer in tests.answers.items():
        if sentences := [text for text in answer.sentences if text not in elsewhere]:
            parts.append(Part(answer.question, sentences, drawings.get(id, [])))
    return parts


def _drawings(tests: Stress, canvas: Canvas) -> dict[str, list[Markup]]:
    """A claim's charts, by the id of the question that each answers."""
    mark, drawn = tests.claim.release.mark, defaultdict(list)
    for null in tests.nulls:
        if not null.by:
            drawn["chance"].append(canvas.draw(charts.null(null, mark), NARROW, null.name))
    if any(item.interval for item in tests.differences):
        chart = charts.against_others(tests.differences, mark)
        drawn["others"].append(canvas.draw(chart, WIDE, "Paired differences, with 95% intervals"))
    if tests.inputs:
        drawn["inputs"].append(canvas.draw(charts.inputs(tests.inputs, tests.data, mark), WIDE, "Each input alone"))
    for id, answer in tests.answers.items():
        if answer.finding.chart:
            drawn[id].append(canvas.draw(answer.finding.chart(), WIDE))
    return drawn
