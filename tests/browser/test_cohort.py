"""The ORR plot and the gene modules: every point can be reached, and what is on screen is explained."""

import pytest
from playwright.sync_api import expect

from benchmarks.browser import settle
from gaia_core.plots.theme import CHOSEN
from tests.browsing import (
    PHONE,
    choose,
    click_point,
    detail,
    follow,
    lasso_around,
    main,
    navigate,
    point_position,
    query,
    visit,
)

pytestmark = pytest.mark.browser

FILLS = "plot => Object.fromEntries([...plot.querySelectorAll('.point')].map(p => [p.__data__.data, p.style.fill]))"
PINK = "rgb({}, {}, {})".format(*bytes.fromhex(CHOSEN[1:]))


def plot(page):
    return page.locator(".st-key-orr .js-plotly-plot")


def pink(page):
    return [id for id, fill in plot(page).evaluate(FILLS).items() if fill == PINK]


def test_the_plot_leads_beside_the_worst_misses_and_above_a_whole_table(dashboard, page, published):
    rows = published.tables["cohort_orr"].set_index("target_id")
    worst = (rows["predicted_orr_pct"] - rows["observed_orr_pct"]).abs().idxmax()
    visit(page, f"{dashboard}/cohort")
    area = plot(page).locator(".nsewdrag").bounding_box()
    assert min(area["width"], area["height"]) >= 440
    scroller = page.locator(".st-key-table_cohort_targets .dvn-scroller")
    assert scroller.evaluate("table => table.clientWidth > 900 && table.scrollWidth <= table.clientWidth + 1")
    page.evaluate("window.notReloaded = true")
    detail(page).get_by_role("link").first.click()
    expect(detail(page)).to_contain_text("source record")
    assert (query(page), pink(page), page.evaluate("window.notReloaded")) == ({"target": worst}, [worst], True)
    page.go_back()
    expect(detail(page)).to_contain_text("Worst misses")


def test_a_covered_point_is_listed_at_its_spot(dashboard, page):
    pair = {"crc::oxaliplatin": "Oxaliplatin in Colorectal cancer", "breast::sunitinib": "Sunitinib in Breast cancer"}
    visit(page, f"{dashboard}/cohort")
    for id in pair:
        click_point(page, "orr", id)
        assert query(page) == {"target": id}
    page.locator(".gx-spot").get_by_role("link", name=pair["crc::oxaliplatin"]).click()
    expect(page.locator(".gx-spot")).to_contain_text(pair["breast::sunitinib"])
    assert query(page) == {"target": "crc::oxaliplatin"}


def test_a_zoom_outlasts_a_click(dashboard, page):
    span = "plot => plot._fullLayout.xaxis.range[1] - plot._fullLayout.xaxis.range[0]"
    visit(page, f"{dashboard}/cohort")
    whole = plot(page).evaluate(span)
    page.locator(".st-key-orr [data-attr=zoom][data-val=in]").click()
    click_point(page, "orr", "breast::doxorubicin")
    assert query(page) == {"target": "breast::doxorubicin"}
    assert plot(page).evaluate(span) == pytest.approx(whole / 2)


def test_a_lasso_is_told_from_a_click_and_says_why_a_filter_is_empty(dashboard, page):
    visit(page, f"{dashboard}/cohort")
    lasso_around(page, *point_position(page, "orr", "breast::docetaxel"))
    expect(main(page)).to_contain_text("that you lassoed or listed")
    settle(page)  # until then, the old plot can stand beside the new one
    expect(plot(page)).to_contain_text("Outside the subset")
    assert pink(page) == []
    choose(page, "Disease", "Colorectal cancer")
    expect(main(page)).to_contain_text("and the filters pass none of them")
    click_point(page, "orr", "crc::raltitrexed")
    assert pink(page) == ["crc::raltitrexed"]
    follow(page, "Clear the lasso")
    expect(main(page)).to_contain_text("subset: 10 targets of 44")
    assert query(page) == {"disease": "Colorectal cancer", "target": "crc::raltitrexed"}


def test_a_link_to_a_historical_trial_shows_it_even_on_a_phone(dashboard, browser, published):
    arm = published.tables["cohort_prior_arms"].iloc[0]
    with browser.new_context(viewport=PHONE) as context:
        address = f"{dashboard}/cohort?target={arm['target_ids'].split(';')[0]}&arm={arm['source_id']}"
        visit(page := context.new_page(), address)
        expect(detail(page).get_by_role("link", name=arm["source_id"]).first).to_be_in_viewport()


def test_a_gene_is_found_only_where_it_is_listed(mirror, dashboard, page):
    genes = page.locator(".st-key-pane_genes")
    visit(page, f"{dashboard}/modules?gene=KRAS")
    expect(genes.get_by_text("No listed module has the gene “KRAS”.")).to_be_in_viewport()
    genes.get_by_role("textbox").fill("AR")
    page.keyboard.press("Enter")
    expect(genes).to_contain_text("No listed module has the gene “AR”.")
    follow(page, "AREG")
    expect(genes.get_by_role("row")).to_have_count(2)


def test_the_sidebar_takes_the_chosen_patient_along(mirror, dashboard, page):
    visit(page, f"{dashboard}/modules")
    choose(page, "Patient", "P2")
    navigate(page, "Trace a patient")
    expect(main(page)).to_contain_text("P2_Pre")
    assert query(page) == {"release": "published", "patient": "P2"}
    page.go_back()
    expect(detail(page)).to_contain_text("Trace P2 to their samples")


def test_a_cleared_vehicle_mean_is_no_cells_and_not_zero(dashboard, page):
    visit(page, f"{dashboard}/priors?release=example")
    page.get_by_label("Line A, plate 1: vehicle").fill("")
    page.keyboard.press("Enter")
    for _ in range(2):
        expect(main(page)).to_contain_text("Line A has no vehicle cells on plate 1")
        expect(main(page)).to_contain_text("−0.30")  # (−0.4 − 0.2) / 2
        expect(page.get_by_label("Line A, plate 1: vehicle")).to_have_value("")
        page.reload()
