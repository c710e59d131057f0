"""`direction`: BiologyBench's test on one's own experiment."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from gaia_core.cli.bar import progress
from gaia_core.cli.common import JsonOption, VerboseOption, print_json, print_table, say, say_read

if TYPE_CHECKING:
    from gaia_core.biology.measured.direction import Direction

_KEYS = (
    *("pathway", "expect", "score", "passes", "genes_observed", "genes_decreased", "score_without_shift"),
    *("percentile", "reading", "hidden_by_shift", "rank", "genes_in_pathway", "notices"),
)


def command(
    table: Annotated[Path, typer.Argument(metavar="TABLE", help="Results of DESeq2, edgeR, limma or the like.")],
    pathway: Annotated[str, typer.Option(metavar="NAME", help="The pathway that should move, such as EGFR.")],
    expect: Annotated[str, typer.Option(metavar="decrease|increase", help="The way that it should move.")],
    gene_column: Annotated[str | None, typer.Option(metavar="NAME", help="The column of gene symbols.")] = None,
    change_column: Annotated[str | None, typer.Option(metavar="NAME", help="The column of log fold changes.")] = None,
    weights: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Pathway weights, as a list or a matrix, in place of PROGENy's.")
    ] = None,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", metavar="DIR", help="A release folder to write, or to add it to.")
    ] = None,
    name: Annotated[str | None, typer.Option(metavar="ID", help="Its id in that release.")] = None,
    json: JsonOption = False,
    verbose: VerboseOption = False,
) -> None:
    """Test your own experiment: did a pathway move as expected, and by more than a shift of all genes?"""
    from gaia_core.biology.measured.direction import direction
    from gaia_core.biology.measured.folder import add_experiment, check_output

    if output:
        check_output(output)
    with progress("Downloading") as update:
        result = direction(
            table,
            pathway,
            expect,
            gene_column=gene_column,
            change_column=change_column,
            weights=weights,
            name=name,
            progress=update,
        )
    say_read(result.receipts, verbose, result.notices)
    row_id = add_experiment(result.release, output) if output else None
    if json:
        facts = {key: getattr(result, key) for key in _KEYS}
        print_json(facts | {"row_id": row_id, "pathways": result.pathways.to_dict("records")})
    else:
        _describe(result)
    if output:
        say(f"It is the row {row_id} of {output}. To see it, run: gaia-explorer serve {output}", error=json)


def _describe(result: "Direction") -> None:
    table, receipt = result.table, result.receipts[0]
    say("\n".join([result.verdict, "", *result.sentences, ""]))
    print_table(list(table), table.to_numpy().tolist())
    say()
    say(f"{receipt.headline}. Genes from {receipt.columns['gene']}, changes from {receipt.columns['change']}.")
