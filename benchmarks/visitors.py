"""Twenty visitors at once: each uploads their own predictions, opens other pages, and must see only their own."""

from playwright.sync_api import Page, expect

from benchmarks.browser import SERVE, chromium, server, settle
from benchmarks.common import Targets
from gaia_core import open_release

VISITORS = 20


def _name(number: int) -> str:
    return f"visitor{number:02}"


def _errors(page: Page) -> int:
    settle(page)
    return page.locator("[data-testid=stException], .gx-error").count()


def main() -> None:
    targets, rows = Targets(f"{VISITORS} visitors at once"), open_release("example").tables["cohort_orr"]
    with server([*SERVE, "example"]) as address, chromium() as browser:
        pages = [browser.new_context().new_page() for _ in range(VISITORS)]
        for page in pages:
            page.set_default_timeout(300_000)
            page.goto(f"{address}/compare", wait_until="commit")
        errors = sum(map(_errors, pages))
        for number, page in enumerate(pages):  # nothing waits for an answer, so the visitors overlap
            data = rows[["target_id"]].assign(prediction=rows["observed_orr_pct"] + number).to_csv(index=False).encode()
            page.locator("input[type=file]").set_input_files(
                {"name": f"{_name(number)}.csv", "mimeType": "text/csv", "buffer": data}
            )
        strangers = 0
        for number, page in enumerate(pages):
            own_error = page.get_by_role("row", name="mean absolute error").get_by_role("cell").nth(2)
            expect(own_error).to_have_text(f"{number}.00", timeout=300_000)
            page.locator(".st-key-release").get_by_role("button").click()
            page.get_by_role("list", name="Releases").get_by_role("link", name=_name(number)).wait_for()
            strangers += sum(_name(other) in page.content() for other in range(VISITORS) if other != number)
            page.keyboard.press("Escape")
        for link in ("Claims and stress tests", "BiologyBench", "Patients"):
            for page in pages:
                page.get_by_test_id("stSidebar").get_by_role("link", name=link, exact=False).first.dispatch_event(
                    "click"
                )
            errors += sum(map(_errors, pages))
    targets.at_most("Errors on their pages", errors, 0)
    targets.at_most("Sightings of another's upload", strangers, 0)
    targets.exit()


if __name__ == "__main__":
    main()
