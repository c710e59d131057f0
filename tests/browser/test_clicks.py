import io
import re

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect
from plotly.colors import hex_to_rgb

from benchmarks.browser import server, settle
from benchmarks.common import scaled_release
from gaia_core import evidence_report, open_release
from gaia_core.plots.theme import CHOSEN
from gaia_core.release.writer import release_files, write_folder
from tests.browsing import (
    ROUGH_SERVE,
    choose_release,
    click_point,
    download,
    follow,
    go,
    lasso_around,
    main,
    open_list,
    query,
    requests_of,
)

pytestmark = pytest.mark.browser


def test_clicking_an_influential_group_excludes_it(mirror, dashboard, tab):
    go(tab, f"{dashboard}/claim?leave=mechanism")
    click_point(tab, "influence", "taxane")
    expect(main(tab)).to_contain_text("Excluding 6 targets lowers Pearson from 0.650 to 0.496")
    assert query(tab)["exclude"] == "mechanism:taxane"
    expect(main(tab).get_by_text("With your exclusions, Pearson is 0.496")).to_be_in_viewport()
    follow(tab, "Put every row back")
    expect(main(tab)).not_to_contain_text("Excluding")


def test_search_and_the_release_follow_the_reader(dashboard, tab):
    go(tab, f"{dashboard}/cohort?release=example&target=SIM-T01")
    tab.get_by_test_id("stSidebar").get_by_role("link", name="Overview").click()
    tab.get_by_role("textbox").fill("SIM-TRIAL-002")
    tab.keyboard.press("Enter")
    follow(tab, "Trial: SIM-TRIAL-002")
    expect(main(tab).get_by_role("cell", name="SIM-TRIAL-002")).to_be_visible()
    choose_release(tab, "Gaia's earlier results")
    assert query(tab) == {"release": "published-earlier"}


def test_the_report_downloads(dashboard, tab):
    go(tab, f"{dashboard}/?release=example")
    with tab.expect_download(timeout=120_000) as started:
        tab.get_by_role("button", name="Evidence report").click()
    assert started.value.suggested_filename == "example_simulated_report.html"
    assert "Simulated data" in started.value.path().read_text("utf-8")


HOSTILE = "=1+1 <img src=x onerror=alert(1)> <a href='http://x.test'>**b**</a> [l](http://x.test) :smile: $x$"
ACTIVE = "img[src=x], a[*|href^='http://x.test'], a[href^='javascript'], .katex"
COUNT = "selector => document.querySelectorAll(selector).length"


@pytest.fixture(scope="module")
def hostile(example, tmp_path_factory):
    """A release whose names are markup."""
    files, folder = release_files(example), tmp_path_factory.mktemp("releases") / "hostile"
    for name in ("SIM-drug-01", "Breast cancer", "SIM-CRC-01", "bladder", "SIM-TRIAL-001", "Apoptosis", "SIM-GSE-1"):
        files = {file: data.replace(name.encode(), HOSTILE.encode()) for file, data in files.items()}
    files["release.toml"] = (
        f'name = "{HOSTILE}"\nmodel = "{HOSTILE}"\nsimulated = true\nsource = "javascript:alert(1)"'.encode()
    )
    write_folder(files, folder)
    return folder


@pytest.fixture(scope="module")
def own_releases(browser, hostile):
    """A dashboard that shows the hostile release first, and also has one of 1,012 targets."""
    with server([*ROUGH_SERVE, hostile, scaled_release(hostile.parent, 23)]) as address:
        yield address


def test_hostile_names_stay_text(own_releases, tab):
    paths = ["?q=img", "claim?row=SIM-T01", "patients?patient=SIM-CRC-02", "trace", "modules", "biology?row=SIM-B001"]
    for path in [*paths, "data", "compare?b=example", "cohort?target=SIM-T01"]:
        go(tab, f"{own_releases}/{path}")
        expect(main(tab)).to_contain_text("<img src=x")
        assert tab.evaluate(COUNT, ACTIVE) == 0, path
        assert "😄" not in tab.content()
    expect(tab.locator(".legend")).to_contain_text(HOSTILE)
    expect(tab.locator(".gx-banner").get_by_text("(simulated)")).to_be_in_viewport(ratio=1)
    saved = download(tab, "cohort_targets")
    assert (",'=1+1" in saved, ",=1+1" in saved, ",-4" in saved, ",'-" in saved) == (True, False, True, False)


def test_a_dense_plot_draws_its_chosen_point_and_takes_a_click_and_a_lasso(own_releases, tab):
    go(tab, f"{own_releases}/cohort?release=times-23&target=SIM-T01-0")
    plot = tab.locator(".st-key-orr .js-plotly-plot")
    expect(plot.locator("canvas").first).to_be_visible()
    pixels = np.asarray(Image.open(io.BytesIO(plot.screenshot())).convert("RGB"))
    down, across = np.nonzero((pixels == hex_to_rgb(CHOSEN)).all(axis=2))
    assert len(down) > 50
    go(tab, f"{own_releases}/cohort?release=times-23")
    plot.screenshot()  # scrolls to the plot, and waits until it holds still
    box = plot.bounding_box()
    x, y = box["x"] + across.mean(), box["y"] + down.mean()
    tab.mouse.move(x, y)
    expect(plot.locator(".hovertext")).to_contain_text("SIM-T01-")
    tab.mouse.click(x, y)
    expect(tab).to_have_url(re.compile("target=SIM-T01-"))
    settle(tab)
    lasso_around(tab, x, y)
    expect(main(tab)).to_contain_text("A subset, not the reported figure")
    assert "SIM-T01-0" in query(tab)["subset"]
    expect(main(tab)).to_contain_text(f"subset: {len(query(tab)['subset'])} targets of 1,012")


def test_a_long_list_finds_its_last_item(own_releases, tab):
    go(tab, f"{own_releases}/biology?release=times-23")
    for typed, said in (("b289-2", "4 of 6,647 contain “b289-2”"), ("nobody", "None of the 6,647 contains")):
        open_list(tab, "Row").fill(typed)
        tab.keyboard.press("Enter")
        expect(main(tab)).to_contain_text(said)
        settle(tab)
    open_list(tab, "Row").fill("sim-b289-22")
    tab.get_by_role("option", name="Search the whole list").click()
    settle(tab)
    assert query(tab)["row"] == "SIM-B289-22"


def test_hostile_names_stay_text_in_the_report(hostile, page, tmp_path, few_draws):
    (tmp_path / "report.html").write_text(evidence_report(open_release(hostile)), "utf-8")
    with requests_of(page) as requests:
        page.goto((tmp_path / "report.html").as_uri())
        expect(page.locator(".legend").first).to_contain_text(HOSTILE)
    assert (page.evaluate(COUNT, ACTIVE), len(requests)) == (0, 1)
