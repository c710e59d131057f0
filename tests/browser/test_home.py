"""The overview and the navigation follow the release."""

import re
import threading
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from playwright.sync_api import expect

from benchmarks.browser import server, settle
from gaia_core.release.downloads import pins
from tests.browsing import ROUGH_SERVE, detail, follow, go, main, query

pytestmark = pytest.mark.browser


def cards(page):
    return page.locator(".st-key-cards").get_by_test_id("stPageLink-NavLink").locator("p")


def test_the_whole_of_a_search_hit_opens_that_hit(mirror, dashboard, tab):
    go(tab, f"{dashboard}/?q=P1")
    hit = tab.locator(".st-key-hits").get_by_role("link").first
    assert re.search(r"Patient: P1\b", hit.inner_text())
    box = hit.bounding_box()
    tab.mouse.click(box["x"] + 20, box["y"] + box["height"] - 1)
    expect(tab).to_have_url(re.compile(r"patient=P1(&|$)"))


def test_a_historical_trial_is_shown_where_its_hit_leads(dashboard, tab, published):
    trial = published.tables["cohort_prior_arms"]["source_id"].iloc[0]
    go(tab, f"{dashboard}/?q={trial}")
    follow(tab, f"Historical arm: {trial}")
    expect(detail(tab).get_by_role("link", name=trial).first).to_be_in_viewport()


def test_each_interval_is_drawn_against_chance_and_a_qualification_stands_once(mirror, dashboard, tab):
    go(tab, dashboard)
    row = tab.get_by_role("row", name="CRC pretreatment score: AUC")
    expect(row).to_contain_text("0.445 to 0.947 chance 0.500")
    ends, chance, value = (row.locator(f".gx-{part}").bounding_box() for part in ("ends", "chance", "value"))
    share = [(box["x"] + box["width"] / 2 - ends["x"]) / ends["width"] for box in (chance, value)]
    assert share == pytest.approx([(number - 0.445) / (0.947 - 0.445) for number in (0.5, 0.8)], abs=0.02)
    expect(tab.get_by_text("Mostly all-comer trials")).to_have_count(1)
    expect(main(tab)).to_contain_text("does not mean withheld")


def test_published_leads_with_its_three_journeys_and_then_to_real_experiments(mirror, dashboard, tab):
    go(tab, dashboard)
    expect(cards(tab)).to_have_text(
        ["Open the ORR plot", "Filter BiologyBench", "Trace a patient", "Audit your own study"]
    )
    follow(tab, "Filter BiologyBench")
    expect(tab.get_by_text("Release: measured (experiments)")).to_be_in_viewport()
    tab.go_back()
    settle(tab)
    follow(tab, "Audit your own study")
    assert query(tab) == {"release": "published", "load": "study"}
    expect(tab.get_by_test_id("stFileUploader")).to_be_in_viewport()


def test_a_studys_sidebar_starts_with_its_own_pages_and_its_ledger_is_short(mirror, dashboard, tab):
    go(tab, f"{dashboard}/?release=compass")
    offered = tab.get_by_test_id("stSidebar").get_by_role("link").locator("p").all_inner_texts()
    assert offered[:3] == ["Study", "Trace a patient", "Overview"]
    assert not {"Trial response rates", "Patients", "Gene modules", "BiologyBench", "Knock-out audit"} & set(offered)
    assert tab.locator(".gx-ledger a").count() == 3
    expect(main(tab)).to_contain_text("All 2,080 of its reported figures reproduce")
    assert not re.search(r"\b(CRC|ORR|Aluna)\b", main(tab).inner_text())
    follow(tab, "Browse all")
    expect(tab).to_have_url(re.compile(r"/study\?release=compass"))


@contextmanager
def held_back(folder, go_on):
    """A mirror on loopback that gives the pathway weights at once, and all else only once `go_on` is set."""
    weights = pins.pinned("measured-progeny")["weights"]

    class Handler(SimpleHTTPRequestHandler):
        def do_GET(self):
            go_on.wait(0 if self.path.startswith(f"/{weights.commit}") else 60)
            super().do_GET()

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=folder)) as mirror:
        threading.Thread(target=mirror.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{mirror.server_port}"
        finally:
            go_on.set()
            mirror.shutdown()


def test_a_first_download_shows_its_progress(mirror, page, tmp_path):
    with (
        held_back(mirror, go_on := threading.Event()) as slow,
        server(
            [*ROUGH_SERVE, "example"], {"GAIA_MIRROR": slow, "GAIA_CACHE": str(tmp_path), "GAIA_OFFLINE": ""}
        ) as address,
    ):
        page.goto(f"{address}/?release=measured")
        expect(main(page)).to_contain_text("Downloading the files of measured: 0 of")
        go_on.set()
        expect(page.get_by_text("Release: measured (experiments)")).to_be_visible(timeout=120_000)
        settle(page)
        assert "Reported" not in page.locator(".gx-ledger").inner_text()
