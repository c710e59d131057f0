"""A claim's stress tests as a referee's questions, each with its answer in one line and in full."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from gaia_core.audit.ledger import Claim
from gaia_core.text import phrases

if TYPE_CHECKING:
    from gaia_core.audit.stress.suite import Stress

MOST_RIVALS = 5

Found = tuple[str, list[str]]  # the line and the sentences; no sentence means that the question does not apply


@dataclass(frozen=True, eq=False)
class Answer:
    """Public: `id`, `question`, `brief` and `sentences`."""

    id: str
    question: str
    brief: str
    sentences: list[str]


@dataclass(frozen=True)
class Question:
    """`may_apply` is a guess that takes no time, by which a page keeps room for the answer."""

    text: str
    answer: Callable[["Stress"], Found]
    may_apply: Callable[[Claim], bool] = lambda claim: True


def _few(sentences: list[str], what: str) -> list[str]:
    """A study can have dozens of other scores."""
    if len(sentences) <= MOST_RIVALS + 1:
        return sentences
    return [*sentences[:MOST_RIVALS], f"Those are the {phrases.spelled(MOST_RIVALS)} {what}, of {len(sentences):,}."]


def _sure(tests: "Stress") -> Found:
    brief = f"The 95% interval is {tests.statistic.span(tests.interval)}." if tests.interval else ""
    return brief, [tests.estimate.sentence]


def _chance(tests: "Stress") -> Found:
    nulls = [null for null in tests.nulls if not null.by]
    briefs = (f"{null.name}: p = {_p(null.p, counted=null.shares is not None)}." for null in nulls)
    return " ".join(briefs), [null.sentence for null in nulls]


def _p(p: float, *, counted: bool = False) -> str:
    return phrases.precise(p) if counted else phrases.sampled_p(p)


def _leans(tests: "Stress") -> Found:
    found = [tests.influence(by) for by in ("", *tests.groups)]
    briefs = []
    if tests.leave_one_out:
        briefs.append(f"Without any one {tests.data.noun} it is {tests.statistic.span(tests.leave_one_out)}.")
    if group := tests.weightiest_group:
        briefs.append(group.sentence)
    return " ".join(briefs), [*(item.sentence for item in found), *([tests.flips[1]] if tests.flips else [])]


def _others(tests: "Stress") -> Found:
    brief = tests.remarks[-1].sentence if tests.remarks else ""
    if nearest := tests.nearest_rival:
        text = tests.statistic.text
        standing = "settles the order" if nearest.is_settled else "does not settle the order"
        brief = f"The best other answer, {nearest.id}, has {text(nearest.b)} against {text(nearest.a)}"
        brief += f"; the interval of the difference {standing}." if nearest.interval else "."
    differences = tests.differences
    if len(differences) > MOST_RIVALS + 1:
        differences = sorted(differences, key=lambda item: item.lead)
    sentences = _few([item.sentence for item in differences], "best other answers")
    return brief, [*sentences, *(remark.sentence for remark in tests.remarks)]


def _adds(tests: "Stress") -> Found:
    nulls, briefs = [null for null in tests.nulls if null.by], []
    if group := tests.farthest_within:
        briefs.append(f"Within {tests.data.phrase(group.by)} it is {tests.statistic.text(group.value)}.")
    if least := tests.least_added:
        span = f" ({phrases.span(least.interval)})" if least.interval else ""
        briefs.append(f"With {least.id} held fixed, the correlation is {phrases.number(least.value)}{span}.")
    if hardest := max(nulls, key=lambda null: null.p, default=None):
        briefs.append(f"Shuffled within {tests.data.phrase(hardest.by)}, p = {_p(hardest.p)}.")
    held = [item.sentence for item in sorted(tests.held_fixed, key=lambda item: item.value)]
    sentences = [item.sentence for item in tests.within] + _few(held, "other answers that leave the least")
    sentences += [null.sentence for null in nulls] + [item.sentence for item in tests.explained]
    if tests.group_alone:
        sentences.append(tests.group_alone.sentence)
    return " ".join(briefs), sentences


def _size(tests: "Stress") -> Found:
    return (tests.weighted.brief, [tests.weighted.sentence]) if tests.weighted else ("", [])


def _inputs(tests: "Stress") -> Found:
    return (tests.inputs.brief, [tests.inputs.sentence]) if tests.inputs else ("", [])


def _changed(tests: "Stress") -> Found:
    if tests.changes:
        return tests.changes.brief, tests.changes.sentences
    return "", [tests.no_changes] if tests.no_changes else []


def _sources(tests: "Stress") -> Found:
    notes = tests.data.source_notes
    return notes[0].brief if notes else "", [note.sentence for note in notes]


def _has_others(claim: Claim) -> bool:
    data = claim.data
    return bool(data.yardsticks or data.reference or (data.rivals and not claim.statistic.is_derived))


QUESTIONS = {
    "interval": Question("How far could it move?", _sure),
    "chance": Question("Could chance give it?", _chance, lambda claim: len(claim.data.columns) > 1),
    "influence": Question("What does it lean on?", _leans),
    "others": Question("What do other answers reach?", _others, _has_others),
    "adds": Question("Does it add anything?", _adds, lambda claim: bool(claim.data.strata)),
    "size": Question("Does size matter?", _size, lambda claim: bool(claim.data.denominator)),
    "inputs": Question("Does one input do the work?", _inputs, lambda claim: bool(claim.data.inputs)),
    "changes": Question(
        "What changed between releases?", _changed, lambda claim: bool(claim.release.earlier and claim.data.denominator)
    ),
    "sources": Question("Are the sources sound?", _sources, lambda claim: bool(claim.data.source_notes)),
}


def answers(tests: "Stress") -> dict[str, Answer]:
    """The answer to each question that applies to this claim, by id."""
    found = {}
    for id, question in QUESTIONS.items():
        brief, sentences = question.answer(tests)
        if sentences:
            found[id] = Answer(id, question.text, brief or sentences[0], sentences)
    return found
