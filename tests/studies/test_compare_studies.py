"""A study set against another release of it, or against a file of ids and new scores."""

import pytest
from sklearn.metrics import roc_auc_score

from gaia_core import InputError, compare, open_predictions
from tests import trial

ROWS = trial.patients()


def test_new_scores_meet_the_first_score_on_the_patients_who_have_both(own_study, tmp_path):
    new = ROWS[["Patient", "shrinkage"]].set_axis(["id", "mine"], axis=1)[:19:-1]
    new.loc[0] = "SIM-stranger", 3
    new.to_csv(tmp_path / "new.csv", index=False)
    theirs = open_predictions(tmp_path / "new.csv", own_study)
    found, rows = compare(own_study, theirs), trial.judged(ROWS[20:])
    auc = found.claims["ici.model.auc"]
    assert (auc.a, auc.b) == pytest.approx([roc_auc_score(rows["y"], rows[x]) for x in ("Model", "shrinkage")])
    assert set(found.claims) == {"ici.model.auc", "ici.model.c_index"}
    assert found.unshared.query("only_in == 'b'")["id"].tolist() == ["SIM-stranger"]
    assert "mine is set against Model, and higher is better" in " ".join(theirs.notices)


def test_a_column_named_for_a_score_is_read_as_that_score(own_study, tmp_path):
    ROWS.to_csv(tmp_path / "all.csv", index=False)
    with pytest.raises(InputError, match="could"):
        open_predictions(tmp_path / "all.csv", own_study)
    theirs = open_predictions(tmp_path / "all.csv", own_study, prediction_column="NLR")
    assert compare(own_study, theirs).claims["ici.nlr.auc"].difference == 0


def test_two_releases_of_a_study_are_paired_by_id_and_not_by_order(own_study):
    assert compare(own_study, trial.release(ROWS[::-1])).claims["ici.model.auc"].difference == 0


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"name": "other"}, "same name"),
        ({"id": ""}, "from row numbers"),
        ({"responders": ["CR", "PR", "SD"], "non_responders": "PD"}, "SD in opposite classes"),
        ({"events": 0, "censored": 1}, "opposite classes"),
        ({"outcome": "shrinkage", "responders": (), "non_responders": ()}, "from RECIST in one"),
    ],
)
def test_studies_that_mean_different_things_are_not_compared(own_study, changes, message):
    with pytest.raises(InputError, match=message):
        compare(own_study, trial.release(**changes))


def test_numbered_patients_are_paired_only_if_their_outcomes_line_up():
    numbered = trial.release(id="")
    assert compare(numbered, trial.release(id="")).claims["ici.model.auc"].difference == 0
    with pytest.raises(InputError, match="no --id"):
        compare(numbered, trial.release(ROWS[::-1], id=""))
