"""Makes the manual's pictures anew, in `docs/pictures`, from the real releases."""

from pathlib import Path

from PIL import Image

from benchmarks.browser import SERVE, chromium, server, settle, watch

FOLDER = Path(__file__).resolve().parent.parent / "docs" / "pictures"
VIEWS = {
    "overview": "/",
    "trial": "/cohort?target=breast::docetaxel",
    "biology": "/biology?release=measured&row=EPAS1",
    "tissue": "/trace?release=crc-codex&patient=1",
}


def main() -> None:
    with chromium() as browser, server(SERVE) as address:
        FOLDER.mkdir(exist_ok=True)
        page = browser.new_page(viewport={"width": 1360, "height": 900})
        watch(page)
        for name, view in VIEWS.items():
            page.goto(address + view)
            settle(page)
            path = FOLDER / f"{name}.png"
            page.screenshot(path=path)
            Image.open(path).convert("RGB").quantize(256, Image.Quantize.FASTOCTREE).save(path, optimize=True)


if __name__ == "__main__":
    main()
