"""What a release holds and lacks, and how its checks came out."""

import streamlit as st
from markupsafe import Markup

from gaia_core.audit import ledger
from gaia_core.built_in import BUILT_IN
from gaia_core.features import GAIA_TABLES, TABLES
from gaia_core.files.schema import Table
from gaia_core.release.declaring import MARKS
from gaia_core.release.writer import template
from gaia_core.text import phrases
from gaia_core.text.markup import badge, prose
from gaia_core.tissue import samples
from gaia_core.ui import page
from gaia_core.ui.state import releases
from gaia_core.ui.state.releases import View
from gaia_core.ui.studies import form
from gaia_core.ui.widgets import downloads, params, reading, show, tables

_CODE = Markup("<code>{}</code>")


def summary(view: View) -> None:
    """What the release holds."""
    release = view.release
    held = phrases.count(len(release.data), "table")
    if release.manifest.reported_from:
        held = f"{sum(map(release.has, GAIA_TABLES))} of the {len(GAIA_TABLES)} benchmark tables"
    show.lead(f"This release has {held}. Its figures: {view.memo(ledger.summary, view.ledger)}.")
    reading.receipts(release.receipts if view.is_upload else (), release.notices)
    if release.notices and view.key in BUILT_IN:
        st.button("Try again", on_click=releases.retry)
    with st.container(horizontal=True, vertical_alignment="center"):
        downloads.release(view)
        downloads.report(view)
        page.link("home", "Open its ledger", "fact_check")
        form.edit_link(view)


def checks(view: View) -> None:
    """The release's checks against itself."""
    results = view.ledger.checks
    if results:
        show.heading("Checks")
    show.facts(
        ("Check", "Status", "Detail"), ((check.title, badge(check.status), check.detail) for check in results.values())
    )
    concerned = {id: f"{check.title} ({len(check.rows):,})" for id, check in results.items() if len(check.rows)}
    if concerned:
        with page.pane("check"):
            if check := params.select("List the rows concerned", "check", concerned, placeholder="Choose a check"):
                page.scroll_here_on_load()
                tables.table(results[check].rows, "check_rows", view.mark, subject=check)
    if len(problems := view.get(samples.unmatched)):
        show.heading("Sample sheet rows that the other files lack", 3)
        tables.table(problems, "unmatched_samples", view.mark)


def tables_held(view: View) -> None:
    """The release's tables. Those that it lacks are listed too, where it is set against Gaia's figures."""
    release = view.release
    held = {name: data.table for name, data in release.data.items()}
    every = TABLES | held if release.manifest.reported_from else held | TABLES
    show.heading("Tables")
    cells = (
        (
            page.here(table.title, table=name),
            _CODE.format(table.file),
            f"{len(release.data[name].frame):,}" if name in held else "absent",
            release.note(table),
        )
        for name, table in (every if release.manifest.reported_from else held).items()
    )
    show.facts(("Table", "File", "Rows", "Note"), cells)
    params.part("table")(lambda: _chosen_table(view, every))
    downloads.blank_tables()


def _chosen_table(view: View, every: dict[str, Table]) -> None:
    with page.pane("table"):
        titles = {name: table.title for name, table in every.items()}
        label = "See a table's rows, columns and template"
        if name := params.select(label, "table", titles, placeholder="Choose a table"):
            page.scroll_here_on_load()
            _one_table(view, every[name])


def _meaning(text: str) -> Markup:
    """A column's help, where backticks mark code as they do in the manual."""
    return Markup("").join(_CODE.format(part) if at % 2 else prose(part) for at, part in enumerate(text.split("`")))


def _one_table(view: View, table: Table) -> None:
    if view.release.has(table):
        tables.table(view.release.data[table.name].frame, table.name, view.mark)
    cells = (
        (_CODE.format(column.name), "required" if column.required else "optional", _meaning(column.help))
        for column in table.columns
        if column not in MARKS
    )
    show.facts(("Column", "Need", "Meaning"), cells)
    st.download_button("Template", template(table), table.file, on_click="ignore", icon=":material/download:")
