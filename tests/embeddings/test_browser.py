"""`/boards` in Chromium."""

import io
import zipfile

import pandas as pd
import pytest
from playwright.sync_api import expect

from benchmarks.browser import SERVE, server, settle
from gaia_core.embeddings.submissions import store
from tests.browsing import PHONE, choose, click_point, detail, download, main, query, visit
from tests.embeddings.suites import saved, vectors

pytestmark = pytest.mark.browser


def press(page, name, role="button"):
    main(page).get_by_role(role, name=name, exact=True).first.click()
    settle(page)


def back(page):
    page.go_back()
    settle(page)


def attach(page, file):
    with page.expect_response(lambda response: "upload_file" in response.url):
        page.locator("input[type=file]").set_input_files(file)
    settle(page)


def saved_file(page, name):
    with page.expect_download() as started:
        page.locator(f".st-key-download_{name} button").click()
    return started.value


def test_a_submitter_goes_from_the_template_to_a_board_and_keeps_the_name(page, suite, results, cli, tmp_path):
    cli("suite", "baselines", suite, "--results", results)
    name, options = "=<i>Mine</i> *1*", ("--max-submissions", 2, "--share-expression")
    with server([*SERVE, "example", "--suite", suite, "--results", results, *options]) as address:
        visit(page, f"{address}/boards")
        main(page).get_by_text("Add a model").click()
        template = pd.read_csv(io.StringIO(download(page, "template")))
        with zipfile.ZipFile(saved_file(page, "expression").path()) as bundle:
            assert "d1/expression.h5ad" in bundle.namelist()
        template.merge(vectors(8)).to_csv(file := tmp_path / "mine.csv", index=False, sep=";", decimal=",")
        attach(page, file)
        press(page, "Check only")
        expect(main(page)).to_contain_text("mine.csv can be scored on 4 of 4 tasks")
        page.get_by_label("Model name").fill(name)
        main(page).get_by_role("button", name="Score", exact=True).dblclick()
        expect(main(page).get_by_text(f"“{name}” was scored on 4 of 4 tasks")).to_be_in_viewport()
        expect(page.get_by_test_id("stCode")).to_be_in_viewport()
        key = page.get_by_test_id("stCode").locator("code").inner_text()
        expect(main(page)).not_to_contain_text("is taken")
        visit(page, page.url)
        expect(page.get_by_test_id("stCode")).to_have_text(key)
        template.merge(vectors(8)).to_csv(file, index=False)
        attach(page, file)
        page.get_by_label("Model name").fill(name)
        page.get_by_role("textbox", name="Its key").fill(key)
        press(page, "Score")
        expect(main(page)).to_contain_text("Uploads are closed")
        assert key not in page.url

        press(page, "See it on the board")
        expect(main(page)).to_contain_text("1 of 1 model is ahead of the gene baseline.")
        expect(page.locator(".st-key-board_plot")).to_contain_text(f". {name} ·")
        board = pd.read_csv(io.StringIO(download(page, "board"))).set_index("Model")
        assert board["Difference"].min() < 0 < board["Difference low"][f"'{name}"]
        assert "Embedding board: Bulk RNA" in saved_file(page, "report").path().read_text()

        page.set_viewport_size(PHONE)
        visit(page, page.url)
        expect(detail(page)).to_contain_text(f"{name} against the gene baseline")
        assert main(page).evaluate("main => main.scrollWidth <= main.clientWidth")


def test_another_visitor_cannot_replace_scores_and_the_host_can_replace_a_lost_key(
    page, browser, suite, results, cli, tmp_path
):
    good, noise = (saved(vectors(signal, datasets=["d2"]), tmp_path / f"{signal}.csv") for signal in (8, 0))

    def send(tab, file, name, key=""):
        visit(tab, f"{address}/boards?view=upload")
        attach(tab, file)
        tab.get_by_label("Model name").fill(name)
        tab.get_by_role("textbox", name="Its key").fill(key)
        press(tab, "Score")
        return expect(main(tab))

    def stored():
        return {score.model: score.score for score in store.read_scores(results)}

    with (
        server([*SERVE, "example", "--suite", suite, "--results", results]) as address,
        browser.new_context(viewport=PHONE) as stranger,
    ):
        send(page, good, "Mine").to_contain_text("Save the key of “Mine” now")
        expect(main(page)).to_contain_text("Ask the host for it")
        key, before = page.get_by_test_id("stCode").locator("code").inner_text(), stored()
        phone = stranger.new_page()
        send(phone, noise, "Mine", "0" * 32).to_contain_text("That is not the key of “Mine”")
        expect(main(phone).get_by_text("That is not the key")).to_be_in_viewport()
        send(phone, noise, "mine").to_contain_text("would pass for “Mine”")
        expect(phone.get_by_test_id("stCode")).to_have_count(0)
        assert stored() == before

        new_key = cli("board", "--suite", suite, "--results", results, "--new-key", "Mine").out.strip()
        send(page, noise, "Mine", key).to_contain_text("That is not the key")
        send(page, noise, "Mine", new_key).to_contain_text("“Mine” was scored on 1 of 4 tasks")
        assert stored()["Mine"] < 0.5 < before["Mine"]


def test_drill_from_a_cell_to_a_task_and_back_twice(page, dashboard):
    visit(page, f"{dashboard}/boards")
    expect(main(page)).to_contain_text("Simulated suite")
    table = page.locator(".gx-board", has_text="Mean rank")
    assert table.evaluate("table => table.offsetWidth <= table.parentElement.clientWidth")
    for _ in range(2):
        table.locator("tr", has_text="PCA").get_by_role("link").nth(1).click()
        settle(page)
        cell = query(page)
        assert cell == {"view": "tasks", "family": "treatment_outcome", "model": "PCA"}
        expect(page.locator(".st-key-tasks_plot")).to_be_in_viewport()
        click_point(page, "tasks_plot", "sim-t002")
        assert query(page) == cell | {"task": "sim-t002"}
        expect(main(page)).to_contain_text("Transfer: fitted once")
        back(page)
        assert query(page) == cell
        back(page)
        assert query(page) == {}


def test_set_one_model_against_another_and_reload(page, dashboard):
    sharp, blurred = "Simulated encoder, sharp", "Simulated encoder, blurred"
    visit(page, f"{dashboard}/boards")
    main(page).get_by_text("Hide", exact=True).click()
    settle(page)
    choose(page, "Against", blurred)
    click_point(page, "board_plot", "PCA")
    expect(detail(page)).to_contain_text(f"PCA (baseline) against “{blurred}”")
    press(page, sharp, "link")
    expect(detail(page).get_by_text(f"{sharp} against")).to_be_in_viewport()
    assert query(page) == {"hvg": "hide", "against": blurred, "model": sharp}
    seen = page.locator(".gx-board").all_inner_texts()
    visit(page, page.url)
    assert (page.locator(".gx-board").all_inner_texts(), "HVG" in "".join(seen)) == (seen, False)


@pytest.mark.slow
def test_the_navigation_opens_the_real_suite_and_the_list_changes_it(page, dashboard, mirror):
    visit(page, f"{dashboard}/priors")
    page.get_by_test_id("stSidebar").get_by_role("link", name="Embedding boards").click()
    expect(main(page)).to_contain_text("ranks first", timeout=600_000)
    assert query(page)["suite"] == "compass"
    expect(main(page)).to_contain_text("not blind")
    expect(main(page)).to_contain_text("ahead of random vectors")
    expect(main(page)).not_to_contain_text("Simulated suite")
    choose(page, "Suite", "Simulated example")
    expect(main(page)).to_contain_text("Simulated suite")
    back(page)
    expect(main(page)).to_contain_text("not blind")
