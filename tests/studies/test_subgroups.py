"""A study's figures by subgroup."""

import pandas as pd
import pytest

from gaia_core import rank, study, verify
from gaia_core.metrics.discrimination import AUC
from gaia_core.studies.forest import forest_of
from gaia_core.studies.ids import figure_of
from gaia_core.studies.subgroups import by_subgroup, perfect_score_warning
from tests import trial

ROWS = trial.patients()


def test_case_mix_alone_gives_a_pooled_auc_and_none_within():
    rows = pd.DataFrame({"s": [1] * 10 + [2] * 10, "site": [*"a" * 10, *"b" * 10], "y": [1, *[0] * 10, *[1] * 9]})
    release = study(rows, scores="s", outcome="y", groups="site")
    forest = forest_of(verify(release), figure_of(release, "study.s.auc"), "site")
    assert [row.value for row in forest.totals] == pytest.approx([0.9, 0.5])


def test_small_and_one_class_subgroups_say_so(own_study):
    forest = forest_of(verify(own_study), figure_of(own_study, "ici.model.auc"), "site", resample=False)
    rows = {row.name: row for row in forest.subgroups}
    assert (rows["Isle"].value, rows["Isle"].text) == (None, "no responder")
    small = forest_of(verify(own_study), figure_of(own_study, "ici.model.brier"), "site").subgroups[-1]
    assert (small.name, small.is_small, small.interval) == ("Isle", True, None)
    assert len(by_subgroup(verify(own_study), own_study.manifest.studies[0], "f1", "site")) == 2 * 5


def test_the_heatmap_follows_the_ranking_and_points_out_a_perfect_cell():
    leaked = ROWS["RECIST"].isin(["CR", "PR"]).where(ROWS["cancer type"] == "ER+", ROWS["Model"]).astype(float)
    release = trial.release(ROWS.assign(Leak=leaked), scores=["NLR", "PD-L1 TPS", "Model", "Leak"])
    cells = by_subgroup(verify(release), release.manifest.studies[0], "auc", "cancer type")
    assert list(cells["score"].unique()) == [row.score for row in rank(release).scores]
    assert "exactly 1 for Leak in ER+ (n = " in perfect_score_warning(cells, AUC)
    assert not perfect_score_warning(cells[cells["score"] != "leak"], AUC)


def test_a_subgroup_with_too_few_responders_has_no_line_and_says_so():
    release = trial.release(ROWS[:40])
    plot = forest_of(verify(release), figure_of(release, "ici.model.brier"), "site")
    assert [row.interval for row in plot.subgroups if row.name == "Isle"] == [None]
    assert "too few patients or events" in plot.notes[-1]
