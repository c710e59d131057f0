"""The main journeys, at desktop size in the light theme and at phone width in the dark one.

Set GAIA_SCREENSHOTS to a folder to keep a picture of where each ends.
"""

import io
import os
from pathlib import Path
from urllib.parse import urlparse

import pandas as pd
import pytest
from playwright.sync_api import expect

from benchmarks.browser import settle
from tests.browsing import (
    CUT,
    DESKTOP,
    PHONE,
    choose,
    click_point,
    click_row,
    detail,
    download,
    follow,
    forget,
    go,
    main,
    query,
    requests_of,
    set_screen,
    visit,
)

pytestmark = pytest.mark.browser
TARGET = "breast::docetaxel"


@pytest.fixture(scope="module", params=[(DESKTOP, "light"), (PHONE, "dark")], ids=["desktop-light", "phone-dark"])
def screen(request):
    return request.param


@pytest.fixture
def page(profile, browser, screen, request):
    """The shared tab on that screen, as the last journey left it."""
    page = profile.pages[0]
    set_screen(page, *screen)
    with requests_of(page) as urls:
        yield page
    assert {urlparse(url).hostname for url in urls} <= {"127.0.0.1", None}, "the page asks another host for something"
    assert main(page).evaluate("main => main.scrollWidth <= main.clientWidth"), "the page scrolls sideways"
    if folder := os.environ.get("GAIA_SCREENSHOTS"):
        page.screenshot(path=Path(folder, f"{request.node.name}.png"))


def trial_links(page):
    return main(page).locator("a[href^='https://pubmed'], a[href^='https://clinicaltrials.gov']")


def test_from_a_figure_to_a_trial_link(mirror, dashboard, page):
    visit(page, dashboard)
    expect(main(page)).to_contain_text("9 reproduced, 5 consistent and 5 unavailable")
    follow(page, "Predicted against observed ORR: Pearson")
    click_point(page, "rows", TARGET)
    expect(trial_links(page).first).to_be_visible()
    assert query(page) == {"release": "published", "claim": "cohort.pearson", "row": TARGET}


def test_each_click_is_one_back(mirror, dashboard, page):
    go(page, f"{dashboard}/cohort")
    click_point(page, "orr", TARGET)
    expect(trial_links(page).first).to_be_visible()
    click_row(page, "cohort_targets", 0)
    assert query(page) == {"target": "breast::bortezomib"}
    page.go_back()
    expect(main(page)).to_contain_text("47.8%")
    page.go_back()
    expect(trial_links(page)).to_have_count(0)
    settle(page)
    click_point(page, "orr", TARGET)
    expect(main(page)).to_contain_text("47.8%")
    expect(detail(page).get_by_text("source record").first).to_be_in_viewport()


def test_a_link_to_a_historical_trial_shows_it(dashboard, page, published):
    arm = published.tables["cohort_prior_arms"].iloc[0]
    visit(page, f"{dashboard}/cohort?target={arm['target_ids'].split(';')[0]}&arm={arm['source_id']}")
    expect(detail(page).get_by_role("link", name=arm["source_id"]).first).to_be_in_viewport()


def test_from_the_crc_auc_to_a_patients_samples(mirror, dashboard, page):
    go(page, dashboard)
    follow(page, "CRC pretreatment score: AUC")
    click_point(page, "rows", "P2")
    follow(page, "Trace P2 to their samples")
    diagram = page.locator(".gx-lineage")
    expect(diagram.locator(".gx-stated", has_text="P2_Pre")).to_be_visible()
    expect(diagram.locator(".gx-inferred").get_by_role("link", name="GSE293124")).to_be_visible()
    page.go_back()
    expect(main(page).get_by_role("link", name="Trace P2 to their samples")).to_be_visible()
    page.go_forward()
    expect(diagram).to_be_visible()


def test_from_a_patient_to_the_slide_map_and_back_from_the_gsm(dashboard, page):
    go(page, f"{dashboard}/patients?release=example")
    click_point(page, "patients", "SIM-CRC-02")
    follow(page, "Trace SIM-CRC-02")
    expect(page.locator(".gx-lineage")).to_contain_text("SIM-GSM-3")
    expect(page.locator(".gx-lineage a")).to_have_count(0)
    expect(page.locator(".st-key-slide_0 .legend")).to_contain_text("SIM-CRC-02")
    page.get_by_role("textbox").fill("SIM-GSM-3")
    page.keyboard.press("Enter")
    expect(main(page)).to_contain_text("SIM-GSM-3 leads to 4 patients")


def test_filter_biology_to_gene_counts_and_share_the_url(dashboard, page, example):
    rows = example.tables["biology_benchmark"].query("tissue == 'brain' and ko_delta >= 0")
    go(page, f"{dashboard}/biology?release=example")
    choose(page, "Tissue", "brain")
    choose(page, "KO outcome", "fail")
    click_row(page, "biology_rows", 0)
    assert query(page) == {"release": "example", "tissue": "brain", "ko": "fail", "row": rows["row_id"].iloc[0]}
    saved = pd.read_csv(io.StringIO(download(page, "biology_rows")))
    assert (saved["row_id"].tolist(), set(saved["simulated"])) == (rows["row_id"].tolist(), {"yes"})
    if page.viewport_size == DESKTOP:
        assert_shared_as_seen(page)
    follow(page, "Open its gene counts")
    expect(main(page)).to_contain_text("Genes decreased")
    if page.viewport_size == PHONE:
        assert_shared_as_seen(page)


def assert_shared_as_seen(page):
    url, seen = page.url, main(page).get_by_test_id("stHtml").all_inner_texts()
    forget(page)
    visit(page, url)
    assert main(page).get_by_test_id("stHtml").all_inner_texts() == seen


WITH_CHARTS = [
    "",
    "cohort?predictor=prior",
    "cohort?view=residuals",
    "modules",
    "compare",
    "priors?prior=simulated",
    "claim",
    "patients",
    "biology?release=example",
    "ko_audit?release=example",
    "study?release=compass",
]


def test_no_page_scrolls_sideways_or_cuts_a_label_off(mirror, dashboard, page):
    cut = {}
    for path in [*WITH_CHARTS, "trace?release=example", "boards", "data"]:
        go(page, f"{dashboard}/{path}")
        assert main(page).evaluate("main => main.scrollWidth <= main.clientWidth"), path
        assert page.locator("svg.main-svg text, svg.marks text").count() or path not in WITH_CHARTS, path
        cut[path] = page.locator("body").evaluate(CUT)
    assert {path: labels for path, labels in cut.items() if labels} == {}
