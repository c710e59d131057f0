"""The patient tables of the published release."""

import pandas as pd

from gaia_core.release.downloads.upstream import Upstream
from gaia_core.release.manifest import Inference
from gaia_core.tissue.scores import SUPPORTS, crc_gates
from gaia_core.tissue.tables import CRC, CSCC, MODULES, PANEL, SAMPLE_SHEET, VECTORS

INFERENCES = (
    Inference(
        CRC.name,
        "terminal_efficacy_support",
        "Gaia gives no terminal-efficacy gate for CRC. We take sigmoid(kill-conversion support / 0.015). The AUC "
        "and p stay the same with a scale of 0.05 or 0.10, or with a constant gate, so their match is no support for "
        "this reading. Gaia's own weakest-gate rank gives both figures with no inference.",
    ),
    Inference(
        CSCC.name,
        "terminal_efficacy_support",
        "Gaia gives no terminal-efficacy gate for cSCC. We take its escape-refuge control, which gives the "
        "reported AUC and p. The file's own score multiplies five axes and has a different AUC.",
    ),
)
NOTES = {
    CRC.name: "Coverage, response conversion and resistant-tail control are worked out from Gaia's five module "
    "supports, by its own formulas.",
    PANEL.name: "Stored scores of an earlier version of the panel, from an earlier commit of Gaia's. The four risks "
    "and the signed risk are not in the files that we can pin.",
    MODULES.name: "These are the five pretreatment support modules, from an earlier commit of Gaia's. The alignment "
    "used 41 genes in six modules, whose lists are not in the files that we can pin.",
    SAMPLE_SHEET.name: "Gaia names the pretreatment CRC specimens and no study, slide, GSM or FOV. Both studies "
    "are our inference.",
}
_CRC_STUDY = {
    "study": "GSE293124",
    "study_url": "https://www.ncbi.nlm.nih.gov/geo/query/acc.cgi?acc=GSE293124",
    "study_basis": "inferred",
    "study_note": "A GEO series on resistance to KRAS inhibition in CRC, matched by topic alone. A third-party "
    "catalogue lists 14 samples for it, so a GSM is not one specimen, and we cannot say which holds whom.",
    "study_samples": ";".join(f"GSM{number}" for number in range(8876950, 8876964)),
}
_CSCC_STUDY = {
    "study": "Dryad doi:10.5061/dryad.s4mw6m9jh",
    "study_url": "https://doi.org/10.5061/dryad.s4mw6m9jh",
    "study_basis": "inferred",
    "study_note": "All 12 patients agree with a third party's table of this study on id, drug and pathologic response.",
}
_PATIENT = {"patient_id": "source_patient_id"}


def _same(*names: str) -> dict[str, str]:
    return {name: name for name in names}


def add_patients(upstream: Upstream) -> None:
    """Add the patient tables that could be had."""
    sheets = []
    if "crc" in upstream:
        upstream.add(CRC, _crc(upstream), "crc")
        specimens = upstream.read("crc", **_PATIENT, sample_id="source_sample_id")
        sheets.append(specimens.assign(cohort="crc", timepoint="pre", **_CRC_STUDY))
    if "cscc" in upstream:
        upstream.add(CSCC, _cscc(upstream), "cscc")
        sheets.append(upstream.read("cscc", **_same("patient_id")).assign(cohort="cscc", **_CSCC_STUDY))
    if "panel" in upstream:
        score = "observed_absolute_state_p_response"
        upstream.add(
            PANEL, upstream.read("panel", **_PATIENT, responder="observed_responder", panel_score=score), "panel"
        )
    if "modules" in upstream:
        modules = upstream.read("modules", **_same("module", "genes"))
        upstream.add(MODULES, modules.assign(role="Pretreatment support module"), "modules")
    if "vectors" in upstream:
        deltas = {"predicted_delta": "module_predicted_delta", "observed_delta": "module_observed_delta"}
        vectors = upstream.read("vectors", **_PATIENT, step="cascade_step", module="module", **deltas)
        upstream.add(VECTORS, vectors, "vectors")
    if sheets:
        sheet = pd.concat(sheets)
        upstream.add(SAMPLE_SHEET, sheet[[name for name in SAMPLE_SHEET.named if name in sheet]], "crc", "cscc")


def _crc(upstream: Upstream) -> pd.DataFrame:
    kept = _same("regimen", *SUPPORTS, "response_score_rank_calibrated")
    rows = upstream.read("crc", **_PATIENT, responder="observed_responder", outcome="clinical_outcome", **kept)
    return rows.join(crc_gates(rows[list(SUPPORTS)].astype(float)))


def _cscc(upstream: Upstream) -> pd.DataFrame:
    return upstream.read(
        "cscc",
        patient_id="patient_id",
        responder="response_label",
        regimen="drug",
        outcome="pathologic_response",
        terminal_efficacy_support="escape_refuge_control",
        **_same("coverage_support", "response_conversion_support", "resistant_tail_control", "engagement_support"),
        **_same("relative_response_probability"),
    )
