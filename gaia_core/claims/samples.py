"""The rows that enter a claim, and those that are left out."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd

from gaia_core.files.schema import Table
from gaia_core.levels.biology import audit
from gaia_core.levels.biology.results import EDITS, NO_RESULT, NOT_APPLICABLE, STORED_PASS, STORED_SCORE, results
from gaia_core.levels.patients import cohorts
from gaia_core.levels.patients.alignment import NO_COSINE, Alignment, alignment
from gaia_core.levels.patients.scores import GATES
from gaia_core.levels.trials.targets import GROUPS, OBSERVED, Predictor, predictors, targets
from gaia_core.release.model import Release
from gaia_core.release.tables.biology import AUDIT, BIOLOGY, GENE_DELTAS, WEIGHTS
from gaia_core.release.tables.patients import PANEL, VECTORS
from gaia_core.release.tables.trials import COHORT
from gaia_core.stats.weighted import Array

EXCLUDED = "Excluded by the reader."
_BIOLOGY_GROUPS = ("tissue", "receiver_readout", "sender_program")


@dataclass(frozen=True, eq=False)
class Sample:
    """Rows for a statistic. Their first column is the id; `x` names the model's column and `y` the observed one."""

    tables: tuple[Table, ...]  # the first is the one that cannot be done without
    noun: str
    rows: pd.DataFrame
    x: str
    y: str = ""
    left_out: pd.DataFrame = field(default_factory=pd.DataFrame)  # id, reason
    needs: str = ""  # what the table has to hold for any row to enter
    groups: tuple[str, ...] = ()
    caveats: tuple[str, ...] = ()  # inferences and stored scores that the figure rests on
    rivals: tuple[Predictor, ...] = ()
    owner: str = "this score"  # whose answers `x` holds, as that reads inside a sentence
    is_orr: bool = False
    vectors: Alignment | None = None

    @property
    def key(self) -> str:
        return self.rows.columns[0]

    @property
    def ids(self) -> pd.Series:
        return self.rows[self.key]

    @property
    def names(self) -> pd.Series:
        """What to call each row."""
        return self.rows.get("name", self.ids)

    @property
    def columns(self) -> tuple[Array, ...]:
        """The arguments of the statistic."""
        if self.vectors:
            return self.vectors.cosines, self.vectors.steps.to_numpy(float)
        return tuple(self.rows[name].to_numpy(float) for name in (self.x, self.y) if name)

    def drop(self, reasons: Mapping[str, pd.Series]) -> "Sample":
        """The sample without the rows that a reason holds for. Each is listed under the first such reason."""
        reason = np.full(len(self.rows), "", dtype=object)
        for text, holds in reversed(list(reasons.items())):
            reason[holds.to_numpy(bool)] = text
        gone = self.rows.filter([self.key, "name"]).assign(reason=reason)[reason != ""]
        rows = self.rows[reason == ""].reset_index(drop=True)
        vectors = self.vectors and self.vectors.only(rows[self.key])
        return replace(self, rows=rows, left_out=pd.concat([self.left_out, gone], ignore_index=True), vectors=vectors)

    def without(self, ids: Collection[str]) -> "Sample":
        return self.drop({EXCLUDED: self.ids.isin(ids)})


def _caveats(release: Release, table: Table, columns: Collection[str], stored: int = 0) -> tuple[str, ...]:
    inferred = [f"Our inference: {item.text}" for item in release.inferences(table) if item.column in columns]
    return (*inferred, *([f"Rests on stored values for {stored:,} rows, whose inputs are absent."] if stored else []))


def _orr(release: Release, column: str) -> Sample:
    known = predictors(release).values()
    rivals = tuple(item for item in known if item.column != column)
    rows = targets(release)
    rows = rows[["target_id", "name", OBSERVED, column, *(item.column for item in rivals), "evaluable_n", *GROUPS]]
    sample = Sample(
        (COHORT,),
        "target",
        rows,
        column,
        OBSERVED,
        needs=f"both “{COHORT.named[column].label}” and an observed ORR",
        groups=GROUPS,
        caveats=_caveats(release, COHORT, (column, OBSERVED)),
        rivals=rivals,
        owner=next((item.phrase for item in known if item.column == column), ""),
        is_orr=COHORT.named[column].kind == "percent",
    )
    return sample.drop(
        {f"{COHORT.named[name].label} is not reported.": rows[name].isna() for name in (column, OBSERVED)}
    )


def _labelled(sample: Sample) -> Sample:
    lacking = {"The score is not reported.": sample.x, "The outcome is not reported.": sample.y}
    return sample.drop({reason: sample.rows[column].isna() for reason, column in lacking.items()})


def _pretreatment(release: Release, cohort: str) -> Sample:
    rows, table = cohorts.patients(release, cohort), cohorts.COHORTS[cohort]
    caveats = _caveats(release, table, (*GATES, "responder"), (rows["stored_only"] & rows["responder"].notna()).sum())
    rivals = (Predictor("other_score", cohorts.OTHER_SCORES[cohort].name, is_orr=False),)
    rows = rows[["patient_id", "responder", "score", *GATES, "other_score"]]
    needs = "four gates and an outcome"
    return _labelled(
        Sample((table,), "patient", rows, "score", "responder", needs=needs, caveats=caveats, rivals=rivals)
    )


def _panel(release: Release, column: str) -> Sample:
    rows = cohorts.panel(release)
    inputs = cohorts.risk_columns(release) if column == "score" else ["signed_risk"]
    stored = (rows["stored_only"] & rows["responder"].notna()).sum() if column == "score" else 0
    needs = "four risks or a panel score" if column == "score" else "a signed risk"
    rows, caveats = rows[["patient_id", "responder", column, *inputs]], _caveats(release, PANEL, inputs, stored)
    return _labelled(Sample((PANEL,), "patient", rows, column, "responder", needs=needs, caveats=caveats))


def _alignment(release: Release, _: str) -> Sample:
    vectors = alignment(release)
    rows = pd.DataFrame(vectors.cosines, vectors.patients, [f"cosine_at_step_{step}" for step in vectors.steps])
    none = rows.isna().all(axis=1)
    caveats = _caveats(release, VECTORS, VECTORS.named)
    rows, needs = rows.reset_index(names="patient_id"), "predicted and measured changes that are not all zero"
    sample = Sample((VECTORS,), "patient", rows, "", needs=needs, caveats=caveats, vectors=vectors)
    return sample.drop({NO_COSINE: none})


def _passes(release: Release, edit: str) -> Sample:
    rows = results(release)
    stored = rows[f"{edit}_basis"].isin([STORED_SCORE, STORED_PASS]).sum()
    outcome, inputs = rows[f"{edit}_outcome"], [f"{edit}_expected", f"{edit}_delta"]
    sample = Sample(
        (BIOLOGY, GENE_DELTAS, WEIGHTS),
        "row",
        rows[["row_id", "kind", *_BIOLOGY_GROUPS, *inputs, f"{edit}_signed_score", f"{edit}_pass"]],
        f"{edit}_pass",
        needs=f"a result for {EDITS[edit]}",
        groups=_BIOLOGY_GROUPS,
        caveats=_caveats(release, BIOLOGY, inputs, stored),
    )
    return sample.drop({"Not applicable.": outcome == NOT_APPLICABLE, "No result.": outcome == NO_RESULT})


def _audit(release: Release, column: str) -> Sample:
    audits, statements = audit.audit_rows(release), results(release)
    rows = audits.merge(statements[["row_id", *_BIOLOGY_GROUPS]], how="left").fillna(dict.fromkeys(_BIOLOGY_GROUPS, ""))
    outside = audit.unaudited(statements, audits)
    sample = Sample(
        (AUDIT, GENE_DELTAS, WEIGHTS),
        "row",
        rows.drop(columns="reason").assign(all_decreased=(rows["share_decreased"] == 1).astype(float)),
        column,
        left_out=outside.loc[~outside["row_id"].isin(audits["row_id"]), ["row_id", "reason"]],
        needs="gene counts",
        groups=_BIOLOGY_GROUPS,
        caveats=_caveats(release, AUDIT, audit.COUNTS),
    )
    return sample.drop({reason: rows["reason"] == reason for reason in set(rows["reason"]) - {""}})


SAMPLES: dict[str, Callable[[Release, str], Sample]] = {
    "orr": _orr,
    "pretreatment": _pretreatment,
    "panel": _panel,
    "alignment": _alignment,
    "passes": _passes,
    "audit": _audit,
}
