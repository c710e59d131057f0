"""From what a user says about their columns to the record of a study."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

import pandas as pd

from gaia_core.errors import InputError, Option, Problem, Question, setting
from gaia_core.files import cells, numbers
from gaia_core.files.asking import counted
from gaia_core.files.cells import value_key
from gaia_core.files.codes import code_for, without_codes
from gaia_core.files.columns import read_column
from gaia_core.files.doubts import is_lower_better
from gaia_core.files.grid import Grid, one_named
from gaia_core.files.reader import TableData
from gaia_core.files.schema import Column, fold
from gaia_core.release.study import Score, Study
from gaia_core.studies.importing import classes
from gaia_core.studies.importing.classes import EVENT, MARKER, RESPONSE, YES, Classes, Unsettled, tally
from gaia_core.studies.importing.doubts import event_question, follow_up_key, says_no_event
from gaia_core.studies.table import parse_study
from gaia_core.text import phrases

FEW_VALUES = 5  # an outcome with no more may be coded classes, so the receipt says that it is read as a measurement
_NUMBER = re.compile(r"[-+−]?[\d.,' ]*\d(e[-+]?\d+)?\s*%?", re.IGNORECASE)
_GRADE = re.compile(r"(\++)|(\d)\+")

Threshold = float | str  # as text, it may have a percent sign


@dataclass(frozen=True)
class Choices:
    """The settings of `study`. A column is named by its header, in any spelling that fits only one."""

    name: str = ""
    scores: Sequence[str] = ()
    id: str = ""
    outcome: str = ""
    responders: Sequence[str] = ()
    non_responders: Sequence[str] = ()
    lower_is_better: Sequence[str] = ()
    thresholds: Mapping[str, Threshold | Sequence[Threshold]] = field(default_factory=dict, hash=False)
    probabilities: Sequence[str] = ()
    groups: Sequence[str] = ()
    time: str = ""
    event: str = ""
    events: Sequence[str] = ()
    censored: Sequence[str] = ()
    missing: Sequence[str] = ()
    follow_up: str = ""
    adjust: Sequence[str] = ()
    arm: str = ""
    control: str = ""
    treated: str = ""
    keep: Sequence[str] = ()
    titles: Mapping[str, str] = field(default_factory=dict, hash=False)
    answers: Mapping[str, str] = field(default_factory=dict, hash=False)

    @property
    def columns(self) -> list[str]:
        """Every column that is named."""
        named = [self.id, self.outcome, *self.scores, *self.groups, self.time, self.event, self.follow_up]
        return list(dict.fromkeys(filter(None, [*named, self.arm, *self.adjust, *self.keep])))


def is_measurement(counts: Mapping[str, int]) -> bool:
    """Whether a column with these values is a number with more than two values, apart from a few slips."""
    numeric = {value: n for value, n in counts.items() if _NUMBER.fullmatch(value)}
    return len(set(map(value_key, numeric))) > 2 and 2 * sum(numeric.values()) > sum(counts.values())


def read_as_chosen(
    grid: Grid, choices: Choices, elsewhere: Mapping[str, pd.Series] | None = None
) -> tuple[Study, TableData]:
    """The study that these choices make of a table, and its rows: the columns with a role, and those to `keep`.

    `elsewhere` has values of the scores whose columns are still empty. They tell a threshold's unit.
    """
    _check_complete(choices)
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
    for settle in (_with_response, _with_events, _with_arms):
        study, grid = settle(study, grid, data, choices)
    study, grid = _with_scores(study, grid, {**data.frame, **(elsewhere or {})}, choices)
    kept = [name for name in data.frame if study.table.column(name) or name in [header[name] for name in choices.keep]]
    receipt = grid.receipt
    if dropped := [name for name in data.frame if name not in kept]:
        receipt = receipt.detailing(f"not stored, for having no role: {phrases.listing(dropped, 20)}.")
    return study, replace(data, table=study.table, frame=data.frame[kept], receipts=(receipt,))


def _check_complete(choices: Choices) -> None:
    outcome, time, event, arm = map(setting, ("outcome", "time", "event", "arm"))
    needs = {
        f"Name at least one column of scores, with {setting('scores')}.": not choices.scores,
        f"Name an outcome with {outcome}, or a time and its event with {time} and {event}.": not (
            choices.outcome or choices.time or choices.event
        ),
        f"A time needs its event column: give both {time} and {event}.": bool(choices.time) != bool(choices.event),
        f"{setting('responders')} and {setting('non_responders')} name values of an {outcome}.": not choices.outcome
        and bool(choices.responders or choices.non_responders),
        f"{setting('events')}, {setting('censored')} and {setting('follow_up')} go with {time}.": not choices.time
        and bool(choices.events or choices.censored or choices.follow_up),
        f"{setting('control')} and {setting('treated')} name values of an {arm}.": not choices.arm
        and bool(choices.control or choices.treated),
    }
    if unmet := [Problem(message) for message, is_unmet in needs.items() if is_unmet]:
        raise InputError(unmet)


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
    lower = _scores_named("lower_is_better", choices.lower_is_better, columns)
    probabilities = _scores_named("probabilities", choices.probabilities, columns)
    adjust = tuple(dict.fromkeys(header[name] for name in choices.adjust))
    scores = [
        Score(column, name, column in lower, probability=column in probabilities)
        for column, name in zip(columns, _distinct_names(columns), strict=True)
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


def _scores_named(keyword: str, names: Iterable[str], columns: Sequence[str]) -> list[str]:
    """The column of scores that each of a setting's names means."""
    meant = []
    for name in names:
        try:
            meant.append(one_named(name, columns))
        except ValueError as error:
            raise InputError(f"{setting(keyword)} names {name}, which is not one of the scores. {error}") from error
    return meant


def _distinct_names(headers: Iterable[str]) -> Iterator[str]:
    """Each header folded, with a number after one that would repeat another, as CD8+ and CD8- would."""
    taken: set[str] = set()
    for header in headers:
        name = fold(header) or "score"
        while name in taken:
            name = f"{name}_{len(taken) + 1}"
        taken.add(name)
        yield name


def _is_text(grid: Grid, header: str, missing: Iterable[str]) -> bool:
    """Whether a covariate is a category. Among many numbers, a few words are slips, which are refused by line."""
    text = without_codes(grid, [header], missing).cells[header]
    counts = tally(read_column(text, Column(header, header, "label"), grid.separator).values)
    numeric = [value for value in counts if _NUMBER.fullmatch(value)]
    return len(numeric) < len(counts) and len(numeric) <= 2 * FEW_VALUES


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
        spelled = [cell for cell in grades if not _NUMBER.fullmatch(words[cell])]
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


def _noting(grid: Grid, header: str, facts: Iterable[str]) -> Grid:
    return replace(grid, receipt=grid.receipt.noting(*(f"in {header}, {fact}" for fact in facts)))


def _classes(data: TableData, header: str, sides: classes.Dichotomy, yes: Sequence[str], no: Sequence[str]) -> Classes:
    values = data.frame[header]
    try:
        return classes.classes(sides, tally(values), yes, no)
    except Unsettled as error:
        line = int(data.places["line"][(values == error.value).idxmax()]) if error.value else None
        raise InputError(Problem(str(error), data.receipt.file, line, header)) from error


def _with_response(study: Study, grid: Grid, data: TableData, choices: Choices) -> tuple[Study, Grid]:
    if study.has_response:
        response = _classes(data, study.outcome, RESPONSE, choices.responders, choices.non_responders)
        study = replace(study, responders=response.yes, non_responders=response.no)
        return study, _noting(grid, study.outcome, response.notices)
    if study.outcome and choices.thresholds and not study.time:
        raise InputError(
            f"{study.outcome} is read as a measurement, so a threshold has no responder to call. Name its classes "
            f"with {setting('responders')} and {setting('non_responders')}, or give no threshold."
        )
    if study.outcome and (distinct := data.frame[study.outcome].nunique()) <= FEW_VALUES:
        fact = f"its {distinct} values are read as a measurement. {setting('responders')} reads them as classes."
        return study, _noting(grid, study.outcome, [fact])
    return study, grid


def _with_events(study: Study, grid: Grid, data: TableData, choices: Choices) -> tuple[Study, Grid]:
    """Under a header such as "censored", papers write 1 for the event about as often as for its absence."""
    if not study.event:
        return study, grid
    ending = _classes(data, study.event, EVENT, choices.events, choices.censored)
    events, censored, is_named = ending.yes, ending.no, bool(choices.events or choices.censored)
    is_yes_or_no = value_key(events[0]) in YES if events else bool(censored) and value_key(censored[0]) in classes.NO
    if says_no_event(study.event) and is_yes_or_no:
        question = event_question(grid.file, study.event, (*events, "1")[0], (*censored, "0")[0])
        if is_named:
            grid = replace(grid, answers=grid.answers.adding({question.key: question.options[0].answer}))
        answer, grid = grid.settle(question)
        if answer in censored:
            events, censored = censored, events
    if not events:
        raise InputError(Problem("holds no event, so no time can be ranked.", grid.file, column=study.event))
    return replace(study, events=events, censored=censored), _noting(grid, study.event, ending.notices)


def _with_arms(study: Study, grid: Grid, data: TableData, choices: Choices) -> tuple[Study, Grid]:
    if not study.arm:
        return study, grid
    values = data.frame[study.arm]
    arms, holds = list(tally(values)), f"holds {counted(values[values != ''], 12) or 'no value'}"
    if len(arms) < 2:
        raise grid.error(f"{holds}, so there are no two arms to compare.", column=study.arm)
    chosen: dict[str, str] = {}
    for keyword, named in (("control", choices.control), ("treated", choices.treated)):
        free = [arm for arm in arms if arm not in chosen.values()]
        meant = [arm for arm in free if arm == named] or [arm for arm in free if value_key(arm) == value_key(named)]
        if named and not meant:
            raise grid.error(f"{holds}, so {named} cannot be the {keyword} arm.", column=study.arm)
        if meant or len(free) == 1:
            chosen[keyword] = (meant or free)[0]
        else:
            cause = Problem(f"{holds}, and the {keyword} arm is not named.", grid.file, column=study.arm)
            options = [Option(arm, f"{arm} is the {keyword} arm.", setting(keyword, arm)) for arm in free[:12]]
            chosen[keyword], grid = grid.settle(Question(cause, f"{study.arm}:{keyword}", options))
    return replace(study, control=chosen["control"], treated=chosen["treated"]), grid


def _with_scores(study: Study, grid: Grid, values: Mapping[str, pd.Series], choices: Choices) -> tuple[Study, Grid]:
    """Each score with its direction, title and threshold. A column with several thresholds is a score for each."""
    columns = [score.column for score in study.scores]
    titles = {grid.header(name): title for name, title in choices.titles.items()}
    thresholds: dict[str, list[Threshold]] = {column: [] for column in columns}
    for column, typed in zip(
        _scores_named("thresholds", choices.thresholds, columns), choices.thresholds.values(), strict=True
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
    names = _distinct_names([score.name for score in scores])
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
        grid = _noting(grid, score.column, [f"the threshold {text.rstrip('%')}% is {number:g}."])
    if (is_called := score.sign * values >= score.sign * number).nunique() == 1:
        who = "every" if is_called.all() else "no"
        fact = f"the values run from {values.min():g} to {values.max():g}, so the threshold {text} calls {who} patient."
        grid = _noting(grid, score.column, [fact])
    return number, grid
