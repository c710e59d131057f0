"""A claim's stress tests as a referee's questions, each with its answer in one line and in full."""

from collections.abc import Callable
from dataclasses import dataclass, field

from gaia_core.audit.ledger import Claim
from gaia_core.audit.stress.added import baselines
from gaia_core.audit.stress.analyses import Analyses
from gaia_core.audit.stress.finding import FeatureTest, Finding
from gaia_core.audit.stress.influence import range_sentence
from gaia_core.features import FEATURES
from gaia_core.text import phrases

MOST_RIVALS = 5


@dataclass(frozen=True, eq=False)
class Answer:
    """Public: `id`, `question`, `brief` and `sentences`."""

    id: str
    question: str
    brief: str
    sentences: list[str]
    finding: Finding = field(repr=False)


@dataclass(frozen=True)
class StressTest:
    """`may_apply` is a guess that takes no time, by which a page keeps room for the answer."""

    question: str
    run: Callable[[Analyses], Finding]
    may_apply: Callable[[Claim], bool] = lambda claim: True


def _few(sentences: list[str], what: str) -> list[str]:
    """A study can have dozens of other scores."""
    if len(sentences) <= MOST_RIVALS + 1:
        return sentences
    return [*sentences[:MOST_RIVALS], f"Those are the {phrases.spelled(MOST_RIVALS)} {what}, of {len(sentences):,}."]


def _sure(tests: Analyses) -> Finding:
    brief = f"The 95% interval is {tests.statistic.span(tests.interval)}." if tests.interval else ""
    return Finding(brief, [tests.estimate.sentence])


def _chance(tests: Analyses) -> Finding:
    nulls = [null for null in tests.nulls if not null.by]
    briefs = (f"{null.name}: p = {_p(null.p, counted=null.shares is not None)}." for null in nulls)
    if (p := tests.p) is not None:
        scale = tests.statistic.scale
        against = scale.chance if scale.ideal is None else scale.ideal
        return Finding("", [f"Wald's test against {against:g} gives a two-sided p = {phrases.precise(p)}."])
    if finding := tests.statistic.finding(tests.data):
        return Finding("", [finding, *(null.sentence for null in nulls)])
    return Finding(" ".join(briefs), [null.sentence for null in nulls])


def _p(p: float, *, counted: bool = False) -> str:
    return phrases.precise(p) if counted else phrases.sampled_p(p)


def _leans(tests: Analyses) -> Finding:
    influences = [tests.influence(by) for by in ("", *tests.groups)]
    briefs = []
    if tests.leave_one_out:
        briefs.append(range_sentence(tests.statistic, tests.data.noun, tests.leave_one_out))
    if group := tests.weightiest_group:
        briefs.append(group.sentence)
    return Finding(
        " ".join(briefs),
        [*(item.sentence for item in influences if item.sentence), *([tests.flips[1]] if tests.flips else [])],
    )


def _others(tests: Analyses) -> Finding:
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
    return Finding(brief, [*sentences, *(remark.sentence for remark in tests.remarks)])


def _adds(tests: Analyses) -> Finding:
    nulls, briefs = [null for null in tests.nulls if null.by], []
    if group := tests.farthest_within:
        briefs.append(f"Within {tests.data.phrase(group.by)} it is {tests.statistic.text(group.value)}.")
    if len(tests.held_fixed) == 1:
        least = tests.held_fixed[0]
        span = f" ({phrases.span(least.interval)})" if least.interval else ""
        briefs.append(f"With {least.id} held fixed, the correlation is {phrases.number(least.value)}{span}.")
    if hardest := max(nulls, key=lambda null: null.p, default=None):
        briefs.append(f"Shuffled within {tests.data.phrase(hardest.by)}, p = {_p(hardest.p)}.")
    held = [item.sentence for item in sorted(tests.held_fixed, key=lambda item: item.value)]
    sentences = [item.sentence for item in tests.within] + _few(held, "other answers that leave the least")
    if len(tests.held_fixed) > 1:
        together = tests.held_fixed_together.sentence if tests.held_fixed_together else tests.not_held_together
        briefs.insert(0, together)
        sentences.insert(0, together)
    sentences += [null.sentence for null in nulls] + [item.sentence for item in tests.explained]
    if adjustment := tests.adjusted.sentence if tests.adjusted else tests.not_adjusted:
        briefs.insert(0, adjustment)
        sentences.insert(0, adjustment)
    if tests.group_alone:
        sentences.append(tests.group_alone.sentence)
    return Finding(" ".join(briefs), sentences)


def _size(tests: Analyses) -> Finding:
    return Finding(tests.weighted.brief, [tests.weighted.sentence]) if tests.weighted else Finding("", [])


def _inputs(tests: Analyses) -> Finding:
    return Finding(tests.inputs.brief, [tests.inputs.sentence]) if tests.inputs else Finding("", [])


def _changed(tests: Analyses) -> Finding:
    if tests.changes:
        return Finding(tests.changes.brief, tests.changes.sentences)
    return Finding("", [tests.no_changes] if tests.no_changes else [])


def _sources(tests: Analyses) -> Finding:
    notes = tests.data.source_notes
    return Finding(notes[0].brief if notes else "", [note.sentence for note in notes])


def _has_others(claim: Claim) -> bool:
    data = claim.data
    return bool(data.yardsticks or claim.statistic.no_skill(data) or (data.rivals and claim.statistic.is_paired))


def _may_add(claim: Claim) -> bool:
    return bool(claim.data.strata or claim.data.covariates or baselines(claim.statistic, claim.data))


STRESS_TESTS = {
    "interval": StressTest("How far could it move?", _sure),
    "chance": StressTest("Could chance give it?", _chance, lambda claim: len(claim.data.columns) > 1),
    "influence": StressTest("Do a few rows drive it?", _leans),
    "others": StressTest("Does it beat the baselines?", _others, _has_others),
    "adds": StressTest("Does it add anything?", _adds, _may_add),
    "size": StressTest("Does trial size matter?", _size, lambda claim: bool(claim.data.denominator)),
    "inputs": StressTest("Does one input do the work?", _inputs, lambda claim: bool(claim.data.inputs)),
    "changes": StressTest(
        "What changed between releases?", _changed, lambda claim: bool(claim.release.earlier and claim.data.denominator)
    ),
    "sources": StressTest("Are the sources sound?", _sources, lambda claim: bool(claim.data.source_notes)),
}


def feature_tests() -> list[FeatureTest]:
    """The tests that features declare."""
    return [test for feature in FEATURES.values() for test in feature.stress_tests]


def question_of(id: str) -> str:
    """The question that a test answers."""
    return (STRESS_TESTS.get(id) or next(test for test in feature_tests() if test.id == id)).question


def expected(claim: Claim) -> list[str]:
    """The ids of the tests that are likely to have an answer for a claim."""
    general = [id for id, test in STRESS_TESTS.items() if test.may_apply(claim)]
    return [*general, *(test.id for test in feature_tests() if test.applies(claim))]
