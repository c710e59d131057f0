"""One BiologyBench row, shown in place."""

import pandas as pd
from markupsafe import Markup

from gaia_core.biology import statement
from gaia_core.biology.audit import gene_audit
from gaia_core.biology.browse import statements_of
from gaia_core.biology.charts.statements import READING_STYLES
from gaia_core.biology.gene_tests import score_text
from gaia_core.biology.measured.experiments import Experiment, counterparts
from gaia_core.biology.results import edit_names
from gaia_core.biology.shift import READINGS, Reading, reading_in
from gaia_core.biology.tables import BIOLOGY, GENE_LISTS
from gaia_core.text import phrases
from gaia_core.text.markup import badge, link, reference
from gaia_core.ui import page
from gaia_core.ui.state.releases import View
from gaia_core.ui.widgets import show


def verdict(reading: Reading, heading: object = "") -> None:
    """A reading in plain words, in its colour."""
    colour, _ = READING_STYLES[reading.id]
    box = Markup(
        '<span class="gx-alert" style="display:block;border-color:{0};background:{0}22"><b>{1}.</b> {2}</span>'
    )
    show.say(box.format(colour, heading or reading.label, reading.meaning))


def sources(view: View, row: pd.Series) -> Markup:
    """A row's references as links."""
    links = [
        reference(text, simulated=view.release.simulated)
        if statement.source_name(text) == text
        else link(statement.source_name(text), text)
        for text in filter(None, row["references"].split(";"))
    ]
    return Markup(", ").join(links)


def statement_detail(view: View, id: str) -> None:
    """One statement and its results."""
    row, audit = view.get(statements_of).row(id), view.get(gene_audit).row(id)
    if audit is not None:
        verdict(reading_in(audit))
    elif row["reading"]:
        verdict(READINGS[row["reading"]])
    show.say(statement.sentence(row))
    _results(view, row)
    if audit is not None:
        show.say(statement.audit_sentence(audit))
        page.link("ko_audit", "Open its gene counts", "rule", row=id)
    elif view.get(statements_of).edits:
        show.note("Not audited: the release has no counts of pathway genes for this row.")
    if not row["what_was_done"] and not view.release.simulated:
        _measured_counterparts(row)
    links = sources(view, row)
    show.bullets(
        [
            *(f"{BIOLOGY.named[column].label}: {statement.items(row[column])}" for column in GENE_LISTS if row[column]),
            Markup("References: {}").format(links or phrases.MISSING),
            *(
                f"{phrases.label(column)}: {row[column]}"
                for column in view.release.unknown_columns(BIOLOGY)
                if row[column]
            ),
        ]
    )


def _results(view: View, row: pd.Series) -> None:
    if not view.get(statements_of).edits:
        show.note("The release gives no result for it.")
        return
    names = {edit: phrases.capital(edit_names(view.release)[edit]) for edit in statement.edits_shown(row)}
    cells = (
        (
            name,
            row[f"{edit}_expected"] or "–",
            *(score_text(row[f"{edit}_{part}"]) for part in ("delta", "signed_score")),
            badge(row[f"{edit}_outcome"]),
        )
        for edit, name in names.items()
    )
    show.facts(("Edit", "Expected", "Score", "Signed score", "Outcome"), cells)
    rules = {name: statement.rule(row, edit) for edit, name in names.items()}
    alike = {rule: [name for name in rules if rules[name] == rule] for rule in rules.values()}
    show.note(*(f"{phrases.listing(edits)}: {rule}" for rule, edits in alike.items()))


def experiment_links(experiments: list[Experiment]) -> Markup:
    """Links to rows of `measured`."""
    return Markup(", ").join(
        page.anchor("biology", experiment.id, release="measured", row=experiment.id) for experiment in experiments
    )


def _measured_counterparts(row: pd.Series) -> None:
    if experiments := counterparts(row["ligands"], row["receiver_readout"]):
        show.say(Markup("See what its ligands did in real experiments: {}.").format(experiment_links(experiments)))
    elif row["ligands"]:
        show.note("The release “measured” has no experiment with its ligands on this pathway.")
