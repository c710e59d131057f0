"""From a BiologyBench row's references to its passes."""

from collections.abc import Iterator

import pandas as pd

from gaia_core.levels.biology import statement
from gaia_core.levels.biology.audit import audit_counts
from gaia_core.levels.biology.results import edit_names, results
from gaia_core.levels.lineage import Step
from gaia_core.release.model import Release
from gaia_core.text import phrases
from gaia_core.text.links import reference_url


def row_steps(release: Release, row_id: str) -> Iterator[Step]:
    rows, audits = results(release), audit_counts(release)
    row = rows[rows["row_id"] == row_id].iloc[0]
    if not row["references"]:
        yield Step("Source", "Not reported", "missing")
    for reference in filter(None, row["references"].split(";")):
        yield Step("Source", reference, "stated", url=reference_url(reference, simulated=release.simulated))
    names = {edit: phrases.capital(edit_names(release)[edit]) for edit in statement.edits_shown(row)}
    yield Step("Statement", row_id, "stated", statement.sentence(row))
    for edit, name in names.items():
        delta = row[f"{edit}_delta"]
        yield Step("Inputs", f"{name} delta {phrases.precise(delta)}", "stated" if pd.notna(delta) else "missing")
    for _, audit in audits[audits["row_id"] == row_id].iterrows():
        yield Step("Inputs", "Gene counts", "stated", statement.audit_sentence(audit))
    for edit, name in names.items():
        label = f"{name}: {row[f'{edit}_outcome']}"
        yield Step("Score", label, "computed" if row[f"{edit}_basis"] else "missing", statement.rule(row, edit))
