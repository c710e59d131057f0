"""The built-in releases. Each is declared here, and its importer is not imported until it is opened."""

from collections.abc import Callable
from dataclasses import dataclass
from pkgutil import resolve_name
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from gaia_core.release.model import Release

Progress = Callable[[int, int], None]


@dataclass(frozen=True)
class BuiltIn:
    """A release that is opened by its name."""

    name: str
    description: str
    importer: str  # "module:function" in this package; the function takes `progress` and returns the release
    tables: tuple[str, ...]  # what it holds when whole, so that a page can point to it without opening it
    pins: str = ""  # its pin file in data/sources, if it has one
    simulated: bool = False

    def open(self, progress: Progress | None = None) -> "Release":
        """Build the release, downloading whichever of its files are not at hand."""
        return resolve_name(f"{__name__}.{self.importer}")(progress)

    def at_hand(self) -> bool:
        """Whether it opens with no download. No file is read, and no server is asked."""
        from gaia_core.sources import download, pins

        return not self.pins or download.at_hand(pins.needed(self.pins).values())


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
    BuiltIn("published", "Gaia's public benchmark files.", "published:published", _PUBLISHED_TABLES, "gaia"),
    BuiltIn(
        "published-earlier",
        "An earlier Gaia score on 63 targets.",
        "published:published_earlier",
        ("cohort_orr",),
        "gaia-earlier",
    ),
    BuiltIn(
        "measured",
        "BiologyBench's test on real experiments, which are no model's predictions.",
        "measured.release:measured",
        ("biology_benchmark", "biology_gene_deltas", "biology_pathway_weights"),
        "measured",
    ),
    BuiltIn(
        "compass",
        "A second paper: predictors of response to checkpoint inhibitors.",
        "compass:compass",
        ("study_ici",),
        "compass",
    ),
    BuiltIn("example", "Made-up rows that fill every table.", "opening:example", _EXAMPLE_TABLES, simulated=True),
)
BUILT_IN = {release.name: release for release in _DECLARED}
