"""Every table of a release, declared once. Validation, tooltips, templates and the format page come from here."""

from dataclasses import replace

from gaia_core.release.schema import Column, Kind, Table

MARKS = (
    Column("simulated", "Simulated", "flag", "Marks made-up rows, so that a file stays marked outside its release."),
    Column("replay", "Replay", "flag", "Marks stored outputs that were replayed, not inferred afresh."),
)


def _table(name: str, title: str, key: str, description: str, *columns: Column) -> Table:
    return Table(name, title, tuple(key.split()), (*columns, *MARKS), description)


def _need(name: str, label: str, kind: Kind, description: str, *aliases: str) -> Column:
    return Column(name, label, kind, description, required=True, aliases=aliases)


def _may(name: str, label: str, kind: Kind, description: str, *aliases: str) -> Column:
    return Column(name, label, kind, description, aliases=aliases)


def _outcome(column: Column) -> Column:
    return replace(column, role="outcome")


def _predicted(column: Column) -> Column:
    return replace(column, role="prediction")


def _stored(column: Column) -> Column:
    return replace(column, role="prediction", stored=True)


def _one_of(column: Column, **values: str) -> Column:
    """Each keyword is a value, and its argument lists other spellings of it."""
    return replace(column, choices={word: value for value, words in values.items() for word in (value, *words.split())})


def _direction(column: Column) -> Column:
    return _one_of(column, decrease="down decreased decreases", increase="up increased increases")


_TARGET = _need("target_id", "Target", "id", "One drug in one disease.", "surface_pair_id")
_EVALUABLE = _may("evaluable_n", "Evaluable patients", "count", "The ORR's denominator.", "patient_denominator")
_URL = _outcome(_may("source_url", "Link", "text", "Only http and https addresses become links."))
_TITLE = _outcome(_may("title", "Title", "text", "The title of the trial or paper."))
_RECORD_ORR = _outcome(_may("reported_orr_pct", "Reported ORR (%)", "percent", "The ORR in this record."))
_PATIENT = _need("patient_id", "Patient", "id", "The patient's id in the source study.", "source_patient_id")
_RESPONDER = _outcome(
    _need("responder", "Responder", "flag", "Whether the patient responded.", "observed_responder", "response_label")
)
_MODULE = _need("module", "Module", "group", "A named set of genes.")
_ROW = _need("row_id", "Row", "id", "One BiologyBench statement.")
_FIELD = "The field of view's number, which repeats between slides."

COHORT = _table(
    "cohort_orr",
    "Cohort response rates",
    "target_id",
    "One row a drug and disease, with its observed and predicted objective response rate (ORR).",
    _TARGET,
    _need("disease", "Disease", "group", "The cancer that was treated."),
    _need("drug", "Drug", "group", "The drug that was given."),
    _outcome(_need("observed_orr_pct", "Observed ORR (%)", "percent", "The ORR that trials found.", "orr_pct")),
    _predicted(
        _need("predicted_orr_pct", "Predicted ORR (%)", "percent", "The model's ORR.", "gaia_predicted_orr_pct")
    ),
    _may("mechanism", "Mechanism", "group", "The drug's mechanism of action.", "moa_component"),
    _EVALUABLE,
    _stored(
        _may(
            "prior_orr_pct",
            "Historical prior (%)",
            "percent",
            "An ORR from past trials of similar therapies.",
            "atlas_mono_disease_therapy_shrink_k8",
        )
    ),
    _predicted(
        _may(
            "cell_line_sensitivity_rank",
            "Cell-line rank",
            "number",
            "Relative sensitivity of the disease's cell lines. Not an ORR.",
            "depmap_lineage_sensitivity_rank",
        )
    ),
    _predicted(_may("prior_disease_orr_pct", "Prior: disease ORR (%)", "percent", "Past ORR, same disease.")),
    _predicted(_may("prior_disease_arms", "Prior: disease arms", "count", "Trial arms behind that ORR.")),
    _predicted(_may("prior_global_orr_pct", "Prior: all-disease ORR (%)", "percent", "Past ORR, all diseases.")),
    _predicted(_may("prior_global_arms", "Prior: all-disease arms", "count", "Trial arms behind that ORR.")),
    _outcome(_may("note", "Note", "text", "A fact about this row, shown beside it.")),
)

EVIDENCE = _table(
    "cohort_trial_evidence",
    "Trial source records",
    "target_id source_id",
    "The trials and papers behind each observed ORR. One trial can serve two targets.",
    _TARGET,
    _need("source_id", "Source", "id", "A trial or paper, such as its NCT number or PMID."),
    _URL,
    _TITLE,
    _RECORD_ORR,
    _EVALUABLE,
)

PRIOR_ARMS = _table(
    "cohort_prior_arms",
    "Historical trial arms",
    "arm_id",
    "Past trial arms that give context to the historical prior.",
    _need("arm_id", "Arm", "id", "One arm of a past trial."),
    _need("target_ids", "Targets", "list", "The targets whose prior this arm informs."),
    _may("source_id", "Source", "id", "The trial."),
    _URL,
    _TITLE,
    _may("arm", "Treatment arm", "text", "What the arm was given."),
    _may("disease", "Disease", "group", "The cancer that was treated."),
    _RECORD_ORR,
    _EVALUABLE,
)

_PRETREATMENT = (
    _PATIENT,
    _RESPONDER,
    _predicted(_need("coverage_support", "Coverage", "fraction", "Gate: how widely the predicted effect holds.")),
    _predicted(_need("response_conversion_support", "Response conversion", "fraction", "Gate: the effect's size.")),
    _predicted(
        _need(
            "terminal_efficacy_support",
            "Terminal efficacy",
            "fraction",
            "Gate: apoptosis in CRC; control of exhaustion and suppressive escape in cSCC.",
        )
    ),
    _predicted(_need("resistant_tail_control", "Resistant-tail control", "fraction", "Gate: the weakest part.")),
    _may("regimen", "Regimen", "group", "The treatment that was given."),
    _outcome(
        _may(
            "outcome",
            "Outcome",
            "group",
            "The response as the study worded it.",
            "clinical_outcome",
            "pathologic_response",
            "clinical_response",
        )
    ),
    _stored(_may("bio_conversion_support", "Stored conversion mean", "fraction", "The mean of the two middle gates.")),
    _stored(_may("universal_gene_readout_score", "Stored score", "fraction", "The pretreatment score as stored.")),
)

MODULE_SUPPORTS = tuple(
    _predicted(_may(f"{name}_support", f"{label} support", "number", "A module's predicted support for response."))
    for name, label in (
        ("kras_mapk", "KRAS–MAPK"),
        ("egfr", "EGFR"),
        ("cytostasis", "Cytostasis"),
        ("escape_control", "Escape control"),
        ("kill_conversion", "Kill conversion"),
    )
)

CRC = _table(
    "patient_crc_response",
    "CRC patients",
    "patient_id",
    "Colorectal cancer (CRC) patients, with gates predicted from pretreatment tissue.",
    *_PRETREATMENT,
    *MODULE_SUPPORTS,
    _stored(_may("response_score_rank_calibrated", "Stored rank score", "fraction", "Rank of the weakest gate.")),
)

CSCC = _table(
    "patient_cscc_response",
    "cSCC patients",
    "patient_id",
    "Cutaneous squamous cell carcinoma (cSCC) patients, scored by the same formula.",
    *_PRETREATMENT,
    _predicted(_may("engagement_support", "Engagement", "fraction", "A fifth axis, outside the pretreatment score.")),
    _stored(_may("relative_response_probability", "Stored five-axis product", "fraction", "Product of five axes.")),
)

PANEL = _table(
    "patient_crc_observed_ontreatment_panel",
    "CRC on-treatment panel",
    "patient_id",
    "Failure risks measured in treated tissue. Needs four `*_risk` columns or a `panel_score`.",
    _PATIENT,
    _RESPONDER,
    _stored(_may("panel_score", "Stored panel score", "fraction", "The panel score as stored.")),
    _outcome(_may("signed_risk", "Signed risk", "number", "Not one of the four risks. High means failure.")),
    _outcome(_may("*_risk", "Risk", "number", "A zero-centred failure risk.")),
    _stored(_may("*_support", "Stored support", "fraction", "sigmoid(−risk / 0.10) of the risk of that name.")),
)

MODULES = _table(
    "patient_crc_panel_modules",
    "Gene modules",
    "module",
    "The genes and role of each module.",
    _MODULE,
    _may("genes", "Genes", "genes", "Gene symbols."),
    _may("role", "Role", "text", "What the module is used for."),
)

VECTORS = _table(
    "patient_crc_module_vectors",
    "Module changes",
    "patient_id step module",
    "Predicted and measured change of each module, for each patient and rollout step.",
    _PATIENT,
    _need("step", "Rollout step", "count", "How far the model was run forward.", "cascade_step"),
    _MODULE,
    _predicted(_need("predicted_delta", "Predicted change", "number", "The model's.", "module_predicted_delta")),
    _outcome(_need("observed_delta", "Measured change", "number", "Treated minus untreated.", "module_observed_delta")),
)

PROVENANCE = _table(
    "patient_sample_provenance",
    "Sample sheet",
    "cohort patient_id timepoint sample_id slide_id",
    "Where each patient's tissue came from.",
    _one_of(_need("cohort", "Cohort", "choice", "The patient's cohort."), crc="colorectal", cscc=""),
    _PATIENT,
    _one_of(
        _may("timepoint", "Timepoint", "choice", "Before or on treatment."),
        pre="pretreatment pre_treatment baseline",
        on="ontreatment on_treatment",
    ),
    _may("sample_id", "Sample", "id", "The specimen."),
    _may("slide_id", "Slide", "id", "The slide that holds it. A slide can hold several."),
    _may("gsm", "GSM", "id", "Its GEO sample accession. One GSM can hold several specimens."),
    _may("fovs", "FOVs", "fovs", "Its fields of view on the slide, such as `1-4;9`."),
    _may("study", "Study", "text", "The source study."),
    _may("study_url", "Study link", "text", "Only http and https addresses become links."),
    _one_of(_may("study_basis", "Study basis", "choice", "How the study is known."), stated="", inferred=""),
    _may("study_note", "Study note", "text", "Why the study is thought to be this one."),
)

GEO_SAMPLES = _table(
    "geo_samples",
    "GEO sample headers",
    "gsm",
    "Sample headers of a GEO series. Also read from a series matrix or SOFT file.",
    _need("gsm", "GSM", "id", "A GEO sample accession."),
    _need("series", "Series", "id", "The GEO series that lists it."),
    _may("title", "Title", "text", "The sample's title."),
    _may("characteristics", "Characteristics", "text", "The sample's characteristics."),
)

FOV_POSITIONS = _table(
    "slide_fov_positions",
    "FOV positions",
    "slide_id fov",
    "Where each field of view (FOV) lies on its slide. Also read from CosMx position files.",
    _need("slide_id", "Slide", "id", "The slide."),
    _need("fov", "FOV", "count", _FIELD),
    _need("x", "X", "number", "Position across the slide."),
    _need("y", "Y", "number", "Position along the slide."),
    _one_of(_may("unit", "Unit", "choice", "The unit of x and y."), mm="", px=""),
    _may("other_names", "Other slide names", "list", "Other names that a sample sheet may use for the slide."),
)

COSMX = _table(
    "fov_positions_file",
    "CosMx FOV position file",
    "slide run_tissue_name fov",
    "The instrument's own file, which becomes rows of `slide_fov_positions`.",
    _need("fov", "FOV", "count", _FIELD),
    _need("x", "X", "number", "Position across the slide.", "x_mm", "x_global_mm", "x_global_px"),
    _need("y", "Y", "number", "Position along the slide.", "y_mm", "y_global_mm", "y_global_px"),
    _may("slide", "Slide", "id", "The slide's place in the run."),
    _may("run_tissue_name", "Tissue name", "id", "The slide's name in the run."),
)

BIOLOGY = _table(
    "biology_benchmark",
    "BiologyBench statements",
    "row_id",
    "Each row edits a sender program by knock-out (KO) or over-expression (OE) and expects a direction.",
    _ROW,
    _one_of(
        _need("kind", "Kind", "choice", "What is read out: a pathway or a tissue program."), ligand="", regional=""
    ),
    _need("tissue", "Tissue", "group", "The tissue that is edited."),
    _need("sender_program", "Sender program", "group", "What is edited."),
    _need("receiver_readout", "Readout", "group", "The pathway or program that should move."),
    _outcome(_direction(_need("ko_expected", "Expected on KO", "choice", "The direction that passes."))),
    _outcome(
        _direction(
            _may("oe_expected", "Expected on OE", "choice", "An empty cell is not applicable; no column, not reported.")
        )
    ),
    _stored(_may("ko_delta", "KO delta", "number", "The readout's change on knock-out.")),
    _stored(_may("oe_delta", "OE delta", "number", "The readout's change on over-expression.")),
    _stored(_may("ko_signed_score", "KO signed score", "number", "The delta, positive in the expected direction.")),
    _stored(_may("oe_signed_score", "OE signed score", "number", "The delta, positive in the expected direction.")),
    _predicted(_may("ko_pass", "Stored KO pass", "flag", "The pass as stored.")),
    _predicted(_may("oe_pass", "Stored OE pass", "flag", "The pass as stored.")),
    _may("ligands", "Ligands", "genes", "The edited genes."),
    _may("receptors", "Receptors", "genes", "Their receptors."),
    _may("sender_cell_types", "Sender cells", "list", "The cells that are edited."),
    _may("receiver_cell_types", "Receiver cells", "list", "The cells that are read out."),
    _may("references", "References", "list", "Links, DOIs or PMIDs."),
    _may("readout_genes", "Program genes", "genes", "The genes of a regional row's readout."),
)

AUDIT = _table(
    "biology_benchmark_ko_gene_directions",
    "KO gene audit",
    "row_id",
    "For a ligand row's knock-out, how many of the pathway's genes went down.",
    _ROW,
    _predicted(_need("genes_observed", "Genes observed", "count", "Pathway genes that were measured.")),
    _predicted(_need("genes_decreased", "Genes decreased", "count", "Those that went down.")),
)

GENE_DELTAS = _table(
    "biology_gene_deltas",
    "Per-gene changes",
    "row_id edit gene",
    "Each gene's change for a row and edit. Genes outside the pathway serve as background.",
    _ROW,
    _one_of(
        _need("edit", "Edit", "choice", "Knock-out or over-expression."),
        ko="knockout knock_out",
        oe="overexpression over_expression",
    ),
    _need("gene", "Gene", "gene", "A gene symbol. Case does not matter."),
    _predicted(_need("delta", "Change", "number", "Edited minus unedited expression.")),
)

WEIGHTS = _table(
    "biology_pathway_weights",
    "Pathway weights",
    "pathway gene",
    "Signed gene weights of each readout, such as PROGENy's, in its own or decoupler's column names.",
    _need("gene", "Gene", "gene", "A gene symbol. Case does not matter.", "target"),
    _need("pathway", "Pathway", "group", "The readout that these weights define.", "source"),
    _need("weight", "Weight", "number", "Positive if the gene rises with the pathway."),
)

GAIA_TABLES = (COHORT, EVIDENCE, CRC, CSCC, PANEL, MODULES, VECTORS, PROVENANCE, BIOLOGY, AUDIT)
TABLES = {table.name: table for table in (*GAIA_TABLES, PRIOR_ARMS, GEO_SAMPLES, FOV_POSITIONS, GENE_DELTAS, WEIGHTS)}
PANEL_RISKS = 4
