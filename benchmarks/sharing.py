"""One visitor's large study beside another's page, and the server's work and memory once that study is removed."""

import tempfile
from pathlib import Path
from statistics import median
from time import perf_counter, sleep

import psutil
from playwright.sync_api import Page

from benchmarks.browser import SERVE, chromium, server, settle
from benchmarks.common import Targets, simulated_patients
from gaia_core import open_release

PATIENTS, CYCLES = 100_000, 5
_DRUGS = open_release("example").tables["cohort_orr"]["drug"].unique()


def _answer_time(page: Page, address: str, turn: int) -> float:
    """Seconds to a claim's stress tests, on rows that nobody has asked for yet."""
    start = perf_counter()
    page.goto(f"{address}/claim?claim=cohort.spearman&release=example&by=row&exclude=drug:{_DRUGS[turn]}")
    page.get_by_text("The 95% interval is").wait_for()
    return perf_counter() - start


def _start_study(page: Page, address: str, table: Path) -> None:
    page.goto(f"{address}/data?load=study")
    page.locator("input[type=file]").first.set_input_files(table)
    page.get_by_role("button", name="Audit this study").click()
    page.wait_for_url("**/study*")


def _remove_study(page: Page, address: str) -> None:
    page.goto(f"{address}/data?release=example")
    page.locator("[class*=st-key-remove_] button").click()
    settle(page)


def _busy_seconds(process: psutil.Process) -> float:
    start = perf_counter()
    while process.cpu_percent(0.5) > 20:
        pass
    return perf_counter() - start


def main() -> None:
    targets = Targets(f"Beside a visitor's study of {PATIENTS:,} patients")
    with tempfile.TemporaryDirectory() as scratch, server([*SERVE, "example"]) as address, chromium() as browser:
        (process,) = (child for child in psutil.Process().children() if "serve" in child.cmdline())
        simulated_patients(PATIENTS).assign(simulated="yes").to_csv(table := Path(scratch, "large.csv"), index=False)
        owner, other = (browser.new_context().new_page() for _ in range(2))
        for page in (owner, other):
            page.set_default_timeout(300_000)
        alone = min(_answer_time(other, address, turn) for turn in range(3))
        beside, busy, memory = [], [], []
        for cycle in range(CYCLES):
            _start_study(owner, address, table)
            beside.append(_answer_time(other, address, 3 + cycle))
            _remove_study(owner, address)
            busy.append(_busy_seconds(process))
            sleep(11)  # for the closed tab's session to end
            owner.reload()
            sleep(10)
            memory.append(process.memory_info().rss / 1e6)
    detail = f"{median(beside):.1f} s, and {max(beside):.1f} at worst, against {alone:.1f} s"
    targets.at_most("Another visitor's stress tests / the same alone", median(beside) / alone, 3, detail)
    targets.at_most("Work after its removal / that page alone", max(busy) / alone, 2, f"{max(busy):.1f} s at worst")
    levels = ", ".join(f"{size:.0f}" for size in memory)
    targets.at_most(
        f"Memory after {CYCLES} uploads and removals / after two", memory[-1] / memory[1], 1.1, f"{levels} MB"
    )
    targets.exit()


if __name__ == "__main__":
    main()
