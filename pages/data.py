"""Which files is this, what is missing, and how do I load mine?"""

import streamlit as st
from markupsafe import Markup

from gaia_core.claims.checks import TITLES
from gaia_core.claims.ledger import summary
from gaia_core.levels.patients import samples
from gaia_core.release.tables import GAIA_TABLES, TABLES
from gaia_core.release.tables.declaring import MARKS
from gaia_core.release.writer import template
from gaia_core.text import phrases
from gaia_core.text.markup import link
from gaia_core.ui import page
from gaia_core.ui.sections import ledger, sources, upload
from gaia_core.ui.state import releases
from gaia_core.ui.widgets import downloads, params, show, tables

view = page.start("Data and uploads")
release, manifest = view.release, view.release.manifest
present = sum(release.has(table) for table in GAIA_TABLES)
show.lead(
    f"This release has {present} of the {len(GAIA_TABLES)} benchmark tables. Its figures: {summary(view.ledger)}."
)
show.alert("\n".join(release.notices[:20]), "warning")
if release.notices and view.key.startswith("published"):
    st.button("Try again", on_click=releases.retry)
with st.container(horizontal=True, vertical_alignment="center"):
    downloads.release(view)
    downloads.report(view)
    page.link("home", "Open its ledger", "fact_check")

show.heading("Load your own")
show.note(
    "What you load is held in memory for you alone, until you close or reload the tab. Download the zip to keep it."
)
upload.uploader(view)

show.heading("Checks")
checks = view.ledger.checks
ledger.checks(checks.values())
concerned = {id: f"{TITLES[id]} ({len(check.rows):,})" for id, check in checks.items() if len(check.rows)}
if concerned and (check := params.select("List the rows concerned", "check", concerned, placeholder="Choose a check")):
    tables.table(checks[check].rows, "check_rows", view.mark)
if len(problems := view.get(samples.unmatched)):
    show.heading("Sample sheet rows that the other files lack", 3)
    tables.table(problems, "unmatched_samples", view.mark)

show.heading("Tables")
show.facts(
    ("Table", "File", "Rows", "Note"),
    (
        (
            table.title,
            Markup("<code>{}</code>").format(table.file),
            f"{len(release.rows(table)):,}" if release.has(table) else "absent",
            release.note(table),
        )
        for table in TABLES.values()
    ),
)
titles = {name: table.title for name, table in TABLES.items()}
if name := params.select("See a table's rows, columns and template", "table", titles, placeholder="Choose a table"):
    table = TABLES[name]
    if release.has(table):
        tables.table(release.data[name].frame, name, view.mark)
    columns = (column for column in table.columns if column not in MARKS)
    cells = (
        (Markup("<code>{}</code>").format(c.name), "required" if c.required else "optional", c.help) for c in columns
    )
    show.facts(("Column", "Need", "Meaning"), cells)
    st.download_button("Template", template(table), table.file, on_click="ignore", icon=":material/download:")
downloads.blank_tables()

show.heading("Sources")
source = link(manifest.source or phrases.MISSING, manifest.source)
show.say(Markup("Source: {}.").format(source), f"Licence: {manifest.license or phrases.MISSING}")
show.bullets(f"Our inference: {item.text}" for item in manifest.inferences)
sources.origins(manifest.origins)
