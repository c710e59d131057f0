"""What the server keeps for each browser, and how they share its workers."""

import gc
import threading
import time
import weakref
from concurrent.futures import wait

import pytest

from gaia_core.errors import InputError
from gaia_core.progress import Cancelled, checkpoint, steps, watched
from gaia_core.ui.state import background, uploads
from gaia_core.ui.state.background import Job, Workers
from gaia_core.ui.state.uploads import MB, Shelf
from tests import trial
from tests.apptest import control, open_again, open_page

PATIENCE = 30  # seconds for what should take none


@pytest.fixture
def stop():
    """Set at the end, so that no job outlives its test."""
    yield (event := threading.Event())
    event.set()


def endless():
    while True:
        checkpoint()
        time.sleep(0.001)


def add(workers, owner, work, cancelled):
    workers.add(job := Job(owner, work, cancelled.is_set))
    return job


def test_no_browser_holds_all_the_workers(stop):
    workers = Workers(4)
    greedy = [add(workers, owner, endless, stop) for owner in "ab" for _ in range(10)]
    assert sum(bool(job.started) for job in greedy) == 3
    assert add(workers, "c", lambda: 7, stop).future.result(PATIENCE) == 7


def test_a_browsers_latest_job_goes_first(stop):
    workers, order, go_on = Workers(1), [], threading.Event()
    add(workers, "a", go_on.wait, stop)
    jobs = [add(workers, "a", lambda name=name: order.append(name), stop) for name in ("left", "on screen")]
    go_on.set()
    wait([job.future for job in jobs], PATIENCE)
    assert order == ["on screen", "left"]


def test_a_long_job_gives_way_only_to_another_browsers_page(stop, monkeypatch):
    pauses = []
    monkeypatch.setattr(background, "LONG", -1)
    monkeypatch.setattr(background, "PAUSE", -1)
    monkeypatch.setattr(background.time, "sleep", pauses.append)
    for reader, expected in (("a", 0), ("b", 3)):
        with (workers := Workers()).drawing(reader):
            add(workers, "a", lambda: list(steps("xyz")), stop).future.result(PATIENCE)
        assert len(pauses) == expected


@pytest.mark.parametrize("how", ["removed", "replaced", "expired"])
def test_running_and_waiting_work_stops_when_its_upload_goes(how):
    now = [0.0]
    shelf, workers = Shelf(lambda: now[0]), Workers(1)
    key = shelf.add("a", "mine", 0, lambda upload: upload.gone)
    jobs = [add(workers, "a", endless, shelf.open("a", key)) for _ in range(2)]
    if how == "removed":
        shelf.remove("a", key)
    elif how == "replaced":
        assert shelf.add("a", "mine", 0, lambda _: "new", replacing=key) == key
    else:
        now[0] += uploads.HOURS * 3600
        shelf.sweep()
    assert all(isinstance(job.future.exception(PATIENCE), Cancelled) for job in jobs)


def test_a_stress_test_can_be_stopped():
    from gaia_core import stress

    def cancel(done, total):
        raise Cancelled

    with watched(cancel), pytest.raises(Cancelled):
        stress(trial.release(), "ici.model.c_index").answers  # noqa: B018


def test_a_removed_upload_leaves_the_memory(mirror, few_draws):
    release = trial.release()
    app, held = open_page("study", {"upload-1": release}, release="upload-1"), weakref.ref(release)
    del release
    app = open_again(app, "data", release="upload-1")
    control(app, "Remove").click().run()
    gc.collect()
    assert held() is None


def test_a_full_shelf_refuses_and_drops_nothing(monkeypatch):
    monkeypatch.setattr(uploads, "MOST_EACH", 2)
    shelf = Shelf()
    first = shelf.add("a", "one", 600 * MB, lambda _: 1)
    with pytest.raises(InputError, match="one browser's uploads may take"):
        shelf.keep_draft("a", "form", 600 * MB, None)
    shelf.keep_draft("a", "form", MB, None)
    shelf.add("a", "two", 0, lambda _: 2)
    with pytest.raises(InputError, match="already has 2 uploads"):
        shelf.add("a", "three", 0, lambda _: 3)
    shelf.add("a", "one", 1000 * MB, lambda _: 4, replacing=first)
    shelf.add("b", "one", 1000 * MB, lambda _: 5, replacing=first)  # which is another's id, and so replaces nothing
    with pytest.raises(InputError, match="server's memory"):
        shelf.add("c", "one", 100 * MB, lambda _: 6)
    assert [(upload.name, upload.value) for upload in shelf.of("a").values()] == [("one", 4), ("two", 2)]
