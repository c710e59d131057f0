"""A table of patients as a release with one study."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from os import PathLike
from pathlib import Path
from typing import TypeAlias

import numpy as np
import pandas as pd

from gaia_core.errors import InputError, Problem
from gaia_core.files.asking import Answers
from gaia_core.files.atomic import atomic_path
from gaia_core.files.codes import code_texts
from gaia_core.files.destination import check_folder, refusal
from gaia_core.files.grid import Grid, frame_grid
from gaia_core.files.source import Source
from gaia_core.metrics.declared import statistics_of
from gaia_core.release.manifest import Manifest, Origin
from gaia_core.release.merge import with_studies, with_table
from gaia_core.release.model import Release, is_marked
from gaia_core.release.study import Study
from gaia_core.release.writer import write_release
from gaia_core.studies.importing.choices import Choices, Threshold, read_as_chosen
from gaia_core.studies.importing.figures import reported_figures
from gaia_core.studies.patients import patients_of
from gaia_core.studies.table import grid_with

TableLike: TypeAlias = str | PathLike[str] | pd.DataFrame


@dataclass(frozen=True)
class PatientTable:
    """A table as text, with the hash of its file if it had one."""

    grid: Grid
    sha256: str = ""

    @classmethod
    def of_source(cls, source: Source, headers: Sequence[str] = ()) -> "PatientTable":
        """`headers` are those expected, by which the header line and the sheet are found."""
        return cls(grid_with(source, headers), source.sha256)

    @classmethod
    def of(
        cls,
        table: TableLike,
        headers: Sequence[str],
        name: str,
        sheet: str = "",
        answers: Mapping[str, object] | None = None,
    ) -> "PatientTable":
        if isinstance(table, pd.DataFrame):
            return cls(frame_grid(table, name))
        return cls.of_source(Source.from_path(Path(table).expanduser(), sheet=sheet, answers=answers), headers)


def study_release(
    table: PatientTable,
    choices: Choices,
    reported: PatientTable | None = None,
    base: Release | None = None,
    simulated: bool = False,
) -> Release:
    """The study as a release of its own, or added to what `base` holds."""
    record, data = read_as_chosen(table.grid, choices)
    manifest = Manifest(record.label, simulated=simulated or is_marked(data.frame, "simulated"), studies=(record,))
    if base and manifest.simulated != base.simulated:
        raise InputError(f"The study is not added to {base.label}: simulated rows never meet real ones.")
    release = with_studies(base, manifest) if base else Release(manifest)
    origins = [Origin(record.table.name, file.grid.file, file.sha256) for file in (table, reported) if file]
    release = with_table(release, data, [origin for origin in origins if origin.sha256])
    _check_usable(release, record, table.grid.file)
    figures = {**release.manifest.reported, **(reported_figures(reported.grid, release) if reported else {})}
    return replace(release, manifest=replace(release.manifest, reported=figures))


def _check_usable(release: Release, record: Study, file: str) -> None:
    patients, problems = patients_of(release, record), []
    for score in record.scores:
        columns = (patients.columns(statistic, score) for statistic in statistics_of(record, score).values())
        if all(np.isnan(values).any(axis=0).all() for values in columns):
            problems.append(Problem("no patient has both this score and an outcome.", file, column=score.column))
    if problems:
        raise InputError(problems)


def study(
    table: TableLike,
    *,
    scores: str | Sequence[str],
    outcome: str = "",
    responders: object = (),
    non_responders: object = (),
    id: str = "",
    name: str = "",
    lower_is_better: str | Sequence[str] = (),
    thresholds: Mapping[str, Threshold | Sequence[Threshold]] | None = None,
    titles: Mapping[str, str] | None = None,
    probabilities: str | Sequence[str] = (),
    groups: str | Sequence[str] = (),
    time: str = "",
    event: str = "",
    events: object = (),
    censored: object = (),
    follow_up: str = "",
    adjust: str | Sequence[str] = (),
    arm: str = "",
    control: object = "",
    treated: object = "",
    keep: str | Sequence[str] = (),
    missing: object = (),
    answers: Mapping[str, object] | None = None,
    reported: TableLike | None = None,
    sheet: str = "",
    simulated: bool = False,
    add_to: Release | None = None,
    output: str | PathLike[str] | None = None,
) -> Release:
    """A release from a table with a row a patient: a file or a DataFrame. It is written too if `output` is given.

    Args:
        scores: The columns that claim to predict the outcome. Higher means response, or longer survival, except for
            those in `lower_is_better`. Those in `probabilities` get a Brier score, and those in `thresholds` calls.
        thresholds: By score, the value at or beyond which it calls a responder, such as 10 or "1%". With several, the
            column is a score for each.
        titles: By column, what to call it on screen.
        outcome: A column of yes or no, of a measurement, or of classes that `responders` and `non_responders` name.
        id: The column of patients' ids. Without one, patients are numbered.
        name: What the study's claim ids start with: by default the file's name, or "study".
        groups: Columns to split the patients by.
        time: A time to an event. `event` is the column that says whether it was seen: yes or no, or else the values
            in `events` and `censored`.
        follow_up: A second column of times, for the class of patients who have none in `time`.
        adjust: Covariates to adjust each score for. Text is a category.
        arm: The column of treatments. `control` is one of its values, and `treated` another if there are more.
        keep: Columns to store although they have no role. No others are.
        missing: Codes for no value, such as -999 in any of these columns but the id, or `{"model": 99}` in one.
        answers: The answers to questions about the table, as the `InputError` that asks each one gives them.
        reported: A table of `claim`, `value` and optionally `n`. Give values as text, to keep their precision.
        sheet: The sheet of a workbook.
        simulated: Marks the rows as made up.
        add_to: A release whose tables the new one holds too.

    >>> rows = pd.DataFrame({"model": [0.9, 0.4, 0.6, 0.1], "responded": [1, 1, 0, 0]})
    >>> study(rows, scores="model", outcome="responded", name="trial")
    <Release 'trial': study_trial>
    """
    folder = None if output is None else Path(output).expanduser()
    if folder:
        check_folder(folder, again=True)
        if not isinstance(table, pd.DataFrame) and Path(table).expanduser().resolve().parent == folder.resolve():
            raise refusal(folder, "holds the table that is being read, which would be lost. Choose another place.")
    choices = Choices(
        name or ("study" if isinstance(table, pd.DataFrame) else Source(Path(table).name, b"").stem),
        scores=_texts(scores),
        id=str(id),
        outcome=str(outcome),
        responders=_texts(responders),
        non_responders=_texts(non_responders),
        lower_is_better=_texts(lower_is_better),
        thresholds={str(score): value for score, value in (thresholds or {}).items() if value is not None},
        probabilities=_texts(probabilities),
        groups=_texts(groups),
        time=str(time),
        event=str(event),
        events=_texts(events),
        censored=_texts(censored),
        missing=code_texts(missing),
        follow_up=str(follow_up),
        adjust=_texts(adjust),
        arm=str(arm),
        control=str(control),
        treated=str(treated),
        keep=_texts(keep),
        titles=dict(titles or {}),
        answers=Answers.of(answers).by_key,
    )
    patients = PatientTable.of(table, choices.columns, "the table", sheet, answers)
    figures = (
        None if reported is None else PatientTable.of(reported, ["claim", "value"], "the reported figures", "", answers)
    )
    release = study_release(patients, choices, figures, add_to, simulated)
    if folder:
        release = replace(release, manifest=replace(release.manifest, name=folder.resolve().name))
        with atomic_path(folder, again=True) as draft:
            write_release(release, draft)
    return release


def _texts(values: object) -> list[str]:
    """One value or several, as text: `responders=1` and `responders=["CR", "PR"]` are both natural."""
    return [str(value) for value in (values if pd.api.types.is_list_like(values) else [values])]  # type: ignore[attr-defined]
