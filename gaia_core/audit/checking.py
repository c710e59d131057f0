"""The checks of a release against itself: each level's own, and one that they share."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import partial

from gaia_core.audit import doubts
from gaia_core.audit.check import Check, CheckRule, conclude, findings
from gaia_core.audit.level import Level
from gaia_core.release.model import Release
from gaia_core.text import phrases


def run_checks(release: Release, levels: Sequence[Level], every_level: Iterable[Level]) -> dict[str, Check]:
    """The checks of the levels that the release lists, and any other that applies, by id."""
    rules = [rule for level in levels for rule in level.checks if not rule.applies]
    conditional = (doubts.RULE, *(rule for level in every_level for rule in level.checks))
    rules += [rule for rule in conditional if rule.applies and rule.applies(release)]
    if any(level.recomputed for level in levels):
        rules.append(
            CheckRule(
                50, "scores.match_formulas", "Stored scores match their formulas", partial(match_formulas, levels)
            )
        )
    return {
        rule.id: replace(rule.run(release), title=rule.title) for rule in sorted(rules, key=lambda rule: rule.order)
    }


def match_formulas(levels: Sequence[Level], release: Release) -> Check:
    """Stored scores and passes equal the recomputed ones, and a patient's label is the same in every table."""
    name, mismatches, compared = "scores.match_formulas", [], 0
    for item in (item for level in levels if level.recomputed for item in level.recomputed(release)):
        if not release.has(item.table, item.column) or not (column := item.table.column(item.column)):
            continue
        rows = release.data[item.table.name].frame
        off = (rows[item.column] - item.values).abs()
        wrong = off > (release.tolerance(item.table, item.column) if item.tolerance is None else item.tolerance)
        problems = (
            f"{column.label} is {stored:.8g} here, and the release's other values give {value:.8g}."
            for stored, value in zip(rows[item.column][wrong], item.values[wrong], strict=True)
        )
        mismatches.append(findings(release, item.table, "fail", rows[item.table.key[0]][wrong], problems))
        compared += off.count()
    if not compared:
        return Check(name, "gap", "No stored score, pass or second label has inputs to be checked against.")
    return conclude(name, mismatches, f"{phrases.count(compared, 'stored value')} checked, and all agree.")
