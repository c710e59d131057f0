"""From a table as its owner keeps it to a release."""

import json
import tomllib
from functools import partial

import pandas as pd
import pytest

from gaia_core import InputError, open_release, study, verify
from gaia_core.files.grid import frame_grid
from gaia_core.release.writer import release_files
from gaia_core.studies.importing.proposal import propose
from tests import trial

SCORES = [0.9, 0.4, 0.6, 0.1]


def values(release):
    return {id: (claim.value, claim.n) for id, claim in verify(release).items()}


def small(outcome, **roles):
    return study(pd.DataFrame({"s": SCORES, "y": outcome}), scores="s", outcome="y", **roles)


@pytest.fixture
def table(tmp_path):
    trial.patients().to_csv(tmp_path / "patients.csv", index=False)
    return tmp_path / "patients.csv"


def test_the_command_writes_a_release_that_records_its_choices(cli, table, tmp_path, own_study):
    ran = cli("study", table, "--output", tmp_path / "ours", *trial.FLAGS)
    assert ran.code == 0, ran.err
    assert "Left out: NE (2)" in ran.out
    manifest = tomllib.loads((tmp_path / "ours" / "release.toml").read_text())
    assert (manifest["format"], set(manifest["studies"][0]["responders"])) == (2, {"CR", "PR"})
    assert values(open_release(tmp_path / "ours")) == values(own_study)
    assert open_release(tmp_path / "ours").simulated


def test_a_release_without_studies_stays_in_format_1(example):
    assert tomllib.loads(release_files(example)["release.toml"].decode())["format"] == 1


@pytest.mark.parametrize(
    ("name", "save"),
    [
        ("a.xlsx", lambda rows, path: rows.to_excel(path, index=False, startrow=2)),
        ("a.csv", lambda rows, path: rows.to_csv(path, sep=";", decimal=",")),
        ("a.parquet", lambda rows, path: rows.to_parquet(path)),
        ("a.tsv", lambda rows, path: rows.rename(columns=str.upper).to_csv(path, sep="\t", index=False)),
    ],
)
def test_a_file_gives_what_the_frame_gives(tmp_path, own_study, name, save):
    save(trial.patients(), tmp_path / name)
    assert values(trial.release(tmp_path / name)) == values(own_study)


def test_a_row_of_totals_is_no_patient_and_no_outcome():
    rows = pd.DataFrame({"id": [*"abcd", "Total"], "s": [*SCORES, 2], "y": [1, 1, 0, 0, 2]})
    assert values(study(rows, id="id", scores="s", outcome="y")) == {"study.s.auc": (0.75, 4)}


@pytest.mark.parametrize(
    "outcome",
    [
        [1, 1, 0, 0],
        [1.0, 1.0, 0.0, 0.0],
        [True, True, False, False],
        ["Yes", "yes", "NO", "no"],
        ["R", "R", "NR", "NR"],
    ],
)
def test_a_yes_or_no_outcome_needs_no_explaining(outcome):
    assert values(small(outcome)) == {"study.s.auc": (0.75, 4)}


def test_signs_are_values_and_numbers_can_be_named_as_classes():
    assert values(small(["ER+", "ER+", "ER-", "ER-"], responders="er+"))["study.s.auc"] == (0.75, 4)
    assert values(small([1, 2, 3, 4], responders=[1, 2], non_responders=[3, 4]))["study.s.auc"] == (0.75, 4)


def test_a_number_with_more_than_two_values_is_continuous():
    assert list(values(small([1.5, 2, 3, 4]))) == ["study.s.pearson", "study.s.spearman"]


@pytest.mark.parametrize(
    ("outcome", "roles", "message"),
    [
        ([1, 1, 2, 2], {}, "not plainly yes or no"),
        (["CR", "PR", "SD", "PD"], {}, "`responders=`"),
        (["CR", "PR", "SD", "PD"], {"responders": "CR"}, "`non_responders=`"),
        (["yes", "no", "ys", "no"], {}, "line 4, y"),
        (["CR", "CR", "PD", "PD"], {"responders": "PR", "non_responders": "PD"}, "no patient has PR"),
        (["CR", "CR", "PD", "PD"], {"responders": "CR", "non_responders": "cr"}, "both"),
        ([1.5, 2, 3, 4], {"thresholds": {"s": 0.5}}, "read as a measurement"),
        ([1, 1, 0, 0], {"lower_is_better": "y"}, "not one of the scores"),
        ([1, 1, 0, 0], {"groups": "sit"}, "line 1, sit"),
        ([1, 1, 0, 0], {"time": "s"}, "event"),
        ([1, 1, 0, 0], {"id": "y"}, "two roles"),
    ],
)
def test_what_cannot_be_read_one_way_is_refused(outcome, roles, message):
    with pytest.raises(InputError, match=message):
        small(outcome, **roles)


@pytest.mark.parametrize(
    ("row", "column", "cell", "message"),
    [
        (20, "Patient", "SIM-001", "line 22, Patient: SIM-001 is already on line 2"),
        (20, "NLR", "high", "line 22, NLR"),
        (20, "Model", 1.2, "line 22, Model"),
        (20, "os_months", -1, "line 22, os_months"),
        (20, "died", 7, "line 22, died"),
    ],
)
def test_a_bad_cell_is_named_and_nothing_is_written(cli, tmp_path, row, column, cell, message):
    rows = trial.patients().astype(object)
    rows.loc[row, column] = cell
    rows.to_csv(tmp_path / "a.csv", index=False)
    ran = cli("study", tmp_path / "a.csv", "-o", tmp_path / "ours", *trial.FLAGS)
    assert (ran.code, (tmp_path / "ours").exists()) == (2, False)
    assert message in ran.err


def test_a_column_called_censored_is_not_guessed_at():
    rows = pd.DataFrame({"s": [1, 2, 3], "t": [1, 2, 3], "censored": [0, 1, 0]})
    with pytest.raises(InputError, match="`events='0'`"):
        study(rows, scores="s", time="t", event="censored")
    assert values(study(rows, scores="s", time="t", event="censored", events=0)) == {"study.s.c_index": (1, 3)}


def test_a_score_can_be_a_group_too():
    rows = pd.DataFrame({"msi": [1, 1, 0, 0], "s": SCORES, "y": [1, 0, 1, 0]})
    ledger = verify(study(rows, scores=["msi", "s"], groups="msi", outcome="y"))
    assert (ledger["study.msi.auc"].value, ledger["study.s.auc@msi:1"].n) == (0.5, 2)


def test_reported_figures_match_at_their_printed_precision(cli, table, tmp_path, own_study):
    auc, north = verify(own_study)["ici.model.auc"], verify(own_study)["ici.pd_l1_tps.auc@site:North"]
    lines = [
        "claim,value,n",
        f"ici.model.auc,{auc.value:.2f},{auc.n}",
        f"ICI.PD-L1 TPS.AUC@Site:north,{north.value:.3f},",
        f"ici.nlr.auc,{verify(own_study)['ici.nlr.auc'].value + 0.002:.3f},",
    ]
    (tmp_path / "table2.csv").write_text("\n".join(lines))
    assert cli("study", table, "-o", tmp_path / "ours", "--reported", tmp_path / "table2.csv", *trial.FLAGS).code == 0
    ran = cli("verify", tmp_path / "ours", "--json")
    statuses = {claim["id"]: claim["status"] for claim in json.loads(ran.out)["claims"] if claim["reported"]}
    assert statuses == {auc.id: "reproduced", north.id: "reproduced", "ici.nlr.auc": "differs"}
    assert ran.code == 1


@pytest.mark.parametrize(
    ("claim", "value", "message"),
    [
        ("ici.modle.auc", "0.7", "line 2, claim.*Try model"),
        ("ici.model.f1", "0.7", "needs a score with a threshold"),
        ("ici.model.auc@site:Leeds", "0.7", "no patient's site is Leeds"),
        ("ici.model.auc", "good", "line 2, value"),
    ],
)
def test_a_wrong_reported_figure_is_named(claim, value, message):
    with pytest.raises(InputError, match=message):
        trial.release(reported=pd.DataFrame({"claim": [claim], "value": [value]}))


def test_a_release_holds_several_studies_beside_gaias_tables(example, own_study, tmp_path):
    first = trial.release(add_to=example)
    trial.release(name="second", add_to=first, output=tmp_path / "both")
    result = values(open_release(tmp_path / "both"))
    assert result["ici.model.auc"] == result["second.model.auc"] == values(own_study)["ici.model.auc"]
    assert result["cohort.pearson"] == pytest.approx(values(example)["cohort.pearson"])
    with pytest.raises(InputError, match="simulated"):
        trial.release(add_to=example, simulated=False)


def test_roles_are_proposed_from_headers_and_values():
    result = propose(frame_grid(trial.patients(), "rows"), "Our trial")
    assert (result.id, result.outcome, result.time, result.event) == ("Patient", "RECIST", "os_months", "died")
    assert (result.scores[:3], result.groups) == (["Model", "PD-L1 TPS", "NLR"], ["site", "cancer type"])


@pytest.mark.parametrize(
    ("headers", "expected"),
    [
        (["OS_Months", "PFS_Months", "PFS_Event", "OS_Event"], ("OS_Months", "OS_Event")),
        (["PFS_Months", "OS_Months", "died", "other"], ("OS_Months", "died")),
        (["OS_Months", "weight", "PFS_Event", "other"], ("", "")),
        (["time", "weight", "status", "other"], ("time", "status")),
    ],
)
def test_a_time_is_never_proposed_with_another_endpoints_event(headers, expected):
    rows = trial.patients()[["os_months", "NLR", "died", "died"]].set_axis(headers, axis=1)
    result = propose(frame_grid(rows, "rows"), "trial")
    assert (result.time, result.event) == expected


@pytest.mark.parametrize(
    ("yes", "no"), [(True, False), ("Yes", "no"), ("Positive", "Negative"), ("+", "–"), ("pos", "-"), ("1+", "0")]
)
def test_a_yes_or_no_marker_is_a_score(yes, no):
    release = study(pd.DataFrame({"m": [yes, no, no, no, None], "y": [1, 1, 0, 0, 1]}), scores="m", outcome="y")
    assert values(release) == {"study.m.auc": (0.75, 4)}
    assert "as 1" in release.notices[0]


@pytest.mark.parametrize(
    ("cells", "typed", "threshold"),
    [
        (SCORES, 0.5, 0.5),
        (SCORES, "50%", 0.5),
        (SCORES, "0,5", 0.5),
        (SCORES, 50, None),
        ([90, 40, 60, 0], "1%", 1),
        (["90%", "40%", "60%", "0%"], "1%", 0.01),
        (["90%", "40%", "60%", "0%"], 50, 0.5),
        (["90%", "40%", "60%", "0%"], 0.5, None),
    ],
)
def test_a_threshold_is_in_the_unit_of_its_column(cells, typed, threshold):
    make = partial(study, pd.DataFrame({"s": cells, "y": [1, 1, 0, 0]}), scores="s", outcome="y")
    if threshold is None:
        with pytest.raises(InputError, match=f"could be {typed}%"):
            make(thresholds={"s": typed})
    else:
        assert make(thresholds={"s": typed}).manifest.studies[0].scores[0].threshold == threshold


def test_each_threshold_of_a_column_is_a_score(cli, table, tmp_path):
    flags = [
        "--outcome",
        "died",
        "--score",
        "NLR",
        "--threshold",
        "NLR=2",
        "--threshold",
        "3.5",
        "--title",
        "nlr=Ratio",
    ]
    assert cli("study", table, "-o", tmp_path / "ours", *flags).code == 0
    scores = open_release(tmp_path / "ours").manifest.studies[0].scores
    assert [(score.name, score.column, score.threshold, score.label) for score in scores] == [
        ("nlr_2", "NLR", 2, "Ratio"),
        ("nlr_3_5", "NLR", 3.5, "Ratio"),
    ]


def test_arms_and_covariates_are_recorded(tmp_path):
    rows = pd.DataFrame(
        {"s": SCORES, "y": [1, 1, 0, 0], "rx": [*"ABCA"], "age": ["61,5", "70", ".", "55"], "sex": [*"MFFM"]}
    )
    make = partial(study, rows, scores="s", outcome="y", arm="rx", adjust=["age", "sex"])
    with pytest.raises(InputError, match=r"(?s)treated arm is not named.*`treated='B'`.*`treated='C'`"):
        make(control="a")
    with pytest.raises(InputError, match="D cannot be the control arm"):
        make(control="D")
    make(control="a", treated="C", output=tmp_path / "ours")
    release = open_release(tmp_path / "ours")
    record = release.manifest.studies[0]
    assert (record.control, record.treated, record.adjust, record.categories) == ("A", "C", ("age", "sex"), ("sex",))
    assert release.tables["study_study"]["age"].dropna().tolist() == [61.5, 70, 55]


def test_a_study_is_written_again_only_over_its_own_unchanged_output(cli, table, tmp_path):
    folder = tmp_path / "ours"
    assert cli("study", table, "-o", folder, *trial.FLAGS).code == 0
    trial.patients().head(60).to_csv(table, index=False)
    assert cli("study", table, "-o", folder, *trial.FLAGS).code == 0
    assert len(open_release(folder).tables["study_ici"]) == 60
    assert "holds a table that is being read" in cli("study", folder / "study_ici.csv", "-o", folder, *trial.FLAGS).err
    another = cli("study", table, "-o", folder, "--outcome", "died", "--score", "NLR")
    assert "holds study_ici.csv, which would be lost" in another.err
    (folder / "notes.txt").write_text("mine")
    assert "has been changed since it was written" in cli("study", table, "-o", folder, *trial.FLAGS).err
    assert (folder / "notes.txt").exists() and len(open_release(folder).tables["study_ici"]) == 60


def test_people_are_not_proposed_as_scores_nor_scores_as_times():
    rows = trial.patients()[["Patient", "Model", "os_months", "died"]].rename(columns={"Model": "OS risk score"})
    rows = rows.assign(MRN=range(880_001, 880_081), Name=rows["Patient"] + "x", sample_id=range(80))
    roles = propose(frame_grid(rows[["MRN", "Name", *rows.columns[:4], "sample_id"]], "rows"), "trial")
    assert (roles.id, roles.scores, roles.time, roles.groups) == ("Patient", ["OS risk score"], "os_months", [])


def test_a_frames_columns_may_be_numbers():
    release = study(pd.DataFrame({0: [1, 1, 0, 0], 1: SCORES}), outcome=0, scores=1, thresholds={1: 0.5})
    assert values(release) == {"study.1.auc": (0.75, 4)}


@pytest.mark.parametrize("code", [-999, 9999, -1])
def test_a_code_for_no_value_is_asked_about_and_can_be_named(cli, tmp_path, own_study, code):
    trial.patients().fillna({"NLR": code}).to_csv(tmp_path / "coded.csv", index=False)
    ran = cli("study", tmp_path / "coded.csv", "--output", tmp_path / "a", *trial.FLAGS)
    said = " ".join(ran.err.split())
    assert ran.code == 2 and f"NLR: {code} on lines 11 and 12 looks like a code" in said and "--missing" in said
    ran = cli("study", tmp_path / "coded.csv", "--output", tmp_path / "b", *trial.FLAGS, "--missing", str(code))
    assert f"in NLR, {code}.0 (2) read as no value" in ran.err
    assert values(open_release(tmp_path / "b")) == values(own_study)
    (tmp_path / "coded.csv").replace(tmp_path / "b" / "study_ici.csv")
    assert values(open_release(tmp_path / "b")) == values(own_study)


def test_a_number_among_its_like_is_no_code():
    rows = pd.DataFrame({"tps": [0, 5, 9, 40, 80, 99, 1], "sign": [-1, 0, 1, 1, 0, 1, 0], "y": [0, 0, 1, 0, 1, 1, 0]})
    assert not study(rows, scores=["tps", "sign"], outcome="y").notices


def test_a_word_among_numbers_is_refused_with_its_remedy():
    rows = pd.DataFrame({"s": [*SCORES, "QC fail"], "y": [1, 1, 0, 0, 1]})
    with pytest.raises(InputError, match=r"line 6, s: QC fail is not a number.*`missing=`"):
        study(rows, scores="s", outcome="y")
    assert values(study(rows, scores="s", outcome="y", missing="qc fail")) == {"study.s.auc": (0.75, 4)}


def test_a_workbooks_footnotes_are_no_patients(tmp_path, own_study):
    with pd.ExcelWriter(tmp_path / "a.xlsx") as book:
        trial.patients().to_excel(book, index=False)
        book.sheets["Sheet1"].cell(83, 1, "NE, not evaluable")
    release = trial.release(tmp_path / "a.xlsx")
    assert len(release.data["study_ici"].frame) == 80
    assert "line 83 left out as notes below the table" in " ".join(release.notices)


@pytest.mark.parametrize(
    ("classes", "outcome"),
    [
        ({}, "x"),
        ({"CR": "R", "PR": "R", "SD": "NR", "PD": "NR"}, "x"),
        ({"CR": "y", "PR": "y", "SD": "n", "PD": "n"}, ""),
    ],
)
def test_words_for_a_response_propose_an_outcome_beside_survival(classes, outcome):
    rows = trial.patients().replace({"RECIST": classes})
    result = propose(frame_grid(rows.rename(columns={"RECIST": "x"}), "rows"), "trial")
    assert (result.outcome, result.time, "x" in result.groups) == (outcome, "os_months", not outcome)
