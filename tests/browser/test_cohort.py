"""The ORR plot and the gene modules: every point can be reached, and what is on screen is explained."""

import pytest
from playwright.sync_api import expect

from benchmarks.browser import settle
from gaia_core.plots.theme import CHOSEN
from tests.browsing import (
    choose,
    click_point,
    detail,
    follow,
    go,
    lasso_around,
    main,
    navigate,
    point_at,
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


def test_the_plot_leads_beside_the_worst_misses_and_above_a_whole_table(dashboard, tab, published):
    rows = published.tables["cohort_orr"].set_index("target_id")
    worst = (rows["predicted_orr_pct"] - rows["observed_orr_pct"]).abs().idxmax()
    go(tab, f"{dashboard}/cohort")
    area = plot(tab).locator(".nsewdrag").bounding_box()
    assert min(area["width"], area["height"]) >= 440
    scroller = tab.locator(".st-key-table_cohort_targets .dvn-scroller")
    assert scroller.evaluate("table => table.clientWidth > 900 && table.scrollWidth <= table.clientWidth + 1")
    tab.evaluate("window.notReloaded = true")
    detail(tab).get_by_role("link").first.click()
    expect(detail(tab)).to_contain_text("source record")
    assert (query(tab), pink(tab), tab.evaluate("window.notReloaded")) == ({"target": worst}, [worst], True)
    tab.go_back()
    expect(detail(tab)).to_contain_text("Worst misses")


def test_a_covered_point_is_listed_at_its_spot(dashboard, tab):
    pair = {"crc::oxaliplatin": "Oxaliplatin in Colorectal cancer", "breast::sunitinib": "Sunitinib in Breast cancer"}
    go(tab, f"{dashboard}/cohort")
    for id in pair:
        click_point(tab, "orr", id)
        assert query(tab) == {"target": id}
    tab.locator(".gx-spot").get_by_role("link", name=pair["crc::oxaliplatin"]).click()
    expect(tab.locator(".gx-spot")).to_contain_text(pair["breast::sunitinib"])
    assert query(tab) == {"target": "crc::oxaliplatin"}


def test_of_two_quick_clicks_or_with_shift_the_last_point_is_chosen(dashboard, tab):
    go(tab, f"{dashboard}/cohort")
    second = point_at(tab, "orr", "breast::doxorubicin")
    first = point_at(tab, "orr", "crc::raltitrexed")
    tab.mouse.click(*first)
    tab.mouse.move(*second)
    expect(plot(tab).locator(".hovertext")).to_contain_text("Doxorubicin")
    tab.mouse.click(*second)
    settle(tab)
    assert (query(tab), pink(tab)) == ({"target": "breast::doxorubicin"}, ["breast::doxorubicin"])
    for id in ("crc::raltitrexed", "breast::doxorubicin"):
        tab.keyboard.down("Shift")
        click_point(tab, "orr", id)
        tab.keyboard.up("Shift")
        assert (query(tab), pink(tab)) == ({"target": id}, [id])


def test_a_zoom_outlasts_a_click_and_ends_with_a_double_click(dashboard, page):
    span = "plot => plot._fullLayout.xaxis.range[1] - plot._fullLayout.xaxis.range[0]"
    visit(page, f"{dashboard}/cohort")
    whole = plot(page).evaluate(span)
    page.locator(".st-key-orr [data-attr=zoom][data-val=in]").click()
    click_point(page, "orr", "breast::doxorubicin")
    assert query(page) == {"target": "breast::doxorubicin"}
    assert plot(page).evaluate(span) == pytest.approx(whole / 2)
    plot(page).locator(".nsewdrag").dblclick(position={"x": 5, "y": 5})
    settle(page)
    assert plot(page).evaluate(span) == pytest.approx(whole)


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


def test_a_gene_is_found_only_where_it_is_listed(mirror, dashboard, tab):
    genes = tab.locator(".st-key-pane_genes")
    go(tab, f"{dashboard}/modules?gene=KRAS")
    expect(genes.get_by_text("No listed module has the gene “KRAS”.")).to_be_in_viewport()
    genes.get_by_role("textbox").fill("AR")
    tab.keyboard.press("Enter")
    expect(genes).to_contain_text("No listed module has the gene “AR”.")
    follow(tab, "AREG")
    expect(genes.get_by_role("row")).to_have_count(2)


def test_the_sidebar_takes_the_chosen_patient_along(mirror, dashboard, tab):
    go(tab, f"{dashboard}/modules")
    choose(tab, "Patient", "P2")
    navigate(tab, "Trace a patient")
    expect(main(tab)).to_contain_text("P2_Pre")
    assert query(tab) == {"release": "published", "patient": "P2"}
    tab.go_back()
    expect(detail(tab)).to_contain_text("Trace P2 to their samples")


def test_a_cleared_vehicle_mean_is_no_cells_and_not_zero(dashboard, page):
    visit(page, f"{dashboard}/priors?release=example")
    page.get_by_label("Line A, plate 1: vehicle").fill("")
    page.keyboard.press("Enter")
    for _ in range(2):
        expect(main(page)).to_contain_text("Line A has no vehicle cells on plate 1")
        expect(main(page)).to_contain_text("−0.30")  # (−0.4 − 0.2) / 2
        expect(page.get_by_label("Line A, plate 1: vehicle")).to_have_value("")
        page.reload()
