"""Time and memory of `prior` on a million simulated cells, against loading the file and using scanpy.

Run `python -m benchmarks.priors`. Each figure comes from a fresh process, from its start to the written CSV, with
the file in the page cache. The exit code is 1 if a target is missed or the two methods disagree.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path
from statistics import median

GENES, DETECTED = 20_000, 300
DRUGS, LINES, PLATES = 24, 10, 4
MOST_MB, MOST_GROWTH, MOST_TIME, MOST_DIFFERENCE = 1000, 1.15, 1.0, 1e-5


@dataclass(frozen=True)
class Cost:
    seconds: float
    peak_mb: float


def simulate(path: Path, cells: int) -> None:
    """Random counts under shuffled labels, so that every block of cells holds every group."""
    import anndata
    import numpy as np
    import pandas as pd
    from scipy import sparse

    random = np.random.default_rng(0)
    names = {
        "drug": ["DMSO_TF", *(f"SIM-DRUG-{n}" for n in range(DRUGS))],
        "cell_line": [f"SIM-LINE-{n}" for n in range(LINES)],
        "plate": [f"SIM-PLATE-{n}" for n in range(PLATES)],
    }
    obs = pd.DataFrame(
        {name: pd.Categorical.from_codes(random.integers(len(of), size=cells), of) for name, of in names.items()},
        index=[f"SIM-CELL-{n}" for n in range(cells)],
    )
    stride = GENES // DETECTED
    genes = random.integers(stride, size=(cells, DETECTED), dtype=np.int32)
    genes += np.arange(DETECTED, dtype=np.int32) * stride
    counts = random.integers(1, 6, size=genes.size, dtype=np.int8).astype(np.float32)
    matrix = sparse.csr_matrix((counts, genes.ravel(), np.arange(cells + 1) * DETECTED), shape=(cells, GENES))
    var = pd.DataFrame(index=[f"SIM-GENE-{n}" for n in range(GENES)])
    anndata.AnnData(matrix, obs, var, uns={"simulated": True}).write_h5ad(path)


def with_scanpy(path: Path, output: Path) -> None:
    """The same priors as a scanpy user would make them."""
    import scanpy as sc

    cells = sc.read_h5ad(path)
    sc.pp.normalize_total(cells, target_sum=1e4)
    sc.pp.log1p(cells)
    keys = ["drug", "cell_line", "plate"]
    groups = sc.get.aggregate(cells, keys, "mean")
    means = groups.to_df("mean").set_axis(groups.obs.set_index(keys).index)
    differences = means.drop("DMSO_TF").sub(means.loc["DMSO_TF"])
    by_line = differences.groupby(["drug", "cell_line"], observed=True).mean()
    priors = by_line.groupby("drug", observed=True).mean().rename_axis(columns="gene")
    priors.stack().rename("delta").to_csv(output)


def measure(*args: object) -> Cost:
    """Run Python. This process stays small, since on Linux a child's peak starts from its parent's."""
    started = time.perf_counter()
    with tempfile.TemporaryFile() as log:
        child = subprocess.Popen([sys.executable, *map(str, args)], stdout=log, stderr=log)
        _, status, usage = os.wait4(child.pid, 0)
        child.returncode = os.waitstatus_to_exitcode(status)
        if child.returncode:
            log.seek(0)
            raise SystemExit(log.read().decode())
    return Cost(time.perf_counter() - started, usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e6 / 1024))


def call(function: str, *args: Path | int) -> Cost:
    """Run one of this module's functions in a process of its own."""
    shown = ", ".join(f"Path({str(arg)!r})" if isinstance(arg, Path) else str(arg) for arg in args)
    return measure("-c", f"from benchmarks.priors import Path, {function}; {function}({shown})")


def largest_difference(ours: Path, theirs: Path) -> float:
    import pandas as pd

    a, b = (pd.read_csv(path, index_col=["drug", "gene"])["delta"] for path in (ours, theirs))
    return float((a - b).abs().max(skipna=False))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cells", type=int, default=1_000_000)
    parser.add_argument("--repeats", type=int, default=3)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        large, small, ours, theirs = (Path(scratch, name) for name in ("a.h5ad", "b.h5ad", "a.csv", "b.csv"))
        call("simulate", large, options.cells)
        call("simulate", small, options.cells // 4)
        prior = ("-m", "gaia_core.cli", "prior", "--output", ours)
        quarter = measure(*prior, small)
        call("with_scanpy", small, theirs)  # fills numba's cache, so that scanpy is not timed compiling
        pairs = [(measure(*prior, large), call("with_scanpy", large, theirs)) for _ in range(options.repeats)]
        difference = largest_difference(ours, theirs)
    peak = max(prior_run.peak_mb for prior_run, _ in pairs)
    print(f"{options.cells:,} simulated cells, {GENES:,} genes, {DETECTED} detected a cell, one process")
    for prior_run, other in pairs:
        print(
            f"prior {prior_run.seconds:.1f} s, {prior_run.peak_mb:,.0f} MB; "
            f"scanpy {other.seconds:.1f} s, {other.peak_mb:,.0f} MB"
        )
    results = [
        ("Peak memory, MB", peak, MOST_MB),
        ("Peak memory over that for a quarter of the cells", peak / quarter.peak_mb, MOST_GROWTH),
        ("Time over scanpy's, median of pairs", median(a.seconds / b.seconds for a, b in pairs), MOST_TIME),
        ("Largest difference from scanpy's priors", difference, MOST_DIFFERENCE),
    ]
    for name, value, most in results:
        print(f"{name}: {value:.3g} (at most {most:g}) {'ok' if value <= most else 'MISSED'}")
    return int(not all(value <= most for _, value, most in results))


if __name__ == "__main__":
    raise SystemExit(main())
