"""The main journeys, at desktop size in the light theme and at phone width in the dark one.

Set GAIA_SCREENSHOTS to a folder to keep a picture of where each ends.
"""

import io
import os
import socket
from pathlib import Path
from urllib.parse import urlparse

import pandas as pd
import pytest
from playwright.sync_api import expect

from benchmarks.browser import SERVE, server, settle
from gaia_core.ui.site import PAGES
from tests.browsing import DESKTOP, PHONE, choose, click_point, click_row, download, follow, main, query, visit

pytestmark = pytest.mark.browser
TARGET = "breast::docetaxel"


@pytest.fixture(params=[(DESKTOP, "light"), (PHONE, "dark")], ids=["desktop-light", "phone-dark"])
def page(browser, request):
    size, theme = request.param
    with browser.new_context(viewport=size, color_scheme=theme) as context:
        hosts = set()
        context.on("request", lambda request: hosts.add(urlparse(request.url).hostname))
        yield (page := context.new_page())
        assert hosts <= {"127.0.0.1", None}, "the page asks another host for something"
        assert main(page).evaluate("main => main.scrollWidth <= main.clientWidth"), "the page scrolls sideways"
        if folder := os.environ.get("GAIA_SCREENSHOTS"):
            page.screenshot(path=Path(folder, f"{request.node.name}.png"))


def trial_links(page):
    return main(page).locator("a[href^='https://pubmed'], a[href^='https://clinicaltrials.gov']")


def test_from_a_figure_to_a_trial_link_on_a_fresh_server(mirror, page):
    with server(SERVE) as address:
        visit(page, address)
        expect(main(page)).to_contain_text("9 reproduced, 5 consistent and 5 unavailable")
        follow(page, "Predicted against observed ORR: Pearson")
        click_point(page, "rows", TARGET)
        expect(trial_links(page).first).to_be_visible()
        assert query(page) == {"release": "published", "claim": "cohort.pearson", "row": TARGET}


def test_a_deep_link_on_a_fresh_server_has_the_shell_and_one_back(mirror, page):
    with server(SERVE) as address:
        visit(page, f"{address}/cohort")
        expect(page.get_by_test_id("stSidebar")).to_contain_text("Release")
        click_point(page, "orr", TARGET)
        expect(trial_links(page).first).to_be_visible()
        click_row(page, "cohort_targets", 0)
        assert query(page) == {"target": "breast::bortezomib"}
        page.go_back()
        expect(main(page)).to_contain_text("47.8%")
        page.go_back()
        expect(trial_links(page)).to_have_count(0)
        click_point(page, "orr", TARGET)
        expect(main(page)).to_contain_text("47.8%")


def test_from_the_crc_auc_to_a_patients_samples(mirror, dashboard, page):
    visit(page, dashboard)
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
    visit(page, f"{dashboard}/patients?release=example")
    click_point(page, "patients", "SIM-CRC-02")
    follow(page, "Trace SIM-CRC-02")
    expect(page.locator(".gx-lineage")).to_contain_text("SIM-GSM-3")
    expect(page.locator(".gx-lineage a")).to_have_count(0)
    expect(page.locator(".st-key-slide_0 .legend")).to_contain_text("SIM-CRC-02")
    page.get_by_role("textbox").fill("SIM-GSM-3")
    page.keyboard.press("Enter")
    expect(main(page)).to_contain_text("SIM-GSM-3 leads to 4 patients")


def test_filter_biology_to_gene_counts_and_share_the_url(dashboard, page, browser, example):
    rows = example.tables["biology_benchmark"].query("tissue == 'brain' and ko_delta >= 0")
    visit(page, f"{dashboard}/biology?release=example")
    choose(page, "Tissue", "brain")
    choose(page, "KO outcome", "fail")
    click_row(page, "biology_rows", 0)
    assert query(page) == {"release": "example", "tissue": "brain", "ko": "fail", "row": rows["row_id"].iloc[0]}
    page.reload()
    settle(page)
    saved = pd.read_csv(io.StringIO(download(page, "biology_rows")))
    assert (saved["row_id"].tolist(), set(saved["simulated"])) == (rows["row_id"].tolist(), {"yes"})
    for step in ("filtered", "counts"):
        if step == "counts":
            follow(page, "Open its gene counts")
            expect(main(page)).to_contain_text("Genes decreased")
        with browser.new_context(viewport=page.viewport_size) as fresh:
            visit(other := fresh.new_page(), page.url)
            assert (
                main(other).get_by_test_id("stHtml").all_inner_texts()
                == main(page).get_by_test_id("stHtml").all_inner_texts()
            )


def test_predictions_from_a_european_spreadsheet(dashboard, page, published, tmp_path):
    rows = published.tables["cohort_orr"][["target_id", "prior_orr_pct"]].set_axis(["Target ID", "Prédiction"], axis=1)
    rows.to_csv(tmp_path / "mine.csv", sep=";", decimal=",", index=False, encoding="cp1252", lineterminator="\r\n")
    visit(page, f"{dashboard}/compare")
    page.locator("input[type=file]").set_input_files(tmp_path / "mine.csv")
    expect(main(page)).to_contain_text("On 44 shared targets, published is ahead: Pearson is 0.650 against 0.465")
    settle(page)


def test_a_first_start_with_no_network(page, tmp_path):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        offline = {"GAIA_MIRROR": f"http://127.0.0.1:{closed.getsockname()[1]}", "GAIA_CACHE": str(tmp_path)}
        with server(SERVE, offline) as address:
            for name in reversed(PAGES):
                visit(page, f"{address}/{name.replace('home', '')}")
                expect(main(page).locator(".gx-warning").first).to_contain_text("imulated")
                assert main(page).evaluate("main => main.scrollWidth <= main.clientWidth"), name
            expect(main(page)).to_contain_text("gaia-explorer fetch")
            expect(page.locator(".js-plotly-plot")).to_contain_text("SIMULATED")
