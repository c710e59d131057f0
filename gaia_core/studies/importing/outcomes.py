"""Which values of a study's columns mean a response, an event or an arm."""

from collections.abc import Sequence
from dataclasses import replace

from gaia_core.errors import InputError, Option, Problem, Question, setting
from gaia_core.files.asking import counted
from gaia_core.files.cells import value_key
from gaia_core.files.grid import Grid
from gaia_core.files.reader import TableData
from gaia_core.release.study import Study
from gaia_core.studies.importing import classes
from gaia_core.studies.importing.choices import Choices
from gaia_core.studies.importing.classes import EVENT, RESPONSE, YES, Classes, Unsettled, tally
from gaia_core.studies.importing.doubts import event_question, says_no_event
from gaia_core.studies.importing.values import FEW_VALUES, noting


def with_response(study: Study, grid: Grid, data: TableData, choices: Choices) -> tuple[Study, Grid]:
    """The study with the values that mean a response, unless its outcome is a measurement."""
    if study.has_response:
        response = _classes(data, study.outcome, RESPONSE, choices.responders, choices.non_responders)
        study = replace(study, responders=response.yes, non_responders=response.no)
        return study, noting(grid, study.outcome, response.notices)
    if study.outcome and choices.thresholds and not study.time:
        raise InputError(
            f"{study.outcome} is read as a measurement, so a threshold has no responder to call. Name its classes "
            f"with {setting('responders')} and {setting('non_responders')}, or give no threshold."
        )
    if study.outcome and (distinct := data.frame[study.outcome].nunique()) <= FEW_VALUES:
        fact = f"its {distinct} values are read as a measurement. {setting('responders')} reads them as classes."
        return study, noting(grid, study.outcome, [fact])
    return study, grid


def with_events(study: Study, grid: Grid, data: TableData, choices: Choices) -> tuple[Study, Grid]:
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
    return replace(study, events=events, censored=censored), noting(grid, study.event, ending.notices)


def with_arms(study: Study, grid: Grid, data: TableData, choices: Choices) -> tuple[Study, Grid]:
    """The study with its control and treated arms. Asks for one that is not named, unless only one is left."""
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


def _classes(data: TableData, header: str, sides: classes.Dichotomy, yes: Sequence[str], no: Sequence[str]) -> Classes:
    values = data.frame[header]
    try:
        return classes.classes(sides, tally(values), yes, no)
    except Unsettled as error:
        line = int(data.places["line"][(values == error.value).idxmax()]) if error.value else None
        raise InputError(Problem(str(error), data.receipt.file, line, header)) from error
