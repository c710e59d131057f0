"""The built-in suite of real embeddings, from the mirror."""

import pandas as pd
import pytest

from gaia_core.embeddings import built_in
from gaia_core.embeddings.benchmark import score_submission
from gaia_core.embeddings.built_in import COMPASS
from gaia_core.embeddings.submissions import baselines, names
from gaia_core.embeddings.suite import export
from gaia_core.embeddings.suite.folder import read_suite
from gaia_core.release.downloads import pinned, pins

pytestmark = pytest.mark.slow

# From scikit-learn, on other folds.
EXPECTED = {
    "COMPASS, 43 concepts": [0.707, 0.771, 0.626, 0.659, 0.766, 0.392],
    "COMPASS, 132 gene sets": [0.719, 0.748, 0.677, 0.629, 0.782, 0.405],
}


@pytest.fixture(scope="module")
def compass(mirror):
    return read_suite(COMPASS.folder())


def test_it_has_six_real_tasks_and_says_that_it_is_not_blind(compass, cli):
    assert [task.labels.patients for task in compass.tasks.values()] == [298, 165, 107, 102, 244, 234]
    assert [len(task.class_names) for task in compass.tasks.values()] == [2, 2, 2, 2, 3, 0]
    assert (compass.blind, compass.simulated, compass.has_expression) == (False, False, False)
    ran = cli("suite", "check", "compass")
    assert (ran.code, ran.err, "not blind" in ran.out) == (0, "", True)


def test_its_entries_are_whole_and_random_vectors_are_the_reference(compass):
    entries = [pd.read_csv(compass.folder / file).iloc[:, 2:] for file in COMPASS.entries.values()]
    assert [entry.shape for entry in entries] == [(672, 43), (672, 132), (672, 22)]
    assert not any("CANCER" in entry or entry.isna().any(axis=None) for entry in entries)
    assert not any(name.startswith("compass") for name in entries[2])
    made, problems = baselines.baseline_submissions(compass)
    assert (list(made), problems) == ([names.RANDOM], [])


@pytest.mark.parametrize("entry", EXPECTED)
def test_its_scores_are_those_of_scikit_learn(compass, entry):
    card = score_submission(compass.folder / COMPASS.entries[entry], "compass")
    assert [task.score for task in card.tasks] == pytest.approx(EXPECTED[entry], abs=0.03)


def test_a_submitter_gets_the_ids_and_where_to_find_them(compass, cli, tmp_path):
    assert export.dataset_table(compass).description[0].startswith("The cohort IMVigor210")
    assert "no expression for d001" in cli("suite", "export", "compass", "--output", tmp_path / "out").out
    assert len(pd.read_csv(tmp_path / "out" / "samples.csv")) == 672


def test_fetch_gets_all_its_files():
    assert set(COMPASS.downloads().values()) <= set(pins.family("compass"))


def test_without_its_files_nothing_is_made(tmp_path, monkeypatch):
    monkeypatch.setenv("GAIA_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("GAIA_MIRROR", str(tmp_path))
    assert not COMPASS.at_hand()
    with pytest.raises(pinned.Unavailable, match="gaia-explorer fetch compass"):
        COMPASS.folder()
    assert not COMPASS.is_made()


def test_a_hosts_own_folder_of_that_name_keeps_its_meaning(suite, monkeypatch):
    monkeypatch.chdir(suite.parent)
    assert built_in.find_built_in("compass") is COMPASS
    suite.rename("compass")
    assert built_in.find_built_in("compass") is None
