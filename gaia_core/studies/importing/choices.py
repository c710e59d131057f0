"""From what a user says about their columns to the record of a study."""

import difflib
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

import pandas as pd

from gaia_core.errors import InputError, Problem
from gaia_core.files.columns import read_column
from gaia_core.files.grid import Grid
from gaia_core.files.reader import TableData
from gaia_core.files.schema import Column, fold
from gaia_core.release.study import Score, Study
from gaia_core.studies.importing.classes import (
    EVENT,
    MARKER,
    RESPONSE,
    YES,
    Classes,
    Question,
    Unsettled,
    classes,
    tally,
)
from gaia_core.studies.importing.codes import code_remarks
from gaia_core.studies.table import parse_study, value_key, without_missing
from gaia_core.text import phrases

FEW_VALUES = 5  # an outcome with no more is as likely to be coded classes as a measurement
_MAY_BE_A_CODE = re.compile(" is (not a number|below zero)")
_NUMBER = re.compile(r"[-+−]?[\d.,' ]*\d(e[-+]?\d+)?\s*%?", re.IGNORECASE)


@dataclass(frozen=True)
class Choices:
    """The flags of `study`. A column is named by its header, in any spelling that fits only one."""

    name: str = ""
    scores: Sequence[str] = ()
    id: str = ""
    outcome: str = ""
    responders: Sequence[str] = ()
    non_responders: Sequence[str] = ()
    lower_is_better: Sequence[str] = ()
    thresholds: Mapping[str, float] = field(default_factory=dict, hash=False)
    probabilities: Sequence[str] = ()
    groups: Sequence[str] = ()
    time: str = ""
    event: str = ""
    events: Sequence[str] = ()
    censored: Sequence[str] = ()
    missing: Sequence[str] = ()

    @property
    def columns(self) -> list[str]:
        """Every column that is named."""
        named = [self.id, self.outcome, *self.scores, *self.groups, self.time, self.event]
        return list(dict.fromkeys(filter(None, named)))


def is_measurement(counts: Mapping[str, int]) -> bool:
    """Whether a column with these values is a number with more than two values, apart from a few slips."""
    numeric = {value: n for value, n in counts.items() if _NUMBER.fullmatch(value)}
    return len(set(map(value_key, numeric))) > 2 and 2 * sum(numeric.values()) > sum(counts.values())


def read_as_chosen(grid: Grid, choices: Choices) -> tuple[Study, TableData]:
    """The study that these choices make of a table, and its rows. Their receipt remarks on how values are read."""
    study = _with_roles(grid, choices)
    grid = _with_markers_as_numbers(without_missing(grid, study), study)
    data = _parsed(grid, study)
    response = _response(data, study.outcome, choices) if study.outcome else Classes((), ())
    ending = _ending(data, study.event, choices) if study.event else Classes((), ())
    study = replace(study, responders=response.yes, non_responders=response.no, events=ending.yes, censored=ending.no)
    if study.is_continuous:
        _check_continuous(study)
        data = _parsed(grid, study)
    remarks = [f"in {study.outcome}, {notice}" for notice in response.notices]
    remarks += [f"in {study.event}, {notice}" for notice in ending.notices]
    for column in study.table.columns:
        remarks += code_remarks(data, column.name) if column.kind == "number" else []
    remarks += filter(None, (_idle_threshold(data, score) for score in study.scores))
    return study, replace(data, table=study.table, receipts=(data.receipt.noting(*remarks),))


def _parsed(grid: Grid, study: Study) -> TableData:
    """As `parse_study`, with the remedy for a cell that may be a code for no value."""
    try:
        return parse_study(grid, study)
    except InputError as error:
        raise InputError(
            replace(problem, message=f"{problem.message} If it means no value, name it with --missing.")
            if _MAY_BE_A_CODE.search(problem.message)
            else problem
            for problem in error.problems
        ) from error


def _with_markers_as_numbers(grid: Grid, study: Study) -> Grid:
    """A score that is only ever yes or no, or positive or negative, as 1 and 0."""
    for header in (score.column for score in study.scores):
        distinct = grid.cells[header].unique()
        if len(distinct) > 2 * FEW_VALUES:
            continue
        values = read_column(pd.Series(distinct), Column(header, header, "label"), grid.separator).values
        meanings = {cell: MARKER.plain_meaning(value) for cell, value in zip(distinct, values, strict=True) if value}
        words = [cell for cell in meanings if not _NUMBER.fullmatch(cell.strip())]
        if words and None not in meanings.values():
            digits = {cell: str(int(bool(meaning))) for cell, meaning in meanings.items()}
            read = phrases.listing(f"{word} as {digits[word]}" for word in words)
            cells = grid.cells.assign(**{header: grid.cells[header].replace(digits)})
            grid = replace(grid, cells=cells, receipt=grid.receipt.noting(f"in {header}, read {read}."))
    return grid


def _idle_threshold(data: TableData, score: Score) -> str:
    """A remark on a threshold that splits nobody off, as 50 does on a column of fractions."""
    values = data.frame[score.column].dropna()
    if score.threshold is None or values.empty:
        return ""
    called = score.sign * values >= score.sign * score.threshold
    if called.nunique() > 1:
        return ""
    extent = f"{score.column} runs from {values.min():g} to {values.max():g}"
    return f"{extent}, so its threshold of {score.threshold:g} calls {'every' if called.all() else 'no'} patient."


def _with_roles(grid: Grid, choices: Choices) -> Study:
    """A study whose outcome and event are classes, as yet of no values, so that those columns are read as typed."""
    _check_complete(choices)
    header = _headers(grid, choices.columns)
    try:
        return Study(
            fold(choices.name) or "study",
            _scores(choices, [header[name] for name in choices.scores]),
            id=header[choices.id],
            outcome=header[choices.outcome],
            responders=("",),
            time=header[choices.time],
            event=header[choices.event],
            events=("",),
            groups=tuple(dict.fromkeys(header[name] for name in choices.groups)),
            title="" if fold(choices.name) == choices.name else choices.name,
            missing=tuple(dict.fromkeys(choices.missing)),
        )
    except ValueError as error:
        raise InputError(str(error)) from error


def _check_continuous(study: Study) -> None:
    if not study.time and (called := [score.column for score in study.scores if score.threshold is not None]):
        message = f"{study.outcome} is read as a measurement, so the threshold of {called[0]} has no responder to call."
        raise InputError(f"{message} Name its classes with --responder and --non-responder, or give no threshold.")


def _check_complete(choices: Choices) -> None:
    needs = {
        "Name at least one column of scores, with --score.": not choices.scores,
        "Name an outcome with --outcome, or a time and its event with --time and --event.": not (
            choices.outcome or choices.time or choices.event
        ),
        "A time needs its event column: give both --time and --event.": bool(choices.time) != bool(choices.event),
        "--responder and --non-responder name values of an --outcome.": not choices.outcome
        and bool(choices.responders or choices.non_responders),
    }
    if unmet := [Problem(message) for message, is_unmet in needs.items() if is_unmet]:
        raise InputError(unmet)


def _among(name: str, headers: Sequence[str]) -> str:
    """The header that a name means. Raises ValueError, with the end of a sentence, unless it means just one."""
    alike = [header for header in headers if header == name] or [h for h in headers if fold(h) == fold(name)]
    if len(alike) == 1:
        return alike[0]
    if alike:
        raise ValueError(f"It could be {phrases.listing(alike, joiner='or')}: type one exactly.")
    near = difflib.get_close_matches(name, headers)
    raise ValueError(f"Did you mean {near[0]}?" if near else f"There are {phrases.listing(headers, 12)}.")


def _headers(grid: Grid, names: Sequence[str]) -> dict[str, str]:
    found, problems = {"": ""}, []
    for name in names:
        try:
            found[name] = _among(name, grid.headers)
        except ValueError as error:
            problems.append(Problem(f"no one column has this name. {error}", grid.file, grid.header_line, name))
    if problems:
        raise InputError(problems)
    return found


def _scores(choices: Choices, headers: list[str]) -> tuple[Score, ...]:
    headers = list(dict.fromkeys(headers))

    def meant(flag: str, name: str) -> str:
        try:
            return _among(name, headers)
        except ValueError as error:
            raise InputError(f"{flag} {name} is not one of the scores. {error}") from error

    lower = {meant("--lower-is-better", name) for name in choices.lower_is_better}
    probabilities = {meant("--probability", name) for name in choices.probabilities}
    thresholds = {meant("--threshold", name): float(value) for name, value in choices.thresholds.items()}
    scores: list[Score] = []
    for header in headers:
        name = fold(header) or "score"
        while name in [score.name for score in scores]:  # such as CD8+ and CD8-
            name = f"{name}_{len(scores) + 1}"
        scores.append(Score(header, name, header in lower, thresholds.get(header), header in probabilities))
    return tuple(scores)


def _response(data: TableData, outcome: str, choices: Choices) -> Classes:
    counts = tally(data.frame[outcome])
    if choices.responders or choices.non_responders or not is_measurement(counts):
        return _classes(data, outcome, RESPONSE, choices.responders, choices.non_responders)
    remark = f"its {len(counts)} values are read as a measurement. If they are classes, use --responder."
    return Classes((), (), (remark,) if len(counts) <= FEW_VALUES else ())


def _ending(data: TableData, event: str, choices: Choices) -> Classes:
    """Under a header such as "censored", papers write 1 for the event about as often as for its absence."""
    found, file = _classes(data, event, EVENT, choices.events, choices.censored), data.receipt.file
    if not found.yes:
        raise InputError(Problem("holds no event, so no time can be ranked.", file, column=event))
    if choices.events or choices.censored or value_key(found.yes[0]) not in YES:
        return found
    if says_no_event(event):
        message = f"{found.yes[0]} could mean the event or its absence. Name the event's value with --event-value."
        raise InputError(Problem(message, file, column=event))
    remark = f"{found.yes[0]} is read as the event. If it means censored, name the event's value with --event-value."
    return replace(found, notices=(remark,)) if re.search("cens|cnsr", fold(event)) else found


def says_no_event(header: str) -> bool:
    """Whether a yes under this header would more naturally mean that there was no event."""
    return bool(re.search(r"(^|_)(censor|censored|censoring|cnsr|alive|living|survived|free)(_|$)", fold(header)))


def _classes(data: TableData, header: str, question: Question, yes: Sequence[str], no: Sequence[str]) -> Classes:
    values = data.frame[header]
    try:
        return classes(question, tally(values), yes, no)
    except Unsettled as error:
        line = int(data.places["line"][(values == error.value).idxmax()]) if error.value else None
        raise InputError(Problem(str(error), data.receipt.file, line, header)) from error
