"""No chart cuts a label off, on screen or in its PNG."""

import pytest

from tests.browsing import DESKTOP, PHONE, visit

pytestmark = pytest.mark.browser

CUT = """root => [...root.querySelectorAll('svg.main-svg text, svg.marks text')].filter(text => {
    const own = text.getBoundingClientRect(), frame = text.closest('svg').getBoundingClientRect();
    const outside = Math.max(frame.left - own.left, own.right - frame.right, own.bottom - frame.bottom);
    return own.width && getComputedStyle(text).opacity !== '0' && (outside > 2 || text.textContent.endsWith('…'));
}).map(text => text.textContent)"""
KEEP_SVG = """() => {
    const source = Object.getOwnPropertyDescriptor(HTMLImageElement.prototype, 'src');
    Object.defineProperty(HTMLImageElement.prototype, 'src', {
        set(url) { window.drawn = fetch(url).then(svg => svg.text()); source.set.call(this, url); },
    });
}"""
PATHS = [
    "",
    "cohort?predictor=prior",
    "cohort?view=residuals",
    "modules",
    "compare",
    "priors?prior=simulated",
    "claim",
    "patients",
    "biology?release=example",
    "ko_audit?release=example",
]


@pytest.mark.parametrize("size", [DESKTOP, PHONE], ids=["desktop", "phone"])
def test_every_label_on_screen_is_whole(mirror, dashboard, browser, size):
    cut = {}
    with browser.new_context(viewport=size) as context:
        page = context.new_page()
        for path in PATHS:
            visit(page, f"{dashboard}/{path}")
            page.locator("svg.main-svg text, svg.marks text").first.wait_for(state="attached")
            cut[path] = page.locator("body").evaluate(CUT)
    assert {path: labels for path, labels in cut.items() if labels} == {}


def test_a_png_is_laid_out_in_the_font_that_it_is_drawn_in(mirror, dashboard, page):
    visit(page, f"{dashboard}/cohort")
    page.evaluate(KEEP_SVG)
    with page.expect_download() as started:
        page.locator(".st-key-orr .modebar-btn").last.click()
    assert started.value.path().read_bytes().startswith(b"\x89PNG")
    drawn = page.evaluate("window.drawn")
    assert "Pancreatic ductal adenocarcinoma" in drawn
    assert "Source Sans" not in drawn  # an image cannot load the page's web font
