"""Filtering BiologyBench, reading gene counts and testing one's own experiment, in a browser."""

import pandas as pd
from playwright.sync_api import expect

from benchmarks.browser import settle
from gaia_core.release.downloads import pins
from tests.browsing import PHONE, choose, click_point, click_row, detail, follow, go, main, query, visit


def test_from_failing_losses_to_epas1_and_then_il2_by_its_reading(mirror, dashboard, tab):
    go(tab, dashboard)
    follow(tab, "Filter BiologyBench")
    expect(main(tab)).to_contain_text("Real experiments")
    choose(tab, "Loss outcome", "fail")
    expect(main(tab)).to_contain_text("subset of 30")
    click_row(tab, "biology_rows", 0)
    assert query(tab) == {"release": "measured", "ko": "fail", "row": "EPAS1"}
    expect(detail(tab)).to_contain_text("12 of 97 pathway genes decreased")
    follow(tab, "Open its gene counts")
    for said in ("Fails.", "12 of 97", "512.79"):
        expect(detail(tab)).to_contain_text(said)
    expect(main(tab)).to_contain_text("Hypoxia ranks 14 of 14")

    choose(tab, "Reading", "Only a shift")
    expect(tab.locator(".st-key-audit .point")).to_have_count(1)
    click_point(tab, "audit", "IL2")
    assert query(tab) == {"release": "measured", "reading": "shift", "row": "IL2"}
    expect(detail(tab)).to_contain_text("Only a shift.")
    expect(main(tab)).to_contain_text("the score of 4.13 is −1.71")


def test_a_heatmap_cell_works_again_after_back_and_after_clearing(dashboard, tab):
    def click_cell():
        tab.locator(".st-key-heatmap .mark-rect path[aria-label*='lung'][aria-label*='EGFR']").click(force=True)
        expect(main(tab)).to_contain_text("subset of 289")
        settle(tab)
        assert query(tab) == {"release": "example", "tissue": "lung", "readout": "EGFR"}

    go(tab, f"{dashboard}/biology?release=example")
    for undo in (tab.go_back, lambda: follow(tab, "Clear the filters")):
        click_cell()
        undo()
        expect(main(tab)).to_contain_text("all of this release")
        settle(tab)
    click_cell()


def test_a_statement_leads_to_its_ligands_experiment(mirror, dashboard, tab):
    go(tab, f"{dashboard}/biology?q=colon+interferon+gamma")
    click_row(tab, "biology_rows", 0)
    follow(tab, "IFNG")
    expect(detail(tab)).to_contain_text("0 of 30 pathway genes decreased")
    assert query(tab) == {"release": "measured", "row": "IFNG"}


def test_a_row_clicked_far_below_comes_into_sight_on_a_phone(dashboard, page):
    page.set_viewport_size(PHONE)
    visit(page, f"{dashboard}/ko_audit?release=example")
    click_row(page, "audited_rows", 1)
    expect(detail(page).get_by_text("Genes decreased")).to_be_in_viewport()


def test_ones_own_table_is_asked_about_tested_and_kept(mirror, dashboard, page, tmp_path):
    table = pd.read_csv(pins.pinned("measured")["au565"].under(mirror))
    table.assign(other_logFC=1).to_csv(tmp_path / "mine.csv", sep=";", decimal=",", index=False)
    visit(page, f"{dashboard}/ko_audit")
    page.get_by_text("Test your own experiment").click()
    page.locator("input[type=file]").first.set_input_files(tmp_path / "mine.csv")
    expect(main(page)).to_contain_text("two columns of fold changes")
    settle(page)
    choose(page, "Change column", "log2FoldChange")
    choose(page, "Pathway", "EGFR")
    page.get_by_text("Fall, as after").click()
    settle(page)
    page.get_by_role("button", name="Test it").click()
    expect(main(page)).to_contain_text("Beyond a shift.")
    for arrive in (lambda: None, page.reload):
        arrive()
        settle(page)
        for said in ("Beyond a shift.", "29 of 91", "−145.27", "EGFR ranks 2 of 14"):
            expect(main(page)).to_contain_text(said)
