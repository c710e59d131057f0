"""The declarations in `data/claims.toml`."""

import difflib
import tomllib
from dataclasses import dataclass
from functools import cache

from gaia_core.errors import InputError
from gaia_core.paths import DATA
from gaia_core.release.manifest import Reported
from gaia_core.text import phrases

LEVELS = {  # the title of each, and what it asks
    "cohort": ("Trial response rates", "Can the model predict a drug's objective response rate (ORR) in a disease?"),
    "patient": ("Patient response", "Does its score rank the patients who responded above those who did not?"),
    "biology": ("BiologyBench", "When a signal is switched off or turned up, does the tissue move the known way?"),
}


@dataclass(frozen=True)
class Declaration:
    """What a claim is, apart from any release."""

    id: str
    level: str
    title: str
    rows: str
    statistic: str
    formula: str
    qualification: str
    reported: Reported
    of: str = ""
    about_gaia: str = ""


@cache
def declarations() -> dict[str, Declaration]:
    entries = tomllib.loads((DATA / "claims.toml").read_text("utf-8"))
    return {
        id: Declaration(id, **(entry | {"reported": Reported(entry["reported"]["value"], entry["reported"]["n"])}))
        for id, entry in entries.items()
    }


def declaration(id: str) -> Declaration:
    if id not in (known := declarations()):
        near = difflib.get_close_matches(id.lower(), known) or list(known)
        raise InputError(f"{id} is not a claim. Try {phrases.listing(near, len(known), 'or')}.")
    return known[id]
