"""The rows of claims about arms and covariates, and the treatment's effect at any threshold."""

import pytest

from gaia_core import verify
from gaia_core.metrics.outcomes import RESPONSE, SURVIVAL
from gaia_core.studies import benefit
from gaia_core.studies.curves import Curves
from gaia_core.studies.ids import figure_of
from tests import trial


@pytest.fixture(scope="module")
def ledger():
    return verify(trial.randomised())


def curves_of(ledger):
    return Curves(ledger, figure_of(ledger.release, "rct.marker.c_index"))


def test_a_third_arm_is_left_out_of_comparisons_of_arms_alone(ledger):
    interaction = ledger["rct.marker.interaction_hr"]
    assert (interaction.n, ledger["rct.marker.hr_high"].n) == (236, 240)
    assert set(interaction.left_out["reason"]) == {"In neither the Usual nor the New arm."}
    assert (interaction.data.groups, ledger["rct.marker.hr_high"].data.groups) == (("stage",), ("stage", "arm"))


def test_a_number_that_is_a_group_is_adjusted_for_as_a_number(ledger):
    data = ledger["rct.marker.hr_high"].data
    assert (data.rows[data.covariates["stage"]].dtype, data.rows["stage"][0] in "234") == (float, True)
    assert data.rows[data.typed].nunique() > 2


def test_the_odds_ratio_of_each_side_is_that_of_its_counts(ledger):
    split = benefit.benefit_of(curves_of(ledger), RESPONSE, 0.3)
    ratios = []
    for side in split.sides:
        treated, control = side.rates["responders"] / (side.rates["n"] - side.rates["responders"])
        ratios.append(treated / control)
    assert [side.effect.value for side in split.sides] == pytest.approx(ratios)
    assert split.interaction.value == pytest.approx(ratios[0] / ratios[1])
    assert split.frame()["n"].sum() == 236


def test_the_readers_threshold_gives_what_declaring_it_would(ledger):
    moved = benefit.benefit_of(curves_of(ledger), SURVIVAL, 0.3)
    declared = benefit.benefit_of(curves_of(verify(trial.randomised(thresholds={"Marker": 0.3}))), SURVIVAL, 0.3)
    assert [side.effect.text for side in moved.sides] == [side.effect.text for side in declared.sides]
    assert (moved.interaction.claim, declared.interaction.claim) == ("", "rct.marker.interaction_hr")


@pytest.mark.parametrize(
    ("changes", "statistic", "start"),
    [
        ({}, "interaction_hr", "Marker ≥ 0 marks patients who gain more from New"),
        ({}, "interaction_or", "Marker ≥ 0 marks patients who gain more from New"),
        ({"lower_is_better": "Marker"}, "interaction_hr", "Marker ≤ 0 marks patients who gain less"),
        ({"thresholds": {}}, "interaction_hr", "A higher Marker marks patients who gain more"),
        (
            {"thresholds": {}, "lower_is_better": "Marker"},
            "interaction_hr",
            "A lower Marker marks patients who gain less",
        ),
        ({"thresholds": {"Marker": 2.2}}, "interaction_hr", "Whether Marker marks who gains from New cannot be tested"),
    ],
)
def test_the_answer_follows_the_interaction(changes, statistic, start):
    release = trial.randomised(**changes)
    assert benefit.sentences(verify(release), figure_of(release, f"rct.marker.{statistic}"))[0].startswith(start)
