"""The six checks of a release against itself."""

from itertools import chain

from gaia_core.levels.biology import checks as biology
from gaia_core.levels.check import Check, conclude, findings
from gaia_core.levels.patients import checks as patient
from gaia_core.levels.trials import checks as cohort
from gaia_core.release.model import Release
from gaia_core.text import phrases

TITLES = {
    "evidence.covers_targets": "Every target has a source record",
    "evidence.weighted_orr": "Source records give the observed ORR",
    "crc.paired_lineage": "CRC patients have paired, located samples",
    "cscc.study_linkage": "cSCC patients are linked to a stated study",
    "scores.match_formulas": "Stored scores match their formulas",
    "biology.audit_rows": "Audit rows are ligand rows with possible counts",
}


def run_checks(release: Release) -> dict[str, Check]:
    checks = (cohort.covers_targets, cohort.weighted_orr, patient.paired_lineage, patient.study_linkage)
    return {check.id: check for check in (run(release) for run in (*checks, match_formulas, biology.audit_rows))}


def match_formulas(release: Release) -> Check:
    """Stored scores and passes equal the recomputed ones, and a patient's label is the same in every table."""
    name, found, compared = "scores.match_formulas", [], 0
    for item in chain(cohort.recomputed(release), patient.recomputed(release), biology.recomputed(release)):
        if not release.has(item.table, item.column) or not (column := item.table.column(item.column)):
            continue
        rows = release.data[item.table.name].frame
        off = (rows[item.column] - item.values).abs()
        wrong = off > (release.tolerance(item.table, item.column) if item.tolerance is None else item.tolerance)
        problems = (
            f"{column.label} is {stored:.8g} here, and the release's other values give {value:.8g}."
            for stored, value in zip(rows[item.column][wrong], item.values[wrong], strict=True)
        )
        found.append(findings(release, item.table, "fail", rows[item.table.key[0]][wrong], problems))
        compared += off.count()
    if not compared:
        return Check(name, "gap", "No stored score, pass or second label has inputs to be checked against.")
    return conclude(name, found, f"{phrases.count(compared, 'stored value')} checked, and all agree.")
