"""The parts of the comparison page."""

import pandas as pd
from markupsafe import Markup

from gaia_core.audit.charts.compare import closer
from gaia_core.audit.compare.comparison import Comparison
from gaia_core.audit.stress.alternatives import ZERO_NOTE, Difference
from gaia_core.metrics.outcomes import MEASUREMENT, RESPONSE, RESULT
from gaia_core.plots import interval_bar
from gaia_core.text import phrases
from gaia_core.ui import page
from gaia_core.ui.state import background
from gaia_core.ui.state.releases import View
from gaia_core.ui.widgets import params, plots, show, spots, tables

MOST_METRICS = 30
MOST_GAPS = 6


def targets(memory: View, release: str, result: Comparison) -> None:
    """Which side is closer on each target."""
    if "cohort.pearson" not in result.holding(MEASUREMENT):
        return
    rows = memory.memo(result.errors, "cohort.pearson")
    figure = memory.memo(closer, rows, result.names, result.mark)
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
            if target:
                spots.others_at(memory, figure, target, "target")
            else:
                _widest_gaps(rows)
            show.note("Each point is a target. Above the diagonal, A is closer to the observed ORR; below it, B is.")
        with picture:
            plots.plot(
                figure,
                "closer",
                "One model's error against the other's",
                lambda id: params.put(target=id),
                chosen=[target],
                zoom=True,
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


def _widest_gaps(rows: pd.DataFrame) -> None:
    show.heading("Widest gaps between their errors", 3)
    cells = (
        (page.here(row.name, target=row.target_id), f"{row.observed_orr_pct:.1f}%", f"{row.a:.1f}%", f"{row.b:.1f}%")
        for row in rows.head(MOST_GAPS).itertuples()
    )
    show.facts(("Target", "Observed", "A", "B"), cells)


def _claims(result: Comparison) -> dict[str, Difference]:
    return result.shown


def _interval(item: Difference) -> Markup:
    """The interval of a difference, drawn with zero in the middle."""
    text = item.texts[3]
    if not item.interval:
        return Markup("{}").format(text)
    reach = max(map(abs, (*item.interval, item.difference)))
    drawing = interval_bar.drawing(item.difference, item.interval, 0, interval_bar.scale([-reach, reach]))
    return Markup('<span class="gx-beside">{}{}</span>').format(drawing, text)


def metrics(memory: View, result: Comparison) -> None:
    """Who is ahead, whether the contest is fair, and each metric."""
    if (claims := background.result(memory, _claims, result)) is None:
        return
    show.lead(next(iter(result.verdicts), "The shared rows are too few for any metric."))
    show.bullets(result.verdicts[1:])
    show.alert("\n".join(result.above_ceiling), "warning")
    show.say(*(remark for remark in result.remarks if remark not in result.above_ceiling))
    listed = list(claims.items())[:MOST_METRICS]
    cells = ((result.title(id), *item.texts[:3], _interval(item), item.texts[4]) for id, item in listed)
    show.facts(("Metric", f"A: {result.names[0]}", f"B: {result.names[1]}", "A − B", "95% interval", "n"), cells)
    show.note(
        f"These are the first {len(listed)} of {len(claims):,}." if len(claims) > len(listed) else "",
        "Each is on the shared rows, and so is not one of the reported figures. For an error or a p, lower is better.",
        ZERO_NOTE,
        *result.cautions,
    )
    tables.download(result.table(), "comparison", result.mark, "Download every metric, with the baselines")


def patients_and_rows(memory: View, result: Comparison) -> None:
    """Patients whose rank moved, and rows that flipped."""
    ranked = result.holding(RESPONSE)
    for claim in (*ranked, *result.holding(RESULT)):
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
    """Rows that one side lacks, and observed values that differ."""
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
