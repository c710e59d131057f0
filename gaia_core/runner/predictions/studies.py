"""A file of ids and predictions as a new score for one of a release's studies."""

from dataclasses import replace

import pandas as pd

from gaia_core.files.grid import Grid
from gaia_core.files.reader import TableData, parse_grid
from gaia_core.files.source import Source
from gaia_core.release.manifest import Manifest, Origin
from gaia_core.release.model import Release
from gaia_core.release.study import Score, Study
from gaia_core.runner.predictions import columns
from gaia_core.studies.patients import patients_of
from gaia_core.text import phrases


def patient_ids(release: Release) -> dict[Study, set[str]]:
    """The ids of each study that has a column of them."""
    return {study: set(patients_of(release, study).ids) for study in release.manifest.studies if study.id}


def study_predicted(grid: Grid, id_header: str, known: dict[Study, set[str]]) -> Study | None:
    """The study whose patients these ids are, if any."""
    ids = columns.ids_in(grid, id_header)
    found = [study for study, own in known.items() if ids.isin(own).any()]
    if len(found) > 1:
        names = phrases.listing((study.name for study in found), joiner="or")
        raise grid.error(f"its ids could be patients of {names}. Make it a release with `study`.", column=id_header)
    return found[0] if found else None


def with_scores(source: Source, grid: Grid, id_header: str, chosen: str, study: Study, against: Release) -> Release:
    """The study with one column of the file as its only score.

    Under the header of one of the study's scores it is read as that one. Under any other it meets the first score,
    and higher means response, or longer survival.
    """
    spare = [header for header in grid.headers if header not in (id_header, grid.row_names)]
    header = chosen or columns.prediction_column(grid, [h for h in spare if study.score(h) or h not in study.columns])
    score = study.score(header) or Score(study.scores[0].column, study.scores[0].name)
    made = replace(study, scores=(score,), pooled_note="")
    mapping = {study.id: id_header, score.column: header}
    data = parse_grid(replace(grid, cells=grid.cells[[id_header, header]]), made.table, mapping)
    direction = "lower" if score.lower_is_better else "higher"
    receipt = data.receipt.noting(f"{header} is set against {score.column}, and {direction} is taken as better.")
    frame = _described(data.frame, against.rows(study.table), made)
    origins = (Origin(made.table.name, source.name, source.sha256),)
    manifest = Manifest(source.stem, simulated=against.simulated, origins=origins, studies=(made,))
    table = TableData(made.table, frame, data.places, data.headers, receipts=(receipt,))
    return Release(manifest, {made.table.name: table}, receipt.notices)


def _described(scores: pd.DataFrame, known: pd.DataFrame, study: Study) -> pd.DataFrame:
    """The scores beside the outcomes and groups that the study has for the same patients."""
    others = [header for header in study.columns if header != study.scores[0].column]
    frame = scores[[study.id, study.scores[0].column]].merge(known[others], how="left", on=study.id)
    return frame.fillna({header: "" for header in others if not study.table.named[header].is_float})
