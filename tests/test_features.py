"""A level that no other code names gets claims, stress tests and a comparison."""

from graphlib import TopologicalSorter

import grimp
import pytest
from scipy import stats

from gaia_core import compare, stress, verify
from gaia_core.audit.declaration import Declaration
from gaia_core.audit.level import Level
from gaia_core.features import LEVELS, TABLES
from gaia_core.files.schema import Column, Table
from gaia_core.metrics.outcomes import MEASUREMENT
from gaia_core.metrics.rows import ClaimRows
from tests.support import release_of

COLUMNS = {"mouse_id": "id", "predicted": "number", "weighed": "number"}
MICE = Table("mice", "Mice", ("mouse_id",), tuple(Column(n, n, kind, required=True) for n, kind in COLUMNS.items()))
WEIGHED = [21, 25, 19, 30, 28, 22, 24, 27, 20]


def mice(predicted):
    lines = (f"SIM-{n},{x},{y}\n" for n, (x, y) in enumerate(zip(predicted, WEIGHED, strict=True)))
    return release_of(mice="mouse_id,predicted,weighed\n" + "".join(lines))


@pytest.fixture(autouse=True)
def declared(monkeypatch):
    def rows(release, _):
        return ClaimRows((MICE,), "mouse", MEASUREMENT, release.rows(MICE)[list(COLUMNS)], "predicted", "weighed")

    claim = Declaration("mice.spearman", "mice", "Weight: Spearman", "all", "spearman", "", "")
    level = Level("mice", "Mice", "", "mice", lambda _: {MICE: {"weighed": 0}}, {"all": rows}, lambda _: [claim])
    monkeypatch.setitem(TABLES, MICE.name, MICE)
    monkeypatch.setitem(LEVELS, level.id, level)


def test_a_new_level_is_one_declaration():
    first, second = [20, 26, 22, 29, 25, 21, 27, 28, 19], list(range(9))
    a, b = (stats.spearmanr(predicted, WEIGHED).statistic for predicted in (first, second))
    assert {id: claim.value for id, claim in verify(mice(first)).items()} == {"mice.spearman": pytest.approx(a)}
    assert list(stress(mice(first), "mice.spearman").answers) == ["interval", "chance", "influence"]
    assert compare(mice(first), mice(second)).claims["mice.spearman"].difference == pytest.approx(a - b)


def test_an_unknown_level_has_no_picture_by_default():
    from gaia_core.features import picture

    with pytest.raises(KeyError, match="mice"):
        picture(verify(mice(range(9)))["mice.spearman"])


def test_no_files_import_one_another_however_indirectly():
    graph = grimp.build_graph("gaia_core", cache_dir=None)
    TopologicalSorter({name: graph.find_modules_directly_imported_by(name) for name in graph.modules}).prepare()
