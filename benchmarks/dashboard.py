"""Launch and clicks in Chromium, against an app that has only navigation, one Plotly chart and one table.

The floor runs under this project's Streamlit settings, and its clicks alternate with ours, so that both meet the
same machine. Every timed click shows something that has not been shown before. Name pages to time only those.
"""

import sys
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import median
from time import perf_counter
from typing import NamedTuple

from playwright.sync_api import Browser, Page, ViewportSize

from benchmarks.browser import SERVE, chromium, server, settle
from benchmarks.common import Targets, scaled_release, simulated_study

FLOOR = (sys.executable, "-m", "streamlit", "run", Path(__file__).with_name("floor.py"))
FLOOR_SETTINGS = {
    "STREAMLIT_SERVER_ADDRESS": "127.0.0.1",
    "STREAMLIT_SERVER_HEADLESS": "true",
    "STREAMLIT_SERVER_FILE_WATCHER_TYPE": "none",
    "STREAMLIT_BROWSER_GATHER_USAGE_STATS": "false",
    "STREAMLIT_RUNNER_POST_SCRIPT_GC": "false",
}
SIZE: ViewportSize = {"width": 1280, "height": 900}
LAUNCHES, CLICKS = 5, 9
TIMES = 104  # 30,056 BiologyBench rows
PATIENTS = 10_000


class Timed(NamedTuple):
    """A click on a page: in the chart of that key, or else in the list of that label."""

    path: str
    chart: str = ""
    label: str = ""
    releases: tuple[str, str] = ("example", f"times-{TIMES}")  # a usual one and a large one
    large: str = f"{TIMES} times the rows"


_STUDIES = ("compass", "large-study"), f"{PATIENTS:,} patients"
PAGES = {
    "home": Timed("", "rows"),
    "claim": Timed("claim", "rows"),
    "study": Timed("study", "patients", "", *_STUDIES),
    "cohort": Timed("cohort", "orr"),
    "patients": Timed("patients", "patients"),
    "trace": Timed("trace", label="Patient"),
    "modules": Timed("modules", "cosines"),
    "biology": Timed("biology", label="Tissue"),
    "ko_audit": Timed("ko_audit", "audit"),
    "compare": Timed("compare", "closer"),
    "data": Timed("data", label="See a table"),
    "priors": Timed("priors", label="Drug"),
    "boards": Timed("boards", label="Task"),
}

_WATCH = """() => {
    const app = document.querySelector('[data-test-script-state]');
    window.timed = new Promise(resolve => {
        let start, last, quiet, hasRun;
        addEventListener('pointerup', event => start ??= event.timeStamp, {capture: true, once: true});
        const watcher = new MutationObserver(changes => {
            if (!start) return;
            hasRun ||= changes.some(change => change.attributeName);
            requestAnimationFrame(() => last = performance.now());
            clearTimeout(quiet);
            if (app.dataset.testScriptState === 'notRunning')
                quiet = setTimeout(() => { watcher.disconnect(); resolve(last - start); }, hasRun ? 500 : 5000);
        });
        const watched = {childList: true, characterData: true, attributeFilter: ['data-test-script-state']};
        watcher.observe(app, {...watched, subtree: true});
        setTimeout(() => resolve(null), 30000);
    });
}"""
_STATE = "location.href + [...document.querySelectorAll('input')].map(input => input.value)"
_POINT = """(plot, turn) => {
    plot.scrollIntoView({block: 'center'});
    const points = plot.data.flatMap(t => (t.customdata ?? []).map((id, i) => [id, t.x[i], t.y[i]])).filter(p => p[0]);
    points.sort((a, b) => a[1] - b[1]);  // so that each click lands well away from the one before
    const [, x, y] = points[Math.floor((turn * 5 % 11 + 0.5) * points.length / 11)];
    const {xaxis, yaxis} = plot._fullLayout, box = plot.getBoundingClientRect();
    return [box.x + xaxis._offset + xaxis.l2p(x), box.y + yaxis._offset + yaxis.l2p(y)];
}"""


def _timed(page: Page, click: Callable[[], None]) -> float:
    """Milliseconds from the click to the frame after the page's last change."""
    before = page.evaluate(_STATE)
    page.evaluate(_WATCH)
    click()
    if (milliseconds := page.evaluate("window.timed")) is None or page.evaluate(_STATE) == before:
        raise RuntimeError(f"A click on {page.url} changed nothing.")
    return float(milliseconds)


def click(page: Page, chart: str, label: str, turn: int) -> float:
    page.bring_to_front()
    if chart:
        plot = page.locator(f".st-key-{chart} .js-plotly-plot")
        x, y = plot.evaluate(_POINT, turn)
        page.mouse.move(0, 0)
        plot.locator(".hovertext").wait_for(state="detached")
        page.mouse.move(x, y)
        plot.locator(".hovertext").wait_for(state="attached")  # Plotly takes a click only on a point that it hovers
        page.wait_for_timeout(200)
        return _timed(page, partial(page.mouse.click, x, y))
    box, options = page.get_by_role("combobox", name=label).first, page.get_by_role("option", selected=False)
    box.scroll_into_view_if_needed()
    page.wait_for_timeout(200)  # a scroll closes an open list
    box.click()
    options.first.wait_for()
    page.wait_for_timeout(200)
    milliseconds = _timed(page, options.nth(turn % options.count()).click)
    box.blur()
    return milliseconds


def launch(browser: Browser, *how: object) -> float:
    """Seconds from starting the server to the first drawn point, in a browser with an empty cache."""
    with browser.new_context(viewport=SIZE) as context:
        page, start = context.new_page(), perf_counter()
        with server(*how) as address:  # type: ignore[arg-type]
            page.goto(address, wait_until="commit")
            page.wait_for_function("document.querySelector('.js-plotly-plot .point')", polling=10)
            return perf_counter() - start


def _opened(browser: Browser, url: str) -> Page:
    page = browser.new_page(viewport=SIZE)
    page.goto(url)
    settle(page)
    page.wait_for_timeout(1000)
    return page


def clicks(browser: Browser, urls: list[str], floor: str, chart: str, label: str) -> list[float]:
    """The median click on each page and, last, on the floor. The first click of each warms it up."""
    pages = [(_opened(browser, url), chart, label) for url in urls]
    pages.append((_opened(browser, floor), chart and "chart", "Row"))
    times = [[click(*page, turn) for page in pages] for turn in range(CLICKS + 1)]
    for page, *_ in pages:
        page.close()
    return [median(column) for column in zip(*times[1:], strict=True)]


def main() -> None:
    targets, names = Targets("Dashboard: time over the floor's"), sys.argv[1:] or ["launch", *PAGES]
    floor_server = FLOOR, FLOOR_SETTINGS, "--server.port"
    with chromium() as browser, tempfile.TemporaryDirectory() as scratch:
        if "launch" in names:
            runs = [(launch(browser, SERVE), launch(browser, *floor_server)) for _ in range(LAUNCHES)]
            ours, least = map(median, zip(*runs, strict=True))
            targets.at_most("Launch to first chart", ours / least, 1.5, f"{ours:.2f} s against {least:.2f} s")
        large = scaled_release(Path(scratch), TIMES), Path(scratch, "large-study")
        simulated_study(PATIENTS, large[1])
        with server([*SERVE, *large]) as address, server(*floor_server) as floor:
            for name in (name for name in names if name in PAGES):
                timed = PAGES[name]
                urls = [f"{address}/{timed.path}?release={key}&b={key}&prior=simulated" for key in timed.releases]
                small, big, least = clicks(browser, urls, floor, timed.chart, timed.label)
                what = f"Click on /{timed.path}"
                targets.at_most(what, small / least, 1.5, f"{small:.0f} ms against {least:.0f} ms")
                targets.at_most(f"{what} at {timed.large}", big / least, 2.5, f"{big:.0f} ms")
                if name == "biology":
                    targets.at_most("Filter change at 30,056 rows, over that at 289", big / small, 2.5)
    targets.exit()


if __name__ == "__main__":
    main()
