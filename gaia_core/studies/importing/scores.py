"""A study's scores: their names, directions and thresholds, and markers that are typed as signs."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace

import pandas as pd

from gaia_core.errors import InputError, Option, Problem, Question, setting
from gaia_core.files import cells, numbers
from gaia_core.files.codes import without_codes
from gaia_core.files.doubts import is_lower_better
from gaia_core.files.grid import Grid, one_named
from gaia_core.files.schema import fold
from gaia_core.release.study import Score, Study
from gaia_core.studies.importing.choices import Choices, Threshold
from gaia_core.studies.importing.classes import MARKER
from gaia_core.studies.importing.values import FEW_VALUES, NUMBER, noting
from gaia_core.text import phrases

_GRADE = re.compile(r"(\++)|(\d)\+")


def scores_named(keyword: str, names: Iterable[str], columns: Sequence[str]) -> list[str]:
    """The column of scores that each of a setting's names means."""
    meant = []
    for name in names:
        try:
            meant.append(one_named(name, columns))
        except ValueError as error:
            raise InputError(f"{setting(keyword)} names {name}, which is not one of the scores. {error}") from error
    return meant


def distinct_names(headers: Iterable[str]) -> Iterator[str]:
    """Each header folded, with a number after one that would repeat another, as CD8+ and CD8- would."""
    taken: set[str] = set()
    for header in headers:
        name = fold(header) or "score"
        while name in taken:
            name = f"{name}_{len(taken) + 1}"
        taken.add(name)
        yield name


def with_markers_as_numbers(grid: Grid, headers: Iterable[str], missing: Sequence[str]) -> Grid:
    """A score that is only ever yes or no, or graded as -, + and ++ or as 0, 1+ and 2+, as numbers."""
    for header in headers:
        if grid.cells[header].nunique() > 3 * FEW_VALUES:
            continue
        coded = without_codes(grid, [header], missing).cells[header]
        words = {cell: cells.clean(cell) for cell in coded.unique()}
        words = {cell: word for cell, word in words.items() if word in cells.DASHES or not cells.is_missing(word)}
        grades = {cell: _grade(word) for cell, word in words.items()}
        if any(grade == 0 and words[cell] not in cells.DASHES for cell, grade in grades.items()):
            grades = {cell: grade for cell, grade in grades.items() if words[cell] not in cells.DASHES}  # no value
        spelled = [cell for cell in grades if not NUMBER.fullmatch(words[cell])]
        if None not in grades.values() and not {words[cell] for cell in spelled} <= cells.DASHES:
            read = phrases.listing(f"{words[cell]} as {grades[cell]}" for cell in spelled)
            numeric = grid.cells[header].replace({cell: str(grades[cell]) for cell in spelled})
            receipt = grid.receipt.noting(f"in {header}, read {read}.")
            grid = replace(grid, cells=grid.cells.assign(**{header: numeric}), receipt=receipt)
    return grid


def _grade(word: str) -> int | None:
    if pluses := _GRADE.fullmatch(word):
        return len(pluses[1]) if pluses[1] else int(pluses[2])
    meaning = MARKER.plain_meaning(word)
    return None if meaning is None else int(meaning)


def with_scores(study: Study, grid: Grid, values: Mapping[str, pd.Series], choices: Choices) -> tuple[Study, Grid]:
    """Each score with its direction, title and threshold. A column with several thresholds is a score for each."""
    columns = [score.column for score in study.scores]
    titles = {grid.header(name): title for name, title in choices.titles.items()}
    thresholds: dict[str, list[Threshold]] = {column: [] for column in columns}
    for column, typed in zip(
        scores_named("thresholds", choices.thresholds, columns), choices.thresholds.values(), strict=True
    ):
        thresholds[column] += list(typed) if pd.api.types.is_list_like(typed) else [typed]  # type: ignore[arg-type, list-item]
    scores = []
    for score in study.scores:
        is_lower = score.lower_is_better or is_lower_better(grid.receipt.answers, score.column)
        score = replace(score, lower_is_better=is_lower, title=titles.get(score.column, ""))
        cuts: dict[float, str] = {}
        for typed in thresholds[score.column]:
            text = typed.strip() if isinstance(typed, str) else f"{typed:.15g}"
            threshold, grid = _threshold(grid, score, values[score.column].dropna(), text)
            cuts[threshold] = text
        if len(cuts) < 2:
            scores.append(replace(score, threshold=next(iter(cuts), None)))
            continue
        for threshold, text in cuts.items():
            scores.append(replace(score, name=f"{score.name}_{text.rstrip('%')}", threshold=threshold))
    names = distinct_names([score.name for score in scores])
    scores = [replace(score, name=next(names)) for score in scores]
    others = {column: title for column, title in titles.items() if column not in columns}
    return replace(study, scores=tuple(scores), titles=others), grid


def _threshold(grid: Grid, score: Score, values: pd.Series, text: str) -> tuple[float, Grid]:
    """A threshold in the unit that its column was read in. Cells with a percent sign are read as fractions."""
    try:
        number = float(numbers.plain(numbers.tidy(text).rstrip("% "), "", small=text.endswith("%")))
    except ValueError as error:
        raise InputError(f"The threshold of {score.column}: {error}") from error
    has_signs = grid.cells[score.column].str.strip().str.endswith("%").any()
    could_be_fractions = has_signs or bool(len(values) and values.between(0, 1).all())
    is_percent = text.endswith("%") or (has_signs and abs(number) > 1 and abs(number) > values.abs().max())
    if not is_percent and could_be_fractions and number and (has_signs or 1 < number <= 100):
        kind = "are percentages" if has_signs else "run from 0 to 1"
        cause = Problem(
            f"its values {kind}, so a threshold of {text} could be {text}%.", grid.file, column=score.column
        )
        options = [
            Option("fraction", f"It is {text}, which is {100 * number:g}%."),
            Option("percent", f"It is {text}%."),
        ]
        answer, grid = grid.settle(Question(cause, f"{score.column}:threshold:{text}", options))
        is_percent = answer == "percent"
    if is_percent and could_be_fractions:
        number /= 100
        grid = noting(grid, score.column, [f"the threshold {text.rstrip('%')}% is {number:g}."])
    if (is_called := score.sign * values >= score.sign * number).nunique() == 1:
        who = "every" if is_called.all() else "no"
        fact = f"the values run from {values.min():g} to {values.max():g}, so the threshold {text} calls {who} patient."
        grid = noting(grid, score.column, [fact])
    return number, grid
