"""From a figure to a patient's cells, on real tissue and on a visitor's own."""

import io
import re

import pandas as pd
from playwright.sync_api import expect

from benchmarks.browser import settle
from tests.browsing import DESKTOP, choose, csv_file, download, follow, go, main, query, upload, visit
from tests.tissue import made_up


def test_a_real_patients_region_is_enlarged_shared_and_closed(mirror, dashboard, tab):
    go(tab, f"{dashboard}/study?release=crc-codex&patient=1")
    follow(tab, "Trace this patient")
    expect(tab.locator(".gx-region img")).to_have_count(4)
    tab.locator("a.gx-region").first.click()
    expect(tab.get_by_role("heading", name="FOV reg001_A")).to_be_in_viewport()
    assert query(tab)["region"] == "A/reg001_A"
    settle(tab)
    assert len(pd.read_csv(io.StringIO(download(tab, "cells")))) == 1164
    tab.go_back()
    settle(tab)
    follow(tab, "Compare the first and the last")
    expect(tab.locator(".gx-region img")).to_have_count(8)


def test_the_form_makes_a_score_of_a_cell_type(dashboard, page):
    visit(page, f"{dashboard}/data?load=study")
    upload(page, csv_file(made_up.patients().assign(simulated="yes"), "patients.csv"))
    main(page).get_by_text("Regions and cells", exact=True).click()
    settle(page)
    upload(page, csv_file(made_up.regions(), "regions.csv"), box="Regions")
    upload(page, csv_file(made_up.cells().rename(columns={"x": "Across"}), "cells.csv"), box="Cells")
    choose(page, re.compile(r"\bX$"), "Across")
    choose(page, "Scores", "B cell")
    expect(main(page)).to_contain_text("1 patient has no region")
    page.get_by_role("button", name="Audit this study").click()
    expect(main(page)).to_contain_text("The AUC of B cell is 1.000")
    go(page, f"{dashboard}/trace?release={query(page)['release']}&patient=SIM-1")
    expect(main(page)).to_contain_text("(10.00% + 50.00%) / 2 = 30.00%")


def test_a_main_page_is_at_most_three_screens(mirror, dashboard, tab):
    tab.set_viewport_size({"width": 1440, "height": 900})
    heights = {}
    for path in ("", "claim", "study?release=compass", "study?release=oak", "trace?release=crc-codex"):
        go(tab, f"{dashboard}/{path}")
        heights[path] = main(tab).evaluate("main => main.scrollHeight")
    tab.set_viewport_size(DESKTOP)
    assert max(heights.values()) <= 3 * 900, heights
