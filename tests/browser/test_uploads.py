"""A reader's uploads, from the upload box on. How the forms read and remember is tested in `tests/pages`."""

import io
import zipfile

import pandas as pd
from playwright.sync_api import expect

from benchmarks.browser import settle
from tests.browsing import choose, choose_release, csv_file, download, follow, go, load, main, upload, visit


def test_a_refused_file_is_corrected_and_its_matches_outlast_a_reload(dashboard, page, example):
    rows = example.tables["cohort_orr"][["target_id", "disease", "drug", "observed_orr_pct", "predicted_orr_pct"]]
    visit(page, f"{dashboard}/data?release=example")
    upload(page, csv_file(rows.assign(observed_orr_pct="high", second_try=250)))
    expect(page.get_by_role("combobox", name="Predicted ORR")).to_have_value("predicted_orr_pct")
    choose(page, "Predicted ORR", "second_try")
    load(page)
    expect(page.get_by_role("alert")).to_contain_text("and 78 more")
    errors = pd.read_csv(io.StringIO(download(page, "upload_errors")))
    assert errors.groupby("column")["line"].agg(sorted).tolist() == [list(range(2, 46))] * 2

    page.reload()
    settle(page)
    upload(page, csv_file(rows.assign(second_try=rows["observed_orr_pct"])))
    page.get_by_role("button", name="Load", exact=True).dblclick()
    receipt = page.get_by_text("44 rows used")
    expect(receipt).to_be_in_viewport()
    settle(page)
    expect(page.locator("[class*=st-key-kept_]")).to_have_count(1)
    receipt.click()
    expect(page.get_by_role("row", name="second_try Predicted ORR")).to_be_visible()
    go(page, f"{dashboard}/cohort?release=example")
    choose_release(page, "Yours: mine")
    expect(main(page)).to_contain_text("1.000")


def test_a_sample_sheet_completes_the_published_release(mirror, shared, dashboard, page, tmp_path):
    positions = shared / "formats" / "S01_fov_positions_file.csv"
    fov = pd.read_csv(positions)["FOV"][0]
    (tmp_path / "sheet.csv").write_text(f"cohort;patient_id;timepoint;slide_id;fovs\nCRC;P2;pre;S01;{fov}\n")
    visit(page, f"{dashboard}/data")
    upload(page, positions)
    expect(page.get_by_role("button", name=f"Close {positions.name}")).to_be_visible()
    upload(page, tmp_path / "sheet.csv")
    expect(page.get_by_role("button", name="Close sheet.csv")).to_be_visible()
    load(page)
    expect(page.locator(".gx-banner")).to_contain_text("with your files")
    settle(page)
    with page.expect_download() as started:
        page.get_by_role("button", name="This release as a zip").click()
    sheet = pd.read_csv(io.BytesIO(zipfile.ZipFile(started.value.path()).read("patient_sample_provenance.csv")))
    assert sheet.query("slide_id == 'S01'")["sample_id"].tolist() == ["P2_Pre"]
    page.get_by_test_id("stSidebar").get_by_role("link", name="Trace a patient").click()
    settle(page)
    choose(page, "Patient", "P2")
    expect(page.locator(".st-key-slide_0 .legend")).to_contain_text("P2")


def test_a_prior_outlasts_a_reload_and_is_listed(dashboard, page):
    prior = pd.DataFrame({"drug": "SIM-A", "gene": ["SIMG1", "SIMG2"], "delta": [0.5, -1.25]})
    visit(page, f"{dashboard}/priors?release=example")
    upload(page, csv_file(prior, "shifts.csv"))
    expect(main(page)).to_contain_text("From shifts.csv")
    expect(main(page)).to_contain_text("2 rows used")
    visit(page, f"{dashboard}/data?release=example")
    follow(page, "shifts.csv")
    expect(page.get_by_text("−1.250").first).to_be_in_viewport()
