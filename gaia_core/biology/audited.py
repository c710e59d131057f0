"""A release's audit as a whole: the rows that it covers, each with its reading, and those that it does not."""

from dataclasses import dataclass
from functools import cached_property

import pandas as pd

from gaia_core.biology import audit
from gaia_core.biology.readings import FAILS, READINGS, UNTESTED
from gaia_core.biology.results import results
from gaia_core.biology.tested import tested_rows
from gaia_core.release.model import Release, once

SCOPE = (
    "A share below 100% rules out one thing: that a knock-out passed because every pathway gene was forced down. It "
    "does not rule out a milder shift of all genes, which takes per-gene data to test, and it says nothing of "
    "unaudited rows."
)
WORKED_EXAMPLE = (
    "As reported by Gaia: in its colon EGFR row the pathway score fell by 0.966 while 155 of 301 genes decreased."
)
_ABOUT = ["tissue", "sender_program", "receiver_readout", "what_was_done"]
_FROM_GENES = ["reading", "score_without_shift", "percentile", "rank"]


@dataclass(frozen=True, eq=False)
class Audited:
    """`rows` has one line a statement, those with per-gene data first: its KO, or its OE where it has only that."""

    rows: pd.DataFrame
    all_decreased: list[str]  # the knock-outs in which every pathway gene fell
    unaudited: pd.DataFrame

    @cached_property
    def ids(self) -> pd.Index:
        return pd.Index(self.rows["row_id"])

    @cached_property
    def readings(self) -> dict[str, int]:
        """How many rows have each reading that occurs."""
        counts = self.rows["reading"].value_counts()
        return {id: int(counts[id]) for id in READINGS if id in counts}

    @cached_property
    def examples(self) -> dict[str, tuple[str, str]]:
        """The id and edit of the first row of each reading."""
        first = self.rows.drop_duplicates("reading")
        return {row.reading: (row.row_id, row.edit) for row in first.itertuples()}

    def row(self, id: str) -> pd.Series | None:
        return self.rows.iloc[self.ids.get_loc(id)] if id in self.ids else None

    def having(self, readings: tuple[str, ...]) -> pd.DataFrame:
        """The rows with any of these readings, or all rows if none is given."""
        return self.rows[self.rows["reading"].isin(readings)] if readings else self.rows


@once
def audited(release: Release) -> Audited:
    """Every row that has gene counts, stored or made from its genes, beside its statement, result and reading."""
    statements, audits, tested = results(release), audit.audit_rows(release), tested_rows(release)
    counted = audits.dropna(subset="share_decreased").assign(edit="ko")
    columns = ["row_id", "edit", *audit.COUNTS]
    rows = pd.concat([counted[columns], tested[columns]], ignore_index=True).drop_duplicates("row_id")
    rows = rows.merge(tested[["row_id", "edit", *_FROM_GENES]], how="left")
    statement = statements.set_index("row_id").reindex(rows["row_id"]).reset_index()

    def of_edit(part: str) -> pd.Series:
        return statement[f"ko_{part}"].where(rows["edit"] == "ko", statement[f"oe_{part}"])

    has_genes = rows["reading"].notna()
    rows = rows.assign(
        reading=rows["reading"].where(has_genes, (of_edit("pass") == 0).map({True: FAILS.id, False: UNTESTED.id})),
        genes_not_decreased=rows["genes_observed"] - rows["genes_decreased"],
        share_decreased=rows["genes_decreased"] / rows["genes_observed"],
        delta=of_edit("delta"),
        has_genes=has_genes,
        **{name: statement[name].fillna("") for name in _ABOUT},
    )
    rows = rows.sort_values(["has_genes", "share_decreased"], ascending=False, kind="stable", ignore_index=True)
    outside = audit.unaudited(statements, audits)
    outside = outside[~outside["row_id"].isin(rows["row_id"])]
    all_decreased = counted.loc[counted["share_decreased"] == 1, "row_id"].tolist()
    return Audited(rows, all_decreased, outside[["row_id", "kind", "tissue", "sender_program", "reason"]])
