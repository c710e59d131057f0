import pytest

from gaia_core import InputError, trace
from gaia_core.audit.search import Index
from tests.support import edited, set_cell


def steps(lineage, stage):
    return [(step.label, step.basis) for step in lineage.steps if step.stage == stage]


def test_a_published_patient_shows_what_is_stated_inferred_and_missing(published):
    (lineage,) = trace(published, "p2")
    assert steps(lineage, "Study") == [("GSE293124", "inferred")]
    assert steps(lineage, "Specimen") == [("P2_Pre", "stated"), ("Not reported", "missing")]
    assert {basis for stage in ("Slide", "GSM", "FOVs") for _, basis in steps(lineage, stage)} == {"missing"}
    claims = {step.claim for step in lineage.steps if step.claim}
    assert claims == {"crc.auc", "crc.exact_p", "crc.panel_auc", "crc.best_cosine", "crc.best_step"}
    assert trace(published, "P2_Pre") == [lineage]


def test_cscc_stops_at_its_study(published):
    (lineage,) = trace(published, "840003003")
    assert (steps(lineage, "Specimen"), steps(lineage, "Slide")) == ([("Not reported", "missing")], [])
    assert {step.claim for step in lineage.steps if step.claim} == {"cscc.auc", "cscc.exact_p"}


def test_a_slide_or_gsm_finds_all_its_patients(example):
    sheet = example.tables["patient_sample_provenance"]
    expected = sheet.loc[sheet["gsm"] == "SIM-GSM-1", "patient_id"].tolist()
    assert len(expected) > 1
    assert (
        [lineage.id for lineage in trace(example, "sim-gsm-1")]
        == [lineage.id for lineage in trace(example, "SIM-SLIDE-1")]
        == expected
    )


def test_a_fictional_accession_links_to_nothing_whatever_it_looks_like(example):
    release = edited(example, "patient_sample_provenance", set_cell(0, "gsm", "GSM1"))
    assert not any(step.url for step in trace(release, "SIM-CRC-01")[0].steps)


def test_targets_and_rows_have_lineages(example):
    assert steps(trace(example, "SIM-T01")[0], "Source") == [("SIM-TRIAL-001", "stated")]
    assert "biology.ko_pass_rate" in {step.claim for step in trace(example, "SIM-B001")[0].steps}
    with pytest.raises(InputError, match="Did you mean SIM-CRC"):
        trace(example, "SIM-CRC-1")


@pytest.mark.parametrize(
    ("text", "kind", "page"),
    [
        ("sim-drug-01", "Drug", "cohort"),
        ("SIM-TRIAL-007", "Trial", "cohort"),
        ("SIM-CRC-02", "Patient", "trace"),
        ("SIM-CRC-02-on", "Specimen", "trace"),
        ("SIM-GSM-3", "GSM", "trace"),
        ("dusp6", "Gene", "modules"),
        ("TGFB1", "Gene", "biology"),
        ("hgf bladder", "Row", "biology"),
    ],
)
def test_search_puts_the_thing_itself_first(example, text, kind, page):
    first = Index(example).search(text)[0]
    assert (first.kind, first.page) == (kind, page)
