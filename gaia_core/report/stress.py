"""The report's section on each claim that it stress-tests."""

from collections.abc import Iterator
from dataclasses import dataclass

from markupsafe import Markup

from gaia_core.charts import stress as charts
from gaia_core.charts.levels import picture
from gaia_core.claims.ledger import Claim, Ledger
from gaia_core.claims.stress.suite import Stress, draw_nulls_together
from gaia_core.levels.rows import ClaimRows
from gaia_core.release.model import Release
from gaia_core.report.canvas import Canvas

WIDE, NARROW = 640, 300  # pixels


@dataclass(frozen=True)
class Section:
    """Claims on the same rows share a picture and many findings. Those go with the first, which the others name."""

    claim: Claim
    first: Claim
    picture: Markup | None
    answers: dict[str, list[str]]  # sentences by question
    drawings: list[Markup]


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
        answers = {
            item.question: [text for text in item.sentences if text not in old] for item in tests.answers.values()
        }
        old.update(tests.sentences)
        figure = picture(claim) if claim is first else None
        found[claim.id] = Section(
            claim,
            first,
            canvas.draw(figure, WIDE) if figure else None,
            {question: sentences for question, sentences in answers.items() if sentences},
            list(_drawings(tests, canvas, every_null=claim is first)),
        )
    return found


def _drawings(tests: Stress, canvas: Canvas, *, every_null: bool) -> Iterator[Markup]:
    if tests.statistic.is_derived:  # its null is drawn with the statistic that it is read off
        return
    mark = tests.claim.release.mark
    for null in tests.nulls if every_null else tests.nulls[:1]:
        yield canvas.draw(charts.null(null, mark), NARROW, null.name)
    if any(item.interval != (0, 0) for item in tests.differences):
        yield canvas.draw(
            charts.against_others(tests.differences, mark), WIDE, "Paired differences, with 95% intervals"
        )
    if tests.inputs:
        yield canvas.draw(charts.inputs(tests.inputs, tests.data, mark), WIDE, "Each input alone")
