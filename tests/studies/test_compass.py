"""The real study, against values from scikit-learn, SciPy, and R's pROC and survival."""

import json
from collections import Counter

import pytest

from gaia_core import open_release, rank, stress, verify
from gaia_core.audit.stress.within import within
from gaia_core.release.writer import write_release
from gaia_core.studies.forest import forest_of
from gaia_core.studies.ids import figure_of

SCORES = ("compass_pft", "gep", "tide")
VALUES = {
    "auc": (0.705349, 0.627865, 0.538226),
    "average_precision": (0.543898, 0.420014, 0.357278),
    "brier": (0.227068, 0.256137, 0.246428),
    "sensitivity": (0.5, 0.696532, 0.494220),
    "specificity": (0.828463, 0.486658, 0.576874),
}


@pytest.fixture(scope="module")
def ledger(compass):
    return verify(compass)


def test_the_study_is_whole(compass, ledger):
    (study,), claim = compass.manifest.studies, ledger["ici.compass_pft.auc"]
    assert (study.name, len(study.scores), study.scores[0].name) == ("ici", 26, "compass_pft")
    assert (claim.n, claim.rows["response_label"].sum(), claim.rows["cohort"].nunique()) == (1133, 346, 16)
    assert "mixes 16 fitted models. Survival is from IMVigor210 alone." in claim.qualification
    assert not ledger["ici.compass_pft.auc@cohort:Allen"].qualification


def test_all_2080_reported_figures_reproduce(ledger):
    assert Counter(claim.status for claim in ledger.values() if claim.figure) == {"reproduced": 2080}
    assert all(id.startswith("ici.") for id in ledger)


@pytest.mark.slow
def test_a_changed_score_makes_only_its_own_figures_differ(compass, tmp_path):
    write_release(compass, tmp_path / "copy")
    rows = compass.tables["study_ici"]
    rows.loc[rows["cohort"] == "Allen", "tide"] = 1 - rows["tide"]
    rows.to_csv(tmp_path / "copy" / "study_ici.csv", index=False)
    differing = {id for id, claim in verify(open_release(tmp_path / "copy")).items() if claim.status == "differs"}
    assert differing == {f"ici.tide.{name}@cohort:Allen" for name in ("auc", "pr_auc", "f1", "accuracy", "mcc")}


@pytest.mark.parametrize("name", VALUES)
def test_pooled_values(ledger, name):
    assert [ledger[f"ici.{score}.{name}"].value for score in SCORES] == pytest.approx(VALUES[name], abs=1e-6)


def test_the_response_rate_alone(compass):
    remarks = {name: value for name, value, _ in stress(compass, "ici.compass_pft.brier").remarks}
    assert remarks["response_rate"] == pytest.approx(0.212125, abs=1e-6)


def test_survival(ledger):
    claim = ledger["ici.compass_pft.c_index"]
    assert (claim.n, claim.rows["censOS"].sum()) == (298, 189)
    assert [claim.value, ledger["ici.tide.c_index"].value] == pytest.approx([0.596991, 0.495520], abs=1e-6)
    assert ledger["ici.compass_pft.logrank_p"].value == pytest.approx(4.790e-07, rel=1e-3)
    assert ledger["ici.tide.logrank_p"].value == pytest.approx(0.355989, abs=1e-6)


@pytest.mark.slow
def test_within_cohort(ledger):
    claims = [ledger[f"ici.{score}.auc"] for score in SCORES]
    values = [within(claim.statistic, claim.data, "cohort").value for claim in claims]
    assert values == pytest.approx([0.715754, 0.609404, 0.520472], abs=1e-6)


def test_the_range_over_cohorts(compass, ledger):
    forest = forest_of(ledger, figure_of(compass, "ici.compass_pft.auc"), "cohort", resample=False)
    assert "from 0.308 (Choueiri, 16 patients) to 0.905 (Allen, 39 patients)" in forest.sentences[0]


@pytest.mark.slow
def test_the_ranking_agrees_with_delong(compass):
    rows = {row.score: row for row in rank(compass).scores}
    for score, ends in zip(SCORES, [(0.6705, 0.7402), (0.5920, 0.6637), (0.5004, 0.5761)], strict=True):
        assert rows[score].interval == pytest.approx(ends, abs=0.005)
    for score, lead, ends in (("gep", 0.0775, (-0.1141, -0.0408)), ("tide", 0.1671, (-0.2194, -0.1149))):
        assert rows[score].difference == pytest.approx(-lead, abs=1e-4)
        assert rows[score].difference_interval == pytest.approx(ends, abs=0.005)
        assert rows[score].is_told_apart
    assert rows["compass_lft"].p > 0.05


@pytest.mark.slow
def test_the_terminal_counts_the_figures_and_json_lists_them(mirror, cli):
    ran = cli("verify", "compass")
    assert (ran.code, "2,080 reproduced" in ran.out, len(ran.out.splitlines()) < 120) == (0, True, True)
    assert (
        sum(claim["status"] == "reproduced" for claim in json.loads(cli("verify", "compass", "--json").out)["claims"])
        == 2080
    )
