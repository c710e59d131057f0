"""The dashboard's pages: what each is called, which rows it is for, and what it takes over from the page before."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from gaia_core.biology.tables import AUDIT, BIOLOGY, GENE_DELTAS
from gaia_core.files.schema import Table
from gaia_core.paths import APP_ROOT
from gaia_core.release.model import Release
from gaia_core.tissue.tables import MODULES, PANEL, SAMPLE_SHEET, VECTORS, cohort_tables
from gaia_core.trials.tables import COHORT
from gaia_core.ui.embeddings import suites

EVIDENCE = "Evidence"  # the section of the pages that show a release's rows


@dataclass(frozen=True)
class Page:
    """`has_rows` says whether a release gives the page anything to show.

    A link to the page carries those of the reader's present parameters that are in its `context`, and whatever `query`
    gives. `release_parameter` is one of its own that names the release on screen.
    """

    title: str
    icon: str
    section: str
    has_rows: Callable[[Release], bool] = lambda _: True
    context: tuple[str, ...] = ()
    query: Callable[[], Mapping[str, str]] = field(default=dict)
    release_parameter: str = "release"
    is_gaias: bool = True  # whether a release that is set against Gaia's figures ought to have its rows


def _any_of(*tables: Table) -> Callable[[Release], bool]:
    return lambda release: any(release.has(table) for table in tables)


def _has_patients(release: Release) -> bool:
    return bool(cohort_tables(release)) or release.has(PANEL)


def _has_studies(release: Release) -> bool:
    return bool(release.manifest.studies)


def _has_lineages(release: Release) -> bool:
    return _has_patients(release) or _has_studies(release) or _any_of(SAMPLE_SHEET, VECTORS)(release)


PAGES = {
    "home": Page("Overview", "fact_check", ""),
    "claim": Page("Claims and stress tests", "balance", ""),
    "study": Page("Study", "monitoring", EVIDENCE, _has_studies, ("patient",), is_gaias=False),
    "cohort": Page("Trial response rates", "scatter_plot", EVIDENCE, _any_of(COHORT), ("predictor",)),
    "patients": Page("Patients", "groups", EVIDENCE, _has_patients, ("patient",)),
    "trace": Page("Trace a patient", "account_tree", EVIDENCE, _has_lineages, ("patient",)),
    "modules": Page("Gene modules", "genetics", EVIDENCE, _any_of(VECTORS, MODULES), ("patient",)),
    "biology": Page("BiologyBench", "biotech", EVIDENCE, _any_of(BIOLOGY)),
    "ko_audit": Page("Knock-out audit", "rule", EVIDENCE, _any_of(AUDIT, GENE_DELTAS, BIOLOGY)),
    "compare": Page("Compare models", "compare_arrows", "Your model", release_parameter="a"),
    "priors": Page("Drug priors", "medication", "Your model"),
    "boards": Page("Embedding boards", "leaderboard", "Your model", query=suites.link_query),
    "data": Page("Data and uploads", "folder_open", "Your model"),
}


def script(name: str) -> str:
    """The path of a page's script."""
    return str(APP_ROOT / "pages" / f"{name}.py")


def path(name: str) -> str:
    """A page's address, relative to that of any other."""
    return "./" if name == "home" else name


def listed(release: Release | None) -> list[str]:
    """The pages to offer for a release. One set against Gaia's figures gets all of Gaia's: its gaps are findings.

    Any other that holds a study starts with the pages of its rows.
    """
    gaps_count = release is None or bool(release.manifest.reported_from)
    names = [
        name for name, page in PAGES.items() if (gaps_count and page.is_gaias) or (release and page.has_rows(release))
    ]
    if release and not gaps_count and _has_studies(release):
        names.sort(key=lambda name: PAGES[name].section != EVIDENCE)
    return names
