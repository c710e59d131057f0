"""The patient cohorts, each with every score that its rows allow."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from gaia_core.files.schema import Table
from gaia_core.release.model import Release, once
from gaia_core.text import phrases
from gaia_core.tissue import scores, working
from gaia_core.tissue.scores import GATES, SUPPORTS
from gaia_core.tissue.tables import PANEL, PANEL_RISKS, cohort_name, cohort_table, cohort_tables

RESPONSES = {1.0: "Responder", 0.0: "Non-responder"}
ROUNDING = 0.001  # how far a stored gate may lie from its formula
UNLABELLED = "Outcome not reported"
FORMULA = "coverage × mean(response conversion, terminal efficacy) × resistant-tail control"


@dataclass(frozen=True)
class OtherScore:
    """Another formula on the same patients, held in the column `other_score`."""

    name: str
    formula: str
    stored: str  # the column of a file that holds it
    compute: Callable[[pd.DataFrame], pd.Series]
    explain: working.Explain
    sources: tuple[str, ...]  # the columns that it is made of


@dataclass(frozen=True)
class Cohort:
    """Patients who are scored by the pretreatment formula. Any id is a cohort, and Gaia's two have more to say."""

    id: str
    role: str = "prediction"
    about: str = "Predicted from tissue taken before treatment."
    other: OtherScore | None = None
    axes: tuple[str, ...] = ()  # the model's own outputs, where those are more than the four gates
    gates_from: Callable[[pd.DataFrame], pd.DataFrame] | None = None  # the formula that turns the axes into gates
    highest: Mapping[str, float] = field(default_factory=dict, hash=False)  # that it can give a gate, if not 1
    timepoints: tuple[str, ...] = ()  # at which each patient is known to have given tissue

    @property
    def name(self) -> str:
        return cohort_name(self.id)

    @property
    def table(self) -> Table:
        return cohort_table(self.id)

    @property
    def scored_at(self) -> str:
        """The timepoint of the tissue behind the score, where the cohort has several."""
        return "pre" if self.timepoints else ""


PAIRED = Cohort(  # the on-treatment panel and the module changes are of these patients
    "crc",
    other=OtherScore(
        "Weakest-gate rank",
        "rank of min(coverage, response conversion, resistant-tail control) / number of patients",
        "response_score_rank_calibrated",
        scores.weakest_gate_rank,
        working.weakest_gate,
        scores.UPSTREAM_GATES,
    ),
    axes=SUPPORTS,
    gates_from=scores.crc_gates,
    highest={"coverage_support": scores.HIGHEST_CRC_COVERAGE},
    timepoints=("pre", "on"),
)
TRANSFER = Cohort(
    "cscc",
    "transfer",
    "The same formula on another cancer, and another scale.",
    OtherScore(
        "Five-axis product",
        "engagement × coverage × response conversion × terminal efficacy × resistant-tail control",
        "relative_response_probability",
        scores.five_axis_product,
        working.five_axes,
        scores.FIVE_AXES,
    ),
    axes=scores.FIVE_AXES,
)
_DECLARED = {item.id: item for item in (PAIRED, TRANSFER)}


def cohort(id: str) -> Cohort:
    """The cohort of that id. One that is not declared here has the pretreatment score alone."""
    return _DECLARED.get(id) or Cohort(id)


def cohorts_of(release: Release) -> list[Cohort]:
    """Gaia's cohorts, present or not, and then the release's others."""
    return [cohort(id) for id in dict.fromkeys([*_DECLARED, *cohort_tables(release)])]


@once
def patients(release: Release, id: str) -> pd.DataFrame:
    """A cohort with its pretreatment `score`, its `other_score`, and the gate that is `limiting` each patient.

    The limiting gate is the one that would raise the score most if it alone were as high as it can be: at
    `gate_if_open`, for a `score_if_open`. `from_supports` marks a patient whose gates follow from the model's axes, and
    `stored_only` one whose gates are incomplete, and whose stored score therefore stands in.
    """
    declared = cohort(id)
    rows = release.rows(declared.table)
    score, gates = scores.pretreatment(rows), rows[list(GATES)]
    from_supports = np.zeros(len(rows), bool)
    if declared.gates_from:
        from_supports = np.isclose(declared.gates_from(rows), gates, rtol=0, atol=ROUNDING).all(axis=1)
    highest = np.where(from_supports[:, None], [declared.highest.get(gate, 1.0) for gate in GATES], 1.0)
    opened = (gates.assign(**{gate: highest[:, place]}) for place, gate in enumerate(GATES))
    if_open = np.array([scores.pretreatment(each) for each in opened]).T
    best = np.lexsort((gates.to_numpy(), -if_open))[:, 0]
    return rows.assign(
        response=responses(rows),
        score=score.fillna(rows["universal_gene_readout_score"]),
        stored_only=score.isna() & rows["universal_gene_readout_score"].notna(),
        conversion=scores.conversion(rows),
        limiting=np.where(score.notna(), np.array(GATES, dtype=object)[best], ""),
        from_supports=from_supports,
        gate_if_open=highest[np.arange(len(rows)), best],
        score_if_open=if_open.max(axis=1),
        other_score=declared.other.compute(rows) if declared.other else np.nan,
    )


def risk_columns(release: Release) -> list[str]:
    """The panel's four risks, or none if the table does not have exactly four."""
    risks = PANEL.matching("*_risk", release.data[PANEL.name].headers) if release.has(PANEL) else []
    return risks if len(risks) == PANEL_RISKS else []


def support_titles(release: Release) -> dict[str, str]:
    """The column of each risk's support in `panel`, and its name in words."""
    return {f"support_of_{risk}": phrases.label(risk.removesuffix("_risk")) for risk in risk_columns(release)}


@once
def panel(release: Release) -> pd.DataFrame:
    """The on-treatment panel with its `score`, each risk's support, and `signed_score`, in which high is good."""
    rows, risks = release.rows(PANEL), risk_columns(release)
    score = scores.panel_score(rows[risks]) if risks else pd.Series(np.nan, rows.index)
    return rows.assign(
        response=responses(rows),
        score=score.fillna(rows["panel_score"]),
        stored_only=score.isna() & rows["panel_score"].notna(),
        signed_score=-rows["signed_risk"],
        **{f"support_of_{risk}": scores.risk_support(rows[risk]) for risk in risks},
    )


def responses(rows: pd.DataFrame) -> np.ndarray:
    """Each patient's outcome in words."""
    return np.array([RESPONSES.get(label, UNLABELLED) for label in rows["responder"]], dtype=object)
