import json

import numpy as np
import pandas as pd
import pytest
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import Ridge
from sklearn.model_selection import LeaveOneGroupOut, cross_val_predict
from sklearn.pipeline import make_pipeline

from gaia_core import InputError, compare, open_predictions, open_release, run_model
from gaia_core.files.spreadsheet import to_csv
from gaia_core.runner.template import fold_columns, predictable_tables, predictions_template
from gaia_core.tissue.scores import GATES
from gaia_core.trials.tables import COHORT
from tests.runner.runs import command, written

pytestmark = pytest.mark.slow

ORRS = [12.25, 47.75, 3.125, 29.375, 61.625, 8.875, 35.0625, 21.1875, 54.3125, 17.4375, 41.5625, 26.6875]
SEEN = []  # one list a model: everything that it was handed


class Spy:
    def __init__(self):
        SEEN.append(seen := [])
        self.seen = seen

    def fit_cohort(self, cases, outcomes):
        self.seen.append(json.dumps([cases, outcomes]))
        for case, outcome in zip(cases, outcomes, strict=True):
            case["y"] = outcome  # as a careless model might

    def predict_cohort(self, case):
        self.seen.append(json.dumps(case))
        return 5

    fit_patient = fit_biology = fit_cohort

    def predict_patient(self, case):
        return dict.fromkeys(GATES, 0.5)

    def predict_biology(self, case):
        return {"ko_delta": 1}


@pytest.fixture(autouse=True)
def forget():
    SEEN.clear()


def cases(**columns):
    rows = pd.DataFrame({"target_id": [f"SIM-{n}" for n in range(12)], "disease": "SIM-d", "observed_orr_pct": ORRS})
    rows = rows.assign(drug=[f"SIM-drug-{n % 4}" for n in range(12)], x=[n * 7 % 5 for n in range(12)], simulated="yes")
    rows.assign(**columns).to_csv("cases.csv", index=False)
    return "cases.csv"


def test_no_held_out_outcome_reaches_a_model(work):
    """Every row's note, link, stored prediction and recoded copy names the outcome of every row."""
    everything = " ".join(map(str, ORRS))
    copies = {"predicted_orr_pct": ORRS, "prior_orr_pct": ORRS, "z": ORRS, "w": np.divide(ORRS, 100), "v": np.log(ORRS)}
    path = cases(note=everything, evidence_urls=everything, **copies)
    run = run_model("cohort", Spy, path, "out.csv", folds="drug")
    assert run.passed == ("target_id", "disease", "drug", "x", "simulated") and len(SEEN) == 4
    for fold, seen in enumerate(SEEN):
        assert [str(orr) in " ".join(seen) for orr in ORRS] == [n % 4 != fold for n in range(12)]
        assert [json.loads(case)["target_id"] for case in seen[1:]] == [f"SIM-{n}" for n in range(fold, 12, 4)]


def test_what_a_model_is_handed_does_not_depend_on_its_folds_outcomes(work):
    run_model("cohort", Spy, cases(), "out.csv", folds="drug")
    run_model("cohort", Spy, cases(observed_orr_pct=[99, *ORRS[1:]]), "out.csv", folds="drug")
    assert [before == after for before, after in zip(SEEN[:4], SEEN[4:], strict=True)] == [True, False, False, False]


RIDGE = """
import numpy as np

class Model:
    def fit_cohort(self, cases, orrs):
        open('fits', 'a').write('.')
        x = np.array([float(case['x']) for case in cases])
        self.x, self.y, self.slope = x.mean(), np.mean(orrs), (x - x.mean()) @ orrs / (len(x) * x.var() + 1)

    def predict_cohort(self, case):
        import os
        if case['target_id'] == 'SIM-2' and os.path.exists('stop'): raise KeyboardInterrupt
        return self.y + self.slope * (float(case['x']) - self.x)
"""


@pytest.mark.parametrize("flags", [[], pytest.param(["--jobs", 2], marks=pytest.mark.slow)])
def test_predictions_are_scikit_learns_and_the_file_says_how_they_were_made(cli, work, flags):
    (work / "ridge.py").write_text(RIDGE)
    ran = cli(*command("ridge:Model", cases()), "--folds", "Drug", *flags)
    assert ran.code == 0 and "Holding out 4 folds of drug" in ran.out
    rows = open_release("out.csv").tables["cohort_orr"]
    expected = cross_val_predict(Ridge(), rows[["x"]].astype(float), ORRS, groups=rows["drug"], cv=LeaveOneGroupOut())
    np.testing.assert_allclose(rows["predicted_orr_pct"], expected)
    assert rows["held_out_fold"].tolist() == ("drug:" + rows["drug"]).tolist()


class MechanismRidge:
    """Ridge regression on the mechanism, the disease and the historical prior."""

    def features(self, case):
        return {"mechanism": case["mechanism"], "disease": case["disease"], "prior": float(case["prior_orr_pct"])}

    def fit_cohort(self, cases, orrs):
        self.model = make_pipeline(DictVectorizer(sparse=False), Ridge()).fit(list(map(self.features, cases)), orrs)

    def predict_cohort(self, case):
        return np.clip(self.model.predict([self.features(case)])[0], 0, 100)


def test_a_ridge_beats_gaia_only_on_the_rows_that_it_was_fitted_to(work, published, exported):
    rows = published.tables["cohort_orr"]
    (model := MechanismRidge()).fit_cohort(records := rows.to_dict("records"), rows["observed_orr_pct"])
    rows[["target_id"]].assign(prediction=list(map(model.predict_cohort, records))).to_csv("seen.csv", index=False)
    path = exported("published") / COHORT.file
    run_model("cohort", MechanismRidge, path, "out.csv", folds="drug", allow=["prior_orr_pct"])
    seen, held_out = (compare(published, open_predictions(name, published)) for name in ("seen.csv", "out.csv"))
    assert [(round(one.claims["cohort.pearson"].b, 2), one.out_of_fold) for one in (seen, held_out)] == [
        (0.78, False),
        (0.52, True),
    ]


def test_a_stopped_run_refits_only_unfinished_folds_and_only_with_the_same_folds(cli, work):
    (work / "ridge.py").write_text(RIDGE)
    (work / "stop").touch()
    args = command("ridge:Model", cases())
    assert cli(*args, "--folds", "drug").code == 130
    (work / "stop").unlink()
    assert all("a run with other folds" in cli(*args, *flags).err for flags in ([], ["--folds", "target_id"]))
    assert "Resuming, with 6 of 12" in cli(*args, "--folds", "drug").out
    assert (work / "fits").read_text() == "." * 5


def test_a_later_run_does_not_inherit_the_folds_but_can_ask_for_them(work):
    run_model("cohort", Spy, cases(), "first.csv", folds="drug")
    run_model("cohort", Spy, "first.csv", "out.csv")
    assert "held_out_fold" not in written()
    run_model("cohort", Spy, "first.csv", "out.csv", folds="held_out_fold")
    assert written()["held_out_fold"].equals(written("first.csv")["held_out_fold"])


def test_only_a_run_with_folds_is_allowed_the_prior(work):
    path = cases(prior_orr_pct=range(12), predicted_orr_pct=9)
    assert "prior_orr_pct" in run_model("cohort", Spy, path, "out.csv", folds="drug", allow=["prior_orr_pct"]).passed
    with pytest.raises(InputError, match="only with `folds=`"):
        run_model("cohort", Spy, path, "out.csv", allow=["prior_orr_pct"])
    with pytest.raises(InputError, match="never reach an adapter"):
        run_model("cohort", Spy, path, "out.csv", folds="drug", allow=["predicted_orr_pct"])


@pytest.mark.parametrize("column", ["prior_orr_pct", "y"])
def test_the_outcome_in_another_form_cannot_be_allowed(work, column):
    path = cases(**{column: np.round(np.multiply(ORRS, 0.9) + 2, 1)})
    with pytest.raises(InputError, match="outcomes in another form"):
        run_model("cohort", Spy, path, "out.csv", folds="drug", allow=[column])


@pytest.mark.parametrize(
    ("columns", "folds", "message"),
    [
        ({}, "drgu", "there is no such column"),
        ({}, "disease", "has one value"),
        ({}, "observed_orr_pct", "would tell of the answer"),
        ({"site": ["a", "a", "", *"bbaa" * 2, "b"]}, "site", "line 4, site: is empty"),
        ({"site": [*"aabb" * 2, *"aabB"]}, "site", "line 13, site: site:B and site:b could be one fold or two"),
        ({"observed_orr_pct": [5, *[None] * 11]}, "drug", "needs a value in at least two folds"),
    ],
)
def test_folds_that_would_mislead_are_refused(work, columns, folds, message):
    with pytest.raises(InputError, match=message):
        run_model("cohort", Spy, cases(**columns), "out.csv", folds=folds)
    assert not SEEN


def test_a_model_that_is_not_fitted_afresh_is_never_called_out_of_fold(cli, adapter, work):
    for spec in (adapter("return 5"), "released-replay"):
        ran = cli(*command(spec, cases()), "--folds", "drug")
        assert ran.code == 2 and "has no fit_cohort method" in ran.err
    (work / "same.py").write_text(RIDGE + "\nONE = Model()\ndef build(): return ONE\n")
    ran = cli(*command("same:build"), "--folds", "drug")
    assert ran.code == 2 and "the same model for two folds" in ran.err and not (work / "out.csv").exists()


def test_a_failed_fit_costs_its_fold_and_a_case_with_no_outcome_is_only_predicted(work):
    class Fussy(Spy):
        def fit_cohort(self, cases, outcomes):
            assert len(cases) == 8, "too many"

    run = run_model("cohort", Fussy, cases(observed_orr_pct=[None, *ORRS[1:]]), "out.csv", folds="drug")
    assert list(run.failures) == ["SIM-0", "SIM-4", "SIM-8"] and "the fit failed" in run.failures["SIM-0"]


def test_patients_and_biology_are_fitted_to_their_own_outcomes(work, exported):
    rows = pd.read_csv(exported("example") / "patient_crc_response.csv")
    rows.assign(group=rows["responder"].map({1: "R", 0: "NR"})).to_csv("crc.csv", index=False)
    run = run_model("patient", Spy, "crc.csv", "out.csv", folds="patient_id")
    assert json.loads(SEEN[0][0])[1] == rows["responder"][1:].astype(bool).tolist() and "group" in run.withheld
    run_model("biology", Spy, exported("example") / "biology_benchmark.csv", "out.csv", folds="kind")
    given, signs = json.loads(SEEN[-1][0])
    expected = written().set_index("row_id")["ko_expected"].map({"decrease": -1, "increase": 1})
    assert [sign["ko_delta"] for sign in signs] == [expected[case["row_id"]] for case in given]


def test_the_template_has_the_runs_folds(work, example, exported):
    run = run_model("cohort", Spy, exported("example") / COHORT.file, "out.csv", folds="drug")
    template = predictions_template(example, COHORT, "drug")
    assert (
        template.set_index("target_id")["held_out_fold"].to_dict()
        == run.table.set_index("target_id")["held_out_fold"].to_dict()
    )
    assert "held_out_fold" not in predictions_template(example, COHORT)
    with pytest.raises(InputError, match="cannot make folds"):
        predictions_template(example, COHORT, "observed_orr_pct")


def test_every_template_holds_only_inputs_and_opens_once_it_is_filled(work, example):
    tables = predictable_tables(example)
    assert len(tables) == 4
    for table in tables:
        template = predictions_template(example, table, fold_columns(example, table)[0])
        filled = template.loc[:, (template != "").any()]
        columns = [table.column(name) for name in filled.drop(columns="held_out_fold")]
        assert {column.role for column in columns if column} == {"input"}
        answers = {name: np.linspace(2, 60, len(template)) for name in ("prediction", "ko_delta") if name in template}
        (work / "mine.csv").write_bytes(to_csv(template.assign(**answers)))
        mine = open_predictions("mine.csv", example)
        assert list(mine.data) == [table.name] and compare(example, mine).claims
        assert mine.tables[table.name]["held_out_fold"].tolist() == template["held_out_fold"].tolist()
