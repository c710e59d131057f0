"""How often the boards' 95% intervals tell apart two models that are equally good, and two that are not.

Run `python -m benchmarks.probe_intervals`. Each simulated cohort is scored by several models of each of three
strengths. A model's vectors are noise of its own, with the same signal added, so models of one strength are equally
good and err independently. A pair of those that is told apart is a false separation, and the target is at most 7% at
each strength. Power is the share of pairs of a strong and a weak model in which the strong one is found better.
Both are also given for intervals that are not widened. The exit code is 1 if a target is missed.
"""

import argparse
import sys
from dataclasses import dataclass
from itertools import combinations, product

import numpy as np

from benchmarks.probe_cohorts import SCENARIOS, Scenario, new_cohort
from gaia_core.embeddings.fit.intervals import Estimate

SIGNALS = {"none": 0.0, "weak": 0.3, "strong": 0.7}  # in standard deviations of the noise
MODELS = 8  # of each strength, on each cohort
MOST_FALSE = 0.07


@dataclass(frozen=True)
class Rates:
    """Each array has one row a cohort. `false` and `scores` have one column a strength."""

    false: np.ndarray
    power: np.ndarray
    scores: np.ndarray

    @classmethod
    def of(cls, cohorts: list[list[list[Estimate]]]) -> "Rates":
        """From estimates by cohort, strength and model."""
        false = [[_told_apart(equal) for equal in cohort] for cohort in cohorts]
        power = [
            np.mean([(one - other).low > 0 for one, other in product(strong, weak)]) for *_, weak, strong in cohorts
        ]
        scores = [[np.mean([model.value for model in equal]) for equal in cohort] for cohort in cohorts]
        return cls(np.array(false), np.array(power), np.array(scores))


def _told_apart(models: list[Estimate]) -> float:
    return float(np.mean([(one - other).excludes_zero for one, other in combinations(models, 2)]))


def measure(scenario: Scenario, patients: int, cohorts: int, dimensions: int = 10) -> tuple[Rates, Rates]:
    """The rates of the boards' intervals, and of the same without widening."""
    random = np.random.default_rng([patients, dimensions, *scenario.name.encode()])
    widened, plain = [], []
    for _ in range(cohorts):
        cohort = new_cohort(scenario, patients, random)
        scored = [[cohort.model(signal, dimensions, random) for _ in range(MODELS)] for signal in SIGNALS.values()]
        widened.append(
            [
                [Estimate.of(one.mean, one.resampled, cohort.design) for one in estimates_of_kind]
                for estimates_of_kind in scored
            ]
        )
        plain.append(
            [
                [Estimate(one.mean, one.resampled - one.mean) for one in estimates_of_kind]
                for estimates_of_kind in scored
            ]
        )
    return Rates.of(widened), Rates.of(plain)


def report(name: str, patients: int, widened: Rates, plain: Rates) -> bool:
    false = widened.false.mean(axis=0)
    errors = widened.false.std(axis=0, ddof=1) / np.sqrt(len(widened.false))
    cells = "".join(f"{rate:7.1%} ±{100 * error:.1f}" for rate, error in zip(false, errors, strict=True))
    weak, strong = widened.scores.mean(axis=0)[-2:]
    met = false.max() <= MOST_FALSE
    print(
        f"{name:18}{patients:9}{cells}{widened.power.mean():7.0%}{strong:8.2f}{weak:6.2f}"
        f"{plain.false.mean(axis=0).max():14.1%}{plain.power.mean():7.0%}{'' if met else '  MISSED'}",
        flush=True,
    )
    return bool(met)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cohorts", type=int, default=40, help="a line; transfers get 3 times, and pairs half")
    parser.add_argument("--dimensions", type=int, default=10, help="of each model's vectors")
    parser.add_argument("--only", default="", metavar="TEXT", help="run the designs whose name has this text")
    options = parser.parse_args()
    print(f"{'':29}{'false separations ± standard error':41}{'mean score':19}not widened")
    strengths = "".join(f"{name:>7}{'':5}" for name in SIGNALS)
    print(f"{'design':18}{'patients':>9}{strengths}{'power':>7}{'strong':>8}{'weak':>6}{'worst false':>14}{'power':>7}")
    met = []
    for scenario in (one for one in SCENARIOS if options.only in one.name):
        cohorts = max(round(options.cohorts * scenario.effort), 2)
        for patients in scenario.sizes:
            met.append(report(scenario.name, patients, *measure(scenario, patients, cohorts, options.dimensions)))
    print(f"Target: at most {MOST_FALSE:.0%} false separations at each strength.")
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
