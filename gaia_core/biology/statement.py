"""One BiologyBench row in words, and its lineage from references to passes."""

from collections.abc import Iterator

import pandas as pd

from gaia_core.audit.lineage import Basis, Step
from gaia_core.biology.audit import gene_audit
from gaia_core.biology.gene_tests import gene_tests
from gaia_core.biology.results import EDITS, FROM_GENES, NOT_APPLICABLE, STORED_PASS, STORED_SCORE, edit_names, results
from gaia_core.biology.shift import reading_in
from gaia_core.biology.tables import AUDIT, BIOLOGY
from gaia_core.release.model import Release
from gaia_core.text import phrases
from gaia_core.text.links import reference_url


def items(text: str, most: int = 30) -> str:
    """A ;-separated list in words."""
    return phrases.listing(map(phrases.spaced, text.split(";")), most) if text else phrases.MISSING


def edits_shown(row: pd.Series) -> list[str]:
    """Both edits of a model's row, and of an experiment only what was done."""
    done = [edit for edit in EDITS if row[f"{edit}_basis"]]
    return done if row["what_was_done"] and done else list(EDITS)


def source_name(reference: str) -> str:
    """A reference as it is shown. A file on GitHub goes by its name, since its address fills lines."""
    is_file = reference.startswith("https://github.com/") and "/blob/" in reference
    return reference.rstrip("/").rpartition("/")[2] if is_file else reference


def summary(row: pd.Series) -> str:
    """For example "EGF family → EGFR, colon"."""
    return phrases.spaced(f"{row['sender_program']} → {row['receiver_readout']}, {row['tissue']}")


def sentence(row: pd.Series) -> str:
    """What is edited, where, and what should happen to which readout. Of an experiment, what was really done."""
    if row["what_was_done"]:
        expected = row[f"{edits_shown(row)[0]}_expected"]
        done = row["what_was_done"].removesuffix(".")
        return f"{done}. The {phrases.spaced(row['receiver_readout'])} score should {expected}."
    senders, receivers = (
        f" in {items(row[c])} cells" if row[c] else "" for c in ("sender_cell_types", "receiver_cell_types")
    )
    readout = f"{phrases.spaced(row['receiver_readout'])} {'pathway' if row['kind'] == 'ligand' else 'program'}"
    opposite = f" Over-expressing it should {row['oe_expected']} that score." if row["oe_expected"] else ""
    return (
        f"In {phrases.spaced(row['tissue'])} tissue, knocking out the {phrases.spaced(row['sender_program'])} program"
        f"{senders} should {row['ko_expected']} the {readout} score{receivers}.{opposite}"
    )


def rule(row: pd.Series, edit: str) -> str:
    """Why an edit of a row has its outcome."""
    basis, signed = row[f"{edit}_basis"], row[f"{edit}_signed_score"]
    if row[f"{edit}_outcome"] == NOT_APPLICABLE:
        return f"No direction is expected, so it leaves the {EDITS[edit]} denominator."
    if not basis:
        return f"The release gives no result, so it leaves the {EDITS[edit]} denominator."
    if basis == STORED_PASS:
        return "Only a stored pass is given, with nothing to check it against."
    source = {FROM_GENES: " The genes' weighted sum decides the sign.", STORED_SCORE: " It is stored, with no delta."}
    verdict = "above zero, so it passes" if signed > 0 else "not above zero, so it fails"
    return f"The signed score is {verdict}.{source.get(basis, '')}"


def audit_sentence(audit: pd.Series) -> str:
    """How many of the pathway genes of a row of `gene_audit` fell."""
    edit = "" if audit["what_was_done"] else {"ko": "On knock-out, ", "oe": "On over-expression, "}[audit["edit"]]
    return (
        f"{edit}{audit['genes_decreased']:,.0f} of {phrases.count(audit['genes_observed'], 'pathway gene')} "
        f"decreased ({phrases.percent(audit['share_decreased'])}), and {audit['genes_not_decreased']:,.0f} did not."
    )


def row_steps(release: Release, row_id: str) -> Iterator[Step]:
    """The sources, the statement, the inputs of each edit, and then its outcome and reading."""
    rows, tests = results(release), gene_tests(release)
    row, audit = rows[rows["row_id"] == row_id].iloc[0], gene_audit(release).row(row_id)
    if not row["references"]:
        yield Step("Source", "Not reported", "missing")
    for reference in filter(None, row["references"].split(";")):
        url = reference_url(reference, simulated=release.simulated)
        yield Step("Source", source_name(reference), "stated", url=url)
    yield Step("Statement", row_id, "stated", sentence(row))

    names = {edit: phrases.capital(edit_names(release)[edit]) for edit in edits_shown(row)}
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
        yield Step("Inputs", "Gene counts", basis, audit_sentence(audit))

    for edit, name in names.items():
        label = f"{name}: {row[f'{edit}_outcome']}"
        yield Step("Score", label, "computed" if row[f"{edit}_basis"] else "missing", rule(row, edit))
    if release.experiments and audit is not None:
        reading = reading_in(audit)
        yield Step("Score", f"Reading: {reading.label.lower()}", "computed", reading.meaning)
