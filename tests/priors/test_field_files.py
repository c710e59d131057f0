"""Files laid out as Tahoe-100M, CELLxGENE and older tools lay them out. The cells are simulated."""

import shutil
import warnings

import anndata
import h5py
import numpy as np
import pandas as pd
import pytest

from gaia_core import InputError, add_prior, build_priors
from gaia_core.files.source import Source
from gaia_core.priors import doses
from gaia_core.priors.summary import arrange
from tests.priors.cells import (
    GENES,
    VEHICLE,
    assert_priors,
    made,
    normalised,
    of_all_groups,
    read_priors,
    reference,
    saved,
    screen,
)

SCALE = "log1p_cp10k"
POOLED = ("--min-cells=1", "--answer=uM:values=pool", "--answer=drugname_drugconc:values=pool")
IDS = [f"ENSG{n:011}" for n in range(6)]


def expected(cells):
    return reference(normalised(cells), cells.obs)


def added(priors, genes, drug="SIM-A", **options):
    tissue = made([[0.5] * len(genes)], {}, genes)
    return add_prior(tissue, priors, drug, cells=[True], scale=SCALE, **options)


@pytest.fixture
def tahoe():
    cells, random = screen(cells=900), np.random.default_rng(1)
    obs = cells.obs
    obs["uM"] = np.where(obs["drug"] == VEHICLE, 0.0, random.choice([0.05, 0.5, 5.0], len(obs)))
    obs["drugname_drugconc"] = [str([(f"{drug} ", dose, "uM")]) for drug, dose in obs[["drug", "uM"]].to_numpy()]
    obs["pass_filter"] = random.choice(["full", "minimal"], len(obs), p=[0.8, 0.2])
    obs["singlet"] = random.random(len(obs)) < 0.9
    return cells


def test_counts_in_raw_x_have_genes_of_their_own(cli, work):
    counts = screen()
    counts.var["feature_name"] = [gene.lower() for gene in GENES]
    cells = counts[:, :3].copy()
    cells.X, cells.raw, cells.layers["scaled"] = normalised(cells).to_numpy(), counts, -cells.X
    path = saved(cells, work / "a.h5ad")
    ran = cli("prior", path, "--output", "p.csv")
    assert ran.code == 2 and "Choose the counts with --layer raw/X or --layer scaled" in ran.err
    for layer in ("raw/X", "raw"):
        assert_priors(of_all_groups(path, layer=layer), expected(counts))
    ran = cli("prior", path, "--output", "p.csv", "--layer", "raw/X", "--gene-column", "feature_name", "--verbose")
    assert "a.h5ad: 300 cells and 6 genes in raw/X" in ran.err and "simg5" in (work / "p.csv").read_text()


def test_an_old_file_and_a_zarr_folder_are_named(tmp_path):
    path = saved(screen(), tmp_path / "a.h5ad")
    with h5py.File(path, "r+") as file:
        file["obs"].attrs["encoding-version"] = "0.1.0"
    with pytest.raises(InputError, match=r"old layout of anndata 0\.7"):
        of_all_groups(path)
    (tmp_path / "a.zarr").mkdir()
    (tmp_path / "a.zarr" / ".zgroup").write_text("{}")
    with pytest.raises(InputError, match="is a zarr folder"):
        of_all_groups(tmp_path / "a.zarr")


@pytest.mark.parametrize(
    ("flags", "query"),
    [
        (["pass_filter=full"], "pass_filter == 'full'"),
        (["pass_filter=full", "singlet=True"], "pass_filter == 'full' and singlet"),
        (["plate=P1", "plate=P3"], "plate != 'P2'"),
        (["drug=SIM-A"], "drug != 'SIM-B'"),
        (["drugname_drugconc=0.05"], "uM <= 0.05"),
        (["drugname_drugconc=5 µM", "drugname_drugconc=0,5"], "uM != 0.05"),
    ],
)
def test_where_gives_the_priors_of_the_cells_that_it_keeps(cli, work, tahoe, flags, query):
    ran = cli(
        "prior", saved(tahoe, work / "a.h5ad"), "--output", "p.csv", *POOLED, *(f"--where={flag}" for flag in flags)
    )
    kept = tahoe[tahoe.obs.eval(query)]
    found = pd.read_csv("p.csv").pivot_table("delta", "drug", "gene")
    np.testing.assert_allclose(found, expected(kept), atol=1e-10)
    assert sum(int(line.split()[2]) for line in ran.err.splitlines() if " whose " in line) == len(tahoe) - len(kept)


@pytest.mark.parametrize(
    ("flag", "message"),
    [
        ("pass_filter=Full", "pass_filter: no cell has the value “Full”. Its values are: full and minimal."),
        ("passfilter=full", "obs has no such column"),
        ("pass_filter!=minimal", "takes COLUMN=VALUE"),
        ("pass_filter", "takes COLUMN=VALUE"),
        ("drugname_drugconc=50", "0 uM, 0.05 uM, 0.5 uM and 5 uM"),
        ("uM=5", "leaves no vehicle cells. If it is the dose, name it with --dose-column"),
    ],
)
def test_a_condition_that_cannot_be_meant_is_refused(cli, work, tahoe, flag, message):
    ran = cli("prior", saved(tahoe, work / "a.h5ad"), "--output", "p.csv", "--where", flag)
    assert ran.code == 2 and message in ran.err


def test_tahoes_dose_is_chosen_by_its_number(tmp_path, tahoe):
    path = saved(tahoe, tmp_path / "a.h5ad")
    with pytest.raises(InputError, match=r"SIM-A has cells at 0\.05, 0\.5 and 5"):
        of_all_groups(path)
    assert "whatever their pass_filter" in of_all_groups(path, dose_column="drugname_drugconc").notices[0]
    priors = of_all_groups(path, dose_column="drugname_drugconc", where={"pass_filter": "full"})
    priors.write(tmp_path / "p.csv")
    right = expected(tahoe[tahoe.obs.eval("pass_filter == 'full' and uM <= 0.05")]).loc["SIM-A"]
    for source, dose in ((priors, 0.05), (priors.table(), "0.05 uM"), (tmp_path / "p.csv", "[('SIM-A ', 0.05, 'uM')]")):
        np.testing.assert_allclose(added(source, GENES, dose=dose).var["prior_delta"], right)
    with pytest.raises(InputError, match=r"Choose a dose of 0\.05 uM, 0\.5 uM or 5 uM"):
        added(priors, GENES, dose="0.05 nM")
    shown = arrange(read_priors(Source.from_path(tmp_path / "p.csv")), "p.csv")
    assert list(shown.priors["SIM-A"]) == ["0.05 uM", "0.5 uM", "5 uM"]


def test_a_number_never_stands_for_two_doses():
    with pytest.raises(InputError, match="could be 5 nM or 5 uM"):
        doses.matching(["5 nM", "5 uM"], 5)
    assert doses.matching(["[('SIM-A', 5.0, 'uM'), ('SIM-B', 1.0, 'uM')]", "1,000 nM", "1 uM"], 1) == ["1 uM"]
    assert doses.matching(["[(\"SIM-5'-A (1)\", 5e-05, 'uM')]"], 0.00005)


@pytest.mark.parametrize("missing", [None, "nan", "NA", "<NA>", ""])
@pytest.mark.parametrize("column", ["drug", "cell_line", "plate"])
def test_a_missing_label_is_no_group(tmp_path, column, missing):
    cells = screen()
    cells.obs.loc[cells.obs_names[:60], column] = missing
    priors = of_all_groups(saved(cells, tmp_path / "a.h5ad"))
    assert_priors(priors, expected(cells[60:]))
    assert "Left out 60 cells with a missing label." in priors.notices


def test_a_vehicle_may_be_spelt_like_a_missing_value(tmp_path):
    cells = screen()
    right = expected(cells)
    cells.obs["drug"] = cells.obs["drug"].replace(VEHICLE, "-")
    assert_priors(of_all_groups(saved(cells, tmp_path / "a.h5ad"), vehicle="-"), right)


def test_ensembl_versions_do_not_part_a_gene_from_itself(tmp_path):
    cells, versioned = screen(genes=IDS), [f"{gene}.{n + 1}" for n, gene in enumerate(IDS)]
    second = cells[150:, ::-1].copy()
    second.var_names = versioned[::-1]
    priors = of_all_groups([saved(cells[:150], tmp_path / "a.h5ad"), saved(second, tmp_path / "b.h5ad")])
    assert_priors(priors, expected(cells))
    np.testing.assert_allclose(added(priors, versioned).var["prior_delta"], expected(cells).loc["SIM-A"])


def test_only_a_version_is_passed_over_and_only_where_it_is_plain():
    prior = pd.DataFrame({"drug": "SIM-A", "gene": [f"{IDS[0]}.1", f"{IDS[0]}.2", f"{IDS[1]}.1", "SIMG.1"]})
    prior = prior.assign(delta=[1, 2, 3, 4], scale=SCALE)
    genes = [f"{IDS[0]}.2", f"{IDS[0]}.3", f"{IDS[1]}.7", f"{IDS[1]}.7_PAR_Y", "SIMG.2"]
    assert added(prior, genes).var["prior_delta"].fillna(0).tolist() == [2, 0, 3, 0, 0]


def test_the_case_of_versioned_ids_matches_every_gene(shared, tmp_path):
    case = shutil.copytree(shared / "cases" / "ensembl-versions", tmp_path / "case")
    tissue = anndata.read_h5ad(case / "ver.h5ad")
    tissue.X = normalised(tissue).to_numpy()
    result = add_prior(tissue, build_priors(case / "a.h5ad"), "A", cells=tissue.obs_names, scale=SCALE)
    assert result.var["prior_delta"].count() == 50


def test_passing_over_most_of_a_priors_genes_is_said():
    prior = pd.DataFrame({"drug": "SIM-A", "gene": GENES, "delta": 1.0, "scale": SCALE})
    with pytest.warns(UserWarning, match="Only 2 of the prior's 6 genes.*var_names in upper case would match 6"):
        result = added(prior, [*GENES[:2], *(gene.title() for gene in GENES[2:])])
    assert (result.uns["prior"]["genes"], result.uns["prior"]["genes_matched"]) == (6, 2)
    tissue = made([[0.5] * 6], {}, IDS)
    tissue.var["symbol"] = GENES
    with pytest.raises(InputError, match=r"var\['symbol'\] would match 6"):
        add_prior(tissue, prior, "SIM-A", cells=[True], scale=SCALE)
    with warnings.catch_warnings(action="error"):
        added(prior, GENES[:3])
