"""Verifying a study of 2,080 reported figures, and the C-index's memory as a study grows."""

import tracemalloc

import numpy as np

from benchmarks.common import Targets, command_time
from gaia_core.metrics import resample
from gaia_core.metrics.survival import Concordance

PATIENTS, DRAWS = 50_000, 100


def _c_index_peak(n: int) -> float:
    """The most memory, in MB, that a C-index and a bootstrap of it hold at once. The draws are made beforehand."""
    rng = np.random.default_rng(0)
    scores, times, events = rng.normal(size=n), rng.exponential(size=n), (rng.random(n) < 0.7).astype(float)
    resample.bootstrap(lambda counts: counts[:, 0], np.arange(n), DRAWS)
    tracemalloc.start()
    resample.bootstrap(Concordance(scores, times, events), np.arange(n), DRAWS)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 1e6


def main() -> None:
    targets = Targets("Studies")
    compass, published = (command_time("verify", release, repeats=5) for release in ("compass", "published"))
    detail = f"{compass:.2f} s and {published:.2f} s"
    targets.at_most("verify compass / verify published, from the cache", compass / published, 3, detail)

    whole, tenth = _c_index_peak(PATIENTS), _c_index_peak(PATIENTS // 10)
    detail = f"{whole:.0f} MB and {tenth:.1f} MB; stored pairs would give 100"
    targets.at_most(f"C-index memory, {PATIENTS:,} patients / {PATIENTS // 10:,}", whole / tenth, 15, detail)
    targets.exit()


if __name__ == "__main__":
    main()
