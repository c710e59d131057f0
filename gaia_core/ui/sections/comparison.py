"""The parts of the comparison page."""

import streamlit as st

from gaia_core.charts.compare import closer
from gaia_core.claims.compare.comparison import Comparison
from gaia_core.claims.compare.predictions import read_predictions
from gaia_core.claims.stress.alternatives import ZERO_NOTE, Difference
from gaia_core.errors import InputError
from gaia_core.files.source import MAX_BYTES, MB, Source
from gaia_core.text import phrases
from gaia_core.ui import page
from gaia_core.ui.state import background, releases
from gaia_core.ui.state.releases import View
from gaia_core.ui.widgets import params, plots, show, tables


def upload(against: View) -> None:
    """A file of ids and predictions becomes one of the visitor's releases, and side B."""

    def uploaded() -> None:
        st.session_state["predictions_error"] = ""
        try:
            if file := st.session_state["predictions"]:
                release = read_predictions(Source(file.name, file.getvalue()), against.release)
                params.put(a=against.key, b=releases.add_upload(release), target=None)
        except InputError as error:
            st.session_state["predictions_error"] = str(error)

    label = "Or upload your own as B: a column of ids and a column of predictions"
    st.file_uploader(label, key="predictions", on_change=uploaded, max_upload_size=MAX_BYTES // MB)
    if st.session_state["predictions"]:
        show.alert(st.session_state.get("predictions_error", ""), "error")


def targets(memory: View, release: str, result: Comparison) -> None:
    if "cohort.pearson" not in result.holding("amounts"):
        return
    rows = memory.memo(result.errors, "cohort.pearson")
    show.heading("Who is closer, target by target")

    @params.part("target")
    def explore() -> None:
        picture, detail, listing = page.split()
        with detail:
            offered = rows[
                (rows.index.isin(rows.index[: tables.MOST_ROWS])) | (rows["target_id"] == params.get("target"))
            ]
            names = dict(offered[["target_id", "name"]].to_numpy())
            target = params.select("Target", "target", names, placeholder="Click a point or a row, or choose here")
            for row in rows[rows["target_id"] == target].itertuples():
                show.figures(
                    ("Observed ORR", f"{row.observed_orr_pct:.1f}%", ""),
                    (result.names[0], f"{row.a:.1f}%", f"{row.error_a:.1f} points off"),
                    (result.names[1], f"{row.b:.1f}%", f"{row.error_b:.1f} points off"),
                )
                page.link("cohort", "Open its trials", "scatter_plot", release=release, target=row.target_id)
            show.note("Each point is a target. Above the diagonal, A is closer to the observed ORR; below it, B is.")
        with picture:
            figure = memory.memo(closer, rows, result.names, result.mark)
            plots.plot(
                figure,
                "closer",
                "One model's error against the other's",
                lambda id: params.put(target=id),
                chosen=[target],
            )
        with listing:
            titles = {"name": "Target", "a": "A (%)", "b": "B (%)"}
            columns = ["name", "observed_orr_pct", "a", "b"]
            tables.table(
                rows,
                "closer",
                result.mark,
                columns=columns,
                titles=titles,
                on_click=lambda row: params.put(target=row["target_id"]),
            )


def _claims(result: Comparison) -> dict[str, Difference]:
    return result.shown


def metrics(memory: View, result: Comparison) -> None:
    if (claims := background.result(memory, _claims, result)) is None:
        return
    show.lead(next(iter(result.verdicts), "The shared rows are too few for any metric."))
    show.bullets(result.verdicts[1:])
    show.say(*result.remarks)
    cells = ((result.title(id), *item.texts) for id, item in claims.items())
    show.facts(("Metric", "A", "B", "A − B", "95% interval", "n"), cells)
    show.note(
        "These are on the shared rows, and so are not the reported figures. For an error or a p, lower is better.",
        ZERO_NOTE,
        *result.cautions,
    )
    tables.download(result.table(), "comparison", result.mark)


def patients_and_rows(memory: View, result: Comparison) -> None:
    ranked = result.holding("labels")
    for claim in (*ranked, *result.holding("flags")):
        shared = len(result.sides(claim)[0].rows)
        show.heading(result.title(claim), 3)
        if claim in ranked:
            rows = memory.memo(result.ranks, claim)
            rows, what = rows[rows["moved"] != 0], "patients changed rank. Rank 1 is the highest score"
        else:
            rows, what = memory.memo(result.flipped, claim), "rows pass on one side only"
        show.say(f"{len(rows):,} of {shared:,} shared {what}.")
        if len(rows):
            titles = {
                "a": "A's score",
                "b": "B's score",
                "rank_a": "Rank in A",
                "rank_b": "Rank in B",
                "moved": "Places higher in B",
            }
            tables.table(rows, claim.replace(".", "_"), result.mark, titles=titles)


def differences_of_rows(result: Comparison) -> None:
    show.heading("Rows that differ between the two")
    differ = phrases.count(len(result.disagreements), "observed value differs", "observed values differ")
    show.say(
        f"{phrases.count(len(result.unshared), 'row is', 'rows are')} on one side only, and left out."
        if len(result.unshared)
        else "Both have the same rows.",
        f"{differ} by more than rounding; A's are used."
        if len(result.disagreements)
        else "No observed value differs by more than rounding.",
    )
    if len(result.disagreements):
        tables.table(result.disagreements, "observed_values_that_differ", result.mark)
    if len(result.unshared):
        tables.table(result.unshared.assign(only_in=result.unshared["only_in"].str.upper()), "unshared", result.mark)
