import numpy as np
import pandas as pd
import pytest
from scipy import sparse

from gaia_core.errors import InputError
from gaia_core.files.source import Source
from gaia_core.priors.add import add_prior
from tests.priors.cells import VEHICLE, made, normalised, of_all_groups, read_priors, saved, screen

SCALE = "log1p_cp10k"
PRIOR = pd.DataFrame({"drug": "SIM-A", "gene": ["SIMG2", "SIMG0", "SIMX"], "delta": [-1, 0.5, 9], "scale": SCALE})
DOSED = pd.concat([PRIOR.assign(dose=0.5), PRIOR.assign(dose=5.0, delta=2)])


@pytest.fixture
def tissue():
    return made([[0, 1.5, 0.25], [1, 0, 0], [2, 0, 3]], {"type": ["tumour", "stroma", "tumour"]})


@pytest.mark.parametrize("layout", [sparse.csr_matrix, sparse.csc_matrix, sparse.csr_array, lambda x: x.toarray()])
def test_only_chosen_cells_and_matched_genes_move(tissue, layout):
    tissue.X = layout(tissue.X)
    before = tissue.to_df()
    for cells in (tissue.obs["type"] == "tumour", [True, False, True], ["SIM-C2", "SIM-C0"]):
        result = add_prior(tissue, PRIOR, "sim-a", cells=cells, scale=SCALE)
        assert result.to_df().values.tolist() == [[0.5, 1.5, -0.75], [1, 0, 0], [2.5, 0, 2]]
    assert type(result.X) is type(tissue.X)
    assert result.var["prior_delta"].isna().tolist() == [False, True, False]
    assert tissue.to_df().equals(before) and "prior_added" not in tissue.obs


def test_a_prior_takes_the_vehicle_mean_to_the_treated_mean(tmp_path):
    cells = screen(plates=["P1"])
    cells = cells[cells.obs["cell_line"] == "SIM-L1"].copy()
    priors = of_all_groups(saved(cells, tmp_path / "a.h5ad"))
    priors.write(tmp_path / "p.csv")
    cells.X, control = sparse.csr_matrix(normalised(cells)), cells.obs["drug"] == VEHICLE
    cells.uns.clear()
    for source in (priors, priors.table(), tmp_path / "p.csv"):
        result = add_prior(cells, source, "SIM-B", cells=control, scale=SCALE)
        np.testing.assert_allclose(result.to_df()[control].mean(), cells.to_df()[cells.obs["drug"] == "SIM-B"].mean())
        assert result.uns["simulated"]
        result.write_h5ad(tmp_path / "shifted.h5ad")


def test_a_dose_is_chosen_by_its_value(tissue):
    assert add_prior(tissue, DOSED, "SIM-A", dose=5, cells=["SIM-C1"], scale=SCALE).X[1, 0] == 3


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"scale": "counts"}, "is on the scale log1p_cp10k, and cannot be added to values on the scale counts"),
        ({"priors": PRIOR.drop(columns="scale")}, "does not record its scale"),
        ({"priors": PRIOR.assign(scale=[SCALE, "z", SCALE])}, "line 3, scale: differs"),
        ({"priors": PRIOR.assign(gene=list("abc"))}, "share no gene name"),
        ({"priors": PRIOR.drop(columns="drug")}, "drug: this column is missing"),
        ({"priors": DOSED}, "has several doses. Choose a dose of 0.5 or 5."),
        ({"dose": 1}, "has no dose of 1"),
        ({"drug": "SIM-Z"}, "no drug called SIM-Z"),
        ({"cells": [True]}, "1 entries for 3 cells"),
        ({"cells": [False] * 3}, "No cell is chosen"),
        ({"cells": [0, 1, 1]}, "no cell called 0 or 1"),
        ({"cells": pd.Series([True, False, False], ["SIM-C2", "SIM-C1", "SIM-C0"])}, "index is not"),
        ({"tissue": made([[3, 0, 1]], {})}, "like raw counts"),
    ],
)
def test_what_would_give_a_wrong_shift_is_refused(tissue, options, message):
    with pytest.raises(InputError) as refused:
        add_prior(**{"tissue": tissue, "priors": PRIOR, "drug": "SIM-A", "cells": ["SIM-C0"], "scale": SCALE} | options)
    assert message in str(refused.value)


def test_what_is_unusual_in_a_prior_file_is_a_warning(tissue, tmp_path):
    (path := tmp_path / "p.csv").write_text(f"drug,gene,delta,scale\nSIM-A,SIMG0,1,{SCALE}\nsim-a,SIMG1,2,{SCALE}\n")
    with pytest.warns(UserWarning, match="sim-a read as SIM-A"):
        add_prior(tissue, path, "SIM-A", cells=["SIM-C0"], scale=SCALE)


def test_a_prior_saved_by_a_european_spreadsheet_reads_the_same():
    text = "My priors\r\n\r\nDrug;Gene;Delta;Dose\r\nSIM-Ä;SIMG0;0,5;0,05\r\n;;;\r\nsim-ä;SIMG1;-1,25;0,05\r\n"
    rows = read_priors(Source("p.csv", text.encode("cp1252")))
    assert rows[["drug", "dose", "delta"]].values.tolist() == [["SIM-Ä", "0.05", 0.5], ["SIM-Ä", "0.05", -1.25]]


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ("SIM-A,1-Mar,1,1", "p.csv, line 2, gene: 1-Mar is a gene symbol that a spreadsheet turned into a date"),
        ("SIM-A,SIMG0,high,1", "p.csv, line 2, delta: high is not a number"),
        ("SIM-A,SIMG0,1,5\nSIM-A,SIMG0,1,5.0", "p.csv, line 3, dose: this drug, dose and gene are already"),
        ("SIM-A,SIMG0,,1", "p.csv, delta: has no values"),
    ],
)
def test_a_bad_prior_file_names_line_and_column(rows, message):
    with pytest.raises(InputError) as refused:
        read_priors(Source("p.csv", f"drug,gene,delta,dose\n{rows}\n".encode()))
    assert message in str(refused.value)
