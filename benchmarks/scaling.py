"""Time and memory of `verify`, reading included, at 10 and 100 times the rows of the example release."""

import tempfile
from pathlib import Path

from benchmarks.common import Targets, in_new_process, scaled_release

_IMPORTS = "from gaia_core import open_release, verify\nfrom time import process_time\n"
_VERIFY = """
start = process_time()
ledger = verify(open_release({!r}))
values = [claim.value for claim in ledger.values()], ledger.checks
print(process_time() - start)"""


def main() -> None:
    targets, (imports,) = Targets("verify: growth with the rows"), in_new_process(_IMPORTS)
    costs = {}
    with tempfile.TemporaryDirectory() as scratch:
        for times in (1, 10, 100):
            code = _IMPORTS + _VERIFY.format(str(scaled_release(Path(scratch), times)))
            seconds, peak = min(in_new_process(code) for _ in range(3))
            costs[times] = seconds, peak - imports
    for times in (10, 100):
        (seconds, memory), (base_seconds, base_memory) = costs[times], costs[1]
        targets.at_most(
            f"Time at {times} times the rows, over that at 1", seconds / base_seconds, times, f"{seconds:.2f} s"
        )
        detail = f"{memory:.0f} MB above the imports"
        targets.at_most(f"Memory at {times} times the rows, over that at 1", memory / base_memory, times, detail)
    targets.exit()


if __name__ == "__main__":
    main()
