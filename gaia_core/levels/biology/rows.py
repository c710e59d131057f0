"""BiologyBench's statements and audits as the rows of a claim."""

from gaia_core.levels.biology import audit
from gaia_core.levels.biology.rates import trivial_sentence
from gaia_core.levels.biology.results import EDITS, NO_RESULT, NOT_APPLICABLE, STORED_PASS, STORED_SCORE, results
from gaia_core.levels.rows import ClaimRows, Holds, Remark, caveats
from gaia_core.release.model import Release
from gaia_core.release.tables.biology import AUDIT, BIOLOGY, GENE_DELTAS, WEIGHTS

GROUPS = ("tissue", "receiver_readout", "sender_program")
_HOLDS: dict[str, Holds] = {"all_decreased": "flags", "share_decreased": "shares"}


def pass_rows(release: Release, edit: str) -> ClaimRows:
    """The statements that have a result for the edit "ko" or "oe"."""

    def constant_answer(data: ClaimRows) -> Remark | None:
        found = trivial_sentence(data.rows, edit)
        return Remark("constant_answer", *found) if found else None

    rows = results(release)
    stored = rows[f"{edit}_basis"].isin([STORED_SCORE, STORED_PASS]).sum()
    outcome, inputs = rows[f"{edit}_outcome"], [f"{edit}_expected", f"{edit}_delta"]
    data = ClaimRows(
        (BIOLOGY, GENE_DELTAS, WEIGHTS),
        "row",
        "flags",
        rows[["row_id", "kind", *GROUPS, *inputs, f"{edit}_signed_score", f"{edit}_pass"]],
        f"{edit}_pass",
        needs=f"a result for {EDITS[edit]}",
        caveats=caveats(release, BIOLOGY, inputs, stored),
        groups=GROUPS,
        reference=constant_answer,
    )
    return data.drop({"Not applicable.": outcome == NOT_APPLICABLE, "No result.": outcome == NO_RESULT})


def audited_rows(release: Release, column: str) -> ClaimRows:
    """The audited statements, with the flag `all_decreased` or the fraction `share_decreased` as their value."""
    audits, statements = audit.audit_rows(release), results(release)
    rows = audits.merge(statements[["row_id", *GROUPS]], how="left").fillna(dict.fromkeys(GROUPS, ""))
    outside = audit.unaudited(statements, audits)
    data = ClaimRows(
        (AUDIT, GENE_DELTAS, WEIGHTS),
        "row",
        _HOLDS[column],
        rows.drop(columns="reason").assign(all_decreased=(rows["share_decreased"] == 1).astype(float)),
        column,
        left_out=outside.loc[~outside["row_id"].isin(audits["row_id"]), ["row_id", "reason"]],
        needs="gene counts",
        caveats=caveats(release, AUDIT, audit.COUNTS),
        groups=GROUPS,
    )
    return data.drop({reason: rows["reason"] == reason for reason in sorted(set(rows["reason"]) - {""})})
