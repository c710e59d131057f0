"""Driving the dashboard as a user does."""

import sys
from contextlib import contextmanager
from urllib.parse import parse_qs, urlparse

from playwright.sync_api import expect

from benchmarks.browser import settle, watch

expect.set_options(timeout=30_000)

DESKTOP, PHONE = {"width": 1280, "height": 900}, {"width": 390, "height": 844}
# As `benchmarks.browser.SERVE`, with few draws, for tests that read no interval.
_ROUGH = """import gc; gc.set_threshold(50_000, 20, 50)
from gaia_core import cli; from gaia_core.metrics import resample; resample.DRAWS = 500; cli.main()"""
ROUGH_SERVE = (sys.executable, "-c", _ROUGH, "serve", "--no-browser")
# Without a GPU, the spinners of a page that waits take more processor time than the page.
NO_ANIMATION = """const sheet = new CSSStyleSheet();
sheet.replaceSync("*, ::before, ::after { animation-duration: 0s !important; transition-duration: 0s !important; }");
document.adoptedStyleSheets = [sheet];"""
CUT = """root => [...root.querySelectorAll('svg.main-svg text, svg.marks text')].filter(text => {
    const label = text.getBoundingClientRect(), frame = text.closest('svg').getBoundingClientRect();
    const outside = Math.max(frame.left - label.left, label.right - frame.right, label.bottom - frame.bottom);
    return label.width && getComputedStyle(text).opacity !== '0' && (outside > 2 || text.textContent.endsWith('…'));
}).map(text => text.textContent)"""
_GO = "url => { history.pushState(null, '', url); dispatchEvent(new PopStateEvent('popstate')); }"


def visit(page, url):
    """Load an address afresh."""
    watch(page)
    page.goto(url)
    _arrive(page)


def go(page, url):
    """Go to an address as the dashboard's own links do, if it is open. That is three times quicker than a visit."""
    if urlparse(page.url).netloc != urlparse(url).netloc:
        visit(page, url)
        return
    page.evaluate(_GO, url)
    _arrive(page)
    main(page).evaluate("main => main.scrollTo(0, 0)")


def set_screen(page, size, theme):
    """The dashboard lays itself out for the screen that it was loaded on, so another screen closes it."""
    if page.viewport_size != size:
        forget(page)
        page.set_viewport_size(size)
    page.emulate_media(color_scheme=theme, media="null")


def close_toasts(page):
    """One lasts for seconds, on any page, and covers what is under it."""
    page.locator("[data-testid=stToast] button[aria-label=Close]").evaluate_all("all => all.forEach(b => b.click())")
    expect(page.get_by_test_id("stToast")).to_have_count(0, timeout=3000)


def _arrive(page):
    settle(page)
    assert page.get_by_test_id("stException").all_inner_texts() == []


def forget(page):
    """Make the tab another visitor's: the server knows a browser by its cookies alone."""
    if page.url.startswith("http"):
        page.evaluate("localStorage.clear(); sessionStorage.clear()")
    if page.url != "about:blank":
        page.goto("about:blank")
    page.context.clear_cookies()


@contextmanager
def requests_of(page):
    """The addresses that the page asks for within the block."""
    urls = []

    def note(request):
        urls.append(request.url)

    page.on("request", note)
    yield urls
    page.remove_listener("request", note)


def main(page):
    return page.get_by_test_id("stMain")


def navigate(page, name):
    """Click a link in the sidebar."""
    settle(page)  # until then, the last page's links stand beside the new ones
    page.get_by_test_id("stSidebar").get_by_role("link", name=name).click()
    settle(page)


def query(page):
    return {
        name: values[0] if len(values) == 1 else values for name, values in parse_qs(urlparse(page.url).query).items()
    }


def follow(page, name):
    """Click a link in the page's body."""
    settle(page)
    main(page).get_by_role("link", name=name).first.click()
    settle(page)


def open_list(page, label):
    """Open a drop-down list, and give the box in which to type."""
    settle(page)  # a list closes when the page moves under it
    box = page.get_by_role("combobox", name=label).first
    box.scroll_into_view_if_needed()
    settle(page)
    box.click()
    return box


def choose(page, label, option):
    """Pick from a drop-down list by keyboard."""
    open_list(page, label).fill(option)
    page.get_by_role("option", name=option).first.click()
    page.evaluate("document.activeElement.blur()")  # the list itself may be gone once it is answered
    settle(page)


def choose_release(page, title):
    page.locator(".st-key-release").get_by_role("button").click()
    page.get_by_role("list", name="Releases").get_by_role("link", name=title).first.click()
    settle(page)


def point_position(page, key, id):
    """Where on screen the Plotly chart of that key draws the point of that id."""
    settle(page)  # a chart is drawn again when its intervals come
    plot = page.locator(f".st-key-{key} .js-plotly-plot")
    plot.locator(".point").first.wait_for(state="attached")
    plot.evaluate("plot => plot.scrollIntoView({block: 'center'})")
    return plot.evaluate(
        """(plot, id) => {
            const box = [...plot.querySelectorAll('.point')].find(p => p.__data__.data === id).getBoundingClientRect();
            return [box.x + box.width / 2, box.y + box.height / 2];
        }""",
        id,
    )


def point_at(page, key, id):
    """Move the pointer to a point, and follow it until it holds still. Plotly takes a click only after a hover."""
    pointer = None
    while (position := point_position(page, key, id)) != pointer:
        page.mouse.move(*(pointer := position))
    return pointer


def click_point(page, key, id):
    page.mouse.click(*point_at(page, key, id))
    settle(page)


def lasso_around(page, x, y):
    """Draw round a place on the ORR plot."""
    page.locator(".st-key-orr [data-val=lasso]").click()
    page.mouse.move(x - 40, y - 40)
    page.mouse.down()
    for dx, dy in ((40, -40), (40, 40), (-40, 40), (-40, -35)):
        page.mouse.move(x + dx, y + dy, steps=4)
    page.mouse.up()


def click_row(page, name, row):
    """Click a row of the table with that download name, counting from 0."""
    settle(page)
    grid = page.locator(f".st-key-table_{name} [data-testid=stDataFrame]")
    grid.locator("canvas").first.wait_for()
    grid.scroll_into_view_if_needed()
    before, position = page.url, {"x": 60, "y": 33 * (row + 1) + 16}
    grid.hover(position=position)
    settle(page)  # the grid takes no clicks until it has drawn itself and seen the pointer
    grid.click(position=position)
    expect(page).not_to_have_url(before)
    settle(page)


def upload(page, *files, box=""):
    """Put files in the page's first upload box, or in the one with that label."""
    boxes = page.get_by_test_id("stFileUploader").filter(has_text=box)
    boxes.locator("input[type=file]").first.set_input_files(files)
    settle(page)


def csv_file(rows, name="mine.csv"):
    """Rows as a file for `upload`."""
    return {"name": name, "mimeType": "text/csv", "buffer": rows.to_csv(index=False).encode()}


def load(page):
    page.get_by_role("button", name="Load", exact=True).click()
    settle(page)


def download(page, name):
    """The text of the table download of that name."""
    settle(page)
    with page.expect_download() as started:
        page.locator(f".st-key-download_{name} button").click()
    return started.value.path().read_text()


def detail(page):
    """The pane beside a picture, which explains what was clicked."""
    return page.locator(".st-key-pane_detail")
