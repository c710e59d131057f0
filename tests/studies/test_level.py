"""A study's checks, lineages and search."""

import numpy as np
import pandas as pd

from gaia_core import study, trace, verify
from gaia_core.audit.search import Index
from gaia_core.files.source import Source
from gaia_core.release.folder import read_sources
from gaia_core.studies.patients import patients_of
from tests import trial

ROWS = trial.patients()


def test_a_patient_who_is_there_twice_under_two_ids_is_a_finding():
    rows = pd.DataFrame(np.random.default_rng(0).random((9, 2)), columns=["a", "b"]).assign(y=np.arange(9) % 2)
    assert verify(study(rows, scores=["a", "b"], outcome="y")).checks["study.distinct_rows"].status == "pass"
    check = verify(study(rows.iloc[[*range(9), 2]], scores=["a", "b"], outcome="y")).checks["study.distinct_rows"]
    assert (check.status, check.rows["id"].tolist()) == ("gap", ["10"])


def test_a_patient_is_traced_and_a_sample_sheet_gives_them_samples(own_study):
    (lineage,) = trace(own_study, "sim-004")
    labels = [step.label for step in lineage.steps]
    assert ("the table, line 5" in labels, "RECIST NE" in labels) == (True, True)
    assert [step.claim for step in lineage.steps if step.claim] == ["ici.model.c_index"]
    sheet = Source("patient_sample_provenance.csv", b"cohort,patient_id,sample_id\nici,SIM-004,SIM-S4\n")
    (lineage,) = trace(read_sources([sheet], "ours", base=own_study), "SIM-S4")
    assert (lineage.id, lineage.cohort) == ("SIM-004", "ici")
    assert {"SIM-S4", "RECIST NE"} <= {step.label for step in lineage.steps}


def test_search_finds_a_patient_a_score_and_a_subgroup(own_study):
    first = [Index(own_study).search(text)[0] for text in ("sim-004", "PD-L1 TPS", "North")]
    assert [(hit.page, hit.query) for hit in first] == [
        ("trace", {"patient": "SIM-004", "cohort": "ici"}),
        ("study", {"study": "ici", "score": "pd_l1_tps"}),
        ("study", {"study": "ici", "by": "site", "subgroup": "North"}),
    ]


def test_events_are_counted_among_those_with_both_a_time_and_an_event():
    release = trial.release(ROWS.assign(died=ROWS["died"].where(ROWS.index >= 5)))
    followed = ROWS[5:].dropna(subset="os_months")
    summary = patients_of(release, release.manifest.studies[0]).summary()
    assert summary.endswith(f"; {followed['died'].sum()} events among the 74 with survival data")


def test_a_figure_without_patients_says_what_they_lack():
    release = trial.release(ROWS.assign(os_months=ROWS["os_months"].where(ROWS["site"] != "Isle")))
    assert verify(release)["ici.model.c_index@site:Isle"].data.absence == "These patients have no survival data."
    assert verify(release)["ici.model.auc@site:Moon"].data.absence == "No patient has the site Moon."
