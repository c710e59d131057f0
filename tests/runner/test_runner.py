import json
import math
import shutil
import weakref
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from gaia_core import open_release, verify
from gaia_core.errors import InputError, Question
from gaia_core.runner.protocol import BenchmarkModel
from gaia_core.runner.run import run_model
from gaia_core.tissue.scores import GATES, SUPPORTS
from tests.runner.runs import ORRS, cohort_cases, command, written

pytestmark = pytest.mark.slow

BIOLOGY = """row_id,kind,tissue,sender_program,receiver_readout,ko_expected,oe_expected,readout_genes,ko_pass,simulated
SIM-1,ligand,SIM-t,SIM-s,SIM-path,decrease,increase,,0,yes
SIM-2,ligand,SIM-t,SIM-s,SIM-path,increase,,,1,yes
SIM-3,regional,SIM-t,SIM-s,SIM-program,decrease,increase,SIMG1;SIMG2,1,yes
"""


def answering(level, *answers):
    """A factory whose model gives these answers in turn."""

    def factory():
        remaining = iter(answers)
        return type("Model", (), {f"predict_{level}": lambda self, case: next(remaining)})()

    return factory


def patients(count, name="cases.csv", cohort="crc"):
    rows = "".join(f"SIM-{n},{n % 2},{cohort},yes\n" for n in range(count))
    Path(name).write_text("patient_id,responder,cohort,simulated\n" + rows)
    return name


def test_the_output_is_a_marked_release_table_in_case_order(cli, adapter, work):
    ran = cli(*command(adapter("return np.float32(50 - int(case['code']))"), cohort_cases(12)))
    assert ran.code == 0 and "Simulated" in ran.out
    assert written()["target_id"].tolist() == [f"SIM-{n}" for n in range(12)]
    release = open_release("out.csv")
    assert release.simulated and not release.replay
    assert verify(release)["cohort.pearson"].value == pytest.approx(-np.corrcoef(range(12), ORRS)[0, 1])
    assert sorted(path.name for path in work.iterdir()) == ["cases.csv", "my_model.py", "out.csv"]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("c.csv", 'target_id,disease,drug,Lot no,x,f\n007,d,r,007,"1,50",=1+1\n'),
        ("c.csv", "My cases\n\nTarget ID;Disease;DRUG;Lot no;x;f\n007;d;r;007;1,50;=1+1\n;;;;;\n"),
        ("c.jsonl", '{"target_id": "007", "disease": "d", "drug": "r", "Lot no": "007", "x": "1,50", "f": "=1+1"}\n'),
    ],
)
def test_unknown_columns_reach_the_adapter_and_the_output_as_written(cli, adapter, work, name, text):
    (work / name).write_text(text)
    assert cli(*command(adapter("json.dump(case, open('seen', 'w')); case.clear(); return 5"), name)).code == 0
    case = {"target_id": "007", "disease": "d", "drug": "r", "Lot no": "007", "x": "1,50", "f": "=1+1"}
    assert json.loads((work / "seen").read_text()) == case
    assert open_release("out.csv").tables["cohort_orr"].iloc[0][list(case)].to_dict() == case
    assert written()["f"][0] == "'=1+1"


def test_failures_are_recorded_by_id_and_only_they_are_tried_again(cli, adapter, work):
    spec = adapter("""
        open('calls', 'a').write(case['code'] + ' ')
        if os.path.exists('broken') and case['code'] == '001': raise SystemExit('no GPU')
        if os.path.exists('broken') and case['code'] == '003': return 1 / 0
        return 20
    """)
    (work / "broken").touch()
    ran = cli(*command(spec, cohort_cases()))
    assert ran.code == 1 and "Failed SIM-3: ZeroDivisionError: division by zero (my_model.py, line 9)" in ran.err
    assert written()["predicted_orr_pct"].tolist() == ["20", "", "20", "", "20"]
    assert written()["run_error"][1].startswith("SystemExit: no GPU")
    assert verify(open_release("out.csv"))["cohort.mae"].n == 3
    (work / "broken").unlink()
    assert cli(*command(spec)).code == 0
    assert (work / "calls").read_text().split()[5:] == ["001", "003"]
    assert "run_error" not in written()


@pytest.mark.parametrize("nonsense", [None, "12", True, math.nan, math.inf, -1, 100.5, [12], np.ones(2), 1j, 10**400])
def test_a_nonsense_orr_fails_its_case_alone(work, nonsense):
    run = run_model("cohort", answering("cohort", nonsense, 100), cohort_cases(2), "out.csv")
    assert list(run.failures) == ["SIM-0"] and "not a number from 0 to 100" in run.failures["SIM-0"]
    assert written()["predicted_orr_pct"].tolist() == ["", "100"]


def test_orrs_that_look_like_fractions_give_no_figure_unasked(work):
    run_model("cohort", answering("cohort", 0.1, 0.4, 0.2), cohort_cases(3), "out.csv")
    with pytest.raises(Question, match="fractions or percentages"):
        open_release("out.csv")


def test_a_question_about_the_cases_stops_the_run_until_it_is_answered(cli, adapter, work):
    (work / "cases.csv").write_text("target_id,disease,drug,orr_pct\nT1,d,x,0.1\nT2,d,y,0.25\nT3,d,z,0.5\n")
    args = command(adapter("return 5"))
    assert (cli(*args).code, (work / "out.csv").exists()) == (2, False)
    assert cli(*args, "--answer", "observed_orr_pct:unit=fraction").code == 0
    assert written()["observed_orr_pct"].tolist() == ["10", "25", "50"]


def test_a_run_is_a_table_in_a_notebook(work):
    html = run_model("cohort", answering("cohort", 12.5, "<b>"), cohort_cases(2), "out.csv")._repr_html_()
    assert all(part in html for part in ("Simulated: 2 cases, of which 1 failed", "12.500", "&lt;b&gt;"))


def test_a_model_in_a_cycle_is_let_go(work):
    models = weakref.WeakSet()

    class Model:
        def __init__(self):
            self.itself = self
            models.add(self)

        def predict_cohort(self, case):
            return 5

    run_model("cohort", Model, cohort_cases(), "out.csv")
    assert not models


def test_patient_scores_are_built_from_gates_or_module_changes(work):
    gates = dict(zip(GATES, (0.5, 0.2, 0.6, 0.9), strict=True))
    answers = (gates, dict.fromkeys(SUPPORTS, 0.015), {**gates, "score": 1}, {**gates, GATES[0]: 1.1}, 0.5)
    run = run_model("patient", answering("patient", *answers), patients(5), "out.csv")

    def sigmoid(x):
        return 1 / (1 + math.exp(-x))

    expected = [0.5 * 0.4 * 0.9, sigmoid(2) * sigmoid(1) * sigmoid(0.035 / 0.015), *[math.nan] * 3]
    np.testing.assert_allclose(run.table["universal_gene_readout_score"], expected)
    assert list(run.failures) == ["SIM-2", "SIM-3", "SIM-4"] and "our inference" in run.notices[0]
    assert list(open_release("out.csv").tables) == ["patient_crc_response"]


def test_cscc_has_no_formula_for_module_changes(work):
    run = run_model("patient", answering("patient", dict.fromkeys(SUPPORTS, 0)), patients(1, cohort="cSCC"), "out.csv")
    assert "CRC only" in run.failures["SIM-0"]


@pytest.mark.parametrize(
    ("column", "options", "message"),
    [
        ("", {}, "could be the patients of any cohort"),
        ("discovery", {"cohort": "crc"}, "needs the name patient_crc_response.csv"),
        ("crc", {"cohort": "cscc"}, "names another than cscc"),
        ("crc", {"output": "patient_cscc_response.csv"}, "is the name of another table"),
    ],
)
def test_patients_are_never_filed_under_a_guessed_cohort(work, column, options, message):
    with pytest.raises(InputError, match=message):
        run_model("patient", answering("patient"), patients(2, cohort=column), **{"output": "out.csv"} | options)


def test_biology_passes_are_built_from_readout_deltas(work):
    (work / "cases.csv").write_text(BIOLOGY)
    answers = ({"ko_delta": -2, "oe_delta": 0}, {"ko_delta": -1, "oe_delta": 3}, {"ko_delta": -1, "ko_pass": 1})
    run = run_model("biology", answering("biology", *answers), "cases.csv", "out.csv")
    assert written()[["ko_signed_score", "ko_pass", "oe_pass"]].values.tolist() == [
        ["2", "1", "0"],
        ["-1", "0", ""],
        ["", "", ""],
    ]
    assert "returned the keys ko_pass" in run.failures["SIM-3"]


def test_per_gene_deltas_are_weighted_and_need_no_second_run_for_it(cli, adapter, work):
    (work / "cases.csv").write_text(BIOLOGY)
    (work / "w.csv").write_text("source,target,weight\nSIM-path,SIMG1,2\nSIM-path,SIMG2,-3\nSIM-path,SIMG9,7\n")
    spec = adapter("open('calls', 'a').write('.'); return {'ko_delta': {'simg1': 1, 'SIMG2': 2, 'X': 50}}", "biology")
    ran = cli(*command(spec, level="biology"))
    assert ran.code == 1 and "Failed SIM-1: none of the genes" in ran.err and "--weights" in ran.err
    assert cli(*command(spec, level="biology"), "--weights", "w.csv").code == 0
    assert (work / "calls").read_text() == "..."
    assert written()[["ko_delta", "ko_pass"]].values.tolist() == [["-4", "1"], ["-4", "0"], ["1.5", "0"]]
    assert written("out.genes.csv").iloc[0].tolist() == ["SIM-1", "ko", "simg1", "1", "yes"]


@pytest.mark.parametrize(
    "nonsense", [{}, {"ko_delta": None}, {"ko_delta": {}}, {"ko_delta": {1: 2}}, {"oe_delta": {"a": 1, "A": 2}}, -1]
)
def test_nonsense_deltas_fail(work, nonsense):
    (work / "cases.csv").write_text(BIOLOGY)
    run = run_model("biology", answering("biology", *[{"ko_delta": 1}] * 2, nonsense), "cases.csv", "out.csv")
    assert list(run.failures) == ["SIM-3"]


def test_per_gene_deltas_are_kept_for_the_audit_and_never_go_stale(work, exported):
    cases = exported("example") / "biology_benchmark.csv"
    genes = pd.read_csv(cases.with_name("biology_pathway_weights.csv"))["gene"].unique()
    rows = pd.read_csv(cases)
    answers = [{"ko_delta": pd.Series(-1.0, genes) if kind == "ligand" else 0.7} for kind in rows["kind"]]
    assert not run_model("biology", answering("biology", *answers), cases, "mine/out.csv").failures
    shutil.copy(cases.with_name("biology_pathway_weights.csv"), "mine")
    assert verify(open_release("mine"))["biology.ko_all_decreased"].value == (rows["kind"] == "ligand").sum()
    run_model("biology", answering("biology", *[{"ko_delta": 0.7}] * len(rows)), cases, "mine/out.csv")
    assert verify(open_release("mine"))["biology.ko_pass_rate"].value == 0


@pytest.mark.parametrize(
    ("release", "level", "table", "claim"),
    [
        ("published", "cohort", "cohort_orr", "cohort.pearson"),
        ("published", "patient", "patient_crc_response", "crc.auc"),
        ("published", "patient", "patient_cscc_response", "cscc.auc"),
        ("example", "biology", "biology_benchmark", "biology.oe_pass_rate"),
    ],
)
def test_a_replay_gives_the_release_figure_and_is_marked(cli, work, exported, request, release, level, table, claim):
    original = verify(request.getfixturevalue(release))[claim]
    ran = cli(*command("released-replay", exported(release) / f"{table}.csv", level))
    assert ran.code == 0 and "not fresh inference" in ran.out
    replayed = open_release("out.csv")
    assert replayed.replay and replayed.simulated == (release == "example")
    assert (verify(replayed)[claim].value, verify(replayed)[claim].n) == (pytest.approx(original.value), original.n)


def test_a_replay_invents_nothing(cli, work, exported, published):
    ran = cli(*command("released-replay", exported("published") / "biology_benchmark.csv", "biology"))
    assert ran.code == 2 and "has no stored outputs" in ran.err and not list(work.iterdir())
    (work / "cases.csv").write_text(BIOLOGY.replace("ko_pass", "ko_signed_score").replace(",0,", ",,"))
    run = run_model("biology", "released-replay", "cases.csv", "out.csv")
    assert written()["ko_delta"].tolist() == ["", "1", "-1"] and not run.failures and "1 case" in run.notices[0]


def test_a_fresh_run_on_replayed_cases_is_not_a_replay(work, exported):
    run_model("cohort", "released-replay", exported("example") / "cohort_orr.csv", "replayed.csv")
    run_model("cohort", answering("cohort", *[5] * 44), "replayed.csv", "out.csv")
    assert not open_release("out.csv").replay


def test_a_model_may_implement_only_some_levels(work):
    class CohortOnly(BenchmarkModel):
        def predict_cohort(self, case):
            return 5

    assert not run_model("cohort", CohortOnly, cohort_cases(), "out.csv").failures
    with pytest.raises(InputError, match=r"has no predict_patient method\. It has predict_cohort\."):
        run_model("patient", CohortOnly, patients(2), "out.csv")


@pytest.mark.parametrize(
    ("source", "spec", "message"),
    [
        ("", "my_model", "is not an adapter"),
        ("", "my_model.py:build", "is not an adapter"),
        ("", "absent:build", "No module named 'absent'"),
        ("", "my_model:build", "my_model has no build"),
        ("build = 3", "my_model:build", "is not a factory"),
        ("def build(:", "my_model:build", "SyntaxError"),
        ("\nimport absent", "my_model:build", "No module named 'absent' (my_model.py, line 2)"),
        ("def build(weights): pass", "my_model:build", "could not make a model. TypeError"),
        ("def build(): pass", "my_model:build", "has no predict_cohort method. It is a NoneType."),
    ],
)
def test_an_adapter_that_cannot_be_loaded_leaves_nothing_behind(cli, work, source, spec, message):
    (work / "my_model.py").write_text(source)
    ran = cli(*command(spec, cohort_cases()))
    assert ran.code == 2 and message in ran.err
    assert not list(work.glob("out*"))


@pytest.mark.parametrize(
    ("old", "new", "output", "message"),
    [
        ("SIM-1,", "SIM-0,", "out.csv", "cases.csv, line 3, target_id: SIM-0 is already on line 2."),
        (",30,", ",147,", "out.csv", "cases.csv, line 3, observed_orr_pct: 147 is not a percentage"),
        ("drug,", "compound,", "out.csv", "cases.csv, line 1, drug: this column is missing"),
        ("", "", "cases.csv", "would be written over"),
        ("", "", "out.xlsx", "ends in .csv"),
    ],
)
def test_bad_cases_or_output_stop_the_run_before_the_model_is_imported(cli, work, old, new, output, message):
    cases = work / cohort_cases()
    cases.write_text(cases.read_text().replace(old, new))
    ran = cli(*command("absent:build", output=output))
    assert ran.code == 2 and message in ran.err
