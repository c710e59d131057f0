import pytest

from gaia_core import open_release


@pytest.fixture(scope="session")
def measured(mirror):
    return open_release("measured")
