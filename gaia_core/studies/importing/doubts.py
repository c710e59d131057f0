"""The kinds of doubt about a study's rows, which take several of its columns to see."""

import re
from collections.abc import Callable, Iterator
from functools import partial

import numpy as np
import pandas as pd

from gaia_core.errors import InputError, Option, Problem, Question, setting
from gaia_core.files.asking import Draft
from gaia_core.files.cells import value_key
from gaia_core.files.columns import ColumnData, read_column
from gaia_core.files.receipt import lines_text
from gaia_core.files.schema import Column, Kind, fold, says
from gaia_core.release.study import Study
from gaia_core.studies.importing.classes import EVENT, NO, YES
from gaia_core.text import phrases

PATIENT_ID = re.compile(
    r"(\w+_)?((patient|subject|participant|case|donor|pt|pat|record)_?(id|no|number|barcode)|patient|subject|usubjid)"
    r"|(cases?_)?submitter_id|participant|id|mrn"
)
_NO_EVENT = "cens[a-z]*|iscensored|cnsr|alive|living|survived|[a-z]*free|no_?event|non_?event|ongoing"
_TIMES = "days?|weeks?|months?|years?|time|follow[a-z]*|fu|contact"
_SOURCES = "sites?|cohort|study|trial|cent(er|re)|source|hospital|institution|dataset|batch|project|country"
_VISITS = "event|visit|time[a-z]*|week|cycle|sample|instance"
_UNITS = {"months-years": 12.0, "days-months": 365.25 / 12, "days-years": 365.25}  # the first unit, in the second
_LARGEST_TRUE_RATIO = 4  # of two sites' times, to which chance adds in a small table
_MOST_VALUES = 30  # of a column that says where or when a row is from


def row_doubts(study: Study) -> list[Callable[[Draft], None]]:
    """In order: rows become patients, patients get their class and time, and times get one unit."""
    doubts = [_several_rows if study.id else _repeats, _blank_class]
    if study.time:
        doubts += [_class_without_time, _units_of_time, _event_header]
    return [partial(doubt, study) for doubt in doubts]


def _unused(draft: Draft) -> list[str]:
    return [header for header in draft.cells if header not in draft.headers.values()]


def _read(draft: Draft, header: str, kind: Kind = "text") -> ColumnData:
    """A column that has no role."""
    return read_column(draft.cells.loc[draft.values.index, header], Column(header, header, kind))


def _with_gaps(values: pd.DataFrame) -> pd.DataFrame:
    return values.mask(values == "")


def _conflicts(values: pd.DataFrame, ids: pd.Series) -> list[str]:
    """The columns in which some patient has two values."""
    most = _with_gaps(values).groupby(ids).nunique().max()
    return most.index[most > 1].tolist()


def _join_rows(draft: Draft, ids: pd.Series) -> None:
    """One row a patient, with the values that any of their rows has."""
    joined = _with_gaps(draft.values).groupby(ids).transform("first")
    for name in draft.values.select_dtypes([object, "string"]):
        joined[name] = joined[name].astype(object).where(joined[name].notna(), "")
    draft.values = joined
    draft.leave_out(ids.index[ids.duplicated()], "as further rows of a patient, whose values are joined with the first")


def _several_rows(study: Study, draft: Draft) -> None:
    """A patient's rows that agree are one. If they differ by visit, the user says which visit counts."""
    ids = draft.values[study.id].copy()
    if ids.is_unique:
        return
    if conflicts := _conflicts(draft.values, ids):
        if not (header := _visit_column(draft, ids)):
            return  # each repeated id is then refused by its line
        visits = _read(draft, header).values
        cause = f"there is a row for each {header} of a patient, and they differ in {phrases.listing(conflicts)}."
        options = [Option(visit, f"Where they differ, use the row of {visit}.") for visit in visits.unique() if visit]
        is_other = visits != draft.ask(f"{header}:use", cause, options, header)
        for name in conflicts:
            draft.values.loc[is_other, name] = "" if draft.values[name].dtype == object else np.nan
    _join_rows(draft, ids)


def _visit_column(draft: Draft, ids: pd.Series) -> str:
    """A column of few values that tells each patient's rows apart."""
    is_usual = ids.duplicated().sum() >= max(3, ids.nunique() / 5)
    for header in sorted(_unused(draft), key=lambda header: not says(header, _VISITS)):
        visits = draft.cells.loc[ids.index, header]
        is_likely = (is_usual or says(header, _VISITS)) and 1 < visits.nunique() <= min(_MOST_VALUES, len(ids) / 2)
        if is_likely and not pd.DataFrame({"id": ids, "visit": visits}).duplicated().any():
            return header
    return ""


def _repeats(study: Study, draft: Draft) -> None:
    """Without ids every row counts as a patient, which makes intervals too narrow if it is not one."""
    separate = Option("patients", f"Each of the {len(draft.values):,} rows is a patient of its own.")
    headers = [header for header in _unused(draft) if PATIENT_ID.fullmatch(fold(header))]
    columns = {header: ids for header in headers if (ids := _read(draft, header, "id").values).ne("").all()}
    for header, ids in columns.items():
        if not ids.is_unique and ids.nunique() > 2:
            cause = f"there are {len(ids):,} rows for {ids.nunique():,} values of {header}, so patients seem to repeat."
            by_id = Option("same", f"Rows with one {header} are one patient.", setting("id", header))
            if draft.ask("repeated-rows", cause, [separate, by_id], header) == "same":
                if conflicts := _conflicts(draft.values, ids):
                    message = f"a patient's rows differ in {conflicts[0]}. Name this column with {setting('id')}."
                    raise InputError(Problem(message, draft.receipt.place, column=header))
                _join_rows(draft, ids)
            return
    rows = pd.util.hash_pandas_object(draft.values, index=False)
    times = np.gcd.reduce(rows.value_counts().to_numpy())
    if not columns and times > 1 and rows.nunique() >= 10:  # by chance, once in a thousand at most
        cause = f"in the columns that are used, each row is there {times} times, so patients seem to repeat."
        once = Option("same", f"There are {len(rows) // times:,} patients: count each once.")
        if draft.ask("repeated-rows", cause, [separate, once]) == "same":
            draft.leave_out(rows.index[rows.groupby(rows).cumcount() % times > 0], "as repeats of other rows")


def _blank_class(study: Study, draft: Draft) -> None:
    """People mark those who responded or died, and leave the others' cells empty."""
    for name in filter(None, [study.event, "" if study.is_continuous else study.outcome]):
        values = draft.values[name]
        is_blank = (values == "") & (draft.values[study.time].notna() if name == study.event else True)
        if is_blank.sum() > 1 and len(marks := set(values) - {""}) == 1:
            mark, lines = marks.pop(), values.index[is_blank]
            other = (NO if EVENT.plain_meaning(mark) is not False else YES)[0 if mark[0].isdigit() else 1]
            cause = f"its only value is {mark}, and {len(lines):,} patients have none ({lines_text(lines)})."
            options = [Option("missing", "Nothing is known of them."), Option("other", f"An empty cell means {other}.")]
            if draft.ask(f"{name}:empty", cause, options, name, lines[0]) == "other":
                draft.values.loc[lines, name] = other


def follow_up_key(time: str) -> str:
    """The key of the question which column has the times that `time` lacks."""
    return f"{time}:follow-up"


def _class_without_time(study: Study, draft: Draft) -> None:
    """GDC has the days to death in one column, and the days that the living were followed in another."""
    key, events, lacks_time = follow_up_key(study.time), draft.values[study.event], draft.values[study.time].isna()
    named = [header for header in draft.cells if header == draft.answers.by_key.get(key)]
    is_lacking = lacks_time & (events != "") & (lacks_time.groupby(events).transform("mean") >= (0.5 if named else 0.8))
    if not is_lacking.any() or lacks_time[~is_lacking].mean() > 0.8:
        return
    lines = events.index[is_lacking]
    headers = named or [header for header in _unused(draft) if says(header, _TIMES)]
    columns = {header: _read(draft, header, "number") for header in headers}
    headers = named or [header for header, column in columns.items() if column.values[lines].notna().mean() >= 0.5]
    if not headers and len(lines) < 3:
        return
    cause = (
        f"{phrases.count(len(lines), 'patient')} whose {study.event} is {phrases.listing(events[lines].unique())} "
        "would be left out for having no time here, which is all or most of that class."
    )
    options = [Option(h, f"Their time is in {h}.", setting("follow_up", h)) for h in headers]
    answer = draft.ask(key, cause, [Option("none", "They have no time: leave them out."), *options], study.time)
    if answer in columns:
        if faults := [fault for fault in columns[answer].faults if fault[0] in lines]:
            raise InputError(Problem(cause, draft.receipt.place, line, answer) for line, cause in faults)
        draft.values.loc[lines, study.time] = columns[answer].values[lines]
        draft.note(study.time, f"the times on {lines_text(lines)} are taken from {answer}.")


def _units_of_time(study: Study, draft: Draft) -> None:
    """One site may have given days where the others gave months. No site's patients live thirty times as long."""
    times = draft.values[study.time]
    for header, groups, least_ratio in _groupings(study, draft):
        logs = np.log(times[(times > 0) & (groups != "")])
        levels = logs.groupby(groups).agg(["mean", "size"]).query("size >= 3")["mean"].sort_values()
        if len(levels) < 2 or levels.diff().max() < np.log(least_ratio / 2):
            continue
        long = levels.index[levels >= levels[levels.diff().idxmax()]]
        short = levels.index.difference(long)
        ratio = np.exp(logs[groups.isin(long)].mean() - logs[groups.isin(short)].mean())
        spread = (logs - logs.groupby(groups).transform("mean")).std()
        error = spread * np.sqrt(1 / groups.isin(long).sum() + 1 / groups.isin(short).sum())
        if ratio < max(least_ratio, _LARGEST_TRUE_RATIO * np.exp(2.5 * error)):
            continue
        names = phrases.listing(long)
        cause = f"the times of {header} {names} are about {ratio:.0f} times those of {phrases.listing(short)}."
        options = [Option("same", "All are in one unit, as typed.")] + [
            Option(units, f"{names} is in {units.replace('-', ', and the others are in ')}.")
            for units, factor in _UNITS.items()
            if 1 / 3 < ratio / factor < 3.5
        ]
        if (units := draft.ask(f"{study.time}:unit:{header}", cause, options, study.time)) != "same":
            if says(study.time, f"{units.partition('-')[0]}?"):  # the header's own unit is kept
                draft.values.loc[groups.isin(short), study.time] *= _UNITS[units]
            else:
                draft.values.loc[groups.isin(long), study.time] /= _UNITS[units]
            return


def _groupings(study: Study, draft: Draft) -> Iterator[tuple[str, pd.Series, float]]:
    """Each column that may say where a row is from, with the ratio of times that is in doubt.

    Responders can outlive the others tenfold, so a group that is not named as a source needs a larger ratio.
    """
    sources = [header for header in _unused(draft) if says(header, _SOURCES)]
    for header in (*study.groups, *sources):
        groups = _read(draft, header).values if header in sources else draft.values[header]
        if groups.nunique() <= max(_MOST_VALUES, len(groups) / 10):
            yield header, groups.astype(object).where(groups.notna(), ""), 9 if says(header, _SOURCES) else 18


def says_no_event(header: str) -> bool:
    """Whether a yes under this header could well mean that there was no event. `cens` and `censOS` mark the event.

    >>> [says_no_event(header) for header in ("EventFree", "OS.CNSR", "censOS", "progression_free_survival_event")]
    [True, True, False, False]
    """
    is_plain = re.fullmatch(r"cens_?(os|pfs|dfs|rfs)?|.*free_(survival_)?event", fold(header))
    return says(header, _NO_EVENT) and not is_plain


def event_question(file: str, header: str, yes: str, no: str) -> Question:
    """Which of a yes and a no is the event, under a header that `says_no_event`."""
    cause = Problem(f"under this header, {yes} could mean the event or its absence.", file, column=header)
    options = [Option(value, f"{value} is the event.", setting("events", value)) for value in (yes, no)]
    return Question(cause, f"{header}:event", options)


def _event_header(study: Study, draft: Draft) -> None:
    """A study that is being made has no events yet, and is asked once its classes are known."""
    if says_no_event(study.event) and value_key(study.events[0]) in YES:
        question = event_question(draft.receipt.place, study.event, study.events[0], (*study.censored, "0")[0])
        _, draft.receipt = draft.answers.settle(question, draft.receipt)
