"""From a BiologyBench row's references to its passes."""

from collections.abc import Iterator

import pandas as pd

from gaia_core.levels.biology import statement
from gaia_core.levels.biology.audited import audited
from gaia_core.levels.biology.results import FROM_GENES, edit_names, results
from gaia_core.levels.biology.tested import gene_tests
from gaia_core.levels.lineage import Basis, Step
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
        if row[f"{edit}_basis"] == FROM_GENES:
            yield Step(
                "Inputs", f"{name}: changes of {phrases.count(len(tests.genes(row_id, edit)), 'gene')}", "stated"
            )
        delta = row[f"{edit}_delta"]
        basis: Basis = "computed" if row[f"{edit}_basis"] == FROM_GENES else "stated" if pd.notna(delta) else "missing"
        yield Step("Inputs", f"{name} delta {phrases.precise(delta)}", basis)
    if audit is not None:
        basis = "computed" if audit["has_genes"] else "stated"
        yield Step("Inputs", "Gene counts", basis, statement.audit_sentence(audit))
    for edit, name in names.items():
        label = f"{name}: {row[f'{edit}_outcome']}"
        yield Step("Score", label, "computed" if row[f"{edit}_basis"] else "missing", statement.rule(row, edit))
        if (test := tests.test(row_id, edit)) and test.shift.background:
            yield Step("Score", f"{name} reading: {test.reading.label.lower()}", "computed", test.reading.meaning)
