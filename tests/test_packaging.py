import re
import subprocess
import sys
import tomllib
import zipfile
from importlib.metadata import version

import pytest
from packaging.requirements import Requirement
from playwright.sync_api import expect

from benchmarks.browser import server
from tests.browsing import go, main, visit
from tests.support import ROOT


def test_requirements_pin_what_the_project_declares():
    declared = [
        Requirement(line) for line in tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"]
    ]
    pinned = dict(re.findall(r"^([\w-]+)==(\S+)", (ROOT / "requirements.txt").read_text(), re.MULTILINE))
    assert set(pinned) == {item.name for item in declared}
    assert all(pinned[item.name] in item.specifier for item in declared)


def test_importing_the_package_loads_nothing_heavy():
    code = "import sys, gaia_core, gaia_core.cli; gaia_core.cli.build(); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"pandas", "streamlit", "scipy", "sklearn"} & set(loaded)


@pytest.mark.browser
def test_a_wheel_serves_its_pages_theme_and_data_from_any_folder(page, tmp_path, monkeypatch):
    subprocess.run([sys.executable, "-m", "build", "--wheel", "--no-isolation", "--outdir", tmp_path, ROOT], check=True)
    zipfile.ZipFile(tmp_path / f"gaia_explorer-{version('gaia-explorer')}-py3-none-any.whl").extractall(
        tmp_path / "site"
    )
    monkeypatch.chdir(tmp_path)
    code = f"import gaia_core.cli; assert gaia_core.__file__.startswith({str(tmp_path)!r}); gaia_core.cli.main()"
    with server(
        [sys.executable, "-c", code, "serve", "example", "--no-browser"], {"PYTHONPATH": str(tmp_path / "site")}
    ) as url:
        visit(page, f"{url}/cohort")
        expect(main(page)).to_contain_text("44 targets")
        expect(page.get_by_test_id("stSidebar")).to_contain_text("Trace a patient")  # even by a deep link
        expect(page.locator("html")).to_have_css("font-size", "15px")
        with page.expect_download(timeout=120_000):
            go(page, f"{url}/data")
            page.get_by_role("button", name="Evidence report").click()
