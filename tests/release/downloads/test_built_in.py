import pytest

from gaia_core import open_release, verify
from gaia_core.audit.ledger import tally
from gaia_core.built_in.example import example_files
from gaia_core.features import TABLES
from gaia_core.paths import DATA
from gaia_core.tissue.alignment import alignment, step_means
from tests.support import edited, set_cell

VALUES = {
    "cohort.pearson": 0.649918,
    "cohort.spearman": 0.594103,
    "cohort.mae": 10.245455,
    "prior.pearson": 0.464914,
    "prior.spearman": 0.460234,
    "prior.mae": 11.260272,
    "cell_line.pearson": -0.013646,
    "crc.panel_auc": 0.866667,
    "crc.auc": 0.8,
    "crc.exact_p": 29 / 462,
    "crc.best_step": 4,
    "cscc.auc": 0.777778,
    "cscc.exact_p": 61 / 924,
}


def test_published_gives_its_known_values_and_statuses(published):
    ledger = verify(published)
    assert {id: ledger[id].value for id in VALUES} == pytest.approx(VALUES, abs=1e-6)
    assert tally(ledger) == {"reproduced": 9, "consistent": 5, "unavailable": 5}
    consistent = {claim.id for claim in ledger.values() if claim.status == "consistent"}
    assert consistent == {"crc.auc", "crc.exact_p", "cscc.auc", "cscc.exact_p", "crc.panel_auc"}
    assert [id for id, check in ledger.checks.items() if check.status != "gap"] == ["scores.match_formulas"]
    assert ledger.checks["scores.match_formulas"].status == "pass"


def test_published_cosines_and_other_scores(published):
    expected = [-0.1062, 0.2343, 0.2816, 0.3044, 0.1771, 0.0778, 0.0104, -0.0452]
    assert step_means(alignment(published).cosines) == pytest.approx(expected, abs=5e-5)
    assert verify(published)["cscc.other_score.exact_p"].value == pytest.approx(4 / 924)
    assert verify(published)["crc.other_score.exact_p"].value == pytest.approx(29 / 462)
    assert verify(published)["crc_panel.score.exact_p"].value == pytest.approx(12 / 462)


def test_published_keeps_its_gaps(published):
    tables = published.tables
    records, cohort = tables["cohort_trial_evidence"], tables["cohort_orr"].set_index("target_id")
    assert (len(records), (records["source_url"] != "").sum(), records["target_id"].nunique()) == (56, 55, 37)
    assert cohort["evaluable_n"].count() == 39
    assert "1.3% (n = 156). It is now 10.5%" in cohort["note"]["crc::oxaliplatin"]
    assert not {"slide_id", "gsm", "fovs"} & set(tables["patient_sample_provenance"])
    assert set(tables["patient_sample_provenance"]["study_basis"]) == {"inferred"}
    assert len(tables["biology_benchmark"]) == 630
    assert not {"ko_delta", "ko_pass", "oe_expected"} & set(tables["biology_benchmark"])


def test_changing_one_cell_changes_the_outcome(published):
    ledger = verify(edited(published, "cohort_orr", set_cell(0, "predicted_orr_pct", "90")))
    assert (ledger["cohort.pearson"].status, ledger["prior.pearson"].status) == ("differs", "reproduced")


def test_published_earlier(mirror):
    claim = verify(open_release("published-earlier"))["cohort.pearson"]
    assert (round(claim.value, 3), claim.n, claim.status) == (0.511, 63, "reproduced")


def test_the_example_is_what_its_generator_writes():
    assert {file.name: file.read_bytes() for file in (DATA / "example").iterdir()} == example_files()


def test_the_example_is_complete_and_passes_every_check(example):
    ledger, tables = verify(example), example.tables
    assert set(TABLES) - set(tables) == {"tissue_regions", "tissue_cells"}  # which real releases have
    assert tally(ledger) == {"computed": 19}
    assert {check.status for check in ledger.checks.values()} == {"pass"}
    sizes = {"cohort.mae": 44, "crc.auc": 11, "cscc.auc": 12, "biology.ko_pass_rate": 289, "biology.oe_pass_rate": 281}
    assert {id: ledger[id].n for id in sizes} == sizes
    assert ledger["biology.ko_all_decreased"].n == 173
    assert tables["biology_benchmark"]["kind"].value_counts().to_dict() == {"ligand": 183, "regional": 106}
    assert (len(tables["cohort_trial_evidence"]), tables["cohort_trial_evidence"]["evaluable_n"].hasnans) == (63, True)


def test_the_example_is_plainly_fictional(example):
    named = [
        "target_id",
        "drug",
        "source_id",
        "patient_id",
        "sample_id",
        "slide_id",
        "gsm",
        "study",
        "row_id",
        "series",
    ]
    for frame in example.tables.values():
        assert (frame["simulated"] == 1).all()
        assert all(value.startswith("SIM-") for value in frame.filter(named).to_numpy().ravel() if value)
