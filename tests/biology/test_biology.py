import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from gaia_core import verify
from gaia_core.biology import genes
from gaia_core.biology.audit import gene_audit
from gaia_core.biology.browse import Filter, Statements
from gaia_core.biology.findings import findings
from gaia_core.biology.gene_tests import gene_tests
from gaia_core.biology.results import results
from gaia_core.biology.shift import FAILS, HIDDEN, audit_shift, reading_in, reading_of
from tests.support import release_of

HEAD = "row_id,kind,tissue,sender_program,receiver_readout,ko_expected"


def outcomes(extra, *rows, edit="ko", **tables):
    text = "\n".join([HEAD + extra, *(f"r{n},ligand,t,s,EGFR,{row}" for n, row in enumerate(rows))])
    return results(release_of(biology_benchmark=text, **tables))[f"{edit}_outcome"].tolist()


def test_a_row_passes_by_direction_and_zero_does_not_pass():
    rows = "decrease,-1", "decrease,1", "increase,1", "decrease,0", "decrease,"
    assert outcomes(",ko_delta", *rows) == ["pass", "fail", "pass", "fail", "no result"]


def test_an_empty_oe_cell_is_not_applicable_and_no_column_is_no_result():
    assert outcomes(",oe_expected,oe_delta", "decrease,,1", "decrease,increase,1", edit="oe") == [
        "not applicable",
        "pass",
    ]
    assert outcomes(",oe_delta", "decrease,1", edit="oe") == ["no result"]


def test_stored_passes_alone_are_only_consistent():
    toml = '[reported]\n"biology.ko_pass_rate" = { value = "1/2" }'
    release = release_of(
        toml=toml, biology_benchmark=f"{HEAD},ko_pass\na,ligand,t,s,p,down,yes\nb,ligand,t,s,p,down,no"
    )
    assert verify(release)["biology.ko_pass_rate"].status == "consistent"


@pytest.fixture(scope="module")
def progeny(shared):
    return pd.read_csv(shared / "formats" / "progeny_top100.csv")


def planted(progeny, shift, effect, background=500, header=None):
    """One EGFR row in which every gene moves by `shift`, and each pathway gene by `effect` × its weight."""
    rng, own = np.random.default_rng(0), progeny[progeny["pathway"] == "EGFR"].iloc[3:]
    weights = np.r_[own["weight"], np.zeros(background)]
    names = [*own["gene"].str.lower(), *(f"other{n}" for n in range(background))]
    deltas = pd.DataFrame(
        {"row_id": "r", "edit": "KO", "gene": names, "delta": rng.normal(shift + effect * weights, 0.02)}
    )
    statement = f"{HEAD}\nr,ligand,t,s,EGFR,decrease"
    release = release_of(
        biology_benchmark=statement, biology_gene_deltas=deltas, weights=progeny.rename(columns=header or {})
    )
    return release, weights, deltas["delta"].to_numpy()


@pytest.mark.parametrize("header", [None, {"pathway": "source", "gene": "target"}])
def test_a_row_is_scored_from_its_genes_with_real_weights(progeny, header):
    release, weights, deltas = planted(progeny, 0, -0.01, header=header)
    row, counts = results(release).iloc[0], gene_audit(release).rows.iloc[0]
    assert (row["ko_delta"], row["ko_outcome"]) == (pytest.approx(weights @ deltas), "pass")
    assert (counts["genes_observed"], counts["genes_decreased"]) == (97, np.sum(deltas[:97] < 0))
    assert len(genes.unmeasured_genes(release, "r", genes.gene_rows(release))) == 3


def audit_of(release):
    return gene_tests(release).test("r", "ko")


def test_the_audit_tells_a_global_shift_from_a_pathway_effect(progeny):
    down = -np.sign(progeny.query("pathway == 'EGFR'")["weight"].sum())
    shift, real = (audit_of(planted(progeny, *how)[0]).shift for how in ((0.2 * down, 0), (0, -0.02)))
    assert shift.signed_score > 0 and real.signed_score > 0
    assert abs(shift.background.adjusted_score) < 3 * shift.background.random_scores.std() < shift.signed_score
    assert real.background.adjusted_score > 0.95 * real.signed_score
    assert 2.5 < shift.background.percentile < 97.5 < real.background.percentile
    assert real.as_predicted > max(shift.as_predicted, 0.95 * real.genes)


def test_an_exact_shift_does_not_survive_through_rounding():
    found = audit_shift(np.full(32, -0.1), np.r_[0.3, 0.7, [np.nan] * 30], -1)
    assert (found.background.adjusted_score, found.background.percentile) == (0, 50)
    assert reading_of(found).id == "shift"


def test_no_pure_shift_goes_beyond_a_shift_and_few_hide_anything():
    rng, weights = np.random.default_rng(1), np.r_[np.full(40, 1.0), [np.nan] * 400]
    audits = [audit_shift(rng.normal(-0.3, 0.1, 440), weights, sign) for sign in (-1, 1) for _ in range(100)]
    assert any(audit.background.percentile >= 95 for audit in audits[:100])  # which alone would have passed
    assert {reading_of(audit).id for audit in audits[:100]} == {"shift"}
    assert sum(reading_of(audit) is HIDDEN for audit in audits[100:]) <= 4


def test_a_real_fall_under_a_rise_of_all_genes_is_named_and_still_fails(progeny):
    up = np.sign(progeny.query("pathway == 'EGFR'")["weight"].sum())
    release = planted(progeny, 2 * up, -0.01)[0]
    test, row = audit_of(release), gene_audit(release).row("r")
    assert test.score > 0 > test.score_without_shift
    assert test.reading is reading_in(row) is HIDDEN and row["reading"] == "fails"
    assert "A shift can hide a real effect" in [finding.title for finding in findings(release)]
    assert audit_of(planted(progeny, 0, 0.01)[0]).reading is FAILS


def test_without_background_genes_two_tests_cannot_be_run(progeny):
    found = audit_of(planted(progeny, 0, -0.02, background=0)[0])
    assert (found.percentile, found.reading.id) == (None, "untested") and "can be run" in found.shift_sentences[0]


def test_a_regional_row_averages_its_programs_genes():
    release = release_of(
        biology_benchmark=f"{HEAD},readout_genes,ko_delta\nr,regional,t,s,p,decrease,A;B;Z,0.4",
        biology_gene_deltas="row_id,edit,gene,delta\nr,ko,A,-3\nr,ko,b,1\nr,ko,C,50",
    )
    assert results(release)[["ko_delta", "ko_outcome"]].iloc[0].tolist() == [-1, "pass"]
    assert verify(release).checks["scores.match_formulas"].status == "fail"


@pytest.fixture(scope="module")
def statements(example):
    return Statements(example)


@given(
    tissues=st.lists(st.sampled_from(["colon", "lung", "skin"]), unique=True),
    ko=st.sampled_from(["pass", "fail"]),
    effect=st.sampled_from([None, 0.2]),
    text=st.sampled_from(["", "tgfb1", "EGF"]),
)
def test_filters_and_rates_are_those_of_plain_pandas(example, statements, tissues, ko, effect, text):
    rows = example.tables["biology_benchmark"]
    keep = (rows["tissue"].isin(tissues) | (not tissues)) & ((rows["ko_delta"] < 0) == (ko == "pass"))
    words = rows[["ligands", "receptors", "readout_genes", "sender_program", "receiver_readout"]].agg(" ".join, axis=1)
    rows = rows[keep & (rows["ko_delta"].abs() >= (effect or 0)) & words.str.contains(rf"\b{text}\b", case=False)]
    found = statements.filtered(Filter((("tissue", tuple(tissues)), ("ko", (ko,))), text, effect))
    assert found.rows["row_id"].tolist() == rows["row_id"].tolist()
    assert (found.rates["oe"].passed, found.rates["oe"].n) == ((rows["oe_delta"] > 0).sum(), rows["oe_delta"].count())
    assert found.cells["oe_passed"].sum() == found.rates["oe"].passed


def test_the_reading_fails_holds_every_failing_row_audited_or_not(statements):
    by_reading, by_outcome = (
        statements.filtered(Filter((facet,))).rows for facet in (("reading", ("fails",)), ("ko", ("fail",)))
    )
    assert by_reading["row_id"].tolist() == by_outcome["row_id"].tolist() and len(by_reading) == 44


def test_unaudited_rows_each_have_a_reason(example):
    assert gene_audit(example).unaudited["reason"].str.split().str[0].value_counts().to_dict() == {
        "Regional": 106,
        "Ligand": 10,
    }
