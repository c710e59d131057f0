"""BiologyBench's statements and audits as the rows of a claim."""

from gaia_core.biology import audit
from gaia_core.biology.gene_tests import wrong_pathway_rate
from gaia_core.biology.results import (
    EDITS,
    NO_RESULT,
    NOT_APPLICABLE,
    STORED_PASS,
    STORED_SCORE,
    edit_count,
    edit_names,
    results,
    trivial_sentence,
)
from gaia_core.biology.tables import AUDIT, BIOLOGY, GENE_DELTAS, WEIGHTS
from gaia_core.metrics.outcomes import RESULT
from gaia_core.metrics.rows import ClaimRows, Remark, caveats
from gaia_core.release.model import Release

GROUPS = ("tissue", "receiver_readout", "sender_program")


def _titles(release: Release) -> dict[str, str]:
    """An experiment has no sender or receiver, and its loss is seldom a knock-out."""
    if not release.experiments:
        return {}
    parts = {"expected": "Expected", "delta": "Score", "signed_score": "Signed score", "pass": "Passes"}
    titles = {f"{edit}_{part}": title for edit in EDITS for part, title in parts.items()}
    return titles | {"sender_program": "Treatment", "receiver_readout": "Pathway"}


def pass_rows(release: Release, edit: str) -> ClaimRows:
    """The statements that have a result for the edit "ko" or "oe"."""

    def constant_answer(data: ClaimRows) -> Remark | None:
        trivial = trivial_sentence(data.rows, edit)
        return Remark("constant_answer", *trivial) if trivial else None

    def wrong_pathway(data: ClaimRows) -> Remark | None:
        if not (wrong := wrong_pathway_rate(release, edit, data.ids)):
            return None
        sentence = f"Read out on a wrong pathway, {edit_count(release, edit, wrong.rows)} would pass in {wrong.text}."
        return Remark("wrong_pathway", wrong.share, sentence)

    rows = results(release)
    name = f"a {edit_names(release)[edit]}" if release.experiments else EDITS[edit]
    stored = rows[f"{edit}_basis"].isin([STORED_SCORE, STORED_PASS]).sum()
    outcome, inputs = rows[f"{edit}_outcome"], [f"{edit}_expected", f"{edit}_delta"]
    about = GROUPS if release.experiments else ("kind", *GROUPS)
    data = ClaimRows(
        (BIOLOGY, GENE_DELTAS, WEIGHTS),
        "row",
        RESULT,
        rows[["row_id", *about, *inputs, f"{edit}_signed_score", f"{edit}_pass"]],
        f"{edit}_pass",
        needs=f"a result for {name}",
        caveats=caveats(release, BIOLOGY, inputs, stored),
        groups=GROUPS,
        titles=_titles(release),
        yardsticks=() if release.experiments else (lambda data, by: filter(None, [wrong_pathway(data)]),),
        baseline=wrong_pathway if release.experiments else constant_answer,  # an experiment gives no answers
    )
    is_other = release.experiments & rows[f"{edit}_pass"].isna() & rows[["ko_pass", "oe_pass"]].notna().any(axis=1)
    reasons = {"Not applicable.": outcome == NOT_APPLICABLE, "No result.": outcome == NO_RESULT}
    return data.drop({f"This experiment is not {name}.": is_other} | reasons)


def audited_rows(release: Release, column: str) -> ClaimRows:
    """The audited statements, with the flag `all_decreased` or the fraction `share_decreased` as their value."""
    audits, statements = audit.audit_rows(release), results(release)
    rows = audits.merge(statements[["row_id", *GROUPS]], how="left").fillna(dict.fromkeys(GROUPS, ""))
    outside = audit.unaudited(statements, audits)
    data = ClaimRows(
        (AUDIT, GENE_DELTAS, WEIGHTS),
        "row",
        RESULT,
        rows.drop(columns="reason").assign(all_decreased=(rows["share_decreased"] == 1)),
        column,
        left_out=outside.loc[~outside["row_id"].isin(audits["row_id"]), ["row_id", "reason"]],
        needs="gene counts",
        caveats=caveats(release, AUDIT, audit.COUNTS),
        groups=GROUPS,
        titles=_titles(release),
    )
    return data.drop({reason: rows["reason"] == reason for reason in sorted(set(rows["reason"]) - {""})})
