"""/study and the study's part of the report, without a browser."""

import re

import pandas as pd
import pytest

from gaia_core import evidence_report, rank, study, verify
from gaia_core.features import picture
from gaia_core.metrics.outcomes import RESPONSE, SURVIVAL
from gaia_core.studies.benefit import across_thresholds, benefit_of
from gaia_core.studies.charts import curves as curve_charts
from gaia_core.studies.charts import effects
from gaia_core.studies.charts import ranking as charts
from gaia_core.studies.charts.patients import by_score
from gaia_core.studies.curves import Curves
from gaia_core.studies.forest import forest_of
from gaia_core.studies.ids import figure_of
from gaia_core.studies.oak import oak
from gaia_core.studies.patients import patients_of
from gaia_core.studies.survival import by_threshold
from tests import trial
from tests.apptest import open_page, text

pytestmark = pytest.mark.slow
NO_RESPONSE = {"responders": (), "non_responders": ()}


def shown(release, page="study", **query):
    return text(open_page(page, {"upload-1": release}, release="upload-1", **query))


def test_it_leads_with_the_ranking_in_the_studys_own_words(own_study):
    page = shown(own_study)
    assert f"Of three scores, Model has the highest AUC: {verify(own_study)['ici.model.auc'].value_text}" in page
    assert "Counting only pairs of patients with the same site" in page
    assert "The study gives no threshold" in page
    assert not any(word in page for word in ("CRC", "gate", " nan", "None "))


def test_the_url_holds_the_whole_view(own_study):
    view = {"statistic": "f1", "score": "nlr", "by": "cancer type", "subgroup": "ER-", "threshold": "4"}
    page = shown(own_study, patient="SIM-004", **view)
    assert f"NLR, cancer type ER- {verify(own_study)['ici.nlr.f1@cancer type:ER-'].value_text}" in page
    assert "NLR ≤ 4 is your own choice" in page
    assert "RECIST NE" in page


def test_a_subgroup_of_one_class_says_so(own_study):
    assert "There is no ROC curve. It needs both outcomes, and there is no responder." in shown(
        own_study, subgroup="Isle"
    )


@pytest.mark.parametrize("name", ["study", "statistic", "against", "score", "by", "subgroup", "threshold", "patient"])
def test_a_wrong_id_in_a_link_says_so(own_study, name):
    assert "“nope” here" in shown(own_study, **{name: "nope"})


@pytest.mark.parametrize(
    ("changes", "expected"),
    [
        ({"outcome": "", **NO_RESPONSE}, "highest C-index"),
        ({"outcome": "shrinkage", "time": "", "event": "", "thresholds": {}, **NO_RESPONSE}, "highest Pearson"),
        ({"scores": "Model", "lower_is_better": (), "thresholds": {}, "groups": (), "id": ""}, "The AUC of Model is"),
    ],
)
def test_every_kind_of_study_has_a_page_and_a_report(changes, expected):
    release = trial.release(**changes)
    assert expected in shown(release, patient="1" if "id" in changes else "SIM-001")
    assert expected in evidence_report(release)


def test_a_study_too_small_for_any_interval():
    rows = pd.DataFrame({"a": [1, 1, 1], "b": [2, 1, 3], "g": ["x", "", "y"], "y": [1.5, 2, 3]})
    assert "needs at least 8 patients" in shown(study(rows, scores=["a", "b"], outcome="y", groups="g"), open="ranking")


def test_a_release_without_a_study_points_to_one():
    assert "This release has no study" in text(open_page("study", release="example"))


def test_a_users_text_stays_text_in_the_report():
    evil = "<img src=x onerror=alert(1)>"
    rows = trial.patients().rename(columns={"Model": evil}).replace({"North": evil})
    assert evil not in evidence_report(trial.release(rows, scores=[evil, "PD-L1 TPS", "NLR"], probabilities=evil))


def test_the_report_of_compass_counts_its_figures(compass):
    report = evidence_report(compass)
    assert "All 2,080 of its reported figures reproduce." in report
    assert report.count("<tr") < 400
    assert report.count("Curves at ") == 26
    assert re.search(r"TIDE ≥ 0.5</td><td>1,133</td><td>0.494 \(.*?</td><td>0.577 \(", report)


def test_the_figures_are_valid_plotly(own_study):
    import plotly.graph_objects as go

    ledger, figure = verify(own_study), figure_of(own_study, "ici.model.auc")
    curves, rct = Curves(ledger, figure), verify(trial.randomised())
    arms = Curves(rct, figure_of(rct.release, "rct.marker.c_index"))
    drawn = [
        charts.ranking(rank(own_study)),
        charts.ranking(rank(own_study, statistic="hr_per_sd")),
        charts.forest(forest_of(ledger, figure, "site", resample=False)),
        curve_charts.roc(curves, (0.2, 0.6)),
        curve_charts.precision_recall(curves),
        curve_charts.calibration(curves),
        effects.kaplan_meier(by_threshold(curves, 0.5)),
        effects.by_arm(benefit_of(arms, RESPONSE, 0).sides[0]),
        effects.across_thresholds(across_thresholds(arms, SURVIVAL), arms.score, "Hazard ratio", 0),
        by_score(patients_of(own_study, figure.study), figure),
        picture(rct["rct.marker.interaction_hr"]),
    ]
    assert all(go.Figure(plot.to_dict()).data for plot in drawn)


@pytest.mark.parametrize(("claim", "outcome"), [("ici.nlr.ppv", "RECIST"), ("ici.nlr.c_index@site:Isle", "os_months")])
def test_a_claims_patient_is_explained_by_the_outcome_that_is_plotted(own_study, claim, outcome):
    row = trial.patients().iloc[0]
    assert f"NLR {row['NLR']:g} {outcome} " in shown(own_study, "claim", claim=claim, row=row["Patient"])


def test_a_claims_picture_has_just_the_patients_who_enter_it(own_study):
    claim = verify(own_study)["ici.pd_l1_tps.auc@site:North"]
    assert sorted(id for trace in picture(claim).data for id in trace["customdata"] or ()) == sorted(claim.data.ids)


def test_a_patient_is_traced_in_the_studys_own_words(own_study):
    page = shown(own_study, "trace", patient="SIM-004")
    assert ("RECIST NE" in page, "CRC" in page) == (True, False)


def test_the_headline_follows_the_subgroup(compass):
    page = shown(compass, against="gep", by="cancer_type", subgroup="SKCM")
    assert "In cancer type SKCM alone. In AUC, COMPASS (partial fine-tuning) differs from GEP by +0.094" in page
    assert "compass_pft" not in page


def test_a_figure_with_no_value_says_why(compass):
    assert "There is no value for the calibration slope" in shown(compass, score="tide", subgroup="Allen")


def test_a_probability_is_told_that_it_runs_high(compass):
    assert re.search(r"It predicts \d+% response where 31% is seen, so it runs high", shown(compass, score="gep"))


def test_a_threshold_is_not_carried_to_another_score(own_study):
    app = open_page("study", {"mine": own_study}, release="mine", score="nlr")
    app.number_input[0].set_value(0.9 + 0.6).run()
    assert "NLR ≤ 1.5 is your own choice" in text(app)
    app.selectbox(key="url_statistic").select("c_index").run()
    assert "NLR ≤ 1.5 is your own choice" in text(app)
    app.selectbox(key="url_statistic").select("brier").run()  # which Model alone has
    assert ("threshold" in app.query_params, "your own choice" in text(app), "here." in text(app)) == (False,) * 3


def test_a_trial_with_arms_leads_with_the_interaction(mirror):
    release = oak()
    page = shown(release)
    assert "bTMB ≥ 16 marks patients who gain more from Atezolizumab: the interaction hazard ratio is 0.662" in page
    assert all(
        words in page for words in ("bTMB < 16: 425 patients", "Exploratory", "BFAST", "quoted in a review", "I² is")
    )
    pooled = shown(release, statistic="c_index")
    assert ("does not say who benefits" in pooled, "other way" in pooled) == (True, False)
    assert "chosen on these same patients" in shown(release, study="poplar_pfs")


@pytest.mark.parametrize("query", [{}, {"statistic": "interaction_or"}, {"score": "noise"}, {"threshold": "-2.7"}])
def test_every_view_of_a_trial_with_arms_opens_whole(query):
    page = shown(trial.randomised(), open=["ranking", "heatmap", "patients", "table"], patient="SIM-001", **query)
    assert all(
        words in page for words in ("The scores ranked", "Adjusted for stage", "Arm Other", "Blue is on the side")
    )


def test_the_report_of_a_trial_with_arms_has_both_outcomes(few_draws):
    report = evidence_report(trial.randomised())
    assert report.count("Marker ≥ 0 marks patients who gain more from New") == 2
    assert all(words in report for words in ("With Marker &lt; 0.", "Exploratory", "Sensitivity"))
    assert "Wald&#39;s test against 1" in report and "It has no verdict" not in report  # only the interaction is tested
