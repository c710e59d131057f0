import re

import pytest

from gaia_core.built_in import BUILT_IN
from gaia_core.release.downloads import pins


@pytest.mark.slow
@pytest.mark.parametrize("name", BUILT_IN)
def test_a_built_in_release_is_what_it_is_declared_to_be(name, mirror):
    declared = BUILT_IN[name]
    assert declared.at_hand()
    release = declared.open()
    assert (release.name, release.simulated, set(release.data)) == (name, declared.simulated, set(declared.tables))


@pytest.mark.parametrize("name", sorted(path.stem for path in pins.FOLDER.glob("*.toml")))
def test_each_pinned_file_names_the_repository_of_its_commit(name, shared):
    lines = (shared / "gaia-upstream" / "REPOSITORIES").read_text().splitlines()
    repositories = dict(line.split()[:2] for line in lines)
    for file in pins.pinned(name).values():
        assert file.repository == repositories[file.commit]
        assert re.fullmatch("[0-9a-f]{64}", file.sha256) and file.licence


def test_a_release_that_needs_a_download_is_not_at_hand(tmp_path, monkeypatch):
    monkeypatch.setenv("GAIA_CACHE", str(tmp_path))
    monkeypatch.setenv("GAIA_MIRROR", str(tmp_path / "absent"))
    assert (BUILT_IN["published"].at_hand(), BUILT_IN["example"].at_hand()) == (False, True)
