"""The kinds of doubt about a column. Each asks only where two readings fit, and applies the answer.

A column has the doubts of its kind, in `OF_KIND`, and those of its role, in `Column.doubts`. An answer changes values
so that the doubt does not arise again, or else leaves them as they are. A release that is written and read again with
its answers therefore has the same values.
"""

from collections.abc import Iterator, Mapping

import numpy as np
import pandas as pd

from gaia_core.errors import Option, setting
from gaia_core.files import cells
from gaia_core.files.asking import Doubt, Draft
from gaia_core.files.codes import codes
from gaia_core.files.columns import each, spellings
from gaia_core.files.receipt import lines_text
from gaia_core.files.schema import Kind, fold, says
from gaia_core.text import phrases

_PLACES = "regions?|continents?|country|countries|nation|geo[a-z]*|territory|market|area|location|ancestry"
_REGIONS = frozenset({"eu", "eur", "europe", "apac", "emea", "latam", "row", "asia", "sa", "za", "us", "uk"})
_POSITIVE = frozenset({"pos", "positive", "mut", "mutant", "mutated", "present", "yes", "x"})
_ADVERSE = (
    "risks?|riskscore|hazards?|mortality|resist[a-z]*|non_?respon[a-z]*|"
    "(death|relapse|recurrence|progression)_(score|prob[a-z]*)|(p|prob[a-z]*)_(of_)?(death|relapse|recurrence|progression)"
)
_FEWEST_FRACTIONS = 4


def ids_by_case(draft: Draft, name: str) -> None:
    """P1 and p1 may be one patient."""
    ids = draft.values[name]
    if ids.str.casefold().nunique() < ids.nunique():
        _by_case(draft, name, [Option("apart", "They are different ids."), Option("same", "They are the same id.")])


def values_by_case(draft: Draft, name: str) -> None:
    """Aa and AA may be two genotypes. Lung and LUNG are one word, and were given one spelling already."""
    _by_case(draft, name, [Option("same", "They are one value."), Option("apart", "They are different values.")])


def _by_case(draft: Draft, name: str, options: list[Option]) -> None:
    if alike := spellings(draft.values[name]):
        cause = f"{phrases.listing((' / '.join(names) for names in alike), 3)} differ only in case."
        if draft.ask(f"{name}:case", cause, options, name) == "same":
            first = {other: names[0] for names in alike for other in names}
            draft.values[name] = each(draft.values[name], lambda value: first.get(value, value))


def named_like_none(draft: Draft, name: str) -> None:
    """NA may be North America or Namibia, and a dash beside "positive" may be negative."""
    values = draft.values[name]
    if not (values == "").any():
        return
    dropped, others = draft.text(name)[values == ""], set(map(fold, values.unique())) - {""}
    is_place = (says(draft.headers[name], _PLACES) or bool(others & _REGIONS)) and "north_america" not in others
    for word in dropped.unique():
        could_name = is_place if word == "NA" else word in cells.DASHES and bool(others) and others <= _POSITIVE
        if could_name or f"{name}:{word}" in draft.answers.by_key:
            lines = dropped.index[dropped == word]
            cause = f"{word}, in {phrases.count(len(lines), 'row')}, could name a group or stand for no value."
            options = [Option("missing", "It means no value."), Option("value", f"{word} is a group of its own.")]
            if draft.ask(f"{name}:{word}", cause, options, name, lines[0]) == "value":
                draft.values.loc[lines, name] = word


def dashes_as_zero(draft: Draft, name: str) -> None:
    """Among grades or counts that start just above zero, a dash may be the zero."""
    values = draft.values[name].dropna()
    if len(values) == len(draft.values) or values.empty:
        return
    text = draft.text(name)
    lines = text.index[text.isin(cells.DASHES | {"−"})]
    units = values * 100 if text.str.endswith("%").any() else values
    if len(lines) and np.allclose(units, units.round()) and 0 < units.min() <= max(1, units.max() / 10):
        cause = f"{phrases.count(len(lines), 'cell has', 'cells have')} a dash, and none has 0 ({lines_text(lines)})."
        options = [Option("missing", "A dash means no value."), Option("0", "A dash means negative, which is 0.")]
        if draft.ask(f"{name}:-", cause, options, name, lines[0]) == "0":
            draft.values.loc[lines, name] = 0.0


def direction(draft: Draft, name: str) -> None:
    """A score that is headed as a risk may run the other way. The caller turns it, if `is_lower_better`."""
    header = draft.headers[name]
    if says(header, _ADVERSE):
        cause = "the header suggests that a higher value means a worse outcome."
        lower = Option("lower", "Lower is better.", setting("lower_is_better", header))
        higher = Option("higher", "Higher means response, or longer survival.")
        draft.ask(f"{name}:better", cause, [higher, lower], name)


def is_lower_better(answers: Mapping[str, str], name: str) -> bool:
    """Whether the doubt about a score's `direction` was answered with lower."""
    return answers.get(f"{name}:better") == "lower"


def _rescale(draft: Draft, name: str, lines: pd.Index, factor: float) -> None:
    draft.values.loc[lines, name] = [float(f"{value * factor:.15g}") for value in draft.values.loc[lines, name]]


def _without_sign(draft: Draft, name: str) -> pd.Series | None:
    """The values other than 0 that have no percent sign, or None if no cell has one."""
    has_sign = each(draft.text(name), str.endswith, "%").astype(bool)
    values = draft.values[name]
    return values[~has_sign & (values != 0)].dropna() if has_sign.any() else None


def _are_fractions(draft: Draft, name: str, plain: pd.Series, first: str) -> bool:
    value = plain.iloc[0]
    cause = (
        f"{value:g} could be {value:g}% or {100 * value:g}%, as other cells here have a percent sign. "
        f"There is none on {lines_text(plain.index)}."
    )
    options = [Option("percent", f"{value:g} is {value:g}%."), Option("fraction", f"{value:g} is {100 * value:g}%.")]
    options.sort(key=lambda option: option.answer != first)
    return draft.ask(f"{name}:sign", cause, options, name, plain.index[0]) == "fraction"


def percent_signs(draft: Draft, name: str) -> None:
    """A number with a percent sign is read as a fraction. Beside 18%, a plain 5 may have lost its sign."""
    if (plain := _without_sign(draft, name)) is not None:
        draft.note(name, "percentages are read as fractions, so 50% is 0.5.")
        if plain.abs().max() >= 1 and not _are_fractions(draft, name, plain, "fraction"):
            _rescale(draft, name, plain.index, 0.01)


def fractions_for_percentages(draft: Draft, name: str) -> None:
    """A column of percentages may hold fractions: all of it, the cells without a sign, or some of its rows."""
    values = draft.values[name].dropna()
    if (plain := _without_sign(draft, name)) is not None:
        if plain.max() <= 1 and _are_fractions(draft, name, plain, "percent"):
            _rescale(draft, name, plain.index, 100)
    elif len(values) > 2 and 0.01 < values.max() <= 1:
        cause, top = "no value is above 1, so these could be fractions or percentages.", values.max()
        options = [Option("percent", f"{top:g} is {top:g}%."), Option("fraction", f"{top:g} is {100 * top:g}%.")]
        if draft.ask(f"{name}:unit", cause, options, name) == "fraction":
            _rescale(draft, name, values.index, 100)
    else:
        mixed_units(draft, name)


def mixed_units(draft: Draft, name: str) -> None:
    """Some rows may be fractions and the rest percentages, as when two sites' sheets were pasted together."""
    values = draft.values[name].dropna()
    if values.empty or values.min() < 0 or not 1 < values.max() <= 100:
        return
    for lines in _apart_below_one(draft, values):
        low, high = values[lines], values.drop(lines)
        fractions = low[(low > 0) & (low < 1)]
        if fractions.nunique() < _FEWEST_FRACTIONS or low.max() <= 0.01 or len(high) < 3:
            continue
        if 30 <= high[high > 0].median() / fractions.median() <= 300:
            cause = (
                f"the values on {lines_text(lines)} are at most 1, and the others run up to {high.max():g}. "
                "They could be fractions among percentages."
            )
            options = [
                Option("same", "All are in one unit, as typed."),
                Option("fraction", "Those are fractions: multiply them by 100."),
            ]
            if draft.ask(f"{name}:mixed", cause, options, name, lines[0]) == "fraction":
                _rescale(draft, name, lines, 100)
            return


def _apart_below_one(draft: Draft, values: pd.Series) -> Iterator[pd.Index]:
    """Sets of rows of at most 1 that stand apart: as a run of lines, as a group, or by a gap above them.

    A skewed marker has small values too, but they are scattered, and run on past 1 without a gap.
    """
    is_low = values <= 1
    is_small = is_low & (values > 0)
    if is_small.sum() < _FEWEST_FRACTIONS:
        return
    is_sorted = abs(values.rank().corr(pd.Series(range(len(values)), values.index))) > 0.95
    runs = [] if is_sorted else [(is_low != is_low.shift()).cumsum()]
    for groups in (
        *runs,
        *(column[values.index] for _, column in draft.values.select_dtypes([object, "string"]).items()),
    ):
        members = is_low.groupby(groups).transform("all") & (is_small.groupby(groups).transform("sum") >= 5)
        if is_small[members].sum() >= 0.85 * is_small.sum() and is_low[~members].mean() < 0.5:
            yield values.index[members]
    below, above = values.between(0.2, 1, "left").sum(), values.between(1, 8, "right").sum()
    if below >= 5 and 4 * above <= min(below, (values > 20).sum()):
        yield values.index[is_low]


OF_KIND: dict[Kind, tuple[Doubt, ...]] = {
    "id": (ids_by_case,),
    "group": (named_like_none, values_by_case),
    "label": (values_by_case,),
    "number": (percent_signs, codes),
    "percent": (fractions_for_percentages,),
}
OF_A_SCORE: tuple[Doubt, ...] = (dashes_as_zero, mixed_units)  # and `direction`, unless that is known
