"""A file of ids and predictions as a new score for one of a release's studies."""

from dataclasses import replace

import pandas as pd

from gaia_core.errors import Option, Problem, Question
from gaia_core.files.doubts import OF_A_SCORE, direction, is_lower_better
from gaia_core.files.grid import Grid
from gaia_core.files.reader import TableData, parse_grid
from gaia_core.files.schema import Column, Table
from gaia_core.files.source import Source
from gaia_core.release.manifest import Manifest, Origin
from gaia_core.release.model import Release
from gaia_core.release.study import Score, Study
from gaia_core.runner.predictions import columns
from gaia_core.studies.importing.scores import with_markers_as_numbers
from gaia_core.studies.patients import patients_of
from gaia_core.text import phrases


def patient_ids(release: Release) -> dict[Study, set[str]]:
    """The ids of each study that has a column of them."""
    return {study: set(patients_of(release, study).ids) for study in release.manifest.studies if study.id}


def study_predicted(grid: Grid, id_header: str, known: dict[Study, set[str]]) -> Study | None:
    """The study whose patients these ids are, if any."""
    ids = columns.ids_in(grid, id_header)
    studies = {study.name: study for study, patients in known.items() if ids.isin(patients).any()}
    if len(studies) < 2:
        return next(iter(studies.values()), None)
    cause = Problem(
        f"its ids could be patients of {phrases.listing(studies, joiner='or')}.", grid.file, column=id_header
    )
    options = [Option(name, f"The scores are for {study.label}.") for name, study in studies.items()]
    return studies[grid.answers.to(Question(cause, "study", options))]


def with_scores(
    source: Source, grid: Grid, id_header: str, chosen: str, study: Study, against: Release, settings: columns.Settings
) -> Release:
    """The study with one column of the file as its only score.

    Under the header of one of the study's scores it is read as that one. Under any other it meets the first score,
    and higher means response, or longer survival, unless the user says otherwise.
    """
    spare = [header for header in grid.headers if header not in (id_header, grid.row_names)]
    header = chosen or columns.prediction_column(grid, [h for h in spare if study.score(h) or h not in study.columns])
    known = study.score(header)
    score = known or Score(study.scores[0].column, study.scores[0].name)
    is_lower = settings.is_lower_better(grid, header) or score.lower_is_better
    doubts = OF_A_SCORE if known or is_lower else (*OF_A_SCORE, direction)
    id, values = (
        study.table.named[study.id],
        Column(header, header, "fraction" if score.probability else "number", doubts=doubts),
    )
    table = Table(study.table.name, study.table.title, (id.name,), (id, values))
    grid = with_markers_as_numbers(replace(grid, cells=grid.cells[[id_header, header]]), [header], settings.missing)
    data = parse_grid(grid, table, {id.name: id_header, header: header}, missing=settings.missing)
    if data.frame[header].isna().all():
        raise grid.error(f"none of its {phrases.count(len(data.frame), 'row')} has a prediction. Fill them in.")

    score = replace(score, lower_is_better=is_lower or is_lower_better(data.receipt.answers, header))
    rival = replace(study, scores=(score,), pooled_note="")
    better = "lower" if score.lower_is_better else "higher"
    receipt = data.receipt.noting(f"{header} is set against {score.column}, and {better} is better.")
    frame = _described(data.frame.rename(columns={header: score.column}), against.rows(study.table), rival)
    origins = (Origin(rival.table.name, source.name, source.sha256),)
    answers = {key.replace(header, score.column, 1): answer for key, answer in receipt.answers.items()}
    manifest = Manifest(
        source.stem,
        simulated=against.simulated,
        origins=origins,
        studies=(rival,),
        answers={rival.table.name: answers} if answers else {},
    )
    scored = TableData(rival.table, frame, data.places, {id.name: id_header, score.column: header}, receipts=(receipt,))
    return Release(manifest, {rival.table.name: scored}, receipt.notices)


def _described(scores: pd.DataFrame, known: pd.DataFrame, study: Study) -> pd.DataFrame:
    """The scores beside the outcomes and groups that the study has for the same patients."""
    others = [header for header in study.columns if header != study.scores[0].column]
    frame = scores[[study.id, study.scores[0].column]].merge(known[others], how="left", on=study.id)
    return frame.fillna({header: "" for header in others if not study.table.named[header].is_float})
