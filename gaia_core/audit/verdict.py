"""What a claim's stress tests come to, by fixed rules: three rulings, and one sentence."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from gaia_core.audit.ledger import Claim, Status
from gaia_core.audit.stress.alternatives import reference
from gaia_core.audit.stress.analyses import Analyses
from gaia_core.audit.stress.influence import group_name
from gaia_core.metrics.rows import ClaimRows
from gaia_core.metrics.scale import Ends
from gaia_core.metrics.statistic import Statistic
from gaia_core.text import phrases

Ruling = Literal["yes", "not_shown", "no"]

HEADINGS = {
    "beats_chance": "Beats chance",
    "beats_baselines": "Beats baselines",
    "holds_without_group": "Holds without any group",
}
RULES = {
    "beats_chance": "The 95% interval lies beyond chance, or beyond the trivial answer that is named.",
    "beats_baselines": "So does the paired difference from every baseline, or from a study's other scores.",
    "holds_without_group": "It still beats chance without the group that helps it most.",
}
KEY = "“Not shown” means that the interval crosses the line, or that there is none. “No” lies on the wrong side of it."

_RECOMPUTES: dict[Status, str] = {
    "reproduced": "recomputes",
    "consistent": "recomputes with a caveat",
    "differs": "differs from the reported figure",
}
_BEATS: dict[Ruling, str] = {"yes": "beats {}", "not_shown": "is not shown to beat {}", "no": "does worse than {}"}
_NOTABLE = 0.1  # the share of its lead over chance that a figure must lose to be called weaker


@dataclass(frozen=True)
class Verdict:
    """Each ruling is "yes", "not_shown", "no", or None where it cannot be asked. `sentence` says them all."""

    beats_chance: Ruling | None
    beats_baselines: Ruling | None
    holds_without_group: Ruling | None
    sentence: str

    @property
    def rulings(self) -> dict[str, Ruling | None]:
        return {
            "beats_chance": self.beats_chance,
            "beats_baselines": self.beats_baselines,
            "holds_without_group": self.holds_without_group,
        }


def ruling(ends: Ends | None, line: float, *, higher_is_better: bool) -> Ruling:
    """On which side of a line an interval lies.

    >>> [ruling(ends, 0.5, higher_is_better=True) for ends in [(0.6, 0.8), (0.4, 0.8), (0.1, 0.4), None]]
    ['yes', 'not_shown', 'no', 'not_shown']
    """
    if ends is None or ends[0] <= line <= ends[1]:
        return "not_shown"
    return "yes" if (ends[0] > line) == higher_is_better else "no"


def is_judged(claim: Claim) -> bool:
    """A p, a count or a step has no verdict. Nor, in a trial with arms, has any figure but the interaction."""
    statistic = claim.statistic
    if claim.value is None or statistic.is_derived or statistic.scale.describes_only:
        return False
    return statistic.is_interaction or not claim.data.arm


def opening(claim: Claim) -> str:
    """How a claim's sentence starts. It takes no resampling, so a page can show it at once."""
    if claim.value is None:
        reported = f"The reported {claim.reported_text} cannot be recomputed" if claim.figure else "It has no value"
        return f"{reported}. {claim.detail}"
    return f"{phrases.capital(claim.statistic.name)} is {claim.value_text} on {claim.n_text}."


def verdict(tests: Analyses) -> Verdict:
    """The rulings on a claim."""
    claim = tests.claim
    chance = baselines = group = None
    clauses = [_RECOMPUTES.get(claim.status, "")]
    if is_judged(claim):
        (chance, line), (baselines, rivals) = _against_chance(tests), _against_baselines(tests)
        group, without_group = _without_group(tests, chance)
        if chance == baselines:
            clauses += [
                _beats(chance, [*line, *(rival for rival in rivals if not line[0].startswith(rival))]) if line else "",
                without_group,
            ]
        else:
            clauses += [_beats(chance, line), _beats(baselines, rivals), without_group]
        if chance and tests.interval is None:
            clauses.insert(1, "has no interval")
    *first, last = [clause for clause in clauses if clause] or [""]
    joint = ", and " if first[1:] or " and " in last or " or " in last else " and "
    told = f"It {', '.join(first)}{joint if first else ''}{last}." if last else ""
    if chance == "yes" and baselines in ("yes", None) and group not in ("yes", None):
        told = f"It {phrases.listing(first)}, but {last}."
    return Verdict(chance, baselines, group, " ".join(filter(None, [opening(claim), told, *_marks(tests)])))


def _beats(result: Ruling | None, names: list[str]) -> str:
    if result is None:
        return ""
    if len(names) > 3:
        names = [*names[:2], f"{phrases.spelled(len(names) - 2)} others"]
    return _BEATS[result].format(phrases.listing(names, joiner="or" if result == "not_shown" else "and"))


def _against_chance(tests: Analyses) -> tuple[Ruling | None, list[str]]:
    if not (line := reference(tests.statistic, tests.data)):
        return None, []
    result = ruling(tests.interval, line[0], higher_is_better=tests.statistic.higher_is_better)
    return result, [_named(tests.statistic, line)]


def _named(statistic: Statistic, line: tuple[float, str]) -> str:
    """A line that the rows decide is a trivial answer, which is never called chance."""
    value, name = line
    if statistic.scale.chance is not None:
        return "chance"
    return f"{name if name.startswith('the ') else f'the {name}'} ({statistic.text(value)})"


def _against_baselines(tests: Analyses) -> tuple[Ruling | None, list[str]]:
    """The worst ruling against any baseline, and those that it holds for, the strongest first."""
    names: dict[Ruling, list[str]] = {"no": [], "not_shown": [], "yes": []}
    for item in [] if tests.claim.declared.baseline else sorted(tests.differences, key=lambda item: item.lead):
        if item.statistic == tests.statistic:
            names[ruling(item.interval, 0, higher_is_better=tests.statistic.higher_is_better)].append(item.id)
    return next(((result, rivals) for result, rivals in names.items() if rivals), (None, []))


def _most_helpful(tests: Analyses) -> tuple[ClaimRows, str, float] | None:
    """The rows without the group whose loss leaves the worst figure, that group in words, and that figure."""
    data = tests.data
    losses = [(by, row) for by in tests.groups for row in tests.influence(by).rows.itertuples()]
    if not losses:
        return None
    by, row = min(losses, key=lambda loss: tests.statistic.scale.merit(loss[1].value))
    name = group_name(data, by, row.id, row.n, data.noun)
    return data.without(set(data.ids[data.rows[by] == row.id])), name, float(row.value)


def _without_group(tests: Analyses, chance: Ruling | None) -> tuple[Ruling | None, str]:
    if chance is None or not (helpful := _most_helpful(tests)):
        return None, ""
    (rest, name, value), statistic = helpful, tests.statistic
    if not (line := reference(statistic, rest)):
        return None, ""
    result = ruling(statistic.interval(rest, tests.by).ends, line[0], higher_is_better=statistic.higher_is_better)
    if chance != "yes":
        return result, ""
    without = f"without {name} ({statistic.text(value)})"
    if result != "yes":
        return result, f"{_BEATS[result].format(_named(statistic, line))} {without}"
    is_weaker = abs(tests.value - value) > _NOTABLE * abs(tests.value - line[0])
    return result, f"is weaker {without}" if is_weaker else "holds without any one group"


def _marks(tests: Analyses) -> Iterator[str]:
    claim = tests.claim
    if claim.declared.chosen_here:
        yield f"The {claim.declared.chosen_here} was chosen on these same {claim.data.noun}s, which flatters it."
    if claim.data.arm and not claim.statistic.is_interaction:
        yield "It has no verdict: in a trial with arms, only the interaction says who benefits."
    if tests.changes and (dropped := tests.changes.dropped.n):
        rows = phrases.count(dropped, f"{claim.data.noun} was", f"{claim.data.noun}s were")
        yield f"{rows} dropped since the earlier release."
