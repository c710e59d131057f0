"""The evidence report, as a file and as a browser draws it."""

import re

import pytest

from gaia_core import evidence_report
from gaia_core.audit.stress.answers import STRESS_TESTS
from gaia_core.metrics import resample
from tests.browsing import CUT

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def html(published):
    return evidence_report(published)


def test_it_repeats_and_holds_its_evidence(published, html, cli, tmp_path):
    resample.forget()
    assert cli("report", "--output", tmp_path / "r.html").code == 0
    assert (tmp_path / "r.html").read_text("utf-8") == html
    for text in ("six taxane rows", "Seed: 0", "Version: ", "Absent: KO gene audit", "<svg", "Our inference"):
        assert text in html
    assert all(origin.sha256 in html for origin in published.manifest.origins)
    assert not re.search(r"<(script|link|img)[^>]+(src|href)=", html.partition("<script>")[0])


def test_it_answers_every_question_and_names_the_later_package(html):
    for text in (*(test.question for test in STRESS_TESTS.values()), "0.208 on the 20", "does not mean withheld"):
        assert text in html


def test_in_print_no_label_is_cut_and_each_chart_stays_with_its_heading(html, page, tmp_path):
    (tmp_path / "r.html").write_text(html, "utf-8")
    page.set_viewport_size({"width": 673, "height": 1000})  # A4 inside its margins
    page.emulate_media(media="print")
    page.goto((tmp_path / "r.html").as_uri())
    page.locator("svg.main-svg text").first.wait_for(state="attached")
    assert page.locator("body").evaluate(CUT) == []
    kept = page.locator("figure, .plot").evaluate_all(
        """charts => charts.map(chart => chart.closest('.together')).map(block => Boolean(
            block?.querySelector('h3, h4') && getComputedStyle(block).breakInside === 'avoid'
            && block.offsetHeight < 1000
        ))"""
    )
    assert (len(kept) > 10, all(kept)) == (True, True)
