"""The randomised trial, against values from R's survival 3.8."""

import pandas as pd
import pytest

from gaia_core import open_release, stress, study, verify
from gaia_core.metrics.outcomes import SURVIVAL
from gaia_core.release.downloads import pins
from gaia_core.release.folder import read_path
from gaia_core.release.writer import write_release
from gaia_core.studies import benefit
from gaia_core.studies.curves import Curves
from gaia_core.studies.forest import forest_of
from gaia_core.studies.ids import figure_of

OURS = {  # n, and the hazard ratios of progression-free and of overall survival
    ("oak", 10): (251, 0.7265, 0.6949),
    ("oak", 16): (158, 0.6524, 0.6355),
    ("oak", 20): (105, 0.6116, 0.6533),
    ("poplar", 10): (96, 0.6755, 0.5932),
    ("poplar", 16): (63, 0.5727, 0.5563),
    ("poplar", 20): (42, 0.5811, 0.5078),
}


def near(*values):
    return pytest.approx(values, abs=5e-5)


@pytest.fixture(scope="module")
def oak(mirror):
    return open_release("oak")


@pytest.fixture(scope="module")
def ledger(oak):
    return verify(oak)


def curves_of(ledger, id):
    return Curves(ledger, figure_of(ledger.release, id))


def test_the_studies_have_the_papers_patients(oak):
    sizes = {item.name: len(oak.rows(item.table)) for item in oak.manifest.studies}
    assert sizes == {"oak_pfs": 583, "oak_os": 583, "poplar_pfs": 211, "poplar_os": 211}


@pytest.mark.parametrize(("trial", "cut"), OURS)
def test_the_treatments_hazard_ratio_above_each_threshold(ledger, trial, cut):
    progression, death = (ledger[f"{trial}_{end}.btmb_{cut}.treatment_hr_high"] for end in ("pfs", "os"))
    assert (progression.n, progression.value, death.value) == near(*OURS[trial, cut])


def test_eleven_reported_figures_reproduce_and_one_differs(ledger):
    reported = [claim for claim in ledger.values() if claim.figure]
    assert sorted(claim.status for claim in reported) == ["differs", *["reproduced"] * 11]
    assert ledger["poplar_pfs.btmb_10.treatment_hr_high"].status == "differs"
    assert all("as quoted in a review" in claim.qualification and "BFAST" in claim.qualification for claim in reported)
    assert "review" not in ledger["oak_pfs.btmb_16.interaction_hr"].qualification


@pytest.mark.parametrize(
    ("statistic", "expected"),
    [
        ("treatment_hr_high", (158, 0.6524, 0.4650, 0.9154)),
        ("treatment_hr_low", (425, 0.9782, 0.7996, 1.1966)),
        ("interaction_hr", (583, 0.6620, 0.4501, 0.9737)),
    ],
)
def test_intervals(oak, ledger, statistic, expected):
    tests = stress(oak, f"oak_pfs.btmb_16.{statistic}")
    assert (tests.claim.n, tests.value, *tests.interval) == near(*expected)


def test_the_score_picks_out_benefit_in_progression_and_not_in_survival(oak, ledger):
    progression, death = (stress(oak, f"oak_{end}.btmb_16.interaction_hr") for end in ("pfs", "os"))
    assert (progression.p, death.value, death.p) == near(0.0361, 0.9316, 0.7465)
    first, second = (benefit.sentences(ledger, tests.claim.declared.of)[0] for tests in (progression, death))
    assert first.startswith("bTMB ≥ 16 marks patients who gain more from Atezolizumab")
    assert second.startswith("bTMB ≥ 16 is not shown to mark")
    assert "not proportional" in progression.claim.detail
    assert "not proportional" not in death.claim.detail


def test_adjustment(oak):
    tests = stress(oak, "oak_os.btmb_16.hr_per_sd")
    assert (tests.value, tests.adjusted.value, *tests.adjusted.interval) == near(1.0509, 0.9404, 0.8539, 1.0357)
    assert (tests.adjusted.n, tests.adjusted.covariates) == (582, ("ECOGGR", "HIST", "blSLD"))


def test_a_subgroup_is_named_with_its_column_and_no_patient_is_counted_twice(oak, ledger):
    tests = stress(oak, next(iter(ledger)))
    assert "It beats chance, but is not shown to beat chance without the 376 patients whose sex is M" in (
        tests.verdict.sentence
    )
    assert any("the 383 patients whose ECOG status is 1" in tests.influence(by).sentence for by in tests.groups)
    assert ledger.checks["study.complete_rows"].detail.startswith("All 1,588 rows of the four studies")


def test_thresholds_of_one_column_are_neither_rivals_nor_copies(ledger):
    claim = ledger["oak_pfs.btmb_16.c_index"]
    assert (claim.data.rivals, "other way" in claim.detail) == ((), False)
    assert not ledger["oak_pfs.btmb_10.hr_high"].data.rivals
    assert ledger.checks["study.distinct_rows"].status == "pass"
    assert [id for id in ledger if id.startswith("oak_os") and id.endswith("c_index")] == ["oak_os.btmb_16.c_index"]


def test_the_whole_trials_curves(mirror):
    path = pins.pinned("oak")["supplement"].under(mirror)
    rows = pd.read_excel(path, "OAK_Clinical_Data")[["BAGE", "OS", "OS.CNSR", "TRT01P"]]
    rows["died"] = 1 - rows.pop("OS.CNSR")
    release = study(rows, scores="BAGE", time="OS", event="died", arm="TRT01P", control="Docetaxel")
    everyone, nobody = benefit.benefit_of(curves_of(verify(release), "study.bage.c_index"), SURVIVAL, 0).sides
    assert (everyone.effect.n, everyone.effect.value, nobody.effect.n) == near(850, 0.7286, 0)
    assert [curve.median_text for curve in everyone.survival.curves] == [
        "13.77 (11.66 to 15.67)",
        "9.626 (8.608 to 11.17)",
    ]
    assert [curve.at_risk[0] for curve in everyone.survival.curves] == [425, 425]
    assert not everyone.effect.remark


def test_the_effect_across_thresholds_passes_through_the_claims(ledger):
    rows = benefit.across_thresholds(curves_of(ledger, "oak_pfs.btmb_16.c_index"), SURVIVAL)
    declared = rows[rows["is_declared"] & rows["meet"]]
    assert tuple(declared["value"]) == near(0.7265, 0.6524, 0.6116)
    assert set(rows.groupby("threshold")["n"].sum()) == {583}


def test_a_forest_of_ratios_prints_its_values_and_their_heterogeneity(oak, ledger):
    forest = forest_of(ledger, figure_of(oak, "oak_pfs.btmb_16.treatment_hr_high"), "HIST")
    assert (forest.by, sum(row.n for row in forest.subgroups)) == ("histology", 158)
    assert (forest.pooled.text, forest.totals[1].name) == ("0.652 (0.465 to 0.915)", "Inverse-variance mean")
    assert "Cochran's Q" in forest.notes[0]


def test_it_opens_from_a_folder_with_the_same_figures(oak, ledger, tmp_path):
    write_release(oak, tmp_path / "oak")
    stored = verify(read_path(tmp_path / "oak"))
    assert stored.release.manifest.studies == oak.manifest.studies
    assert all(stored[id].value == pytest.approx(ledger[id].value) for id in oak.manifest.reported)


def test_no_two_listed_figures_have_one_title(ledger):
    titles = [claim.title for claim in ledger.values()]
    assert len(set(titles)) == len(titles)
