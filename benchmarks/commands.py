"""`compare` and `report` at 5,000 rows a table, against the first release. Needs this repository's git history."""

import os
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

from benchmarks.common import Targets, best_time, even_release

RELEASED = "c57304e"
ROWS = 5000
ROOT = Path(__file__).resolve().parent.parent


def _run(checkout: Path, *arguments: object) -> None:
    command = [sys.executable, "-m", "gaia_core.cli", *map(str, arguments)]
    env = os.environ | {"PYTHONPATH": str(checkout), "GAIA_OFFLINE": "1"}
    subprocess.run(command, cwd=checkout, env=env, check=True, stdout=subprocess.DEVNULL)


def main() -> None:
    targets = Targets(f"Commands at {ROWS:,} rows a table: time over that of {RELEASED}")
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        (released := folder / "released").mkdir()
        archive = subprocess.check_output(["git", "archive", RELEASED], cwd=ROOT)
        subprocess.run(["tar", "-x"], input=archive, cwd=released, check=True)
        a, b = (even_release(folder, ROWS, seed) for seed in (1, 2))
        for arguments in (("compare", a, b), ("report", a, "--output", folder / "report.html")):
            now, before = (best_time(partial(_run, checkout, *arguments), 2) for checkout in (ROOT, released))
            targets.at_most(str(arguments[0]), now / before, 1 / 3, f"{now:.1f} s against {before:.1f} s")
    targets.exit()


if __name__ == "__main__":
    main()
