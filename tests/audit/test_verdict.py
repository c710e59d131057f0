"""The three rulings on a claim, and the sentence that says them."""

import json

import numpy as np
import pandas as pd
import pytest

from gaia_core import stress, study, verify
from gaia_core.audit import overview
from tests.apptest import open_page, text


def rulings(release, claim):
    return tuple(stress(release, claim).verdict.rulings.values())


@pytest.mark.parametrize(
    ("claim", "expected"),
    [
        ("cohort.pearson", ("yes", "not_shown", "yes")),
        ("cohort.mae", ("not_shown", "not_shown", "not_shown")),
        ("prior.pearson", ("yes", None, "yes")),
        ("crc.auc", ("not_shown", "not_shown", None)),
        ("crc.panel_auc", ("yes", None, None)),
        ("crc.exact_p", (None, None, None)),
        ("crc.best_step", (None, None, None)),
    ],
)
def test_gaias_claims(published, claim, expected):
    assert rulings(published, claim) == expected


def test_the_orr_sentence_says_all_that_a_reader_needs(cli, published):
    printed = json.loads(cli("stress", "cohort.pearson", "--json").out)
    assert printed["verdict"] == {"beats_chance": "yes", "beats_baselines": "not_shown", "holds_without_group": "yes"}
    assert printed["conclusion"] == (
        "Pearson is 0.650 on 44 targets. It recomputes, beats chance, is not shown to beat the historical prior, "
        "and is weaker without the six taxane targets (0.496). 20 targets were dropped since the earlier release."
    )


def test_a_trivial_answer_is_named_and_never_called_chance(published):
    sentence = stress(published, "cohort.mae").verdict.sentence
    assert "is not shown to beat the other rows' median (10.68)" in sentence and "chance" not in sentence


def test_a_step_chosen_on_the_same_patients_is_marked(published):
    assert "The step was chosen on these same patients" in stress(published, "crc.best_cosine").verdict.sentence


@pytest.fixture(scope="module")
def patients():
    """`local` is right only at one site, where nearly all the responders are."""
    rng = np.random.default_rng(0)
    site = np.repeat(["Isle", "Vale", "Moor"], 100)
    responded = rng.random(300) < np.where(site == "Isle", 0.7, 0.15)
    noise = rng.normal(size=(3, 300))
    scores = {
        "good": 3 * responded + noise[0],
        "backward": noise[1] - responded,
        "local": 4 * (site == "Isle") + noise[2],
    }
    return pd.DataFrame({"site": site, "responded": responded.astype(int), "arm": ["a", "b"] * 150} | scores)


def test_each_ruling_can_go_either_way(patients):
    release = study(patients, scores=["good", "backward", "local"], outcome="responded", groups="site", name="s")
    assert rulings(release, "s.good.auc") == ("yes", "yes", "yes")
    assert rulings(release, "s.backward.auc") == ("no", "no", "no")
    assert rulings(release, "s.local.auc") == ("yes", "no", "not_shown")
    assert "without the 100 patients whose site is Isle" in stress(release, "s.local.auc").verdict.sentence


def test_in_a_trial_only_the_interaction_is_judged(patients):
    release = study(patients, scores="good", outcome="responded", arm="arm", control="a", name="s")
    assert rulings(release, "s.good.auc") == (None, None, None)
    assert rulings(release, "s.good.interaction_or")[0] == "not_shown"
    assert [claim.id for claim in overview.leading(verify(release))] == ["s.good.interaction_or"]


def test_the_home_page_opens_with_a_sentence_for_each_level(published):
    assert [claim.id for claim in overview.leading(verify(published))] == [
        "cohort.pearson",
        "crc.auc",
        "biology.ko_pass_rate",
    ]
    shown = text(open_page("home"))
    opening = shown[: shown.index("19 figures")]
    assert "20 targets were dropped" in opening and "88.9% cannot be recomputed" in opening
    assert "✓ yes ? not shown ✓ yes" in shown
