"""The commands and Python of docs/embedding-benchmark.md run as written, in order."""

from gaia_core import settings


def test_the_manual_runs(manual):
    names, printed = manual("embedding-benchmark.md")
    assert names["card"]["t001"].score > 0.8
    assert "My encoder" in printed[-1]
    assert "genes (baseline)" in printed[-1]
    assert settings.current().max_submissions == 20
