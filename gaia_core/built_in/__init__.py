"""The built-in releases. Each is declared here, and its importer is not imported until it is opened."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from gaia_core.paths import DATA
from gaia_core.progress import Progress

if TYPE_CHECKING:
    from gaia_core.release.model import Release


@dataclass(frozen=True)
class BuiltIn:
    """A release that is opened by its name."""

    name: str
    title: str
    description: str  # one line
    importer: Callable[[Progress | None], "Release"]
    tables: tuple[str, ...]  # what it holds when whole, so that a page can point to it without opening it
    pins: str = ""  # its pin file in data/sources, if it has one
    simulated: bool = False

    def open(self, progress: Progress | None = None) -> "Release":
        """Build the release, downloading whichever of its files are not at hand."""
        return self.importer(progress)

    def at_hand(self) -> bool:
        """Whether it opens with no download. No file is read, and no server is asked."""
        from gaia_core.release.downloads import pinned, pins

        return not self.pins or pinned.at_hand(pins.needed(self.pins).values())


def _published(progress: Progress | None) -> "Release":
    from gaia_core.built_in.published import published

    return published(progress)


def _published_earlier(progress: Progress | None) -> "Release":
    from gaia_core.built_in.published import published_earlier

    return published_earlier(progress)


def _measured(progress: Progress | None) -> "Release":
    from gaia_core.biology.measured.release import measured

    return measured(progress)


def _compass(progress: Progress | None) -> "Release":
    from gaia_core.studies.compass import compass

    return compass(progress)


def _oak(progress: Progress | None) -> "Release":
    from gaia_core.studies.oak import oak

    return oak(progress)


def _codex(progress: Progress | None) -> "Release":
    from gaia_core.tissue.regions.codex import codex

    return codex(progress)


def _geomx(progress: Progress | None) -> "Release":
    from gaia_core.tissue.regions.geomx import geomx

    return geomx(progress)


def _example(progress: Progress | None) -> "Release":
    from gaia_core.release.folder import read_path

    return read_path(DATA / "example")


_PUBLISHED_TABLES = (
    "cohort_orr",
    "cohort_trial_evidence",
    "cohort_prior_arms",
    "patient_crc_response",
    "patient_cscc_response",
    "patient_crc_observed_ontreatment_panel",
    "patient_crc_panel_modules",
    "patient_crc_module_vectors",
    "patient_sample_provenance",
    "biology_benchmark",
)
_EXAMPLE_TABLES = (
    *_PUBLISHED_TABLES,
    "biology_benchmark_ko_gene_directions",
    "biology_gene_deltas",
    "biology_pathway_weights",
    "geo_samples",
    "slide_fov_positions",
)
_DECLARED = (
    BuiltIn(
        "published",
        "Gaia's published results",
        "Trial response rates, two patient cohorts and BiologyBench, from Gaia's public files.",
        _published,
        _PUBLISHED_TABLES,
        "gaia",
    ),
    BuiltIn(
        "published-earlier",
        "Gaia's earlier results",
        "An earlier score of trial response rates, on 63 targets.",
        _published_earlier,
        ("cohort_orr",),
        "gaia-earlier",
    ),
    BuiltIn(
        "crc-codex",
        "Colorectal cancer, to the cell",
        "35 patients, 140 regions and 258,385 cells, imaged by CODEX. They are not Gaia's patients.",
        _codex,
        ("study_codex", "tissue_regions", "tissue_cells", "patient_sample_provenance"),
        "crc-codex",
    ),
    BuiltIn(
        "sclc-geomx",
        "Lung cancer, to the GSM",
        "58 patients, 32 slides and 296 GSMs, profiled by GeoMx. They are not Gaia's patients.",
        _geomx,
        ("study_sclc", "tissue_regions", "patient_sample_provenance"),
        "sclc-geomx",
    ),
    BuiltIn(
        "measured",
        "Measured experiments",
        "BiologyBench's test on real experiments, which are no model's predictions.",
        _measured,
        ("biology_benchmark", "biology_gene_deltas", "biology_pathway_weights"),
        "measured",
    ),
    BuiltIn(
        "compass",
        "COMPASS: response to immunotherapy",
        "Another group's model and 22 signatures, on 1,133 patients given checkpoint inhibitors.",
        _compass,
        ("study_ici",),
        "compass",
    ),
    BuiltIn(
        "oak",
        "OAK and POPLAR: who benefits",
        "Blood tumour mutational burden in two randomised trials of atezolizumab against docetaxel.",
        _oak,
        ("study_oak_pfs", "study_oak_os", "study_poplar_pfs", "study_poplar_os"),
        "oak",
    ),
    BuiltIn(
        "example",
        "Simulated example",
        "Made-up rows in the shape of Gaia's package, which need no download.",
        _example,
        _EXAMPLE_TABLES,
        simulated=True,
    ),
)
BUILT_IN = {release.name: release for release in _DECLARED}
