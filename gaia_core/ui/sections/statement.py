"""One BiologyBench row, shown in place."""

import pandas as pd
from markupsafe import Markup

from gaia_core.levels.biology import audit, statement
from gaia_core.levels.biology.browse import Statements
from gaia_core.levels.biology.results import EDITS
from gaia_core.release.model import Release
from gaia_core.release.tables.biology import BIOLOGY
from gaia_core.text import phrases
from gaia_core.text.links import reference_url
from gaia_core.text.markup import badge, link
from gaia_core.ui import page
from gaia_core.ui.state.releases import View
from gaia_core.ui.widgets import show


def audits_by_row(release: Release) -> pd.DataFrame:
    return audit.audit_counts(release).set_index("row_id")


def statement_detail(view: View, id: str) -> None:
    row, audits = view.get(Statements).row(id), view.get(audits_by_row)
    show.say(statement.sentence(row))
    show.facts(
        ("Edit", "Expected", "Delta", "Signed score", "Outcome"),
        (
            (
                name,
                row[f"{edit}_expected"] or "–",
                *(phrases.precise(row[f"{edit}_{part}"]) for part in ("delta", "signed_score")),
                badge(row[f"{edit}_outcome"]),
            )
            for edit, name in EDITS.items()
        ),
    )
    show.note(*(f"{name}: {statement.rule(row, edit)}" for edit, name in EDITS.items()))
    simulated = view.release.simulated
    references = [link(text, reference_url(text, simulated=simulated)) for text in row["references"].split(";") if text]
    genes = ("ligands", "receptors") if row["kind"] == "ligand" else ("readout_genes",)
    show.bullets(
        [
            *(f"{BIOLOGY.named[column].label}: {statement.items(row[column])}" for column in genes),
            Markup("References: {}").format(Markup(", ").join(references) or phrases.MISSING),
            *(f"{column}: {row[column]}" for column in view.release.unknown_columns(BIOLOGY) if row[column]),
        ]
    )
    if id in audits.index:
        show.say(statement.audit_sentence(audits.loc[id]))
        page.link("ko_audit", "Open its gene counts", "rule", row=id)
    else:
        show.note("Not audited: the release has no counts of pathway genes for this row.")
        if "genes" in (row["ko_basis"], row["oe_basis"]):
            page.link("ko_audit", "Open its genes", "rule", row=id)
