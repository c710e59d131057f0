"""`/boards` in Chromium."""

import io

import pandas as pd
import pytest
from playwright.sync_api import expect

from benchmarks.browser import SERVE, server, settle
from tests.browsing import PHONE, click_point, download, main, query, visit
from tests.probe.suites import vectors

pytestmark = pytest.mark.browser


def test_upload_embeddings_and_find_them_on_a_board(page, suite, results, cli, tmp_path):
    cli("suite", "baselines", suite, "--results", results)
    vectors(8).to_csv(file := tmp_path / "mine.csv", index=False, sep=";", decimal=",")
    name = "=<i>Mine</i> *1*"
    with server([*SERVE, "example", "--suite", suite, "--results", results, "--max-submissions", 1]) as address:
        visit(page, f"{address}/boards")
        main(page).get_by_text("Add a model").click()
        page.get_by_label("Model name").fill(name)
        with page.expect_response(lambda response: "upload_file" in response.url):
            page.locator("input[type=file]").set_input_files(file)
        settle(page)
        page.get_by_role("button", name="Score").click()
        expect(main(page)).to_contain_text(f"“{name}” was scored on 4 of 5 tasks")
        expect(main(page)).to_contain_text("Uploads are closed")

        page.get_by_role("button", name="See it on the board").click()
        expect(main(page)).to_contain_text(
            f"Above the gene baseline by a 95% interval: 1 of 1 model. “{name}” ranks first."
        )
        expect(page.locator(".st-key-board_plot")).to_contain_text(f"1. {name}")
        board = pd.read_csv(io.StringIO(download(page, "board")))
        assert board.Model[0] == f"'{name}"
        assert board["Difference"].min() < 0 < board["Difference low"][0]

        page.set_viewport_size(PHONE)
        visit(page, page.url)
        expect(main(page)).to_contain_text(f"“{name}” ranks first")
        assert main(page).evaluate("main => main.scrollWidth <= main.clientWidth")


def test_drill_from_a_cell_to_a_task_and_back(page, dashboard):
    visit(page, f"{dashboard}/boards")
    expect(main(page)).to_contain_text("Simulated suite")
    grid = page.locator(".st-key-table_board [data-testid=stDataFrame]")
    grid.locator("canvas").first.wait_for()
    grid.scroll_into_view_if_needed()
    grid.click(position={"x": 320, "y": 49}, delay=50)
    settle(page)
    cell = query(page)
    assert (cell["view"], cell["family"], "model" in cell) == ("tasks", "treatment_outcome", True)

    click_point(page, "tasks_plot", "sim-t002")
    assert query(page) == cell | {"task": "sim-t002"}
    expect(main(page)).to_contain_text("Transfer: fitted once")
    page.go_back()
    settle(page)
    assert query(page) == cell
    expect(page.locator(".st-key-tasks_plot")).to_be_visible()
