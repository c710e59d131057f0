"""The two cohorts with real tissue give the values that R and their authors give."""

import json

import pytest

from gaia_core import open_release, rank, stress, trace, verify
from gaia_core.tissue.regions.values import quantity, regions_of

MHC = "sclc.mhc_class_i_antigen_presentation"


@pytest.fixture(scope="module")
def codex(mirror):
    return open_release("crc-codex")


@pytest.fixture(scope="module")
def sclc(mirror):
    return open_release("sclc-geomx")


def near(*values, digits=4):
    return pytest.approx(values, abs=10**-digits)


def test_a_patients_cells_give_their_score(codex):
    regions, b_cells = regions_of(codex), quantity(codex, "codex", "b_cells")
    assert (regions["patient_id"].nunique(), len(regions), regions["cells"].sum()) == (35, 140, 258_385)
    first = b_cells.regions[b_cells.regions["patient_id"] == "1"].sort_values("fov")
    assert first[["cells", "count"]].to_numpy().T.tolist() == [[1164, 360, 1422, 2670], [117, 1, 3, 10]]
    assert b_cells.means["1"] == pytest.approx(0.027287, abs=1e-6)


def test_codex_figures(codex):
    ledger = verify(codex)
    ids = ("b_cells.c_index", "clr.c_index", "clr.logrank_p")
    assert tuple(ledger[f"codex.{id}"].value for id in ids) == near(0.733333, 0.690476, 0.002030, digits=6)
    b_cells, pattern = stress(codex, "codex.b_cells.hr_per_sd"), stress(codex, "codex.clr.hr")
    assert (b_cells.value, *b_cells.interval) == near(0.3369, 0.1167, 0.9730)
    assert (b_cells.adjusted.value, *b_cells.adjusted.interval) == near(0.5931, 0.1976, 1.7800)
    assert (pattern.value, *pattern.interval) == near(0.1995, 0.0644, 0.6182)
    assert "where the cores were taken" in ledger["codex.b_cells.c_index"].qualification


@pytest.mark.parametrize(
    ("release", "claim", "icc", "one_region", "word"),
    [
        ("crc-codex", "codex.b_cells.c_index", 0.154560, (0.575, 0.487, 0.664), "falls"),
        ("sclc-geomx", f"{MHC}.c_index", 0.702440, (0.569, 0.524, 0.613), "holds"),
    ],
)
@pytest.mark.slow
def test_other_tissue(mirror, cli, release, claim, icc, one_region, word):
    printed = json.loads(cli("stress", claim, "--release", release, "--json").out)
    assert printed["regions"]["icc"] == pytest.approx(icc, abs=1e-6)
    assert tuple(printed["regions"]["one_region"].values()) == pytest.approx(one_region, abs=0.006)
    assert word in next(answer["brief"] for answer in printed["answers"] if answer["id"] == "regions")


def test_each_array_alone(codex):
    slides = stress(codex, "codex.b_cells.c_index").answers["regions"].finding.record["slides"]
    assert {row["slide"]: round(row["value"], 6) for row in slides} == {"A": 0.607143, "B": 0.685714}


def test_a_lung_patient_is_traced_to_gsms_and_back(sclc):
    regions = regions_of(sclc)
    assert (regions["gsm"].nunique(), regions.loc[regions["slide_id"] != "", "slide_id"].nunique()) == (296, 32)
    assert regions.loc[regions["slide_id"] == "", "gsm"].tolist() == ["GSM8140998"]
    steps = trace(sclc, "CAN001")[0].table
    assert (steps["stage"] == "FOV").sum() == 12
    assert [lineage.id for lineage in trace(sclc, "GSM8140840")] == ["CAN002"]
    assert [lineage.id for lineage in trace(sclc, "CAN-001 CAN-002")] == ["CAN001", "CAN002"]


def test_the_lung_cohorts_hazard_ratios(sclc):
    ledger = verify(sclc)
    assert ledger[f"{MHC}.c_index"].value == pytest.approx(0.569010, abs=1e-6)
    assert [ledger[id].status for id in sclc.manifest.reported] == ["reproduced"] * 8
    scores = rank(sclc, statistic="hr").scores
    assert (len(scores), sum(row.p < 0.05 for row in scores)) == (106, 9)
    assert min(row.p_adjusted for row in scores) == pytest.approx(0.490, abs=5e-4)


@pytest.mark.parametrize("name", ["crc-codex", "sclc-geomx"])
@pytest.mark.slow
def test_an_export_reopens_whole(mirror, cli, tmp_path, name):
    assert cli("export", name, "--output", tmp_path / "copy").code == 0
    built, reopened = open_release(name), open_release(tmp_path / "copy")
    assert regions_of(reopened).to_dict("list") == regions_of(built).to_dict("list")
    first = next(iter(verify(built)))
    assert verify(reopened)[first].value == verify(built)[first].value
