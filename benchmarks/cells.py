"""A study of ten million cells: making it beside pandas' own read and group-by, and choosing one of its regions."""

import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from benchmarks.browser import SERVE, chromium, server
from benchmarks.common import Targets, in_new_process, simulated_patients
from benchmarks.dashboard import FLOOR, FLOOR_SETTINGS, clicks

PATIENTS, REGIONS, CELLS = 100, 20, 5_000  # regions a patient, and cells a region
_TYPES = [f"SIM type {number}" for number in range(12)]

_OURS = """
from time import perf_counter
from gaia_core import study
start = perf_counter()
study("{folder}/patients.csv", id="patient", outcome="response", scores="SIM type 0", name="sim", simulated=True,
      cells="{folder}/cells.parquet", output="{folder}/study")
print(perf_counter() - start)"""
_PANDAS = """
from time import perf_counter
import pandas as pd
start = perf_counter()
pd.read_parquet("{folder}/cells.parquet").groupby(["patient_id", "slide_id", "fov", "cell_type"]).size()
print(perf_counter() - start)"""


def _write(folder: Path) -> None:
    patients, rng, writer = simulated_patients(PATIENTS), np.random.default_rng(0), None
    patients.to_csv(folder / "patients.csv", index=False)
    for number, id in enumerate(patients["patient"]):
        x, y = rng.uniform(0, 2000, (2, REGIONS * CELLS)).round(1)
        place = {"patient_id": id, "slide_id": f"SIM-slide-{number}", "fov": np.arange(1, REGIONS + 1).repeat(CELLS)}
        cells = pa.Table.from_pandas(pd.DataFrame(place).assign(x=x, y=y, cell_type=rng.choice(_TYPES, len(x))))
        writer = writer or pq.ParquetWriter(folder / "cells.parquet", cells.schema)
        writer.write_table(cells)
    assert writer
    writer.close()


def main() -> None:
    targets = Targets(f"{PATIENTS * REGIONS * CELLS:,} cells")
    with tempfile.TemporaryDirectory() as scratch:
        _write(Path(scratch))
        runs = [[in_new_process(code.format(folder=scratch)) for code in (_OURS, _PANDAS)] for _ in range(3)]
        (time, memory), (least, their_memory) = (min(side) for side in zip(*runs, strict=True))
        targets.at_most(
            "Making the study / pandas' read and group-by", time / least, 2, f"{time:.1f} s and {least:.1f} s"
        )
        targets.at_most("Its peak memory, MB", memory, 1000, f"pandas: {their_memory:.0f}")
        with (
            chromium() as browser,
            server([*SERVE, Path(scratch, "study")]) as address,
            server(FLOOR, FLOOR_SETTINGS, "--server.port") as floor,
        ):
            ours, least = clicks(browser, [f"{address}/trace?patient=SIM-0&region=SIM-slide-0/1"], floor, "", "Region")
        targets.at_most("Choosing a region / the floor", ours / least, 2.5, f"{ours:.0f} ms against {least:.0f} ms")
    targets.exit()


if __name__ == "__main__":
    main()
