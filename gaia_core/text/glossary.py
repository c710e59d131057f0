"""The abbreviations that get a tooltip wherever they are shown."""

GLOSSARY = {
    "ORR": "Objective response rate: the percentage of patients whose tumours shrank by a set amount.",
    "AUC": "Area under the ROC curve: the chance that a responder scores above a non-responder. 0.5 is chance.",
    "KO": "Knock-out: the sender program is switched off in the model.",
    "OE": "Over-expression: the sender program is turned up in the model.",
    "GSM": "A sample accession in GEO, the public gene expression archive. One can hold several specimens.",
    "FOV": "Field of view: one imaged tile of a slide.",
    "MAE": "Mean absolute error, in percentage points of ORR.",
    "RMSE": "Root mean squared error, in percentage points of ORR. Large misses weigh more than in the MAE.",
    "CRC": "Colorectal cancer.",
    "cSCC": "Cutaneous squamous cell carcinoma, a skin cancer.",
}
