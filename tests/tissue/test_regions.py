"""A study whose scores come from regions and cells."""

import json

import anndata
import pandas as pd
import pytest

from gaia_core import InputError, Question, add_tissue, open_release, plot, study, trace, verify
from gaia_core.tissue.regions.values import regions_of
from tests.tissue import made_up

COMMAND = ["study", "patients.csv", "--output", "s", "--name", "s", "--id", "patient_id", "--outcome", "responded"]
TISSUE = ["--regions", "regions.csv", "--cells", "cells.csv"]


def made(scores="B cell", **changes):
    tissue = {"regions": made_up.regions(), "cells": made_up.cells()}
    return study(made_up.patients(), scores=scores, outcome="responded", id="patient_id", name="s", **tissue | changes)


def scores_of(release, column):
    return release.tables["study_s"].set_index("patient_id")[column].dropna().to_dict()


@pytest.fixture
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for table in (made_up.patients, made_up.regions, made_up.cells):
        table().to_csv(f"{table.__name__}.csv", index=False)
    return tmp_path


def test_each_region_counts_once_and_a_patient_with_none_is_named():
    release = made(["B cell", "hypoxia"])
    expected = {"SIM-1": 0.3, "SIM-2": 0.4, "SIM-3": 0.2, "SIM-4": 0.1, "SIM-5": 0}
    assert scores_of(release, "B cell") == pytest.approx(expected)
    assert scores_of(release, "hypoxia")["SIM-1"] == 4
    assert (verify(release)["s.b_cell.auc"].value, verify(release)["s.b_cell.auc"].n) == (1, 5)
    assert any("SIM-6" in notice for notice in release.notices)


def test_the_command_stores_them_and_no_column_without_a_role(files, cli):
    for _ in range(2):
        assert cli(*COMMAND, *TISSUE, "--score", "B cell", "--score", "hypoxia").code == 0
    assert cli("export", "s", "--output", "copy").code == 0
    assert scores_of(open_release("copy"), "B cell") == pytest.approx(scores_of(made(), "B cell"))
    assert not any(b"Fictional" in file.read_bytes() for file in (files / "copy").iterdir())
    steps = json.loads(cli("trace", "SIM-1", "--release", "copy", "--json").out)["lineages"][0]["steps"]
    assert sum(step["stage"] == "FOV" for step in steps) == 2


def test_a_threshold_on_a_share_is_read_in_its_unit():
    assert made(thresholds={"B cell": "25%"}).manifest.studies[0].scores[0].threshold == 0.25
    with pytest.raises(Question, match="25%"):
        made(thresholds={"B cell": 25})


def test_a_stored_score_is_kept_and_checked():
    stored = made_up.patients().assign(hypoxia=[9, 8, 7, 3, 2, 1])
    release = study(stored, scores="hypoxia", outcome="responded", id="patient_id", name="s", regions=made_up.regions())
    assert scores_of(release, "hypoxia")["SIM-6"] == 1
    assert "fail" not in {check.status for check in verify(release).checks.values()}


def test_several_timepoints_ask():
    regions = made_up.regions().assign(timepoint=["pre", "on", "pre", "pre", "pre", "pre"])
    with pytest.raises(Question, match="timepoint"):
        made(regions=regions)
    assert scores_of(made(regions=regions, timepoint="pre"), "B cell")["SIM-1"] == pytest.approx(0.1)


@pytest.mark.parametrize(
    ("file", "line", "score", "words"),
    [
        ("regions.csv", "SIM-2,S1,1,1,x", "hypoxia", "regions.csv, line 8, patient_id"),
        ("cells.csv", "S1,9,1,1,B cell", "B cell", "cells.csv, line 152, fov"),
        ("cells.csv", "S1,1,left,1,B cell", "B cell", "cells.csv, line 152, x"),
        ("cells.csv", "", "NK cell", "patients.csv, line 1, NK cell"),
    ],
)
def test_bad_input_is_placed_and_nothing_is_written(files, cli, file, line, score, words):
    (files / file).write_text((files / file).read_text() + line)
    ran = cli(*COMMAND, *TISSUE, "--score", score)
    assert (ran.code, words in ran.err, (files / "s").exists()) == (2, True, False), ran.err


@pytest.mark.parametrize("form", ["parquet", "semicolons", "h5ad", "other headers"])
def test_cells_are_read_as_tools_save_them(tmp_path, form):
    cells, path, columns = made_up.cells(), tmp_path / f"cells.{form if form in ('parquet', 'h5ad') else 'csv'}", {}
    if form == "parquet":
        cells.sample(frac=1, random_state=0).to_parquet(path, index=False)
    elif form == "h5ad":
        obs = cells.drop(columns=["x", "y"]).astype(str).astype("category").rename(index=str)
        anndata.AnnData(obs=obs, obsm={"spatial": cells[["x", "y"]].to_numpy()}).write_h5ad(path)
    elif form == "semicolons":
        cells.rename(columns=str.upper).to_csv(path, sep=";", decimal=",", index=False)
    else:
        cells.rename(columns={"x": "Across", "cell_type": "Phenotype"}).to_csv(path, index=False)
        columns = {"x": "Across", "cell_type": "Phenotype"}
    assert scores_of(made(cells=path, columns=columns), "B cell") == pytest.approx(scores_of(made(), "B cell"))


@pytest.mark.parametrize(("file", "fov"), [("DBKero_metadata_file.csv", "16"), ("xenium_cells.parquet", "")])
def test_an_instruments_cells_are_added_to_one_of_gaias_patients(published, shared, file, fov):
    path = shared / "formats" / file
    regions = pd.DataFrame({"patient_id": ["P2"], "slide_id": path.stem, "fov": fov})
    release = add_tissue(published, regions=regions, cells=path)
    assert regions_of(release)["cells"].sum() == len(pd.read_csv(path) if fov else pd.read_parquet(path))
    assert "P2" in [lineage.id for lineage in trace(release, path.stem)]
    assert verify(release)["crc.auc"].value == verify(published)["crc.auc"].value


def test_a_figure_has_the_patients_own_cells():
    release = made()
    assert len(plot(release, "s.b_cell.auc", "tissue", patient="SIM-1").rows) == 110
    assert "SIM-2" in plot(release, "s.b_cell.auc", "tissue").get_suptitle()
    with pytest.raises(InputError, match="SIM-6 is no patient of s with cells"):
        plot(release, "s.b_cell.auc", patient="SIM-6")
