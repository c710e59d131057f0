"""The manual is true: its commands and examples run, and its links and lists are whole."""

import re

import pytest

import gaia_core
from gaia_core import settings, verify
from gaia_core.files.source import MB
from gaia_core.metrics.declared import STATISTICS
from gaia_core.metrics.outcomes import MEASUREMENT, RESPONSE, SURVIVAL
from gaia_core.release import manifest_file
from gaia_core.release.reference import reference
from gaia_core.ui.site import PAGES
from tests import trial
from tests.support import ROOT, release_of

DOCS = ROOT / "docs"


def read(page):
    return (DOCS / page).read_text("utf-8")


def test_using(mirror, manual, tmp_path):
    assert "9 reproduced" in manual("using.md")[1][1]
    assert (tmp_path / "report.html").exists()
    assert all(f"| `/{name.replace('home', '')}` |" in read("using.md") for name in PAGES)


def test_release_format(manual, example):
    assert "19 computed" in manual("release-format.md")[1][1]
    toml = re.search(r"```toml\n(.*?)```", read("release-format.md"), re.DOTALL)[1]
    rows = example.tables["cohort_orr"].drop(columns="simulated").rename(columns={"predicted_orr_pct": "My prediction"})
    ledger = verify(release_of(toml=toml, cohort_orr=rows, study_ici=trial.patients()))
    assert (ledger["cohort.pearson"].reported, ledger["cohort.pearson"].n) == (0.65, 44)
    assert ledger["ici.model.auc@site:North"].reported == 0.71
    assert f"up to {manifest_file.MAX_BYTES // MB} MB" in read("release-format.md")


def test_studies(mirror, manual):
    names, printed = manual("studies.md")
    assert (names["allen"].n, len(names["table"])) == (39, 2)
    assert "2,080 reproduced" in printed[-1]
    listed = set(re.findall(r"`(\w+)`", read("studies.md") + read("effects.md")))
    named = {id for id, statistic in STATISTICS.items() if statistic.outcome in (RESPONSE, SURVIVAL, MEASUREMENT)}
    assert {re.sub(r"(?<![a-z])or(?![a-z])", "hr", id) for id in named} <= listed


def test_effects(mirror, manual):
    assert "0.662" in manual("effects.md")[1][-1]


def test_tissue(mirror, manual, tmp_path):
    assert "reg001_A" in manual("tissue.md")[1][0]
    assert verify(gaia_core.open_release(tmp_path / "ours"))["patients.b_cells.c_index"].value == pytest.approx(11 / 15)


def test_methods(mirror, manual):
    assert "Newcombe" in manual("methods.md")[1][0]


def test_compare(mirror, manual):
    assert manual("compare.md")[0]["pearson"].n == 44


def test_python(mirror, manual):
    assert manual("python.md")[0]["claim"].status == "reproduced"
    listed = re.findall(r"(?:^| )`(\w+)", " ".join(re.findall(r"^\| (`.*?) \|", read("python.md"), re.MULTILINE)))
    assert sorted(listed) == sorted(gaia_core.__all__)


def test_hosting(manual):
    manual("hosting.md")
    assert settings.current().releases[0].simulated


def test_the_tables_page_is_what_the_declarations_give():
    assert read("tables.md") == reference() + "\n"


@pytest.mark.parametrize("page", [ROOT / "README.md", *sorted(DOCS.glob("*.md"))], ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / path if path else page
        assert target.exists(), path
        headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.MULTILINE) if anchor else [""]
        assert anchor in [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


def test_the_tour(mirror, manual):
    assert "beats chance" in manual("tour.md")[1][0]


def test_figures(mirror, manual, tmp_path):
    assert len(manual("figures.md")[0]["figure"].rows) == 6
    assert {path.suffix for path in tmp_path.iterdir()} == {".svg", ".pdf", ".png"}


def test_data(mirror, manual):
    assert "checked and ready" in manual("data.md")[1][0]


def test_the_citation_has_the_version():
    assert f"version: {gaia_core.__version__}\n" in (ROOT / "CITATION.cff").read_text("utf-8")
