"""Intervals, rankings and reports on many patients, beside R's `survival` and `pROC`."""

import subprocess
import tempfile
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.common import Targets, best_time, command_time, simulated_patients, simulated_study
from gaia_core import rank, study, verify
from gaia_core.audit.ledger import Claim

SIZES, SCORES = (10_000, 100_000), 1_000
_IN_R = {
    "c_index": "fit <- concordance(Surv(months, died) ~ a, d); coef(fit) + c(-1, 1) * qnorm(0.975) * sqrt(fit$var)",
    "auc": "ci.auc(roc(d$response, d$a, levels = 0:1, direction = '<'))[c(1, 3)]",
}


def _in_r(rows: pd.DataFrame, code: str, repeats: int = 5) -> list[float]:
    """The least time that the code takes on the rows `d`, and then the numbers that it gives."""
    script = f"""suppressMessages({{library(survival); library(pROC)}}); d <- read.csv(file("stdin"))
    work <- function() {{ {code} }}
    timed <- function() {{ start <- Sys.time(); result <<- work(); as.numeric(Sys.time() - start, units = "secs") }}
    cat(min(replicate({repeats}, timed())), format(result, digits = 10))"""
    printed = subprocess.check_output(["Rscript", "-e", script], input=rows.to_csv(index=False), text=True)
    return list(map(float, printed.split()))


def _value_and_interval(claim: Claim) -> tuple[float, float]:
    data = replace(claim.data)  # which has remembered nothing
    claim.statistic.value(data)
    ends = claim.statistic.interval(data).ends
    assert ends
    return ends


def _intervals_and_commands(targets: Targets, n: int, folder: Path) -> None:
    ledger = verify(simulated_study(n, folder))
    for id, code in _IN_R.items():
        ours = partial(_value_and_interval, ledger[f"large.a.{id}"])
        time, (r_time, *r_ends) = best_time(ours), _in_r(simulated_patients(n), code)
        gap = np.abs(np.subtract(ours(), r_ends)).max()
        detail = f"{1000 * time:.1f} ms against {1000 * r_time:.1f}; ends within {gap:.0e}"
        targets.at_least(f"{id} with its interval at {n:,}, times faster than R", r_time / time, 2, detail)
    ranking, verifying = command_time("rank", folder, "--statistic", "c_index"), command_time("verify", folder)
    targets.at_most(f"rank / verify at {n:,}", ranking / verifying, 2, f"{ranking:.1f} s and {verifying:.1f} s")


def _hazard_ratios(targets: Targets) -> None:
    rows = simulated_patients(1_000)[["months", "died"]]
    scores = pd.DataFrame(np.random.default_rng(1).normal(size=(len(rows), SCORES))).add_prefix("s")
    rows = rows.join(scores)

    def ranked() -> float:
        release = study(rows, scores=list(scores), time="months", event="died", simulated=True)
        return best_time(partial(rank, release, statistic="hr"), 1)

    time = min(ranked() for _ in range(2))
    r_time, _ = _in_r(rows, "max(sapply(d[-(1:2)], function(x) coef(coxph(Surv(d$months, d$died) ~ x))))", 2)
    name = f"Ranking {SCORES:,} hazard ratios / R's coxph in a loop"
    targets.at_most(name, time / r_time, 1, f"{time:.1f} s against {r_time:.1f} s")


def main() -> None:
    targets = Targets("Large studies")
    with tempfile.TemporaryDirectory() as scratch:
        for n in SIZES:
            _intervals_and_commands(targets, n, Path(scratch, str(n)))
        large, published = (
            command_time("report", release, "--output", Path(scratch, "report.html"), repeats=2)
            for release in (Path(scratch, str(SIZES[0])), "published")
        )
    detail = f"{large:.1f} s and {published:.1f} s"
    targets.at_most(f"report at {SIZES[0]:,} patients / report of published", large / published, 3, detail)
    _hazard_ratios(targets)
    targets.exit()


if __name__ == "__main__":
    main()
