"""The `measured` release against values that were worked out apart from this code."""

import numpy as np
import pandas as pd
import pytest

from gaia_core import InputError, open_release, trace, verify
from gaia_core.audit.stress.alternatives import reference
from gaia_core.biology import gene_tests
from gaia_core.biology.findings import findings
from gaia_core.biology.gene_tests import wrong_pathway_rate
from gaia_core.biology.measured.experiments import counterparts
from gaia_core.biology.results import results
from gaia_core.release.downloads import pins

pytestmark = pytest.mark.slow

EXPERIMENTS = {  # edit, pathway, score, genes decreased, genes observed, rank
    "poziotinib-AU565": ("ko", "EGFR", -145.27, 29, 91, 2),
    "poziotinib-NCI-H1781": ("ko", "EGFR", -235.44, 34, 91, 2),
    "poziotinib-OE19": ("ko", "EGFR", -341.58, 34, 91, 2),
    "letrozole-responders": ("ko", "Estrogen", -194.45, 72, 99, 1),
    "letrozole-non-responders": ("ko", "Estrogen", -91.79, 67, 99, 2),
    "enzalutamide": ("ko", "Androgen", -355.66, 80, 99, 1),
    "HIF1A": ("ko", "Hypoxia", -446.46, 84, 98, 1),
    "EPAS1": ("ko", "Hypoxia", 512.79, 12, 97, 14),
    "hypoxia": ("oe", "Hypoxia", 907.89, 19, 98, 1),
    "DHT-T47D": ("oe", "Androgen", 182.74, 19, 69, 1),
    "DHT-ZR75": ("oe", "Androgen", 186.61, 17, 71, 1),
}
LIGANDS = {
    "JAK-STAT": "IFN1 374.90, IFNG 264.37, IFNL 389.58, IL2 4.13, IL4 -19.62, IL6 17.04, IL10 -15.90, IL15 18.01, "
    "IL21 28.09, IL22 8.42, LIF 22.30, OSM 40.21",
    "TGFb": "TGFB1 46.64, TGFB3 8.65",
    "TNFa": "TNFA 212.33, LTA 59.72",
    "EGFR": "EGF 28.76",
    "VEGF": "VEGFA 4.38",
    "WNT": "WNT3A 1.40",
}
LIGAND_SCORES = {
    ligand: (pathway, float(score))
    for pathway, listed in LIGANDS.items()
    for ligand, score in map(str.split, listed.split(", "))
}


@pytest.fixture(scope="module")
def rows(measured):
    return gene_tests.gene_test_rows(measured).merge(results(measured)).set_index("row_id")


@pytest.mark.parametrize("id", EXPERIMENTS)
def test_each_experiment_has_its_score_counts_and_rank(rows, id):
    row = rows.loc[id]
    score = round(row[f"{row['edit']}_delta"], 2)
    assert score == round(row["score"], 2)
    result = row["edit"], row["receiver_readout"], score, row["genes_decreased"], row["genes_observed"], row["rank"]
    assert result == EXPERIMENTS[id]


def test_each_ligand_has_its_score(rows):
    ligands = rows.drop(list(EXPERIMENTS))
    assert {id: (row["receiver_readout"], round(row["oe_delta"], 2)) for id, row in ligands.iterrows()} == LIGAND_SCORES


def test_the_ledger_counts_losses_and_gains_and_sets_none_against_gaia(measured):
    ledger = verify(measured)
    claims = [ledger[f"biology.{name}"] for name in ("ko_pass_rate", "oe_pass_rate", "ko_all_decreased")]
    assert [(claim.value, claim.n) for claim in claims] == [(7 / 8, 8), (20 / 22, 22), (0, 8)]
    assert ledger["biology.ko_median_decreased"].value == pytest.approx(0.525197, abs=5e-7)
    assert {(claim.status, claim.reported) for claim in claims} == {("computed", None)}
    assert "fail" not in {check.status for check in ledger.checks.values()}


def test_only_il2_passes_by_a_shift(rows):
    others = rows.loc[rows["reading"] != "beyond_shift", "reading"].to_dict()
    assert others == {"EPAS1": "fails", "IL4": "fails", "IL10": "fails", "IL2": "shift"}
    assert round(rows.loc["IL2", "score_without_shift"], 2) == -1.71
    assert rows.loc["IL2", "percentile"] == pytest.approx(42, abs=3)


def test_a_sign_is_easy_to_pass(measured):
    assert wrong_pathway_rate(measured, ids=list(LIGAND_SCORES)).text == "145 of 247 pairings (59%)"
    ledger = verify(measured)
    assert "A wrong pathway passes 49% of the time (51 of 104" in ledger["biology.ko_pass_rate"].qualification
    assert "A wrong pathway passes 58% of the time (166 of 286" in ledger["biology.oe_pass_rate"].qualification


def test_verify_gives_no_pass_rate_without_that_of_a_wrong_pathway(mirror, cli):
    line = next(line for line in cli("verify", "measured").out.splitlines() if "ko_pass_rate" in line)
    assert "87.5%" in line and "A wrong pathway passes 49%" in line


def test_z_is_its_formula(measured):
    tables = measured.tables
    deltas = tables["biology_gene_deltas"].query("row_id == 'EPAS1'")
    changes = pd.Series(deltas["delta"].to_numpy(), deltas["gene"].str.upper())
    result = gene_tests.gene_tests(measured).test("EPAS1", "ko").pathways.frame().set_index("pathway")["z"]
    for pathway, listed in tables["biology_pathway_weights"].groupby("pathway"):
        weights = listed.set_index(listed["gene"].str.upper())["weight"].reindex(changes.index).dropna()
        outside = changes.drop(weights.index)
        z = weights @ (changes[weights.index] - outside.mean()) / (outside.std() * np.sqrt(weights @ weights))
        assert result[pathway] == pytest.approx(-z)


def test_the_findings_are_made_from_the_rows(measured):
    text = " ".join(finding.text for finding in findings(measured))
    for part in (
        "7 of 8 losses and 20 of 22 gains",
        "none of the 8 losses",
        "52.5%",
        "IL2 passes largely because",
        "4.13 is −1.71",
        "145 of 247",
        "49% of the time for 8 losses and 58% of the time for 22 gains",
        "57 of its 100 weights are negative",
        "0 of 30 fell in IFNG",
    ):
        assert part in text


def test_each_row_says_what_was_done_and_links_to_its_source(measured):
    statements = measured.tables["biology_benchmark"]
    assert (statements["what_was_done"] != "").all()
    assert statements["references"].str.contains(r"https://github\.com/.+/blob/[0-9a-f]{40}/").all()
    steps = trace(measured, "EPAS1")[0].steps
    assert "Loss: fail" in {step.label for step in steps}
    assert not [step for step in steps if "OE" in step.label or "Gain" in step.label]


def test_the_ligands_cover_13_of_the_18_published_modules(published):
    modules = published.tables["biology_benchmark"].drop_duplicates("sender_program")
    linked = [counterparts(row.ligands, row.receiver_readout) for row in modules.itertuples()]
    assert (sum(map(bool, linked)), len(linked)) == (13, 18)
    assert {result.id for experiments in linked for result in experiments} == set(LIGAND_SCORES)


def test_it_is_built_once_and_again_if_that_copy_is_damaged(mirror, tmp_path, monkeypatch):
    monkeypatch.setenv("GAIA_CACHE", str(tmp_path))
    calls = []
    built = open_release("measured", progress=lambda *done: calls.append(done)).tables["biology_gene_deltas"]
    assert calls[-1] == (12, 12)
    (kept,) = (tmp_path / "built").iterdir()
    written = kept.stat().st_mtime_ns
    pd.testing.assert_frame_equal(open_release("measured").tables["biology_gene_deltas"], built, check_dtype=False)
    assert kept.stat().st_mtime_ns == written
    data = bytearray(kept.read_bytes())
    data[-len(data) // 4] ^= 0xFF
    kept.write_bytes(data)
    pd.testing.assert_frame_equal(open_release("measured").tables["biology_gene_deltas"], built, check_dtype=False)


def test_a_file_that_cannot_be_had_costs_only_its_rows(mirror, tmp_path, monkeypatch):
    monkeypatch.setenv("GAIA_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("GAIA_MIRROR", str(tmp_path))
    with pytest.raises(InputError, match="gaia-explorer fetch measured"):
        open_release("measured")
    for file in (pins.pinned("measured")["epas1"], pins.pinned("measured-progeny")["weights"]):
        file.under(tmp_path).parent.mkdir(parents=True)
        file.under(tmp_path).symlink_to(file.under(mirror))
    with pytest.warns(match="incomplete"):
        release = open_release("measured")
    assert release.tables["biology_benchmark"]["row_id"].tolist() == ["EPAS1"]
    assert "CytoSig.tsv.gz could not be had" in release.notices[0]
    assert not (tmp_path / "cache" / "built").exists()


def test_only_its_own_four_figures_are_listed_and_none_speaks_of_a_model(measured):
    ledger = verify(measured)
    assert [id.partition(".")[0] for id in ledger] == ["biology"] * 4
    assert not [claim for claim in ledger.values() if "KO" in f"{claim.title} {claim.declared.formula}"]
    assert set(ledger["biology.ko_pass_rate"].left_out["reason"]) == {"This experiment is not a loss."}


def test_a_pass_rate_is_set_against_wrong_pathways(measured):
    claim = verify(measured)["biology.oe_pass_rate"]
    assert reference(claim.statistic, claim.data) == (
        166 / (22 * 13),
        "wrong pathway",
    )


@pytest.mark.parametrize(
    "command", ["verify measured", "trace IL2 --release measured", "stress biology.ko_pass_rate --release measured"]
)
def test_each_command_marks_it_as_experiments(measured, cli, command):
    said = cli(*command.split()).out
    assert "measured (experiments)" in said and "KO" not in said and "Always answering" not in said


def test_the_report_marks_it_as_experiments(measured, cli, tmp_path):
    assert cli("report", "measured", "--output", tmp_path / "report.html").code == 0
    html = (tmp_path / "report.html").read_text("utf-8")
    assert "no model’s predictions" in html and "Pass rate of measured losses" in html and "cohort.pearson" not in html


def test_a_lineage_says_what_is_computed_and_ends_in_the_reading(measured):
    steps = {step.label: step.basis for step in trace(measured, "IL2")[0].steps}
    assert steps["Gain: changes of 4,881 genes"] == steps["CytoSig.tsv.gz"] == "stated"
    assert steps["Gain delta 4.127"] == steps["Gene counts"] == steps["Reading: only a shift"] == "computed"


def test_the_manual_runs(mirror, manual):
    names, printed = manual("biology.md")
    assert (names["result"].reading, names["result"].rank) == ("beyond_shift", 1)
    assert names["result"].score == pytest.approx(-446.46, abs=0.005)
    assert printed[0].startswith("Beyond a shift.") and "4 computed" in printed[2]
