"""Every level. A new one is added here."""

from gaia_core.levels.biology.level import BIOLOGY_LEVEL
from gaia_core.levels.level import Level
from gaia_core.levels.patients.level import PATIENTS
from gaia_core.levels.studies.level import STUDIES
from gaia_core.levels.trials.level import TRIALS
from gaia_core.release.model import Release

LEVELS = {level.id: level for level in (TRIALS, PATIENTS, BIOLOGY_LEVEL, STUDIES)}


def levels_of(release: Release) -> list[Level]:
    """The levels whose claims a release lists: all of each package that it has a part of, or is checked against.

    A release that has no results at all lists the first package, with each claim as a gap.
    """
    every = list(LEVELS.values())
    present = [level for level in every if level.is_in(release)]
    packages = {level.package for level in present if not level.apart(release)} | {release.manifest.reported_from}
    if not present:
        packages.add(every[0].package)
    return [level for level in every if level in present or level.package in packages]
