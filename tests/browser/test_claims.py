"""The detail beside a plot explains the plotted number, and a lineage says what is stated."""

import pytest
from playwright.sync_api import expect

from benchmarks.browser import settle
from tests.browsing import click_point, detail, follow, go, main, query

pytestmark = pytest.mark.browser


def test_a_cosine_is_worked_out_at_the_step_that_was_clicked(dashboard, tab, published):
    from gaia_core import verify
    from gaia_core.text import phrases
    from gaia_core.tissue.charts.modules import point_id

    cosine = verify(published)["crc.best_cosine"].rows.set_index("patient_id").loc["P2", "cosine_at_step_2"]
    go(tab, f"{dashboard}/claim?claim=crc.best_cosine")
    click_point(tab, "rows", point_id(2, "P2"))
    expect(detail(tab)).to_contain_text("Cosine at step 2")
    expect(detail(tab)).to_contain_text(f"= {phrases.number(cosine)}")


def test_the_rows_that_move_a_figure_fill_the_pane_and_every_table_fits(mirror, dashboard, tab):
    for claim in ("crc.auc", "crc.best_cosine", "cscc.auc", "cohort.pearson"):
        go(tab, f"{dashboard}/claim?claim={claim}")
        if not tab.locator(".st-key-table_claim_rows").is_visible():
            tab.get_by_text(", as a table").click()
        grid = tab.locator(".st-key-table_claim_rows .dvn-scroller")
        assert grid.evaluate("grid => grid.scrollWidth - grid.clientWidth") <= 2, claim
    detail(tab).get_by_role("link", name="Altretamine").click()
    expect(detail(tab)).to_contain_text("Open in the ORR plot")
    assert query(tab)["row"].endswith("altretamine")


def test_a_gsm_gives_a_linked_table_and_a_failed_search_draws_nobody(dashboard, tab):
    go(tab, f"{dashboard}/trace?release=example&find=SIM-GSM-3")
    expect(tab.locator(".gx-lineage")).to_have_count(0)
    expect(main(tab).locator("table").first).to_contain_text("FOVs")
    follow(tab, "SIM-CRC-04")
    expect(tab.locator(".gx-lineage")).to_contain_text("SIM-GSM-3")
    tab.get_by_role("textbox").fill("nobody")
    tab.keyboard.press("Enter")
    settle(tab)
    expect(main(tab)).to_contain_text("nobody")
    expect(tab.locator(".gx-lineage")).to_have_count(0)
