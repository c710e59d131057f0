"""From what a user says about their columns to the record of a study."""

from collections.abc import Iterable, Mapping
from dataclasses import replace

import pandas as pd

from gaia_core.errors import InputError, Problem, setting
from gaia_core.files.codes import code_for, without_codes
from gaia_core.files.columns import read_column
from gaia_core.files.grid import Grid
from gaia_core.files.reader import TableData
from gaia_core.files.schema import Column, fold
from gaia_core.release.study import Score, Study
from gaia_core.studies.importing.choices import Choices, check_complete
from gaia_core.studies.importing.classes import tally
from gaia_core.studies.importing.doubts import follow_up_key
from gaia_core.studies.importing.outcomes import with_arms, with_events, with_response
from gaia_core.studies.importing.scores import distinct_names, scores_named, with_markers_as_numbers, with_scores
from gaia_core.studies.importing.values import FEW_VALUES, NUMBER, is_measurement
from gaia_core.studies.table import parse_study
from gaia_core.text import phrases


def read_as_chosen(
    grid: Grid, choices: Choices, elsewhere: Mapping[str, pd.Series] | None = None
) -> tuple[Study, TableData]:
    """The study that these choices make of a table, and its rows: the columns with a role, and those to `keep`.

    `elsewhere` has values of the scores whose columns are still empty. They tell a threshold's unit.
    """
    check_complete(choices)
    header = _headers(grid, choices.columns)
    grid = replace(grid, answers=grid.answers.adding(choices.answers))
    if choices.follow_up:
        grid = replace(
            grid, answers=grid.answers.adding({follow_up_key(header[choices.time]): header[choices.follow_up]})
        )
    study = _with_roles(grid, choices, header)
    grid = with_markers_as_numbers(grid, [score.column for score in study.scores], study.missing)
    data = parse_study(grid, study)
    if (
        study.outcome
        and not (choices.responders or choices.non_responders)
        and is_measurement(tally(data.frame[study.outcome]))
    ):
        study = replace(study, responders=())
        data = parse_study(grid, study)

    grid = replace(grid, receipt=data.receipt)  # what remains to settle changes the study, and not its rows
    for settle in (with_response, with_events, with_arms):
        study, grid = settle(study, grid, data, choices)
    study, grid = with_scores(study, grid, {**data.frame, **(elsewhere or {})}, choices)
    kept = [name for name in data.frame if study.table.column(name) or name in [header[name] for name in choices.keep]]
    receipt = grid.receipt
    if dropped := [name for name in data.frame if name not in kept]:
        receipt = receipt.detailing(f"not stored, for having no role: {phrases.listing(dropped, 20)}.")
    return study, replace(data, table=study.table, frame=data.frame[kept], receipts=(receipt,))


def _headers(grid: Grid, names: Iterable[str]) -> dict[str, str]:
    """The header that each name means. All that mean none are refused at once."""
    headers = {"": ""}
    problems: list[Problem] = []
    for name in names:
        try:
            headers[name] = grid.header(name)
        except InputError as error:
            problems += error.problems
    if problems:
        raise InputError(problems)
    return headers


def _with_roles(grid: Grid, choices: Choices, header: Mapping[str, str]) -> Study:
    """A study whose outcome, event and arm are classes, as yet of no real values, so that they are read as typed."""
    columns = list(dict.fromkeys(header[name] for name in choices.scores))
    lower = scores_named("lower_is_better", choices.lower_is_better, columns)
    probabilities = scores_named("probabilities", choices.probabilities, columns)
    adjust = tuple(dict.fromkeys(header[name] for name in choices.adjust))
    scores = [
        Score(column, name, column in lower, probability=column in probabilities)
        for column, name in zip(columns, distinct_names(columns), strict=True)
    ]
    try:
        study = Study(
            fold(choices.name) or "study",
            tuple(scores),
            id=header[choices.id],
            outcome=header[choices.outcome],
            responders=("",) if choices.outcome else (),
            time=header[choices.time],
            event=header[choices.event],
            events=("",) if choices.event else (),
            groups=tuple(dict.fromkeys(header[name] for name in choices.groups)),
            title="" if fold(choices.name) == choices.name else choices.name,
            missing=tuple(dict.fromkeys(choices.missing)),
            adjust=adjust,
            categories=tuple(name for name in adjust if name not in columns and _is_text(grid, name, choices.missing)),
            arm=header[choices.arm],
            control="control" if choices.arm else "",
            treated="treated" if choices.arm else "",
        )
    except ValueError as error:
        raise InputError(str(error)) from error
    for code in study.missing:
        if (column := code_for(grid, code)[0]) and (column not in study.columns or column == study.id):
            raise InputError(f"{setting('missing', code)} names a column that is the id, or has no role.")
    return study


def _is_text(grid: Grid, header: str, missing: Iterable[str]) -> bool:
    """Whether a covariate is a category. Among many numbers, a few words are slips, which are refused by line."""
    text = without_codes(grid, [header], missing).cells[header]
    counts = tally(read_column(text, Column(header, header, "label"), grid.separator).values)
    numeric = [value for value in counts if NUMBER.fullmatch(value)]
    return len(numeric) < len(counts) and len(numeric) <= 2 * FEW_VALUES
