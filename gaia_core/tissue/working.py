"""Each score's formula with one patient's own numbers."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import islice

import numpy as np
import pandas as pd

from gaia_core.metrics import alignment
from gaia_core.text import phrases
from gaia_core.tissue import scores
from gaia_core.tissue.scores import FIVE_AXES, GATES, SUPPORTS, UPSTREAM_GATES
from gaia_core.tissue.tables import LABELS

MOST_MODULES = 30
NEAR_ZERO = 0.05


@dataclass(frozen=True)
class Working:
    """The sum written out, what holds the score down, and a small table of its inputs, with its header first."""

    text: str
    limit: str = ""
    table: tuple[tuple[str, ...], ...] = ()


Explain = Callable[[pd.Series, pd.DataFrame], Working]  # of one patient, among the patients of their cohort


def _numbers(patient: pd.Series, columns: Sequence[str]) -> list[str]:
    return [phrases.precise(patient[column]) for column in columns]


def _lowest(patient: pd.Series, columns: Sequence[str]) -> str:
    return min(columns, key=lambda column: patient[column])


def pretreatment(patient: pd.Series, cohort: pd.DataFrame) -> Working:
    """coverage × mean(response conversion, terminal efficacy) × resistant-tail control, and the limiting gate."""
    if not (gate := patient["limiting"]):
        return Working(f"A gate is not reported. The stored score is {phrases.precise(patient['score'])}.")
    coverage, conversion, terminal, tail = _numbers(patient, GATES)
    now, at_best = phrases.precise(patient["score"]), phrases.precise(patient["score_if_open"])
    text = f"{coverage} × mean({conversion}, {terminal}) × {tail} = {now}"
    limit = (
        f"{LABELS.label(gate)} limits this score most: it is {phrases.precise(patient[gate])}, and at its highest, "
        f"{patient['gate_if_open']:.3g}, the score would be {at_best}."
    )
    if now == at_best and patient["score"] >= NEAR_ZERO:
        limit = "No gate limits this score: each is about as high as it can be."
    if not patient["from_supports"]:
        return Working(text, limit)
    supports = (f"{LABELS.phrase(axis).removesuffix(' support')} {phrases.number(patient[axis])}" for axis in SUPPORTS)
    lines = zip(map(LABELS.label, GATES), _numbers(patient, GATES), scores.crc_gate_sums(patient), strict=True)
    inputs = f"The gates come from five module supports: {phrases.listing(supports)}."
    return Working(text, f"{limit} {inputs}", (("Gate", "Value", "From the supports"), *lines))


def weakest_gate(patient: pd.Series, cohort: pd.DataFrame) -> Working:
    """The least of three gates, and its rank in the cohort."""
    if pd.isna(share := patient["other_score"]):
        return Working("A gate is not reported, so this patient has no rank.")
    weakest, n = _lowest(patient, UPSTREAM_GATES), cohort["other_score"].count()
    return Working(
        f"min({', '.join(_numbers(patient, UPSTREAM_GATES))}) = {phrases.precise(patient[weakest])}, which has rank "
        f"{round(share * n, 1):g} from the lowest. {round(share * n, 1):g} / {n} = {phrases.precise(share)}",
        f"{LABELS.label(weakest)} is this patient's weakest gate.",
    )


def five_axes(patient: pd.Series, cohort: pd.DataFrame) -> Working:
    """The product of five axes, and the lowest of them."""
    if pd.isna(product := patient["other_score"]):
        return Working("An axis is not reported, so this patient has no product.")
    lowest = _lowest(patient, FIVE_AXES)
    return Working(
        f"{' × '.join(_numbers(patient, FIVE_AXES))} = {phrases.precise(product)}",
        f"{LABELS.label(lowest)} limits this product most: it is {phrases.precise(patient[lowest])}.",
    )


def panel(patient: pd.Series, cohort: pd.DataFrame) -> Working:
    """The geometric mean of four supports, and the limiting risk."""
    supports = [column for column in cohort if column.startswith("support_of_")]
    if pd.isna(patient["score"]):
        return Working("A risk is not reported, so this patient has no panel score.")
    if patient["stored_only"] or not supports:
        return Working(
            f"Only the stored score is known: {phrases.precise(patient['score'])}.",
            "The four risks are not reported, so the one that limits it cannot be named.",
        )
    risks = [column.removeprefix("support_of_") for column in supports]
    worst = max(risks, key=lambda risk: patient[risk])
    name, support = phrases.spaced(worst.removesuffix("_risk")), scores.risk_support(patient[worst])
    lines = zip(map(LABELS.label, risks), _numbers(patient, risks), _numbers(patient, supports), strict=True)
    return Working(
        f"({' × '.join(_numbers(patient, supports))})^(1/4) = {phrases.precise(patient['score'])}",
        f"The {name} risk limits this score most: it is {phrases.precise(patient[worst])}, for a support of "
        f"{phrases.precise(support)}.",
        (("Measured", "Risk", "Support: sigmoid(−risk / 0.10)"), *lines),
    )


def signed_risk(patient: pd.Series, cohort: pd.DataFrame) -> Working:
    """The signed risk, with its sign turned."""
    if pd.isna(risk := patient["signed_risk"]):
        return Working("This patient's signed risk is not reported.")
    return Working(
        f"−({phrases.precise(risk)}) = {phrases.precise(patient['signed_score'])}",
        "A high signed risk means failure, so its sign is turned.",
    )


def cosine(changes: pd.DataFrame) -> Working:
    """Of one patient's predicted and measured module changes at one step."""
    both = changes.dropna(subset=["predicted_delta", "observed_delta"])
    predicted, measured = both["predicted_delta"].to_numpy(), both["observed_delta"].to_numpy()
    lines = (
        (phrases.spaced(module), *map(phrases.precise, numbers))
        for module, *numbers in zip(both["module"], predicted, measured, predicted * measured, strict=True)
    )
    table = (("Module", "Predicted change", "Measured change", "Product"), *islice(lines, MOST_MODULES))
    if np.isnan(value := float(alignment.cosine(predicted, measured))):
        return Working("A zero or missing vector has no cosine.", table=table)
    total, lengths = predicted @ measured, (np.linalg.norm(predicted), np.linalg.norm(measured))
    agree = int(np.sum(predicted * measured > 0))
    return Working(
        f"{total:.3g} / ({lengths[0]:.3g} × {lengths[1]:.3g}) = {phrases.number(value)}".replace("-", "−"),
        f"{agree:,} of {phrases.count(len(both), 'module')} changed in the predicted direction.",
        table,
    )


def scale_sentence(rows: pd.DataFrame) -> str:
    """Why the pretreatment scores take the values that they do."""
    rows = rows[rows["limiting"] != ""]
    if rows.empty:
        return ""
    low = rows[rows["score"] < NEAR_ZERO]
    if len(low):
        gate = low["limiting"].mode()[0]
        held = low[low["limiting"] == gate]
        among = "each of them" if len(held) == len(low) else f"{len(held):,} of them"
        return (
            f"{len(low):,} of {phrases.count(len(rows), 'score')} are below {NEAR_ZERO}. The gates are multiplied, so "
            f"one that is nearly shut takes the score with it: for {among} it is "
            f"{LABELS.phrase(gate)}, with a median of {phrases.precise(held[gate].median())}."
        )
    middle = rows[["response_conversion_support", "terminal_efficacy_support"]].median()
    factors = rows[["coverage_support", "conversion", "resistant_tail_control"]].median()
    return (
        f"The scores run from {phrases.number(rows['score'].min())} to {phrases.number(rows['score'].max())}. Response "
        f"conversion and terminal efficacy, with medians of {phrases.listing(phrases.number(x, 2) for x in middle)}, "
        "are averaged, so neither can shut a score alone. The three factors' medians give "
        f"{' × '.join(phrases.number(x, 2) for x in factors)} = {phrases.number(factors.prod(), 2)}."
    )
