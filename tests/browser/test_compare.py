"""Setting one's own predictions against Gaia's."""

import io
import re

import pandas as pd
import pytest
from playwright.sync_api import expect

from tests.browsing import choose, click_point, csv_file, detail, download, main, navigate, query, upload, visit

pytestmark = pytest.mark.browser


def send(page, rows):
    upload(page, csv_file(rows))


def test_a_template_with_folds_and_blanks_is_compared_truly(dashboard, page, published):
    visit(page, f"{dashboard}/compare")
    page.get_by_text("Get A's rows to fill in").click()
    choose(page, "Hold out by", "Drug")
    rows = pd.read_csv(io.StringIO(download(page, "predictions_to_fill")))
    send(page, rows.assign(prediction=published.tables["cohort_orr"]["prior_orr_pct"].iloc[14:]))
    body = main(page)
    expect(body).to_contain_text("14 rows are")
    expect(body).not_to_contain_text("Both have the same rows")
    expect(body).to_contain_text("out of fold")
    expect(body).not_to_contain_text("not known to be out of fold")
    expect(page.get_by_role("row", name="RMSE").or_(page.get_by_role("row", name="root mean"))).to_contain_text("30")


def test_the_reader_goes_to_their_model_and_returns_to_gaia_as_the_other_side(dashboard, page, published):
    visit(page, f"{dashboard}/compare")
    rows = published.tables["cohort_orr"]
    send(page, pd.DataFrame({"target_id": rows["target_id"], "one": rows["prior_orr_pct"], "two": 5}))
    expect(main(page)).to_contain_text("could be one or two")
    page.get_by_role("radiogroup", name="Which is meant?").get_by_text(re.compile(r"\bone\b")).click()
    expect(main(page)).to_contain_text("44 rows used")
    own = query(page)["b"]
    click_point(page, "closer", "breast::docetaxel")
    expect(detail(page)).to_contain_text("47.8%")
    page.locator(".st-key-own_model").get_by_role("link", name="Trial response rates").click()
    expect(page.get_by_text("Release: mine")).to_be_visible()
    expect(main(page)).to_contain_text("0.465")
    navigate(page, "Compare models")
    assert query(page) == {"release": own}
    expect(page.get_by_role("combobox", name="A, whose")).to_have_value("published")
    expect(page.get_by_role("combobox", name="B", exact=True)).to_have_value("Yours: mine")


def test_predictions_from_a_european_spreadsheet(dashboard, page, published, tmp_path):
    rows = published.tables["cohort_orr"][["target_id", "prior_orr_pct"]].set_axis(["Target ID", "Prédiction"], axis=1)
    rows.to_csv(tmp_path / "mine.csv", sep=";", decimal=",", index=False, encoding="cp1252", lineterminator="\r\n")
    visit(page, f"{dashboard}/compare")
    upload(page, tmp_path / "mine.csv")
    expect(main(page)).to_contain_text("On 44 shared targets, published is ahead: Pearson is 0.650 against 0.465")

    send(page, rows.assign(Prédiction=published.tables["cohort_orr"]["observed_orr_pct"]))  # a copy of the answers
    expect(main(page).locator(".gx-lead")).to_contain_text("mine (2) is ahead")
    expect(main(page).locator(".gx-warning")).to_contain_text("ceiling")
    expect(main(page)).to_contain_text("not known to be out of fold")
