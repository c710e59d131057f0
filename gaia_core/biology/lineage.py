"""From a BiologyBench row's references to its passes."""

from collections.abc import Iterator

import pandas as pd

from gaia_core.audit.lineage import Basis, Step
from gaia_core.biology import statement
from gaia_core.biology.audited import audited
from gaia_core.biology.readings import READINGS
from gaia_core.biology.results import FROM_GENES, edit_names, results
from gaia_core.biology.tables import AUDIT, BIOLOGY
from gaia_core.biology.tested import gene_tests
from gaia_core.release.model import Release
from gaia_core.text import phrases
from gaia_core.text.links import reference_url


def row_steps(release: Release, row_id: str) -> Iterator[Step]:
    """The sources, the statement, the inputs of each edit, and then its outcome and reading."""
    rows, tests = results(release), gene_tests(release)
    row, audit = rows[rows["row_id"] == row_id].iloc[0], audited(release).row(row_id)
    if not row["references"]:
        yield Step("Source", "Not reported", "missing")
    for reference in filter(None, row["references"].split(";")):
        url = reference_url(reference, simulated=release.simulated)
        yield Step("Source", statement.source_name(reference), "stated", url=url)
    yield Step("Statement", row_id, "stated", statement.sentence(row))

    names = {edit: phrases.capital(edit_names(release)[edit]) for edit in statement.edits_shown(row)}
    for edit, name in names.items():
        delta = row[f"{edit}_delta"]
        basis: Basis = "stated" if pd.notna(delta) else "missing"
        if row[f"{edit}_basis"] == FROM_GENES and delta != release.rows(BIOLOGY).at[row.name, f"{edit}_delta"]:
            genes = phrases.count(len(tests.genes(row_id, edit)), "gene")
            yield Step("Inputs", f"{name}: changes of {genes}", "stated")
            basis = "computed"
        yield Step("Inputs", f"{name} delta {phrases.precise(delta)}", basis)
    if audit is not None:
        basis = "stated" if (release.rows(AUDIT)["row_id"] == row_id).any() else "computed"
        yield Step("Inputs", "Gene counts", basis, statement.audit_sentence(audit))

    for edit, name in names.items():
        label = f"{name}: {row[f'{edit}_outcome']}"
        yield Step("Score", label, "computed" if row[f"{edit}_basis"] else "missing", statement.rule(row, edit))
    if release.experiments and audit is not None:
        reading = READINGS[audit["reading"]]
        yield Step("Score", f"Reading: {reading.label.lower()}", "computed", reading.meaning)
