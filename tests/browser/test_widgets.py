"""What every page relies on: clicks that keep working and show their result, and a URL that stays true."""

import pytest
from playwright.sync_api import expect

from benchmarks.browser import settle
from gaia_core.built_in import BUILT_IN
from tests.browsing import choose, click_point, click_row, detail, follow, go, main, query, visit

pytestmark = pytest.mark.browser


def test_a_heatmap_cell_works_again_after_back_and_after_another_choice(dashboard, tab):
    go(tab, f"{dashboard}/patients?release=example")
    cell = tab.locator(".st-key-gates .mark-rect path[aria-label*='SIM-CRC-03']").first
    for move_on in (tab.go_back, lambda: choose(tab, "Patient", "SIM-CRC-05"), lambda: None):
        cell.click(force=True)
        expect(tab.locator(".st-key-pane_patient")).to_contain_text("Trace SIM-CRC-03")
        settle(tab)
        move_on()
        settle(tab)
    assert query(tab)["patient"] == "SIM-CRC-03"


def test_a_point_with_no_mark_of_its_own_works_again_after_back(dashboard, tab):
    go(tab, f"{dashboard}/claim?release=example&question=influence")
    for _ in range(2):
        tab.locator(".st-key-influence .point").first.wait_for(state="attached")
        id = tab.locator(".st-key-influence .js-plotly-plot").evaluate(
            "p => p.data.find(t => t.customdata).customdata[0]"
        )
        click_point(tab, "influence", id)
        assert query(tab)["exclude"] == id
        tab.go_back()
        settle(tab)
        assert "exclude" not in query(tab)


def test_a_click_in_a_low_table_brings_its_detail_into_view(dashboard, tab):
    go(tab, f"{dashboard}/cohort?release=example")
    tab.locator(".st-key-table_cohort_targets").evaluate("table => table.scrollIntoView()")
    expect(detail(tab).get_by_role("combobox")).not_to_be_in_viewport()
    click_row(tab, "cohort_targets", 2)
    expect(detail(tab).get_by_text("Observed").first).to_be_in_viewport()


def test_an_id_that_a_control_outdated_goes_quietly_and_one_back_restores_it(mirror, dashboard, tab):
    go(tab, f"{dashboard}/cohort?view=residuals")
    tab.get_by_role("radio", name="Cell-line rank").click()
    settle(tab)
    assert query(tab) == {"predictor": "cell_line"}
    expect(main(tab)).not_to_contain_text("There is no")
    tab.go_back()
    settle(tab)
    assert query(tab) == {"view": "residuals"}


def test_a_question_opens_its_answer_in_sight(mirror, dashboard, tab):
    go(tab, f"{dashboard}/claim")
    follow(tab, "Could chance give it?")
    expect(tab.locator(".st-key-pane_answer").get_by_text("one-sided").first).to_be_in_viewport()
    assert query(tab)["question"] == "chance"


KEEP_SVG = """() => {
    const source = Object.getOwnPropertyDescriptor(HTMLImageElement.prototype, 'src');
    Object.defineProperty(HTMLImageElement.prototype, 'src', {
        set(url) { window.drawn = fetch(url).then(svg => svg.text()); source.set.call(this, url); },
    });
}"""


def test_a_png_is_laid_out_in_the_font_that_it_is_drawn_in(mirror, dashboard, page):
    visit(page, f"{dashboard}/cohort")
    page.evaluate(KEEP_SVG)
    with page.expect_download() as started:
        page.locator(".st-key-orr .modebar-btn").last.click()
    assert started.value.path().read_bytes().startswith(b"\x89PNG")
    drawn = page.evaluate("window.drawn")
    assert "Pancreatic ductal adenocarcinoma" in drawn
    assert "Source Sans" not in drawn  # an image cannot load the page's web font


def test_the_release_list_describes_each_and_a_dropped_filter_is_said(mirror, dashboard, tab):
    go(tab, f"{dashboard}/cohort?disease=Breast+cancer&disease=Colorectal+cancer&drug=Docetaxel")
    chips = tab.locator(".st-key-url_disease")
    for name in ("Breast cancer", "Colorectal cancer"):
        expect(chips.get_by_text(name)).to_be_in_viewport(ratio=1)
    tab.locator(".st-key-release").get_by_role("button").click()
    releases = tab.get_by_role("list", name="Releases")
    expect(releases.locator("b")).to_have_text([release.title for release in BUILT_IN.values()])
    expect(releases.get_by_role("link").first).to_contain_text(BUILT_IN["published"].description)
    releases.get_by_role("link", name="Simulated example").click()
    expect(tab.get_by_test_id("stToast").filter(has_text="Docetaxel")).to_contain_text("that choice was dropped")
    expect(releases).to_be_hidden()
    settle(tab)
    assert ("drug" in query(tab), query(tab)["release"]) == (False, "example")
    tab.go_back()
    settle(tab)
    assert query(tab)["drug"] == "Docetaxel"


def test_a_simulated_table_is_marked_in_fullscreen_and_in_its_download(dashboard, tab):
    go(tab, f"{dashboard}/data?release=example&table=cohort_orr")
    with tab.expect_download() as started:
        tab.locator(".st-key-download_cohort_orr button").click()
    assert started.value.suggested_filename == "simulated_example_cohort_orr.csv"
    table = tab.locator(".st-key-pane_table").get_by_test_id("stFullScreenFrame").first
    table.hover()
    table.get_by_role("button", name="Fullscreen").click()
    tab.locator(".gx-banner").get_by_text("(simulated)").hover(timeout=5000)  # which fails if anything covers it
    tab.keyboard.press("Escape")


def test_every_link_that_the_keyboard_reaches_shows_a_ring(mirror, dashboard, tab):
    go(tab, dashboard)
    tab.keyboard.press("Tab")
    unmarked = """links => links.filter(link => {
        link.focus();
        const {outlineStyle, outlineWidth} = getComputedStyle(link);
        return link === document.activeElement && (outlineStyle === 'none' || parseFloat(outlineWidth) < 2);
    }).map(link => link.textContent)"""
    assert tab.locator("a[href]").count() > 20
    assert tab.locator("a[href]").evaluate_all(unmarked) == []
