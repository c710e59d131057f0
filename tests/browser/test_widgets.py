"""What every page relies on: clicks that keep working and show their result, and a URL that stays true."""

import socket

import pytest
from playwright.sync_api import expect

from benchmarks.browser import SERVE, server, settle
from tests.browsing import PHONE, choose, click_point, click_row, detail, follow, main, query, visit

pytestmark = pytest.mark.browser


def test_a_heatmap_cell_works_again_after_back_and_after_another_choice(dashboard, page):
    visit(page, f"{dashboard}/patients?release=example")
    cell = page.locator(".st-key-gates .mark-rect path[aria-label*='SIM-CRC-03']").first
    for move_on in (page.go_back, lambda: choose(page, "Patient", "SIM-CRC-05"), lambda: None):
        cell.click(force=True)
        expect(detail(page)).to_contain_text("Trace SIM-CRC-03")
        settle(page)
        move_on()
        settle(page)
    assert query(page)["patient"] == "SIM-CRC-03"


def test_a_point_with_no_mark_of_its_own_works_again_after_back(dashboard, page):
    visit(page, f"{dashboard}/claim?release=example")
    for _ in range(2):
        page.locator(".st-key-influence .point").first.wait_for(state="attached")
        id = page.locator(".st-key-influence .js-plotly-plot").evaluate(
            "p => p.data.find(t => t.customdata).customdata[0]"
        )
        click_point(page, "influence", id)
        assert query(page)["exclude"] == id
        page.go_back()
        settle(page)
        assert "exclude" not in query(page)


def test_a_click_in_a_low_table_brings_its_detail_into_view(dashboard, page):
    visit(page, f"{dashboard}/cohort?release=example")
    page.locator(".st-key-table_cohort_targets").evaluate("table => table.scrollIntoView()")
    expect(detail(page).get_by_role("combobox")).not_to_be_in_viewport()
    click_row(page, "cohort_targets", 2)
    expect(detail(page).get_by_text("Observed").first).to_be_in_viewport()


def test_a_click_on_a_phone_brings_its_detail_into_view(dashboard, browser):
    with browser.new_context(viewport=PHONE) as context:
        visit(page := context.new_page(), f"{dashboard}/cohort?release=example")
        click_point(page, "orr", "SIM-T01")
        expect(detail(page).get_by_text("source record").first).to_be_in_viewport()


def test_an_id_that_a_control_outdated_goes_quietly_and_one_back_restores_it(mirror, dashboard, page):
    visit(page, f"{dashboard}/cohort?view=residuals")
    page.get_by_role("radio", name="Cell-line rank").click()
    settle(page)
    assert query(page) == {"predictor": "cell_line"}
    expect(main(page)).not_to_contain_text("There is no")
    page.go_back()
    settle(page)
    assert query(page) == {"view": "residuals"}


def test_the_release_on_screen_is_named_everywhere_when_the_default_cannot_be_had(page, tmp_path):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        offline = {"GAIA_MIRROR": f"http://127.0.0.1:{closed.getsockname()[1]}", "GAIA_CACHE": str(tmp_path)}
        with server(SERVE, offline) as address:
            visit(page, address)
            main(page).evaluate("main => main.scrollTo(0, main.scrollHeight)")
            expect(page.get_by_text("Release: example (simulated)")).to_be_in_viewport()
            expect(page.get_by_role("combobox", name="Release")).to_have_value("example (simulated)")
            links = page.locator("a[href*=release]").evaluate_all("links => links.map(link => link.href)")
            assert len(links) > 20
            assert not [link for link in links if "release=published" in link]
            follow(page, "Open the ORR plot")
            assert query(page) == {"release": "example"}


def test_a_question_leads_to_its_answer_and_leaves_the_address_alone(mirror, dashboard, page):
    visit(page, f"{dashboard}/claim")
    before, question = page.url, page.locator("a.gx-jump").nth(2)
    answer = page.locator(question.get_attribute("href"))
    expect(answer).not_to_be_in_viewport()
    question.click()
    expect(answer).to_be_in_viewport()
    assert page.url == before
