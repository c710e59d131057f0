"""`study`: a release from a user's table of patients, with any regions and cells."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from os import PathLike
from pathlib import Path

import pandas as pd

from gaia_core.errors import InputError, setting
from gaia_core.files.asking import Answers
from gaia_core.files.atomic import atomic_path
from gaia_core.files.codes import code_texts
from gaia_core.files.destination import check_folder, refusal
from gaia_core.files.source import Source
from gaia_core.progress import Progress
from gaia_core.release.model import Release
from gaia_core.release.writer import write_release
from gaia_core.studies.importing.choices import Choices, Threshold
from gaia_core.studies.importing.making import PatientTable, TableLike, study_release
from gaia_core.tissue.regions.importing import TissueFiles, TissueTable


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
    regions: TissueTable | None = None,
    cells: TissueTable | Sequence[TissueTable] | None = None,
    columns: Mapping[str, str] | None = None,
    timepoint: str = "",
    keep: str | Sequence[str] = (),
    missing: object = (),
    answers: Mapping[str, object] | None = None,
    reported: TableLike | None = None,
    sheet: str = "",
    simulated: bool = False,
    add_to: Release | None = None,
    output: str | PathLike[str] | None = None,
    progress: Progress | None = None,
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
        regions: A table with a row a region. A score may name one of its measurements.
        cells: A table or AnnData object with a row a cell, or a list of them. A score may name a cell type.
        columns: The header in those files for any of our columns, such as `{"x": "Centroid X"}`.
        timepoint: The one whose regions are scored, if there are several.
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
        inputs = [table, reported, regions, *(cells if isinstance(cells, list | tuple) else [cells])]
        paths = (Path(file).expanduser().resolve() for file in inputs if isinstance(file, str | PathLike))
        if folder.resolve() in (path.parent for path in paths):
            raise refusal(folder, "holds a table that is being read, which would be lost. Choose another place.")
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
    tissue = TissueFiles.read(
        regions,
        cells,
        measurements=choices.scores,
        columns=columns,
        id=choices.id,
        timepoint=timepoint,
        missing=choices.missing,
        answers=answers,
        progress=progress,
    )
    if timepoint and not tissue.tables:
        raise InputError(f"{setting('timepoint')} goes with {setting('regions')} or {setting('cells')}.")
    release = study_release(patients, choices, figures, add_to, simulated, tissue if tissue.tables else None)
    if folder:
        release = replace(release, manifest=replace(release.manifest, name=folder.resolve().name))
        with atomic_path(folder, again=True) as draft:
            write_release(release, draft)
    return release


def _texts(values: object) -> list[str]:
    """One value or several, as text: `responders=1` and `responders=["CR", "PR"]` are both natural."""
    return [str(value) for value in (values if pd.api.types.is_list_like(values) else [values])]  # type: ignore[attr-defined]
