"""What a claim is, apart from any release's rows, and Gaia's own claims in `data/claims.toml`."""

import tomllib
from collections.abc import Hashable
from dataclasses import dataclass
from functools import cache

from gaia_core.paths import DATA
from gaia_core.release.reported import Reported


@dataclass(frozen=True)
class Declaration:
    """`rows` names one of its level's builders, which is given `of`; `statistic` names a declared statistic."""

    id: str
    level: str
    title: str
    rows: str
    statistic: str
    formula: str
    qualification: str
    reported: Reported | None = None  # by Gaia. A release's own figures are in its manifest
    of: Hashable = ""
    about_gaia: str = ""  # qualifies it where a release is checked against Gaia's figures
    by_chance: str = ""  # what a wrong answer reaches, which is said wherever the figure is
    headline: bool = True  # others are counted, and shown only when asked for or when they differ
    featured: bool = True  # a headline claim that the report stress-tests, and that a lineage ends in
    leads: bool = False  # it speaks for its level in a summary
    chosen_here: str = ""  # what was picked on the same rows, such as "step"
    baseline: bool = False  # it judges a yardstick that comes with the rows, and not the release's model


@cache
def declarations() -> dict[str, Declaration]:
    """Gaia's claims, by id."""
    claims = {}
    for id, entry in tomllib.loads((DATA / "claims.toml").read_text("utf-8")).items():
        figure = entry.pop("reported", None)
        claims[id] = Declaration(id, reported=figure and Reported(figure["value"], figure["n"]), **entry)
    return claims


def declared_at(level: str) -> list[Declaration]:
    """Gaia's claims of one level."""
    return [declared for declared in declarations().values() if declared.level == level]
