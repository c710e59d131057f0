"""Every command and example of the two manual pages, run in order as a reader would."""

import pandas as pd

from gaia_core import open_release, verify


def test_scoring_your_own_model(manual, tmp_path, mirror, local_cluster):
    manual("own-model.md")
    serial = (tmp_path / "ridge.csv").read_bytes()
    assert serial == (tmp_path / "again.csv").read_bytes() == (tmp_path / "cluster.csv").read_bytes()
    claim = verify(open_release(tmp_path / "ridge.csv"))["cohort.pearson"]
    assert (claim.status, claim.n, round(claim.value, 2)) == ("computed", 44, 0.52)


def test_drug_priors(manual, tmp_path):
    manual("priors.md")
    written = pd.read_csv(tmp_path / "priors.csv")
    pd.testing.assert_frame_equal(written, pd.read_parquet(tmp_path / "priors.parquet"))
    assert set(written["simulated"]) == {"yes"}
