"""A reader's uploads: how they are read, that they stay, and that nobody else sees them."""

import io

import pandas as pd
import pytest
from playwright.sync_api import expect

from benchmarks.browser import settle
from tests.browsing import choose, download, follow, load, main, query, upload, visit

pytestmark = pytest.mark.browser


def table(rows, name="mine.csv"):
    return {"name": name, "mimeType": "text/csv", "buffer": rows.to_csv(index=False).encode()}


def kept(page):
    return page.locator("[class*=st-key-kept_]")


@pytest.fixture
def rows(example):
    return example.tables["cohort_orr"][["target_id", "disease", "drug", "observed_orr_pct", "predicted_orr_pct"]]


def test_uploads_of_one_name_are_all_kept_apart_until_removed(dashboard, page, rows):
    visit(page, f"{dashboard}/data?release=example")
    for size in range(10, 15):
        upload(page, table(rows.head(size)))
        load(page)
    page.reload()
    settle(page)
    expect(kept(page).get_by_role("link")).to_have_text(["mine", "mine (2)", "mine (3)", "mine (4)", "mine (5)"])
    expect(kept(page).first).to_contain_text("Expires on")

    visit(tab := page.context.new_page(), f"{dashboard}/cohort?release=example")
    for name, size in (("Yours: mine (2)", 11), ("Yours: mine", 10)):
        choose(tab, "Release", name)
        expect(main(tab)).to_contain_text(f"{size} targets")

    kept(page).last.get_by_role("button", name="Remove").click()
    expect(kept(page)).to_have_count(4)
    settle(page)
    assert "release" not in query(page)
    expect(main(page)).not_to_contain_text("There is no")


def test_every_match_is_shown_and_can_be_changed_but_not_doubled(dashboard, page, rows):
    visit(page, f"{dashboard}/data?release=example")
    upload(page, table(rows.assign(second_try=rows["observed_orr_pct"])))
    expect(page.get_by_role("combobox", name="Predicted ORR")).to_have_value("predicted_orr_pct")
    choose(page, "Predicted ORR", "observed_orr_pct")
    expect(page.get_by_role("alert")).to_contain_text("“observed_orr_pct” is taken for")
    expect(page.get_by_role("button", name="Load", exact=True)).to_be_disabled()
    choose(page, "Predicted ORR", "second_try")
    load(page)
    receipt = page.get_by_text("44 rows used")
    expect(receipt).to_be_in_viewport()
    receipt.click()
    expect(page.get_by_role("row", name="second_try Predicted ORR")).to_be_visible()
    follow(page, "Open its ledger")
    expect(main(page)).to_contain_text("1.000")


def test_of_two_sheets_that_fit_the_reader_chooses_one(dashboard, page, rows, tmp_path):
    with pd.ExcelWriter(tmp_path / "book.xlsx") as book:
        rows.head(10).to_excel(book, sheet_name="Old draft", index=False)
        rows.head(20).to_excel(book, sheet_name="Final", index=False)
    visit(page, f"{dashboard}/data?release=example")
    upload(page, tmp_path / "book.xlsx")
    load(page)
    expect(page.get_by_role("alert")).to_contain_text("could be on sheet Old draft or Final")
    choose(page, "Sheet", "Final")
    load(page)
    expect(main(page)).to_contain_text("20 rows used")


def test_all_errors_download(dashboard, page, rows):
    visit(page, f"{dashboard}/data?release=example")
    upload(page, table(rows.assign(observed_orr_pct="high", predicted_orr_pct=250)))
    load(page)
    expect(page.get_by_role("alert")).to_contain_text("and 78 more")
    errors = pd.read_csv(io.StringIO(download(page, "upload_errors")))
    assert errors.groupby("column")["line"].agg(sorted).tolist() == [list(range(2, 46))] * 2


def test_a_prior_outlasts_a_reload_and_is_listed(dashboard, page):
    prior = pd.DataFrame({"drug": "SIM-A", "gene": ["SIMG1", "SIMG2"], "delta": [0.5, -1.25]})
    visit(page, f"{dashboard}/priors?release=example")
    page.locator("input[type=file]").set_input_files(table(prior, "shifts.csv"))
    expect(main(page)).to_contain_text("From shifts.csv")
    expect(main(page)).to_contain_text("2 rows used")
    visit(page, f"{dashboard}/data?release=example")
    follow(page, "shifts.csv")
    expect(page.get_by_text("−1.250").first).to_be_in_viewport()
