"""Which columns of the cases a user's adapter must not see, and why."""

import re
from collections.abc import Sequence

import pandas as pd

from gaia_core.errors import InputError, Problem
from gaia_core.files.schema import Table, fold
from gaia_core.files.spreadsheet import as_text
from gaia_core.models.runner.cases import Cases
from gaia_core.release.tables import TABLES
from gaia_core.text import phrases

OUTCOME, PREDICTION, ASKED = "observed outcomes", "stored predictions", "at your request"
SUSPECT = "likely outcomes or predictions"  # the only kind that a user can let through
_ROLES = {"outcome": OUTCOME, "prediction": PREDICTION}

# Gaia's own files repeat outcomes and predictions under names that no table declares.
_UPSTREAM = {
    OUTCOME: re.compile(
        r"observed_(non_responder|(absolute_)?state_.*|delta_p_response)|absolute_state_.*|expected_direction"
        r"|evidence_(nct_ids|urls)|orr_(n|denom)|(model|pubmed)_orr_pct.*|ctgov_.*"
    ),
    PREDICTION: re.compile(
        r"default_score|expected_(orr|response)_pct|(prob_)?(apoptosis_prevalence|universal_axis)_.*|atlas_mono_.*"
        r"|(relative_|non)?response_probability(_mean)?|depmap_.*(auc|rank).*|ct_hetero_conversion_.*"
        r"|module_coverage_effective|escape_refuge_control|predicted_responder_.*|axis_source_map_json"
        r"|selection_objective"
    ),
}
_TELLING = re.compile(
    r"(^|_)(orr|(non)?respon(se|der|ded)s?|outcomes?|recist|pfs|survival|pred|predicted|predictions?|probability"
    r"|observed|truth)\d*(_|$)|_(risk|support)$"
)
_COPY_ROWS = 8  # with fewer, two columns of yes and no agree by chance too often


def withheld_columns(cases: Cases, withhold: Sequence[str] = (), allow: Sequence[str] = ()) -> dict[str, str]:
    """The reason for each column that is withheld.

    Names that any table or Gaia's files use for an outcome or prediction always are. An unknown column is a suspect
    if its name is telling or its values repeat a withheld column's; `allow` clears suspects only.
    """
    known = _declared(cases.table)
    reasons = {name: reason for name in cases.frame if (reason := _certain(name, known))}
    allowed = _find(cases, allow)
    if refused := [name for name in allowed if name in reasons]:
        message = f"is among the {reasons[refused[0]]}, which never reach an adapter."
        raise InputError(Problem(message, cases.file, column=refused[0]))
    secrets = [values for name in reasons if _is_varied(values := _comparable(cases.frame[name]))]
    for name in cases.frame:
        if name not in (*reasons, *allowed, *cases.table.named):
            values = _comparable(cases.frame[name])
            if _TELLING.search(_snake(name)) or any(values.equals(secret) for secret in secrets):
                reasons[name] = SUSPECT
    return reasons | {name: ASKED for name in _find(cases, withhold) if name not in reasons}


def _declared(own: Table) -> dict[str, str]:
    """By spelling. Another table's free text, such as `title`, is too ordinary a name to mean the same here."""
    return {
        spelling.replace("_", ""): _ROLES[column.role]
        for table in (*TABLES.values(), own)
        for column in table.named.values()
        if column.role in _ROLES and (table is own or column.kind != "text")
        for spelling in (column.name, *column.aliases)
    }


def _certain(name: str, known: dict[str, str]) -> str:
    """A copy that pandas or the reader renamed, such as `orr_pct.1` or `orr_pct_x`, is still that column."""
    stem = re.sub(r"_(\d+|x|y|unmapped)$", "", fold(name))
    upstream = (reason for reason, pattern in _UPSTREAM.items() if pattern.fullmatch(stem))
    return known.get(stem.replace("_", "")) or next(upstream, "")


def _snake(name: str) -> str:
    return fold(re.sub(r"(?<=[a-z])(?=[A-Z])", "_", name))


def _comparable(column: pd.Series) -> pd.Series:
    """Text in which 12.50, 12,5 and 12.5 are the same, and so are TRUE and 1."""
    text = as_text(column.to_frame()).iloc[:, 0].str.strip().str.casefold().str.replace(",", ".")
    text = text.replace({"true": "1", "yes": "1", "false": "0", "no": "0"})
    return text.str.replace(r"(\.\d*?)0+$", r"\1", regex=True).str.removesuffix(".")


def _is_varied(values: pd.Series) -> bool:
    filled = values[values != ""]
    return len(filled) >= _COPY_ROWS and filled.nunique() > 1


def _find(cases: Cases, names: Sequence[str]) -> list[str]:
    """The columns that a user means, by our name or the file's. A slip of the pen must not let one through."""
    found = []
    for name in [names] if isinstance(names, str) else names:
        matches = [ours for ours in cases.frame if fold(name) in (fold(ours), fold(cases.headers.get(ours, ours)))]
        if not matches:
            message = f"there is no such column. The cases have {phrases.listing(cases.frame, 20)}."
            raise InputError(Problem(message, cases.file, column=name))
        found += matches
    return found
