"""How often each 95% interval that is shown holds the true value, and how often a paired difference is a false alarm.

`python -m benchmarks.coverage [SAMPLES [PATTERN]]` draws that many samples of each design, and measures the intervals
whose name matches. A sample that gets no interval is not counted, and "–" stands where under 2% get one.
"""

import re
import sys
from collections import defaultdict
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
import pandas as pd
from scipy.special import expit, ndtri
from scipy.stats import binom

from benchmarks.common import Targets
from gaia_core.audit.stress import added
from gaia_core.audit.stress.within import within
from gaia_core.errors import Undefined
from gaia_core.metrics import correlation, prediction_error, resample
from gaia_core.metrics.declared import STATISTICS
from gaia_core.metrics.intervals import has_width, wilson
from gaia_core.metrics.outcomes import RESPONSE, RESULT, SURVIVAL, Outcome
from gaia_core.metrics.paired import paired_test
from gaia_core.metrics.rows import ClaimRows, Rival
from gaia_core.metrics.scale import Ends
from gaia_core.metrics.statistic import Statistic
from gaia_core.release.study import Score

SAMPLES, DRAWS = 2_000, 1_000
RHO, AUC = 0.6, 0.8
POPULATION = 400_000  # rows, whose figures are taken as the true values
LEAST_COVERAGE, MOST_ALARMS = 92, 7  # per cent
SIZES, EVENTS, AMONG, GROUPS = (11, 16, 44, 200, 500), (1, 2, 3, 5, 10), 40, (10, 24, 40)

Columns = dict[str, np.ndarray]
Figure = Callable[[ClaimRows], tuple[float | None, Ends | None]]


def _measurements(n: int, rng: np.random.Generator, groups: int = 0) -> Columns:
    """A prediction, an equally good twin and a weaker rival. With `groups`, half of all variance is between them."""
    group = np.r_[np.arange(groups), rng.integers(groups, size=n - groups)] if groups else np.arange(n)
    y, *noises = (rng.normal(size=(4, n)) + rng.normal(size=(4, n))[:, group]) / np.sqrt(2)
    x, twin, weaker = (r * y + np.sqrt(1 - r**2) * noise for r, noise in zip((RHO, RHO, RHO / 2), noises, strict=True))
    flags = {"arm": np.zeros(n), "share": expit(x), "flag": (x > ndtri(0.2)).astype(float)}
    return {"x": x, "twin": twin, "weaker": weaker, "y": y, "site": rng.integers(2, size=n), "group": group} | flags


def _patients(n: int, rng: np.random.Generator) -> Columns:
    """A study in which a third respond, with a probability of response, a weaker score and its twin, and noise."""
    benefit, site, arm = rng.normal(size=n), rng.integers(2, size=n), rng.integers(2, size=n).astype(float)
    probability = expit(1.3 * benefit + 0.5 * site - 1.2)
    labels = (rng.random(n) < probability).astype(float)
    weaker, twin = expit(0.4 * (benefit + 1.5 * rng.normal(size=(2, n))) - 0.7)
    lives, followed = rng.exponential(np.exp(0.7 * benefit)), rng.exponential(2, n)
    scores = {"x": probability, "weaker": weaker, "twin": twin, "noise": rng.random(n), "other noise": rng.random(n)}
    return (
        scores
        | {f"{name} call": (values >= 0.4).astype(float) for name, values in scores.items()}
        | {"benefit": benefit, "binormal": rng.normal(np.sqrt(2) * ndtri(AUC) * labels), "site": site, "arm": arm}
        | {"y": labels, "time": np.minimum(lives, followed), "event": (lives <= followed).astype(float)}
    )


def _with_responders(n: int, rng: np.random.Generator, responders: int) -> Columns:
    """That many of every `AMONG` respond. Responders and others are each as they are in the whole study."""
    pool, wanted = _patients(4 * n, rng), n * responders // AMONG
    rows = np.r_[np.flatnonzero(pool["y"] == 1)[:wanted], np.flatnonzero(pool["y"] == 0)[: n - wanted]]
    return {name: values[rows] for name, values in pool.items()}


def _with_events(n: int, rng: np.random.Generator, events: int) -> Columns:
    """Follow-up ends when that many of every `AMONG` have had the event."""
    patients = _patients(n, rng)
    end = np.sort(patients["time"][patients["event"] == 1])[n * events // AMONG - 1]
    return patients | {
        "time": np.minimum(patients["time"], end),
        "event": patients["event"] * (patients["time"] <= end),
    }


def _rows(frame: pd.DataFrame, outcome: Outcome, x: str) -> ClaimRows:
    y, event = {RESULT: ("", ""), SURVIVAL: ("time", "event")}.get(outcome, ("y", ""))
    rivals = (Rival("weaker", "weaker"), Rival("twin", "twin"))
    score = Score("x", threshold=0.4)
    return ClaimRows(
        (), "row", outcome, frame, x, y, event, rivals=rivals, score=score, arm="arm", arms=("A", "B"), titles=_TITLES
    )


_TITLES = {"site": "site", "group": "group"}


@dataclass(frozen=True)
class Line:
    """One interval. An `alarm` is a difference between two answers that are equally good."""

    name: str
    outcome: Outcome
    x: str
    figure: Figure
    is_alarm: bool = False
    truth: float | None = None  # if it is known without the population

    def on(self, frame: pd.DataFrame) -> tuple[float | None, Ends | None]:
        with suppress(Undefined):
            return self.figure(_rows(frame, self.outcome, self.x))
        return None, None


def _own(statistic: Statistic, x: str = "x", name: str = "", by: str = "", truth: float | None = None) -> Line:
    def figure(data: ClaimRows) -> tuple[float, Ends | None]:
        return statistic.value(data), statistic.interval(data, by).ends

    return Line(name or statistic.title, statistic.outcome, x, figure, truth=truth)


def _paired(statistic: Statistic, x: str, other: str, name: str, by: str = "", *, is_alarm: bool = False) -> Line:
    def figure(data: ClaimRows) -> tuple[float, Ends | None]:
        rival = replace(data, x=other)
        return statistic.value(data) - statistic.value(rival), paired_test(statistic, data, rival, by).ends

    return Line(f"{statistic.title}, {name}", statistic.outcome, x, figure, is_alarm, 0.0 if is_alarm else None)


def _within(statistic: Statistic, x: str) -> Line:
    def figure(data: ClaimRows) -> tuple[float | None, Ends | None]:
        result = within(statistic, data, "site")
        return result.value, result.interval

    return Line(f"{statistic.title}, within site", statistic.outcome, x, figure)


def _held(statistic: Statistic) -> Iterator[Line]:
    def alone(data: ClaimRows) -> tuple[float | None, Ends | None]:
        held = next(added.held_fixed(statistic, data), None)
        return (held.value, held.interval) if held else (None, None)

    def together(data: ClaimRows) -> tuple[float, Ends | None]:
        held = added.held_fixed_together(statistic, data)
        return held.value, held.interval

    yield Line(f"{statistic.title}, a rival held fixed", statistic.outcome, "x", alone)
    yield Line(f"{statistic.title}, two held fixed", statistic.outcome, "x", together)


def _measurement_lines() -> Iterator[Line]:
    for statistic in map(STATISTICS.__getitem__, ("pearson", "spearman", "mae", "rmse")):
        yield from (_own(statistic), _within(statistic, "x"), _paired(statistic, "x", "weaker", "difference"))
        yield _paired(statistic, "x", "twin", "equally good", is_alarm=True)
    yield from _held(correlation.PEARSON)
    yield from (_own(prediction_error.MEAN_ERROR), _own(correlation.SLOPE), _own(STATISTICS["median_share"], "share"))


def _group_lines() -> Iterator[Line]:
    for statistic in (correlation.PEARSON, prediction_error.MAE):
        yield _own(statistic, by="group")
        yield _paired(statistic, "x", "twin", "equally good", "group", is_alarm=True)
    yield from (
        _own(STATISTICS["pass_rate"], "flag", by="group"),
        _own(STATISTICS["median_share"], "share", by="group"),
    )


def _study_lines(outcome: Outcome) -> Iterator[Line]:
    for statistic in STATISTICS.values():
        if statistic.outcome is outcome and statistic.is_paired:
            x, weaker, twin, noise, other_noise = (
                f"{name} call" if statistic.form.is_call else name
                for name in ("x", "weaker", "twin", "noise", "other noise")
            )
            yield from (_own(statistic, x), _within(statistic, x), _paired(statistic, x, weaker, "difference"))
            yield _paired(statistic, weaker, twin, "equally good", is_alarm=True)
            yield _paired(statistic, noise, other_noise, "both noise", is_alarm=True)
            yield from _held(statistic) if statistic.is_correlation else ()
    id = "hr" if outcome is SURVIVAL else "or"
    yield from (_own(STATISTICS[f"{id}_per_sd"], "benefit"), _own(STATISTICS[f"{id}_high"], "x call"))
    yield _own(STATISTICS[f"interaction_{id}"], "x call", truth=1.0)
    if outcome is RESPONSE:
        yield _own(STATISTICS["auc"], "binormal", "AUC of 0.8", truth=AUC)
        yield from (_own(STATISTICS["calibration_intercept"]), _own(STATISTICS["calibration_slope"]))


@dataclass(frozen=True)
class Design:
    heading: str
    n: int
    draw: Callable[[int, np.random.Generator], Columns]
    lines: Callable[[], Iterator[Line]]
    draw_population: Callable[[int, np.random.Generator], Columns] | None = None


def _designs() -> Iterator[Design]:
    for n in SIZES:
        yield Design(f"n={n}", n, _measurements, _measurement_lines)
        yield from (Design(f"n={n}", n, _patients, partial(_study_lines, outcome)) for outcome in (RESPONSE, SURVIVAL))
    for k in EVENTS:
        yield Design(f"k={k}", AMONG, partial(_with_responders, responders=k), partial(_study_lines, RESPONSE))
        yield Design(f"k={k}", AMONG, partial(_with_events, events=k), partial(_study_lines, SURVIVAL))
    for groups in GROUPS:
        yield Design(f"g={groups}", 2 * groups, partial(_measurements, groups=groups), _group_lines, _measurements)


def _frame(columns: Columns) -> pd.DataFrame:
    groups = {name: columns[name].astype(str).astype(object) for name in _TITLES if name in columns}
    return pd.DataFrame({"id": np.arange(len(columns["x"]))} | columns | groups)


def _measure(place: int, samples: int, pattern: str) -> dict[tuple[str, bool], list[bool]]:
    """For each line of the design at this place, whether each interval that was shown held the truth."""
    resample.DRAWS, design = DRAWS, list(_designs())[place]
    lines = [line for line in design.lines() if re.search(pattern, line.name, re.IGNORECASE)]
    population = _frame((design.draw_population or design.draw)(POPULATION, np.random.default_rng(0)))
    truths = [line.on(population)[0] if line.truth is None else line.truth for line in lines]
    held: dict[tuple[str, bool], list[bool]] = {(line.name, line.is_alarm): [] for line in lines}
    for seed in range(samples if lines else 0):
        frame = _frame(design.draw(design.n, np.random.default_rng([design.n, seed])))
        for line, truth in zip(lines, truths, strict=True):
            if (ends := line.on(frame)[1]) and truth is not None:
                assert has_width(ends), (line.name, design.heading, seed)
                held[line.name, line.is_alarm].append(ends[0] <= truth <= ends[1])
    return held


def _wilson_coverage(n: int) -> float:
    """Counted, not drawn, and averaged over rates from 0.5 to 0.95: at any one rate it rises and falls with n."""
    rates, passes = np.linspace(0.5, 0.95, 451)[:, None], np.arange(n + 1)
    low, high = wilson(passes / n, n)
    return float(100 * np.mean(np.sum(binom.pmf(passes, n, rates) * ((low <= rates) & (rates <= high)), axis=1)))


def main(samples: int = SAMPLES, pattern: str = "") -> None:
    designs = list(_designs())
    with ProcessPoolExecutor() as pool:
        results = list(pool.map(partial(_measure, samples=samples, pattern=pattern), range(len(designs))))
    tables: dict[bool, dict[str, dict[str, str]]] = {False: defaultdict(dict), True: defaultdict(dict)}
    reach: dict[bool, list[tuple[float, str]]] = {False: [], True: []}
    for design, held in zip(designs, results, strict=True):
        for (name, is_alarm), each in held.items():
            if len(each) < samples / 50:
                tables[is_alarm][name][design.heading] = "–"
                continue
            share = 100 * float(np.mean(each))
            tables[is_alarm][name][design.heading] = f"{100 - share if is_alarm else share:.1f}"
            error = 2 * np.sqrt(LEAST_COVERAGE * (100 - LEAST_COVERAGE) / len(each))
            if name not in _WILSON:
                reach[is_alarm].append((share + error, f"{name}, {design.heading}: {share:.1f}% of {len(each):,}"))
    print(f"\n{samples:,} samples of n rows, of {AMONG} with k responders or events, and of g groups; {DRAWS:,} draws")
    for is_alarm, title in ((False, "Coverage, %"), (True, "False alarms, %")):
        table = pd.DataFrame.from_dict(tables[is_alarm], orient="index").fillna("")
        print(f"\n{title}\n{table.to_string()}")
    targets = Targets("The worst of each, allowing two standard errors")
    (coverage, where), (quiet, alarm) = (min(reach[is_alarm], default=(100, "")) for is_alarm in (False, True))
    targets.at_least("Coverage, %", coverage, LEAST_COVERAGE, where)
    targets.at_most("False alarms, %", 100 - quiet, MOST_ALARMS, f"{alarm} are quiet")
    wilsons, n = min((_wilson_coverage(n), n) for n in (*EVENTS, *SIZES))
    targets.at_least("Wilson's coverage, over rates from 0.5 to 0.95, %", wilsons, LEAST_COVERAGE, f"n = {n}")
    targets.exit()


_WILSON = {STATISTICS[id].title for id in ("sensitivity", "specificity", "ppv", "npv", "accuracy")}

if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else SAMPLES, *sys.argv[2:3])
