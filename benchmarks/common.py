"""What the benchmarks share: larger releases, peak memory, and a table of figures against their targets."""

import io
import subprocess
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from time import perf_counter
from typing import Any

import numpy as np
import pandas as pd

from gaia_core import Release, study
from gaia_core.built_in.example import example_files
from gaia_core.release.writer import write_folder

_IDS = ("target_id", "target_ids", "arm_id", "patient_id", "sample_id", "slide_id", "gsm", "row_id")
_JITTERED = ("predicted_orr_pct", "cell_line_sensitivity_rank", "predicted_delta", "coverage_support", "signed_risk")
_PEAK = "\nprint([line.split()[1] for line in open('/proc/self/status') if line.startswith('VmHWM')][0])"


def _repeated(rows: pd.DataFrame, times: int, rng: np.random.Generator) -> pd.DataFrame:
    """Each row repeated under new ids, with predictions jittered so that they differ, and no stored score."""
    copy = pd.Series(np.arange(times).repeat(len(rows))).astype(str)
    rows = pd.concat([rows] * times, ignore_index=True)
    rows = rows.assign(**{id: rows[id] + "-" + copy for id in rows.filter(_IDS)})
    for column in rows.filter(_JITTERED):
        rows[column] = (rows[column].astype(float) * rng.uniform(0.9, 1, len(rows))).round(6)
    return rows.drop(columns=rows.filter(regex="_score$|_calibrated$|_probability$").columns)


def _written(files: dict[str, bytes], folder: Path) -> Path:
    manifest = f'name = "{folder.name.replace("-", " ")}"\nsimulated = true'
    write_folder(files | {"release.toml": manifest.encode()}, folder)
    return folder


def scaled_release(folder: Path, times: int) -> Path:
    """Write the example release with each row that many times."""
    files, rng = example_files(), np.random.default_rng(0)
    for name, data in files.items():
        if name.endswith(".csv") and (rows := pd.read_csv(io.BytesIO(data), dtype=str)).filter(_IDS).size:
            files[name] = _repeated(rows, times, rng).to_csv(index=False).encode()
    return _written(files, folder / f"times-{times}")


def best_time(work: Callable[[], object], repeats: int = 5) -> float:
    """The least of several runs, in seconds."""
    times = []
    for _ in range(repeats):
        start = perf_counter()
        work()
        times.append(perf_counter() - start)
    return min(times)


def in_new_process(code: str) -> list[float]:
    """The numbers that the code prints, and then the process's peak resident memory in MB. Needs Linux."""
    *numbers, kilobytes = subprocess.check_output([sys.executable, "-c", code + _PEAK], text=True).split()
    return [*map(float, numbers), int(kilobytes) / 1000]


class Targets:
    """Prints each figure beside its target, and exits with 1 at the end if any was missed."""

    def __init__(self, title: str) -> None:
        print(f"\n{title}")
        self.missed = False

    def at_most(self, name: str, value: float, limit: float, detail: str = "") -> None:
        self._show(name, value, f"at most {limit:g}", detail, met=value <= limit)

    def at_least(self, name: str, value: float, limit: float, detail: str = "") -> None:
        self._show(name, value, f"at least {limit:g}", detail, met=value >= limit)

    def _show(self, name: str, value: float, target: str, detail: str, *, met: bool) -> None:
        self.missed |= not met
        print(f"  {name:<58}{value:>9.2f}  {target:<13}{'' if met else 'MISSED':<7}{detail}", flush=True)

    def exit(self) -> None:
        sys.exit(int(self.missed))


def simulated_patients(n: int) -> pd.DataFrame:
    """Three scores of falling worth, with a response, survival and ten sites."""
    rng = np.random.default_rng(0)
    benefit = rng.normal(size=n)
    scores = {name: benefit + rng.normal(0, noise, n) for noise, name in enumerate("abc", 1)}
    lives, followed = rng.exponential(20 * np.exp(0.5 * benefit)), rng.exponential(40, n)
    return pd.DataFrame(scores).assign(
        patient=[f"SIM-{number}" for number in range(n)],
        response=(benefit > 0.5).astype(int),
        months=np.minimum(lives, followed).round(3) + 0.01,
        died=(lives <= followed).astype(int),
        site=[f"SIM-site-{number}" for number in rng.integers(10, size=n)],
    )


def simulated_study(n: int, output: Path | None = None) -> Release:
    """A study of `simulated_patients`."""
    roles: dict[str, Any] = {
        "id": "patient",
        "outcome": "response",
        "time": "months",
        "event": "died",
        "groups": "site",
    }
    return study(simulated_patients(n), name="large", scores=list("abc"), simulated=True, output=output, **roles)


def command_time(*arguments: object, repeats: int = 3) -> float:
    """The least time of one of our commands, in a new process."""
    command = [sys.executable, "-m", "gaia_core.cli", *map(str, arguments)]
    return best_time(partial(subprocess.run, command, check=True, capture_output=True), repeats)
