"""`prior`: build drug priors from cells."""

from pathlib import Path
from typing import Annotated

import typer

from gaia_core.cli.bar import progress
from gaia_core.cli.common import JobsOption, SchedulerOption, VerboseOption, say, say_read
from gaia_core.cli.parsing import answers
from gaia_core.text import phrases


def command(
    files: Annotated[list[Path], typer.Argument(metavar="FILE.h5ad...", help="Treated and vehicle cells.")],
    output: Annotated[Path, typer.Option(metavar="FILE", help="The priors, as .csv, .csv.gz or .parquet.")],
    drug_column: Annotated[str, typer.Option(help="The obs column of drugs.")] = "drug",
    cell_line_column: Annotated[str, typer.Option(help="The obs column of cell lines.")] = "cell_line",
    plate_column: Annotated[str, typer.Option(help="The obs column of plates.")] = "plate",
    dose_column: Annotated[str | None, typer.Option(help="An obs column of doses, to keep them apart.")] = None,
    gene_column: Annotated[str | None, typer.Option(help="A var column of gene names, in place of the index.")] = None,
    vehicle: Annotated[str, typer.Option(help="The drug label of control cells.")] = "DMSO_TF",
    layer: Annotated[str | None, typer.Option(help="A layer to read, or raw/X, in place of X.")] = None,
    target_sum: Annotated[float, typer.Option(help="Counts are taken to log1p of counts per this many.")] = 10_000,
    scale: Annotated[
        str | None, typer.Option(metavar="NAME", help="Use the values as they are, and record this as their scale.")
    ] = None,
    only: Annotated[list[str] | None, typer.Option(metavar="DRUG", help="Build only this drug. Repeatable.")] = None,
    where: Annotated[
        list[str] | None,
        typer.Option(metavar="COLUMN=VALUE", help="Keep only the cells with this value in obs. Repeatable."),
    ] = None,
    min_cells: Annotated[
        int | None,
        typer.Option(
            min=1, help="The treated and vehicle cells that a group needs. By default 10, or fewer in a small screen."
        ),
    ] = None,
    groups: Annotated[
        Path | None, typer.Option(metavar="FILE.csv", help="Also list every group, with its cells and status.")
    ] = None,
    jobs: JobsOption = 1,
    scheduler: SchedulerOption = None,
    verbose: VerboseOption = False,
) -> None:
    """Build drug priors: each gene's shift from vehicle to treated cells, matched by line and plate."""
    from gaia_core.files.atomic import write_bytes
    from gaia_core.files.destination import check_output, table_with
    from gaia_core.files.spreadsheet import to_csv
    from gaia_core.priors.build import build_priors
    from gaia_core.priors.census import conditions_from_flags
    from gaia_core.priors.table import check_priors_path

    check_priors_path(output, files)
    if groups:
        check_output(groups, (".csv",), table_with("drug", "cell_line", "plate", "status"), [output, *files])
    with progress("Cells") as update:
        priors = build_priors(
            files,
            drug_column=drug_column,
            cell_line_column=cell_line_column,
            plate_column=plate_column,
            dose_column=dose_column,
            gene_column=gene_column,
            vehicle=vehicle,
            layer=layer,
            target_sum=target_sum,
            scale=scale,
            only=only or (),
            where=conditions_from_flags(where or ()),
            min_cells=min_cells,
            answers=answers(),
            jobs=jobs,
            scheduler=scheduler,
            progress=update,
        )
    with progress("Writing") as update:
        priors.write(output, update)
    if groups:
        write_bytes(groups, to_csv(priors.groups.assign(**({"simulated": "yes"} if priors.simulated else {}))))
    say_read(priors.receipts, verbose, priors.notices)
    prior_count, genes = priors.deltas.shape
    say(
        f"Wrote {phrases.count(prior_count, 'prior')} of {phrases.count(genes, 'gene')} to {output}, "
        f"on the scale {priors.scale}."
    )
    if priors.simulated:
        say("Simulated: the cells are made up, and so are these priors.")
