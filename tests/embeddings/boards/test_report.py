"""A board as an offline report."""

import pytest

from gaia_core.embeddings.suite.folder import read_suite
from tests.embeddings.boards.scores import enter, fill

NAME = "</script><img src=x onerror=alert(1)> {{ 7 * 7 }}"


@pytest.fixture
def report(cli, suite, results, tmp_path):
    def write(*more, to=tmp_path / "board.html"):
        return cli("board", *more, "--suite", suite, "--results", results, "--report", to), to

    return write


def test_the_report_is_the_board_as_it_was_asked_for_and_the_same_each_time(report, suite, results):
    fill(results, read_suite(suite))
    asked = ("--against", "Lopsided", "--order", "elo", "--no-hvg")
    written = report(*asked)[1].read_text()
    assert written == report(*asked)[1].read_text()
    table = written[written.index("<tbody>") : written.index("</tbody>")]
    assert (table.index("Steady") < table.index("Lopsided"), "HVG" in table, "<a " in table) == (True, False, False)
    assert all(part in written for part in ("▼ −0.570", "Made-up rash", "Not counted: t5", "ab" * 32))


def test_an_empty_board_has_a_report_and_no_report_replaces_the_results(report, suite, results):
    assert "No model has a current score" in report()[1].read_text()
    fill(results, read_suite(suite))
    before = results.read_bytes()
    assert (report(to=results)[0].code, results.read_bytes()) == (2, before)


def test_the_report_draws_itself_offline_and_names_stay_text(page, report, suite, results):
    fill(results, read_suite(suite))
    enter(results, read_suite(suite), NAME, t1=0.99, t2=0.99, t3=0.99)
    asked, errors = [], []
    page.on("request", lambda request: asked.append(request.url))
    page.on("pageerror", errors.append)
    page.goto(address := report()[1].as_uri())
    page.locator(".plot .point").first.wait_for()
    assert page.locator(".js-plotly-plot").count() == 3 + 2  # the columns, and the tasks of each metric
    assert page.locator(".gx-lead").inner_text().startswith(f"“{NAME}” ranks first")
    assert (asked, errors, page.locator("img").count()) == ([address], [], 0)
