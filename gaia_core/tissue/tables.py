"""The tables of patients, their gene modules and their tissue."""

import re
from collections.abc import Collection
from dataclasses import replace
from typing import Any
from weakref import WeakValueDictionary

from gaia_core.files.schema import Table, fold
from gaia_core.release.declaring import (
    FOLD,
    OTHER_COMMANDS,
    one_of,
    optional,
    outcome,
    predicted,
    required,
    stored,
    table,
    yes_or_no,
)
from gaia_core.release.labels import Labels
from gaia_core.release.model import Release
from gaia_core.tissue.completion import by_column, by_sample
from gaia_core.tissue.fovs import normalise_fovs

_PATIENT = required("patient_id", "Patient", "id", "The patient's id in the source study.", "source_patient_id")
_RESPONDER = outcome(
    yes_or_no(
        required(
            "responder", "Responder", "flag", "Whether the patient responded.", "observed_responder", "response_label"
        ),
        yes="responder r",
        no="non_responder nonresponder nr",
    )
)
_MODULE = required("module", "Module", "group", "A named set of genes.")
_FIELD = "The field of view's number, which repeats between slides."

PANEL_RISKS = 4

_PRETREATMENT = (
    _PATIENT,
    _RESPONDER,
    predicted(required("coverage_support", "Coverage", "fraction", "Gate: how widely the predicted effect holds.")),
    predicted(required("response_conversion_support", "Response conversion", "fraction", "Gate: the effect's size.")),
    predicted(
        required(
            "terminal_efficacy_support",
            "Terminal efficacy",
            "fraction",
            "Gate: apoptosis in CRC; control of exhaustion and suppressive escape in cSCC.",
        )
    ),
    predicted(required("resistant_tail_control", "Resistant-tail control", "fraction", "Gate: the weakest part.")),
    FOLD,
    optional("regimen", "Regimen", "group", "The treatment that was given."),
    outcome(
        optional(
            "outcome",
            "Outcome",
            "group",
            "The response as the study worded it.",
            "clinical_outcome",
            "pathologic_response",
            "clinical_response",
        )
    ),
    stored(
        optional("bio_conversion_support", "Stored conversion mean", "fraction", "The mean of the two middle gates.")
    ),
    stored(optional("universal_gene_readout_score", "Stored score", "fraction", "The pretreatment score as stored.")),
)

_SCORED = {"response": "Response", "score": "", "stored_only": ""}
_OF_A_COHORT: dict[str, Any] = {
    "computed": _SCORED | dict.fromkeys(["conversion", "limiting", "score_if_open", "other_score"], ""),
    "hint": OTHER_COMMANDS,
}

MODULE_SUPPORTS = tuple(
    predicted(optional(f"{name}_support", f"{label} support", "number", "A module's predicted support for response."))
    for name, label in (
        ("kras_mapk", "KRAS–MAPK"),
        ("egfr", "EGFR"),
        ("cytostasis", "Cytostasis"),
        ("escape_control", "Escape control"),
        ("kill_conversion", "Kill conversion"),
    )
)

CRC = table(
    "patient_crc_response",
    "CRC patients",
    "patient_id",
    "Colorectal cancer (CRC) patients, with gates predicted from pretreatment tissue.",
    *_PRETREATMENT,
    *MODULE_SUPPORTS,
    stored(optional("response_score_rank_calibrated", "Stored rank score", "fraction", "Rank of the weakest gate.")),
    **_OF_A_COHORT,
)

CSCC = table(
    "patient_cscc_response",
    "cSCC patients",
    "patient_id",
    "Cutaneous squamous cell carcinoma (cSCC) patients, scored by the same formula.",
    *_PRETREATMENT,
    predicted(
        optional("engagement_support", "Engagement", "fraction", "A fifth axis, outside the pretreatment score.")
    ),
    stored(optional("relative_response_probability", "Stored five-axis product", "fraction", "Product of five axes.")),
    **_OF_A_COHORT,
)

COHORT_NAMES = {"crc": "CRC", "cscc": "cSCC"}  # the cohorts of Gaia's package
_cohorts = WeakValueDictionary({"crc": CRC, "cscc": CSCC})  # one declaration an id, for as long as it is in use


def cohort_name(id: str) -> str:
    """A cohort's id as it reads in a sentence."""
    return COHORT_NAMES.get(id, id.replace("_", " "))


def cohort_id(table_name: str) -> str:
    """The id in a name such as `patient_melanoma_response`, and nothing for any other table."""
    match = re.fullmatch(r"patient_(\w+)_response", table_name)
    return match[1] if match else ""


def cohort_table(id: str) -> Table:
    """The table of the patient cohort with this id, which is folded as a header is."""
    name = cohort_name(id)
    about = f"The {name} patients, with gates predicted from pretreatment tissue."
    declared = table(
        f"patient_{id}_response",
        f"{name[0].upper()}{name[1:]} patients",
        "patient_id",
        about,
        *_PRETREATMENT,
        **_OF_A_COHORT,
    )
    return _cohorts.setdefault(id, declared)


def cohort_named(table_name: str) -> Table | None:
    """The cohort's table that has this name, if it is such a name."""
    cohort = cohort_id(table_name)
    return cohort_table(cohort) if cohort else None


def cohort_tables(release: Release) -> dict[str, Table]:
    """The table of each patient cohort that is present, by id, in the order of the ids."""
    return {id: release.data[name].table for name in sorted(release.data) if (id := cohort_id(name))}


def spelled_cohort(text: str) -> str:
    """The id of the cohort that a cell names: "Colorectal" is "crc", and "Head & neck" is "head_neck"."""
    if not (id := fold(text)):
        raise ValueError(f"{text[:40]} is not a cohort's id, such as crc or melanoma.")
    return "crc" if id == "colorectal" else id


def _panel_lacks(columns: Collection[str]) -> dict[str, str]:
    if "panel_score" in columns or len(PANEL.matching("*_risk", columns)) == PANEL_RISKS:
        return {}
    return {"panel_score": "the panel needs this column, or exactly four columns named *_risk."}


PANEL = table(
    "patient_crc_observed_ontreatment_panel",
    "CRC on-treatment panel",
    "patient_id",
    "Failure risks measured in treated tissue. Needs four `*_risk` columns or a `panel_score`.",
    _PATIENT,
    _RESPONDER,
    stored(optional("panel_score", "Stored panel score", "fraction", "The panel score as stored.")),
    outcome(optional("signed_risk", "Signed risk", "number", "Not one of the four risks. High means failure.")),
    outcome(optional("*_risk", "Risk", "number", "A zero-centred failure risk.")),
    stored(optional("*_support", "Stored support", "fraction", "sigmoid(−risk / 0.10) of the risk of that name.")),
    lacks=_panel_lacks,
    computed=_SCORED | {"signed_score": "Signed risk, negated"},
)

MODULES = table(
    "patient_crc_panel_modules",
    "Gene modules",
    "module",
    "The genes and role of each module.",
    _MODULE,
    optional("genes", "Genes", "genes", "Gene symbols."),
    optional("role", "Role", "text", "What the module is used for."),
    known_by=lambda columns: len(columns) > 1,
)

VECTORS = table(
    "patient_crc_module_vectors",
    "Module changes",
    "patient_id step module",
    "Predicted and measured change of each module, for each patient and rollout step.",
    _PATIENT,
    required("step", "Rollout step", "count", "How far the model was run forward.", "cascade_step"),
    _MODULE,
    predicted(required("predicted_delta", "Predicted change", "number", "The model's.", "module_predicted_delta")),
    outcome(
        required("observed_delta", "Measured change", "number", "Treated minus untreated.", "module_observed_delta")
    ),
)

SAMPLE_SHEET = table(
    "patient_sample_provenance",
    "Sample sheet",
    "cohort patient_id timepoint sample_id slide_id",
    "Where each patient's tissue came from.",
    replace(
        optional(
            "cohort",
            "Cohort",
            "text",
            "A cohort's id, such as `crc`, or a study's name. Needed unless just one has the patient's id.",
        ),
        normalise=spelled_cohort,
    ),
    _PATIENT,
    one_of(
        optional("timepoint", "Timepoint", "choice", "Before or on treatment."),
        pre="pretreatment pre_treatment baseline",
        on="ontreatment on_treatment",
    ),
    optional("sample_id", "Sample", "id", "The specimen.", "specimen"),
    optional("slide_id", "Slide", "id", "The slide that holds it. A slide can hold several.", "slide"),
    optional("gsm", "GSM", "id", "Its GEO sample accession. One GSM can hold several specimens."),
    replace(
        optional("fovs", "FOVs", "text", "Its fields of view on the slide, such as `1-4;9`."), normalise=normalise_fovs
    ),
    optional("study", "Study", "text", "The source study."),
    optional("study_url", "Study link", "text", "Only http and https addresses become links."),
    one_of(optional("study_basis", "Study basis", "choice", "How the study is known."), stated="", inferred=""),
    optional("study_note", "Study note", "text", "Why the study is thought to be this one."),
    optional("study_samples", "Study samples", "list", "The study's GSMs, where it is not known which holds whom."),
    known_by=lambda columns: ("cohort" in columns and len(columns) > 2) or bool(columns & {"slide_id", "gsm", "fovs"}),
    completion=by_sample,
)

GEO_SAMPLES = table(
    "geo_samples",
    "GEO sample headers",
    "gsm",
    "Sample headers of a GEO series. Also read from a series matrix or SOFT file.",
    required("gsm", "GSM", "id", "A GEO sample accession."),
    required("series", "Series", "id", "The GEO series that lists it."),
    optional("title", "Title", "text", "The sample's title."),
    optional("characteristics", "Characteristics", "text", "The sample's characteristics."),
    completion=by_column("gsm"),
)

FOV_POSITIONS = table(
    "slide_fov_positions",
    "FOV positions",
    "slide_id fov",
    "Where each field of view (FOV) lies on its slide. Also read from CosMx position files.",
    required("slide_id", "Slide", "id", "The slide."),
    required("fov", "FOV", "count", _FIELD),
    required("x", "X", "number", "Position across the slide."),
    required("y", "Y", "number", "Position along the slide."),
    one_of(optional("unit", "Unit", "choice", "The unit of x and y."), mm="", px=""),
    optional("other_names", "Other slide names", "list", "Other names that a sample sheet may use for the slide."),
    completion=by_column("slide_id"),
)

AXES = {axis: (f"{axis}_mm", f"{axis}_px", axis) for axis in "xy"}  # a CosMx file's columns, the preferred unit first


def _cosmx_lacks(columns: Collection[str]) -> dict[str, str]:
    return {
        axis: f"this column is missing. It may be called {axis}_mm, {axis}_px or {axis}_global_px."
        for axis, names in AXES.items()
        if not any(name in columns for name in names)
    }


COSMX = table(
    "fov_positions_file",
    "CosMx FOV position file",
    "slide run_tissue_name fov",
    "The instrument's own file, which becomes rows of `slide_fov_positions`.",
    required("fov", "FOV", "count", _FIELD),
    *(optional(axis, axis.upper(), "number", "Position, in a unit that is not given.") for axis in AXES),
    *(
        optional(f"{axis}_{unit}", f"{axis.upper()} ({unit})", "number", "Position.", f"{axis}_global_{unit}")
        for axis in AXES
        for unit in ("mm", "px")
    ),
    optional("slide", "Slide", "id", "The slide's place in the run."),
    optional("run_tissue_name", "Tissue name", "id", "The slide's name in the run."),
    lacks=_cosmx_lacks,
)


LABELS = Labels([CRC, CSCC, PANEL])
