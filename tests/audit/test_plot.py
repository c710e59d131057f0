"""Figures for a paper: each stands alone, and is written in the format that its name gives."""

import re

import numpy as np
import pandas as pd
import pytest

from gaia_core import InputError, plot, study, verify
from gaia_core.audit.plot import kinds_of
from tests import trial


def words(figure):
    return " ".join(re.findall(r"<text[^>]*>([^<]*)", figure.content("svg").decode()))


def test_the_orr_plot_stands_alone(published):
    figure = plot(published, "cohort.pearson")
    for text in ("0.650 (95% CI 0.4", "n = 44 targets", "Observed ORR (%)", "Breast cancer (n = ", "equals"):
        assert text in words(figure)
    assert figure.rows["observed_orr_pct"].corr(figure.rows["predicted_orr_pct"]) == pytest.approx(0.650, abs=5e-4)


def test_every_claim_of_the_example_has_a_figure_marked_as_simulated(example):
    for claim in verify(example).values():
        assert kinds_of(claim), claim.id
        figure = plot(example, claim.id)
        assert figure.get_suptitle().startswith("Simulated") and set(figure.rows["simulated"]) == {"yes"}


def test_a_forest_plot_has_each_groups_own_figure(example):
    rows, drawn = verify(example)["biology.ko_pass_rate"].rows, plot(example, "biology.ko_pass_rate", by="tissue").rows
    expected = [*rows.groupby("tissue")["ko_pass"].mean(), rows["ko_pass"].mean()]
    assert sorted(drawn["value"]) == pytest.approx(sorted(expected))


@pytest.mark.parametrize(("suffix", "start"), [("svg", b"<?xml"), ("PDF", b"%PDF"), ("png", b"\x89PNG")])
def test_the_suffix_chooses_the_format_and_a_figure_repeats(cli, tmp_path, suffix, start):
    output, written = tmp_path / f"orr.{suffix}", []
    for _ in range(2):
        assert cli("plot", "cohort.pearson", "--release", "example", "--output", output).code == 0
        written.append(output.read_bytes())
    assert written[0] == written[1] and written[0].startswith(start)


def test_another_suffix_is_refused_and_nothing_is_written(cli, tmp_path):
    ran = cli("plot", "cohort.pearson", "--release", "example", "--output", tmp_path / "orr.jpg")
    assert (ran.code, list(tmp_path.iterdir())) == (2, []) and ".svg, .pdf or .png" in ran.err


@pytest.mark.parametrize(
    ("choices", "message"),
    [
        ({"kind": "roc"}, "It has scatter and forest"),
        ({"by": "colour"}, "Use disease"),
        ({"patient": "P2"}, "takes no"),
    ],
)
def test_a_choice_that_it_cannot_honour_is_refused(example, choices, message):
    with pytest.raises(InputError, match=message):
        plot(example, "cohort.pearson", **choices)


def test_a_users_text_is_never_read_as_mathematics():
    rows = pd.DataFrame({r"$\bad$ cost": [1.5, 2, 4, 3], "size": [2.5, 3, 4, 7], "site": ["_a", "_a", "$b$", "$b$"]})
    release = study(rows, scores=rows.columns[0], outcome="size", groups="site", name="s")
    shown = words(plot(release, "s.bad_cost.pearson"))
    assert r"$\bad$ cost" in shown and "_a (n = 2)" in shown and "$b$ (n = 2)" in shown


@pytest.mark.parametrize(
    ("claim", "kind", "texts"),
    [
        ("ici.model.auc", "", ["ROC curve of Model", "Model: AUC 0.", "PD-L1 TPS: AUC 0.", "Sensitivity", "Chance"]),
        ("ici.model.brier", "", ["Calibration of Model", "Predicted probability", "Brier score"]),
        ("ici.nlr.c_index", "", ["Patients at risk", "Hazard ratio", "NLR ≤ 3 (n = "]),
        ("ici.model.auc", "precision", ["average precision", "Response rate"]),
        ("ici.model.hr_per_sd", "forest", ["All patients, pooled", "I²", "No effect"]),
        ("rct.marker.interaction_hr", "", ["Marker ≥ 0", "New (n = ", "Usual (n = ", "Patients at risk"]),
        ("rct.marker.interaction_or", "", ["Odds ratio", "Share that responded"]),
        ("rct.marker.interaction_hr", "thresholds", ["Exploratory", "Threshold of Marker"]),
    ],
)
def test_a_studys_figures_stand_alone(own_study, claim, kind, texts):
    release = own_study if claim.startswith("ici") else trial.randomised()
    shown = " ".join(words(plot(release, claim, kind)).split())
    assert [text for text in [*texts, "Simulated", verify(release)[claim].value_text] if text not in shown] == []


def test_the_rows_of_an_roc_curve_give_its_auc(own_study):
    rows = plot(own_study, "ici.model.auc").rows.query("score == 'Model'")
    area = np.trapezoid(rows["sensitivity"], rows["false_positive_rate"])
    assert area == pytest.approx(verify(own_study)["ici.model.auc"].value)
