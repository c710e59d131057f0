"""Which columns of the cases a user's adapter must not see, and why."""

import re
from collections.abc import Sequence

import pandas as pd

from gaia_core.errors import setting
from gaia_core.features import TABLES
from gaia_core.files.schema import Table, fold
from gaia_core.files.spreadsheet import as_text
from gaia_core.runner.cases import Cases
from gaia_core.runner.recodings import FEWEST_ROWS, Recodings

OUTCOME, PREDICTION, ASKED = "observed outcomes", "stored predictions", "at your request"
SUSPECT = "likely outcomes or predictions"  # the only kind that a user can let through in any run
RECODED = "outcomes in another form"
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


def withheld_columns(
    cases: Cases, withhold: Sequence[str] = (), allow: Sequence[str] = (), *, out_of_fold: bool = False
) -> dict[str, str]:
    """The reason for each column that is withheld.

    Names that any table or Gaia's files use for an outcome or prediction always are. An unknown column is a suspect
    if its name is telling, or its values repeat a withheld column's or give the outcome away. `allow` clears suspects
    only.

    A run that is `out_of_fold` may also be allowed the level's baselines. Since its output vouches that no held-out
    outcome was seen, it is never given a column that is the outcome in another form.
    """
    known = _declared(cases.table)
    reasons = {name: reason for name in cases.frame if (reason := _certain(name, known))}
    secrets = [values for name in reasons if _is_varied(values := _comparable(cases.frame[name]))]
    allowed = _find(cases, allow)
    unknown = [name for name in cases.frame if name not in (*reasons, *cases.table.named)]
    recodings = Recodings(cases.frame.apply(_comparable), cases.task.outcomes[0])
    if out_of_fold:
        reasons = {name: why for name, why in reasons.items() if name not in set(allowed) & set(cases.task.baselines)}
        reasons |= {name: RECODED for name in (*unknown, *allowed) if name not in reasons and recodings.repeats(name)}
    if refused := next((name for name in allowed if name in reasons), None):
        is_baseline = refused in cases.task.baselines and not out_of_fold
        with_folds = f"which an adapter can be allowed only with {setting('folds')}"
        rule = with_folds if is_baseline else "which never reach an adapter"
        raise cases.error(f"is among the {reasons[refused]}, {rule}.", refused)
    for name in unknown:
        if name not in (*reasons, *allowed):
            values = _comparable(cases.frame[name])
            is_copy = any(values.equals(secret) for secret in secrets)
            if _TELLING.search(_snake(name)) or is_copy or recodings.suggests(name):
                reasons[name] = SUSPECT
    return reasons | {name: ASKED for name in _find(cases, withhold) if name not in reasons}


def _declared(cases_table: Table) -> dict[str, str]:
    """By spelling. Another table's free text, such as `title`, is too ordinary a name to mean the same here."""
    return {
        spelling.replace("_", ""): _ROLES[column.role]
        for table in (*TABLES.values(), cases_table)
        for column in table.named.values()
        if column.role in _ROLES and (table is cases_table or column.kind != "text")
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
    return len(filled) >= FEWEST_ROWS and filled.nunique() > 1


def _find(cases: Cases, names: Sequence[str]) -> list[str]:
    return list(map(cases.column_named, [names] if isinstance(names, str) else names))
