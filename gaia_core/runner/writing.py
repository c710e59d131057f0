"""The files that a run writes: the level's table, and beside it any changes of single genes."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import count
from pathlib import Path

import pandas as pd

from gaia_core.files.atomic import write_bytes
from gaia_core.files.destination import Kind, check_file, check_output, is_of_kind, table_with
from gaia_core.files.formats import MAX_ROWS
from gaia_core.files.spreadsheet import to_csv
from gaia_core.runner.levels import LEVELS
from gaia_core.runner.scoring import GENE_COLUMNS

_TABLES = [table_with(task.table.key[0], task.result) for task in LEVELS.values()]
_OUTPUT = Kind("the output of a run", lambda head: any(kind.recognises(head) for kind in _TABLES))
_GENES = table_with(*GENE_COLUMNS)


def check_table(output: Path, inputs: Iterable[Path | None]) -> None:
    """Refuse an output that would replace anything but an earlier run's."""
    check_output(output, (".csv",), _OUTPUT, inputs)


def write_genes(genes: pd.DataFrame, output: Path, inputs: Iterable[Path | None]) -> Iterator[str]:
    """Write per-gene deltas as NAME.genes.csv, and say so.

    In a folder such a file overrides the table's own deltas. So when this run has none, one that is already there
    must go. It may be the user's own, so it is renamed and not deleted.
    """
    path = output.with_name(f"{output.stem}.genes.csv")
    if len(genes):
        check_file(path, _GENES, inputs)
        write_bytes(path, to_csv(genes))
        too_long = " It has too many rows for the dashboard to open." if len(genes) > MAX_ROWS else ""
        yield f"The per-gene deltas are in {path}.{too_long}"
    elif path.is_file() and path.stat().st_size and is_of_kind(path, _GENES):
        names = (path.with_name(f"{path.name}.old{number or ''}") for number in count())
        aside = path.rename(next(name for name in names if not name.exists()))
        yield f"{path.name} would have overridden this run's deltas, so it is now {aside.name}."


def marked(frame: pd.DataFrame, marks: Mapping[str, bool]) -> pd.DataFrame:
    """The rows, with a column for each mark that applies."""
    return frame.assign(**{mark: "yes" for mark, applies in marks.items() if applies})
