"""The detail beside a plot explains the plotted number, and a lineage says what is stated."""

import pytest
from playwright.sync_api import expect

from benchmarks.browser import settle
from tests.browsing import click_point, detail, follow, main, query, visit

pytestmark = pytest.mark.browser


def test_the_panels_detail_is_the_panel_score_with_treated_tissue(mirror, dashboard, page):
    visit(page, f"{dashboard}/claim?claim=crc.panel_auc")
    click_point(page, "rows", "P2")
    expect(detail(page)).to_contain_text("0.618")
    expect(detail(page)).to_contain_text("On-treatment tissue")
    assert not any(text in detail(page).inner_text() for text in ("0.847", "P2_Pre"))


def test_the_panels_limiting_risk_is_named(dashboard, page, example):
    rows = example.tables["patient_crc_observed_ontreatment_panel"].set_index("patient_id")
    worst = rows.drop(columns="signed_risk").filter(like="_risk").loc["SIM-CRC-02"].idxmax()
    visit(page, f"{dashboard}/claim?release=example&claim=crc.panel_auc")
    click_point(page, "rows", "SIM-CRC-02")
    expect(detail(page)).to_contain_text(f"The {worst.replace('_', ' ')} limits this score most")


def test_a_cosine_is_worked_out_at_the_step_that_was_clicked(dashboard, page, published):
    from gaia_core import verify
    from gaia_core.text import phrases
    from gaia_core.tissue.charts.modules import point_id

    cosine = verify(published)["crc.best_cosine"].rows.set_index("patient_id").loc["P2", "cosine_at_step_2"]
    visit(page, f"{dashboard}/claim?claim=crc.best_cosine")
    click_point(page, "rows", point_id(2, "P2"))
    expect(detail(page)).to_contain_text("Cosine at step 2")
    expect(detail(page)).to_contain_text(f"= {phrases.number(cosine)}")


def test_the_score_switch_changes_the_detail_and_keeps_the_patient(mirror, dashboard, page):
    visit(page, f"{dashboard}/patients?patient=P2")
    expect(detail(page)).to_contain_text("= 0.847")
    main(page).get_by_text("Weakest-gate rank", exact=True).first.click()
    expect(detail(page)).to_contain_text("11 / 11 = 1")
    assert "0.847" not in detail(page).inner_text()
    main(page).get_by_role("radio", name="CRC: positive control").click()
    expect(detail(page)).to_contain_text("0.618")
    main(page).get_by_role("radio", name="cSCC: transfer").click()
    expect(detail(page)).to_contain_text("Choose a patient")
    expect(main(page).locator(".gx-warning")).to_have_count(0)


def test_the_rows_that_move_a_figure_fill_the_pane_and_every_table_fits(mirror, dashboard, page):
    for claim in ("crc.auc", "crc.best_cosine", "cscc.auc", "cohort.pearson"):
        visit(page, f"{dashboard}/claim?claim={claim}")
        grid = page.locator(".st-key-table_claim_rows .dvn-scroller")
        assert grid.evaluate("grid => grid.scrollWidth - grid.clientWidth") <= 2, claim
    detail(page).get_by_role("link", name="Altretamine").click()
    expect(detail(page)).to_contain_text("Open in the ORR plot")
    assert query(page)["row"].endswith("altretamine")


def test_the_supports_are_stated_and_the_gates_are_ours(mirror, dashboard, page):
    visit(page, f"{dashboard}/trace?patient=P2")
    diagram = page.locator(".gx-lineage")
    expect(diagram.locator(".gx-stated", has_text="Kill conversion support")).to_be_visible()
    expect(diagram.locator(".gx-computed", has_text="Coverage 0.881")).to_be_visible()
    expect(diagram.locator(".gx-stated", has_text="Coverage")).to_have_count(0)
    expect(main(page)).to_contain_text("does not mean withheld")
    expect(main(page).locator("a[href*='acc=GSM88769']")).to_have_count(14)


def test_a_gsm_gives_a_linked_table_and_a_failed_search_draws_nobody(dashboard, page):
    visit(page, f"{dashboard}/trace?release=example&find=SIM-GSM-3")
    expect(page.locator(".gx-lineage")).to_have_count(0)
    expect(main(page).locator("table").first).to_contain_text("FOVs")
    follow(page, "SIM-CRC-04")
    expect(page.locator(".gx-lineage")).to_contain_text("SIM-GSM-3")
    page.get_by_role("textbox").fill("nobody")
    page.keyboard.press("Enter")
    settle(page)
    expect(main(page)).to_contain_text("nobody")
    expect(page.locator(".gx-lineage")).to_have_count(0)
