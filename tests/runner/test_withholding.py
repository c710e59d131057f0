import csv
import json

import numpy as np
import pandas as pd
import pytest

from gaia_core import open_release
from gaia_core.features import TABLES
from gaia_core.runner.run import run_model
from tests.runner.runs import ORRS, cohort_cases, command, written

pytestmark = pytest.mark.slow

SPY = "open('seen', 'a').write(json.dumps(case) + '\\n'); raise ValueError"
BIOLOGY_INPUTS = (
    "row_id kind tissue sender_program receiver_readout sender_cell_types receiver_cell_types ligands receptors "
    "training_status corr_above_null"
)


@pytest.fixture
def seen(cli, adapter, work):
    """Run an adapter that only looks, and return the columns it saw and the command's output."""

    def run(cases, level="cohort", *flags):
        ran = cli(*command(adapter(SPY, level), cases, level), *flags)
        assert ran.code == 1, ran.err
        columns = {name for line in (work / "seen").read_text().splitlines() for name in json.loads(line)}
        (work / "seen").unlink()
        return columns, ran.out

    return run


def with_columns(path, **columns):
    written(path).assign(**columns).to_csv(path, index=False)
    return path


@pytest.mark.parametrize(
    ("level", "table", "inputs"),
    [
        ("cohort", "cohort_orr", "target_id disease drug mechanism evaluable_n"),
        ("patient", "patient_crc_response", "patient_id regimen cohort"),
        ("patient", "patient_cscc_response", "patient_id regimen cohort"),
        ("biology", "biology_benchmark", BIOLOGY_INPUTS),
    ],
)
def test_exported_published_gives_an_adapter_its_inputs_only(seen, exported, published, level, table, inputs):
    columns, out = seen(exported("published") / f"{table}.csv", level)
    assert columns == set(inputs.split())
    assert set(out.splitlines()[0].removeprefix("Passed to the adapter: ").split(", ")) == columns


@pytest.mark.parametrize(
    ("file", "level", "numbers"),
    [
        ("gaia_44_strict_orr_model_scores.csv", "cohort", set()),
        ("atlas_orr_predictions.csv", "cohort", {"excluded_exact_drug_atlas_arms"}),
        ("depmap_orr_features.csv", "cohort", {"depmap_lineage_n"}),
        ("v13_1b_63_model_scores.csv", "cohort", {"evaluable_n", "n_enrolled", "n_patients_scored"}),
        ("crc_patient_moa_tailored_rank_scores_20260525.csv", "patient", set()),
        ("crc_on_treatment_p_response_patient_scores.csv", "patient", set()),
        ("cscc_checkpoint_compartment_patient_scores_20260604.csv", "patient", {"patient_id", "cascade_step"}),
    ],
)
def test_gaias_own_files_pass_on_no_score_or_label(cli, adapter, work, mirror, file, level, numbers):
    """Judged by the values, not by the names that the runner goes by."""
    cases = next(mirror.rglob(file))
    if file.startswith("v13"):
        (work / file).write_text(cases.read_text().replace("benchmark_disease_key", "disease", 1))
        cases = work / file
    assert cli(*command(adapter(SPY, level), cases, level)).code == 1
    rows = [json.loads(line) for line in (work / "seen").read_text().splitlines()]
    assert {name for row in rows for name, value in row.items() if is_result(value)} - {"benchmark_row_id"} == numbers
    assert len(rows) == len(list(csv.DictReader(cases.read_text().splitlines())))


def is_result(value):
    try:
        return float(value) is not None
    except ValueError:
        return value in ("True", "False", "pCR", "Partial Response", "Stable Disease") or value.startswith(
            ("http", "{")
        )


def test_every_declared_spelling_is_withheld_in_any_case_and_cannot_be_allowed(seen, cli, work):
    names = {
        spelling.upper().replace("_", " "): ""
        for table in TABLES.values()
        for column in table.named.values()
        if column.role != "input" and column.kind != "text"
        for spelling in (column.name, *column.aliases)
        if spelling != "observed_orr_pct"
    }
    cases = with_columns(cohort_cases(), **names, **{"orr_pct.1": "", "observedOrrPct": "", "default_score": ""})
    assert seen(cases)[0] == {"target_id", "disease", "drug", "code", "simulated"}
    for name in ("orr_pct", "observed_orr_pct", "default_score"):
        ran = cli(*command("my_model:Model"), "--allow", name)
        assert ran.code == 2 and "never reach an adapter" in ran.err


def test_telling_names_and_renamed_copies_are_withheld_unless_allowed(seen, work):
    copy = [f"{orr},00" for orr in ORRS[:10]]
    cases = with_columns(cohort_cases(10), y=copy, bestResponse="PR", baseline_risk="2", corridor="7", title="x")
    columns, out = seen(cases)
    assert {"corridor", "title"} <= columns and not {"y", "bestResponse", "baseline_risk"} & columns
    assert "(--allow passes one on): y, bestResponse, baseline_risk" in out
    assert "baseline_risk" in seen(cases, "cohort", "--allow", "baseline_risk")[0]
    assert written()["y"].tolist() == copy


def test_the_outcome_as_a_fraction_does_not_reach_the_adapter(seen, shared):
    assert seen(shared / "cases" / "outcome-reaches-adapter" / "cases.csv")[0] == {"target_id", "disease", "drug"}


def test_no_other_form_of_the_outcome_does_and_honest_inputs_do(seen, work):
    orrs, sizes = np.array(ORRS), np.array([100, 300, 200, 400] * 3)
    forms = {
        "a": 100 - orrs,
        "b": np.sqrt(orrs).round(1),
        "c": np.where(orrs > 17, "high", "low"),
        "d": orrs * sizes // 100,
        "e": [f"{orr * size // 100}/{size}" for orr, size in zip(orrs, sizes, strict=True)],
        "f": [f"{orr}% (95% CI 1 to 60)" for orr in orrs],
        "g": orrs // 20,
        "h": ["not known", *(orrs[1:] / 100)],
    }
    honest = {"size": sizes, "site": list("aabb" * 3), "estimate": orrs + np.tile([14, -3, 5, 9], 3)}
    columns, _ = seen(with_columns(cohort_cases(12), **forms, **honest))
    assert columns & {*forms, *honest} == set(honest)
    assert "rate" not in seen(with_columns(cohort_cases(4), rate=orrs[:4] / 100))[0]


def test_what_a_response_was_cut_from_is_withheld(seen, work):
    change = np.array([-80, 10, -35, 40, -50, -10, -31, 25, 5, -100, 60])
    rows = {"patient_id": [f"SIM-{n}" for n in range(11)], "responder": (change < -30).astype(int), "cohort": "crc"}
    recist = np.select([change == -100, change < -30, change < 20], ["CR", "PR", "SD"], "PD")
    pd.DataFrame(rows | {"x": change, "y": recist, "age": np.arange(50, 61)}).to_csv("cases.csv", index=False)
    assert seen("cases.csv", "patient")[0] == {"patient_id", "cohort", "age"}


def test_a_user_can_withhold_more_but_not_by_a_wrong_name(seen, cli, work):
    columns, out = seen(cohort_cases(), "cohort", "--withhold", "CODE", "--withhold", "target id")
    assert columns == {"disease", "drug", "simulated"} and "at your request: code, target_id" in out
    assert written()["code"][1] == "001"
    ran = cli(*command("my_model:Model"), "--withhold", "cdoe")
    assert ran.code == 2 and "cdoe: there is no such column" in ran.err


def test_a_release_toml_beside_the_cases_names_the_outcome_and_marks_them(work):
    (work / "cases.csv").write_text("target_id,disease,drug,Result\nSIM-1,d,r,12\n")
    (work / "release.toml").write_text('simulated = true\n[columns.cohort_orr]\nobserved_orr_pct = "Result"\n')
    model = type("Model", (), {"predict_cohort": lambda self, case: len(case)})
    run = run_model("cohort", model, "cases.csv", "out.csv")
    assert run.passed == ("target_id", "disease", "drug", "simulated")
    assert written()[["observed_orr_pct", "predicted_orr_pct"]].values.tolist() == [["12", "4"]]
    assert open_release("out.csv").simulated
