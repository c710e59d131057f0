"""Columns that hold the outcome in another form: rescaled, in other words, cut into bands, or as counts."""

import math
import re
from contextlib import suppress
from functools import cached_property

import numpy as np
import pandas as pd

FEWEST_ROWS = 8  # with fewer, two columns of yes and no agree by chance too often
_SAME_ORDER = 0.999  # a correlation that a rescaled or rounded copy reaches, and an honest input does not
_NEARLY_SAME_ORDER = 0.98  # that of a copy which was corrected in a row or two
_CHANCE = 0.01
_MOST_BANDS = 6
_RESPONSE_WORDS = re.compile(r"p?cr|v?g?pr|sd|pd|ne|n?r|n?dc?b|mpr|(complete|partial) response|\w+ disease|.*responder")
_LEADING = re.compile(r"(-?\d*\.?\d+(?:e-?\d+)?)(?: ?(?:/|of) ?(\d+))?(?: ?%.*| .*)?")


class Recodings:
    """Judges the columns of `texts`, which are in lower case with a decimal point, against the column `outcome`."""

    def __init__(self, texts: pd.DataFrame, outcome: str) -> None:
        known = texts[outcome] != "" if outcome in texts else np.zeros(len(texts), bool)
        self._texts = texts[known]
        observed = self._texts.get(outcome, pd.Series(dtype=object))
        numbers = _numbers(observed)
        self._outcome = numbers if numbers.notna().all() else observed.rank(method="dense")

    def repeats(self, name: str) -> bool:
        """Whether a column is the outcome: as numbers in its order, or as other words for its two classes."""
        texts, outcome = self._paired(self._texts[name].replace("", None))
        if (
            len(texts) >= FEWEST_ROWS
            and len(set(zip(texts, outcome, strict=True))) == texts.nunique() == outcome.nunique() == 2
        ):
            return True
        values, outcome = self._paired(_numbers(self._texts[name]))
        if outcome.nunique() > 2 and any(
            np.allclose(100 * values, form, atol=0.5) for form in (outcome, 100 - outcome)
        ):
            return True  # as a fraction, which even a few rows show
        return _correlation(values, outcome) > _SAME_ORDER

    def suggests(self, name: str) -> bool:
        """Whether a column repeats the outcome, or so nearly gives it away that it was likely made from it."""
        return self.repeats(name) or self._is_in_order(name) or self._is_in_bands(name) or self._is_numerator(name)

    def _paired(self, values: pd.Series) -> tuple[pd.Series, pd.Series]:
        return values.dropna(), self._outcome[values.notna()]

    def _is_in_order(self, name: str) -> bool:
        """As a change in tumour size is, which the response was cut from."""
        values, outcome = self._paired(_numbers(self._texts[name]))
        return _correlation(values, outcome) > _NEARLY_SAME_ORDER or _are_apart(values, outcome, _CHANCE)

    def _is_in_bands(self, name: str) -> bool:
        """As "high" and "low" are, or RECIST's categories."""
        texts, outcome = self._paired(self._texts[name].replace("", None))
        words = texts.unique()
        if len(words) > 1 and all(map(_RESPONSE_WORDS.fullmatch, words)):
            return True
        if not 1 < len(words) <= _MOST_BANDS:
            return False
        return _are_apart(outcome, outcome.groupby(texts).transform("mean"), _CHANCE ** (len(words) / 2))

    def _is_numerator(self, name: str) -> bool:
        """As the number of responders is, beside the number of patients."""
        if name not in self._counts:
            return False
        counts = self._counts[name]
        totals = (values for other, values in self._counts.items() if other != name and not (values < counts).any())
        others = (counts / values.where(values > 0) for values in totals)
        return any(_correlation(*self._paired(shares)) > _SAME_ORDER for shares in others)

    @cached_property
    def _counts(self) -> dict[str, pd.Series]:
        """The columns of whole numbers."""
        whole = (
            name for name, texts in self._texts.items() if all(text.isdecimal() for text in texts.unique() if text)
        )
        return {name: values for name in whole if (values := _numbers(self._texts[name])).nunique() > 1}


def _numbers(texts: pd.Series) -> pd.Series:
    """The number that each cell starts with, as in "47.8% (95% CI ...)" and "11/23", if most cells have one."""

    def number(text: str) -> float:
        with suppress(ZeroDivisionError):
            if match := _LEADING.fullmatch(text):
                return float(match[1]) / float(match[2] or 1)
        return np.nan

    values = texts.map({text: number(text) for text in texts.unique()}).astype(float)
    return values.where(np.isfinite(values) & (2 * values.count() > (texts != "").sum()))


def _correlation(values: pd.Series, outcome: pd.Series) -> float:
    """The greater in size of Pearson's and Spearman's, or 0 if there are too few rows to say."""
    if len(values) < FEWEST_ROWS or min(values.nunique(), outcome.nunique()) < 2:
        return 0
    return max(abs(values.corr(outcome)), abs(values.rank().corr(outcome.rank())))


def _are_apart(values: pd.Series, groups: pd.Series, chance: float) -> bool:
    """Whether the values rise or fall from group to group with no overlap, as shuffled ones would only by `chance`."""
    ranges = values.groupby(groups).agg(["min", "max", "size"])
    if len(values) < FEWEST_ROWS or len(ranges) < 2:
        return False
    lows, highs = ranges["min"].to_numpy(), ranges["max"].to_numpy()
    log_orders = math.lgamma(len(values) + 1) - sum(math.lgamma(size + 1) for size in ranges["size"])
    return bool((highs[:-1] < lows[1:]).all() or (lows[:-1] > highs[1:]).all()) and 2 * math.exp(-log_orders) < chance
