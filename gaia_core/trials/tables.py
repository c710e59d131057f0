"""The tables of trial response rates."""

from gaia_core.release.declaring import FOLD, optional, outcome, predicted, required, stored, table

_TARGET = required("target_id", "Target", "id", "One drug in one disease.", "surface_pair_id")
_EVALUABLE = optional("evaluable_n", "Evaluable patients", "count", "The ORR's denominator.", "patient_denominator")
_URL = outcome(optional("source_url", "Link", "text", "Only http and https addresses become links."))
_TITLE = outcome(optional("title", "Title", "text", "The title of the trial or paper."))
_RECORD_ORR = outcome(optional("reported_orr_pct", "Reported ORR (%)", "percent", "The ORR in this record."))

COHORT = table(
    "cohort_orr",
    "Cohort response rates",
    "target_id",
    "One row a drug and disease, with its observed and predicted objective response rate (ORR).",
    _TARGET,
    required("disease", "Disease", "group", "The cancer that was treated."),
    required("drug", "Drug", "group", "The drug that was given."),
    outcome(required("observed_orr_pct", "Observed ORR (%)", "percent", "The ORR that trials found.", "orr_pct")),
    predicted(
        required("predicted_orr_pct", "Predicted ORR (%)", "percent", "The model's ORR.", "gaia_predicted_orr_pct")
    ),
    optional("mechanism", "Mechanism", "group", "The drug's mechanism of action.", "moa_component"),
    _EVALUABLE,
    stored(
        optional(
            "prior_orr_pct",
            "Historical prior (%)",
            "percent",
            "An ORR from past trials of similar therapies.",
            "atlas_mono_disease_therapy_shrink_k8",
        )
    ),
    predicted(
        optional(
            "cell_line_sensitivity_rank",
            "Cell-line rank",
            "number",
            "Relative sensitivity of the disease's cell lines. Not an ORR.",
            "depmap_lineage_sensitivity_rank",
        )
    ),
    predicted(optional("prior_disease_orr_pct", "Prior: disease ORR (%)", "percent", "Past ORR, same disease.")),
    predicted(optional("prior_disease_arms", "Prior: disease arms", "count", "Trial arms behind that ORR.")),
    predicted(optional("prior_global_orr_pct", "Prior: all-disease ORR (%)", "percent", "Past ORR, all diseases.")),
    predicted(optional("prior_global_arms", "Prior: all-disease arms", "count", "Trial arms behind that ORR.")),
    FOLD,
    outcome(optional("orr_basis", "Basis of the ORR", "group", "How the observed ORR was obtained.")),
    outcome(optional("note", "Note", "text", "A fact about this row, shown beside it.")),
    computed={
        "name": "Target",
        "orr_low": "95% from",
        "orr_high": "95% to",
        "weighted_orr_pct": "",
        "records": "Source records",
        "error": "Error (points)",
    },
)

EVIDENCE = table(
    "cohort_trial_evidence",
    "Trial source records",
    "target_id source_id",
    "The trials and papers behind each observed ORR. One trial can serve two targets.",
    _TARGET,
    required("source_id", "Source", "id", "A trial or paper, such as its NCT number or PMID."),
    _URL,
    _TITLE,
    _RECORD_ORR,
    _EVALUABLE,
)

PRIOR_ARMS = table(
    "cohort_prior_arms",
    "Historical trial arms",
    "arm_id",
    "Past trial arms that give context to the historical prior.",
    required("arm_id", "Arm", "id", "One arm of a past trial."),
    required("target_ids", "Targets", "list", "The targets whose prior this arm informs."),
    optional("source_id", "Source", "id", "The trial."),
    _URL,
    _TITLE,
    optional("arm", "Treatment arm", "text", "What the arm was given."),
    optional("disease", "Disease", "group", "The cancer that was treated."),
    _RECORD_ORR,
    _EVALUABLE,
    outcome(
        optional("posted_value", "Posted value", "number", "The number that the trial registry shows for this arm.")
    ),
    optional("posted_unit", "Posted unit", "text", "The unit of that number, such as participants or a percentage."),
)
