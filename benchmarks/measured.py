"""The time to open `measured` once it is built, against that of `published`.

Run `python -m benchmarks.measured`. Each figure comes from a fresh process, with the files in the cache. The exit code
is 1 if a target is missed.
"""

from statistics import median

from benchmarks.common import Targets, in_new_process

PAIRS, MOST_RATIO = 5, 2
_OPEN = """
from time import perf_counter
start = perf_counter()
from gaia_core import open_release, verify
imported = perf_counter()
release = open_release({name!r})
opened = perf_counter()
values = [claim.value for claim in verify(release).values()]
print(opened - imported, perf_counter() - imported, perf_counter() - start)
"""
_STAGES = ("Opening", "Opening and computing every figure", "The same, with Python's imports")


def main() -> None:
    def run(name: str) -> list[float]:
        return in_new_process(_OPEN.format(name=name))

    run("measured"), run("published")  # downloads and builds
    pairs = [(run("measured"), run("published")) for _ in range(PAIRS)]
    targets = Targets(f"`measured` over `published`, median of {PAIRS} pairs")
    for stage, name in enumerate(_STAGES):
        ratio = median(ours[stage] / theirs[stage] for ours, theirs in pairs)
        seconds = (median(pair[side][stage] for pair in pairs) for side in (0, 1))
        targets.at_most(name, ratio, MOST_RATIO, "{:.2f} s against {:.2f} s".format(*seconds))
    targets.exit()


if __name__ == "__main__":
    main()
