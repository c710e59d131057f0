import io
import re
import zipfile

import numpy as np
import pandas as pd
import pytest
from PIL import Image
from playwright.sync_api import expect
from plotly.colors import hex_to_rgb

from benchmarks.browser import SERVE, server, settle
from benchmarks.common import scaled_release
from gaia_core import evidence_report, open_release
from gaia_core.plots.theme import CHOSEN
from gaia_core.release.writer import release_files, write_folder
from tests.browsing import (
    choose,
    click_point,
    download,
    follow,
    lasso_around,
    load,
    main,
    point_position,
    query,
    upload,
    visit,
)

pytestmark = pytest.mark.browser


def test_a_lasso_scores_a_subset(dashboard, page):
    visit(page, f"{dashboard}/cohort?release=example")
    lasso_around(page, *point_position(page, "orr", "SIM-T01"))
    expect(main(page)).to_contain_text("A subset, not the reported figure")
    assert "SIM-T01" in query(page)["subset"]
    expect(main(page)).to_contain_text(f"subset: {len(query(page)['subset'])} targets of 44")


def test_a_dense_plot_draws_its_chosen_point_and_takes_a_click_and_a_lasso(page, tmp_path):
    with server([*SERVE, scaled_release(tmp_path, 23)]) as address:  # 1,012 targets
        visit(page, f"{address}/cohort?target=SIM-T01-0")
        plot = page.locator(".st-key-orr .js-plotly-plot")
        expect(plot.locator("canvas").first).to_be_visible()
        pixels = np.asarray(Image.open(io.BytesIO(plot.screenshot())).convert("RGB"))
        down, across = np.nonzero((pixels == hex_to_rgb(CHOSEN)).all(axis=2))
        assert len(down) > 50
        visit(page, f"{address}/cohort")
        expect(plot.locator("canvas").first).to_be_visible()
        plot.screenshot()  # scrolls to the plot, and waits until it holds still
        box = plot.bounding_box()
        x, y = box["x"] + across.mean(), box["y"] + down.mean()
        page.mouse.move(x, y)
        expect(plot.locator(".hovertext")).to_contain_text("SIM-T01-")
        page.mouse.click(x, y)
        expect(page).to_have_url(re.compile("target=SIM-T01-"))
        settle(page)
        lasso_around(page, x, y)
        expect(main(page)).to_contain_text("A subset, not the reported figure")
        assert "SIM-T01-0" in query(page)["subset"]


def test_a_heatmap_cell_filters_and_a_gate_cell_picks(dashboard, page):
    visit(page, f"{dashboard}/biology?release=example")
    page.locator(".st-key-heatmap .mark-rect path[aria-label*='lung'][aria-label*='EGFR']").click(force=True)
    expect(main(page)).to_contain_text("subset of 289")
    assert query(page) == {"release": "example", "tissue": "lung", "readout": "EGFR"}
    page.go_back()
    expect(main(page)).to_contain_text("all of this release")
    visit(page, f"{dashboard}/patients?release=example")
    page.locator(".st-key-gates .mark-rect path[aria-label*='SIM-CRC-03']").first.click(force=True)
    expect(main(page)).to_contain_text("Trace SIM-CRC-03")


def test_clicking_an_influential_group_excludes_it(mirror, dashboard, page):
    visit(page, f"{dashboard}/claim?leave=mechanism")
    click_point(page, "influence", "taxane")
    expect(main(page)).to_contain_text("Excluding 6 targets lowers Pearson from 0.650 to 0.496")
    assert query(page)["exclude"] == "mechanism:taxane"
    follow(page, "Put every row back")
    expect(main(page)).not_to_contain_text("Excluding")


def test_search_and_the_release_follow_the_reader(dashboard, page):
    visit(page, f"{dashboard}/cohort?release=example&target=SIM-T01")
    page.get_by_test_id("stSidebar").get_by_role("link", name="Overview").click()
    page.get_by_role("textbox").fill("SIM-TRIAL-002")
    page.keyboard.press("Enter")
    follow(page, "Trial: SIM-TRIAL-002")
    expect(main(page).get_by_role("cell", name="SIM-TRIAL-002")).to_be_visible()
    choose(page, "Release", "published-earlier")
    assert query(page) == {"release": "published-earlier"}


def test_an_upload_is_mapped_checked_and_seen_by_its_visitor_alone(dashboard, page, browser, published, tmp_path):
    rows = published.tables["cohort_orr"].iloc[:, :6].rename(columns={"predicted_orr_pct": "My guess"})
    rows.to_csv(tmp_path / "secret.csv", index=False)
    visit(page, f"{dashboard}/data")
    upload(page, tmp_path / "secret.csv")
    load(page)
    expect(page.get_by_role("alert")).to_contain_text("secret.csv, line 1, predicted_orr_pct: this column is missing")
    choose(page, "Predicted ORR", "My guess")
    page.get_by_text("Check it against Gaia's reported figures").click()
    settle(page)
    load(page)
    expect(main(page)).to_contain_text("3 reproduced and 16 unavailable")
    with browser.new_context() as stranger:
        visit(other := stranger.new_page(), page.url)
        expect(main(other)).to_contain_text("There is no release")
        assert "secret" not in other.content()


def test_a_sample_sheet_completes_the_published_release(mirror, shared, dashboard, page, tmp_path):
    positions = shared / "formats" / "S01_fov_positions_file.csv"
    fov = pd.read_csv(positions)["FOV"][0]
    (tmp_path / "sheet.csv").write_text(f"cohort;patient_id;timepoint;slide_id;fovs\nCRC;P2;pre;S01;{fov}\n")
    visit(page, f"{dashboard}/data")
    page.locator("input[type=file]").set_input_files(positions)
    upload(page, tmp_path / "sheet.csv")
    load(page)
    with page.expect_download() as started:
        page.get_by_role("button", name="This release as a zip").click()
    sheet = pd.read_csv(io.BytesIO(zipfile.ZipFile(started.value.path()).read("patient_sample_provenance.csv")))
    assert sheet.query("slide_id == 'S01'")["sample_id"].tolist() == ["P2_Pre"]
    page.get_by_test_id("stSidebar").get_by_role("link", name="Trace a patient").click()
    choose(page, "Patient", "P2")
    expect(page.locator(".st-key-slide_0 .legend")).to_contain_text("P2")


HOSTILE = "=1+1 <img src=x onerror=alert(1)> <a href='http://x.test'>**b**</a> [l](http://x.test) :smile: $x$"
ACTIVE = "img[src=x], a[*|href^='http://x.test'], a[href^='javascript'], .katex"


def test_hostile_names_stay_text(example, page, tmp_path):
    files = release_files(example)
    for name in (
        b"SIM-drug-01",
        b"Breast cancer",
        b"SIM-CRC-01",
        b"bladder",
        b"SIM-TRIAL-001",
        b"Apoptosis",
        b"SIM-GSE-1",
    ):
        files = {file: data.replace(name, HOSTILE.encode()) for file, data in files.items()}
    files["release.toml"] = (
        f'name = "{HOSTILE}"\nmodel = "{HOSTILE}"\nsimulated = true\nsource = "javascript:alert(1)"'.encode()
    )
    write_folder(files, tmp_path / "hostile")
    (tmp_path / "report.html").write_text(evidence_report(open_release(tmp_path / "hostile")), "utf-8")
    paths = [
        "?q=img",
        "claim?row=SIM-T01",
        "patients?patient=SIM-CRC-02",
        "trace",
        "modules",
        "biology?row=SIM-B001",
        "data",
    ]
    with server([*SERVE, tmp_path / "hostile"]) as address:
        for path in [*paths, "compare?b=example", "cohort?target=SIM-T01"]:
            visit(page, f"{address}/{path}")
            expect(main(page)).to_contain_text("<img src=x")
            assert page.evaluate("found => document.querySelectorAll(found).length", ACTIVE) == 0, path
            assert "😄" not in page.content()
        expect(page.locator(".legend")).to_contain_text(HOSTILE)
        saved = download(page, "cohort_targets")
    assert (",'=1+1" in saved, ",=1+1" in saved, ",-4" in saved, ",'-" in saved) == (True, False, True, False)
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    page.goto((tmp_path / "report.html").as_uri())
    expect(page.locator(".legend").first).to_contain_text(HOSTILE)
    assert (page.evaluate("found => document.querySelectorAll(found).length", ACTIVE), len(requests)) == (0, 1)


def test_the_report_downloads(dashboard, page):
    visit(page, f"{dashboard}/?release=example")
    with page.expect_download(timeout=120_000) as started:
        page.get_by_role("button", name="Evidence report").click()
    assert started.value.suggested_filename == "example_simulated_report.html"
    assert "Simulated data" in started.value.path().read_text("utf-8")
