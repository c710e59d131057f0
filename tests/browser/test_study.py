"""From a table to its patients, and through a real paper's figures, by clicks."""

import io
import zipfile

import pandas as pd
import pytest
from playwright.sync_api import expect

from benchmarks.browser import settle
from gaia_core import open_release, verify
from tests import trial
from tests.browsing import (
    choose,
    click_point,
    csv_file,
    detail,
    download,
    follow,
    go,
    main,
    open_list,
    query,
    upload,
    visit,
)

pytestmark = pytest.mark.browser


def test_a_table_becomes_a_study_and_leads_to_its_patients(dashboard, page, tmp_path, own_study):
    trial.patients().assign(simulated="yes").to_excel(tmp_path / "ici.xlsx", index=False)
    visit(page, f"{dashboard}/data?load=study")
    upload(page, tmp_path / "ici.xlsx")
    expect(main(page)).to_contain_text("Left out: NE (2)")
    settle(page)
    choose(page, "Lower is better for", "NLR")
    expect(main(page)).to_contain_text("Lower is better.")
    with page.expect_download() as started:
        page.get_by_role("button", name="Download the release").click()
    started.value.save_as(tmp_path / "ours.zip")
    assert "study_ici.csv" in zipfile.ZipFile(tmp_path / "ours.zip").namelist()
    assert verify(open_release(tmp_path / "ours.zip"))["ici.nlr.auc"].value == verify(own_study)["ici.nlr.auc"].value

    page.get_by_role("button", name="Audit this study").click()
    expect(main(page)).to_contain_text("has the highest AUC")
    settle(page)
    click_point(page, "ranking", "nlr")
    expect(detail(page)).to_contain_text("A lower NLR is better.")
    box = page.get_by_role("spinbutton", name="Or type it")
    box.fill("4")
    box.press("Enter")
    expect(main(page)).to_contain_text("NLR ≤ 4 is your own choice")
    settle(page)
    page.go_back()
    expect(main(page)).not_to_contain_text("your own choice")
    settle(page)

    follow(page, "More statistics")
    follow(page, "C-index")
    expect(main(page)).to_contain_text("Harrell's C")
    longest = trial.patients().set_index("Patient")["os_months"].idxmax()
    click_point(page, "rows", longest)
    assert (query(page)["claim"], query(page)["row"]) == ("ici.nlr.c_index", longest)
    follow(page, "Trace this patient")
    expect(main(page)).to_contain_text("ici.xlsx, line")
    follow(page, "Their scores among the study's")
    expect(page.locator(".st-key-pane_patient").get_by_role("link", name="Trace this patient")).to_be_in_viewport()


def test_a_cell_of_the_heatmap_leads_to_its_reported_figure(mirror, dashboard, tab):
    go(tab, f"{dashboard}/study?release=compass&open=ranking&open=heatmap")
    expect(main(tab)).to_contain_text("All 2,080 of its reported figures reproduce.")
    ranking = pd.read_csv(io.StringIO(download(tab, "ranking")), index_col="score")
    assert (len(ranking), ranking.loc["gep", "difference"]) == (26, pytest.approx(-0.0775, abs=1e-4))
    cell = tab.locator(".st-key-heatmap .mark-text text").get_by_text("1.00 ✓")
    cell.scroll_into_view_if_needed()
    settle(tab)
    cell.click()
    pane = tab.locator(".st-key-pane_subgroup")
    expect(pane).to_contain_text("TIDE, cohort Allen")
    expect(pane).to_contain_text("reproduced")
    expect(tab.locator(".st-key-pane_cell").get_by_text("TIDE, cohort Allen")).to_be_in_viewport()
    settle(tab)
    click_point(tab, "forest", "ici.tide.auc@cohort:Liu")
    expect(pane).to_contain_text("TIDE, cohort Liu")
    settle(tab)
    tab.reload()
    expect(main(tab)).to_contain_text("Curves of TIDE, in cohort Liu alone")
    settle(tab)
    follow(tab, "How much can this figure bear?")
    assert query(tab)["claim"] == "ici.tide.auc@cohort:Liu"


def test_a_trial_leads_with_who_gains_and_its_figure_downloads(mirror, dashboard, tab):
    go(tab, f"{dashboard}/study?release=oak")
    expect(main(tab).get_by_text("marks patients who gain more")).to_be_in_viewport()
    tab.locator(".st-key-paper_arms button").first.click()
    with tab.expect_download() as started:
        tab.locator(".st-key-download_arms_arms_svg button").click()
    assert started.value.suggested_filename == "oak_oak_pfs.btmb_16.interaction_hr_arms_16.0.svg"
    assert "Hazard ratio 0.652" in started.value.path().read_text("utf-8")
    tab.keyboard.press("Escape")


def test_back_from_the_audit_and_a_reload_find_the_form_as_it_was(dashboard, page):
    visit(page, f"{dashboard}/data?load=study")
    upload(page, csv_file(trial.patients(30).fillna({"NLR": 77}).assign(simulated="yes"), "ici.csv"))
    page.get_by_text("Missing values, titles").click()
    settle(page)
    codes = open_list(page, "Values that mean no value")
    codes.fill("77")
    page.get_by_role("option", name="77").click()
    page.keyboard.press("Escape")
    expect(main(page)).to_contain_text("(2) read as no value")
    settle(page)
    page.get_by_role("button", name="Audit this study").dblclick()
    expect(main(page)).to_contain_text("has the highest AUC")
    settle(page)
    study = query(page)["release"]
    page.go_back()
    expect(main(page)).to_contain_text("(2) read as no value")
    assert page.url == f"{dashboard}/data?load=study"
    page.reload()
    settle(page)
    follow(page, "Edit study")
    choose(page, "Lower is better for", "NLR")
    page.get_by_role("button", name="Update this study").click()
    expect(main(page)).to_contain_text("has the highest AUC")
    assert query(page) == {"release": study}
    expect(page.locator(".gx-banner")).to_have_text("Release: ici (simulated)")
