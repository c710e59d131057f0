"""The prior file: its columns, reading it, and writing it a drug at a time, since it can be far larger than memory."""

import gzip
import os
import zlib
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
import pandas as pd

from gaia_core.errors import InputError, Problem
from gaia_core.files.atomic import atomic_path
from gaia_core.files.destination import PARQUET, Kind, check_output, table_with
from gaia_core.files.reader import TableData
from gaia_core.files.receipt import Receipt
from gaia_core.files.schema import Column, Table
from gaia_core.files.spreadsheet import to_csv
from gaia_core.priors.doses import dose_text
from gaia_core.priors.formula import TREATMENT, USED
from gaia_core.progress import Progress
from gaia_core.release.declaring import MARKS
from gaia_core.text import phrases
from gaia_core.text.notebook import result_html

PRIOR = Table(
    "drug_priors",
    "Drug priors",
    ("drug", "dose", "gene"),
    (
        Column("drug", "Drug", "group", "The drug that the cells were treated with.", required=True),
        Column("gene", "Gene", "gene", "The gene's name.", required=True),
        Column("delta", "Shift", "number", "Treated minus vehicle expression.", required=True, role="prediction"),
        Column("dose", "Dose", "id", "The dose, where doses were kept apart."),
        Column("scale", "Scale", "group", "The scale of expression that the shift can be added to."),
        Column("cell_lines", "Cell lines", "count", "The lines behind this drug's prior."),
        Column("cells", "Treated cells", "count", "The treated cells behind it."),
        *MARKS,
    ),
    "One additive shift in expression for each drug and gene.",
)
SUFFIXES = (".csv", ".csv.gz", ".parquet")
_TEXT = table_with("drug", "gene", "delta")


def log_scale(target_sum: float) -> str:
    """The name under which log(1 + counts per `target_sum`) is recorded: `log1p_cp10k` for 10,000."""
    return f"log1p_cp{target_sum / 1000:.12g}k"


def complete(data: TableData) -> pd.DataFrame:
    """The rows that have a shift, with `dose` and `scale` empty where the file has none."""
    rows = data.frame.assign(**{name: "" for name in ("dose", "scale") if name not in data.frame})
    rows["dose"] = rows["dose"].map({dose: dose_text(dose) for dose in rows["dose"].unique()})
    for wrong, column, message in (
        (rows.duplicated(list(PRIOR.key)), "dose", "this drug, dose and gene are already on an earlier line."),
        (
            rows["scale"] != rows.groupby(["drug", "dose"])["scale"].transform("first"),
            "scale",
            "differs from this drug's earlier lines. A prior has one scale.",
        ),
    ):
        if wrong.any():
            file, line = data.places[wrong].iloc[0]
            raise InputError(Problem(message, file, line, data.headers[column]))
    if rows["delta"].isna().all():
        raise InputError(Problem("has no values.", data.places["file"].iloc[0], column=data.headers["delta"]))
    return rows[rows["delta"].notna()]


@dataclass(frozen=True, eq=False, repr=False)
class DrugPriors:
    """What `build_priors` returns.

    `deltas` has a row for each (drug, dose) and a column for each gene, with NaN where the gene was not measured.
    The dose is "" unless doses were kept apart. `groups` lists every treated drug, dose, line and plate with its
    cells, matched vehicle cells, status and share of the prior. `notices` says what was left out, and
    `receipts` what was read from each file.
    """

    deltas: pd.DataFrame
    groups: pd.DataFrame
    scale: str
    simulated: bool = False
    notices: tuple[str, ...] = ()
    receipts: tuple[Receipt, ...] = ()

    def __repr__(self) -> str:
        mark = "simulated " if self.simulated else ""
        return f"<DrugPriors: {len(self.deltas):,} {mark}priors, {self.deltas.shape[1]:,} genes, {self.scale}>"

    def _repr_html_(self) -> str:
        largest = self.deltas.abs().idxmax(axis=1)
        shifts = [self.deltas.at[prior, gene] for prior, gene in largest.items()]
        titles = {"drug": "Drug", "dose": "Dose", "cell_lines": "Cell lines", "cells": "Treated cells"}
        table = self._facts.filter(list(titles)).rename(columns=titles)
        table = table.assign(**{"Most shifted gene": largest.to_numpy(), "Its shift": shifts})
        size = f"{phrases.count(len(self.deltas), 'prior')} of {phrases.count(self.deltas.shape[1], 'gene')}"
        mark = "Simulated: " if self.simulated else ""
        return result_html(f"{mark}{size}, on the scale {self.scale}", table, self.notices)

    def table(self, drug: str | None = None) -> pd.DataFrame:
        """The rows of the prior file, for one drug or for all."""
        drugs = self.deltas.index.get_level_values("drug")
        return pd.concat([self._rows(at) for at in find_drug(drugs, drug)], ignore_index=True)

    def write(self, path: str | os.PathLike[str], progress: Progress | None = None) -> None:
        """Write the prior file, as .csv, .csv.gz or .parquet. `progress` gets the priors written, and their number."""
        path, report = Path(path), progress or (lambda *_: None)
        check_priors_path(path)
        with atomic_path(path) as draft:
            if path.suffix.lower() == ".parquet":
                self._write_parquet(draft, report)
            else:
                self._write_csv(draft, report, zipped=path.suffix.lower() == ".gz")

    @cached_property
    def _facts(self) -> pd.DataFrame:
        """The columns that are the same on all of a prior's rows."""
        used = self.groups[self.groups["status"] == USED].groupby(TREATMENT)
        facts = (
            used.agg(cell_lines=("cell_line", "nunique"), cells=("cells", "sum")).loc[self.deltas.index].reset_index()
        )
        facts.insert(2, "scale", self.scale)
        facts = facts if (facts["dose"] != "").any() else facts.drop(columns="dose")
        return facts.assign(simulated="yes") if self.simulated else facts

    def _rows(self, at: int) -> pd.DataFrame:
        deltas, facts = self.deltas.iloc[at].dropna(), self._facts.iloc[at].to_dict()
        return pd.DataFrame({"drug": facts.pop("drug"), "gene": deltas.index, "delta": deltas.to_numpy(), **facts})

    def _write_parquet(self, path: Path, report: Progress) -> None:
        """A row group a prior, so that a reader's filter on the drug skips the rest."""
        import pyarrow as pa
        import pyarrow.parquet as pq

        with pq.ParquetWriter(path, pa.Table.from_pandas(self._rows(0)).schema) as writer:
            for at in range(len(self.deltas)):
                writer.write_table(pa.Table.from_pandas(self._rows(at)))
                report(at + 1, len(self.deltas))

    def _write_csv(self, path: Path, report: Progress, zipped: bool) -> None:
        """Each name is made safe for spreadsheets once, not once a row."""
        genes = _lines(self.deltas.columns.to_frame())
        drugs, rests = _lines(self._facts[["drug"]]), _lines(self._facts.drop(columns="drug"))
        with gzip.open(path, "wb", compresslevel=1) if zipped else path.open("wb") as file:
            file.write(to_csv(self._rows(0).head(0)))
            for at, (drug, rest, deltas) in enumerate(zip(drugs, rests, self.deltas.to_numpy(), strict=True)):
                pairs = zip(genes, deltas.tolist(), strict=True)
                file.write("".join(f"{drug},{gene},{x!r},{rest}\n" for gene, x in pairs if x == x).encode())
                report(at + 1, len(self.deltas))


def check_priors_path(path: Path, taken: Iterable[Path] = ()) -> None:
    """Refuse to write priors under another ending, or over anything but an earlier prior file."""

    def is_priors(head: bytes) -> bool:
        if PARQUET.recognises(head):
            import pyarrow.parquet as pq

            with suppress(ValueError, OSError):
                head = ",".join(pq.read_schema(path).names).encode()
        with suppress(zlib.error):
            head = zlib.decompressobj(wbits=31).decompress(head, len(head) + 1000)  # 31: with a gzip header
        return bool(_TEXT.recognises(head))

    check_output(path, SUFFIXES, Kind("a prior file", is_priors), taken)


def _lines(frame: pd.DataFrame) -> list[str]:
    return to_csv(frame, header=False).decode().split("\n")[:-1]


def find_drug(drugs: pd.Index | pd.Series, drug: str | None) -> np.ndarray:
    """The positions of a drug, in any case, or of all drugs."""
    names = pd.unique(drugs)
    wanted = [name for name in names if drug is None or str(name).casefold() == drug.strip().casefold()]
    if not wanted:
        raise InputError(f"There is no drug called {drug}. There are: {phrases.listing(names, 12)}.")
    return np.flatnonzero(drugs.isin(wanted))
