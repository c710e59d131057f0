"""Words that several pages share: abbreviations, which get a tooltip wherever they are shown, and one standing note."""

GLOSSARY = {
    "ORR": "Objective response rate: the percentage of patients whose tumours shrank by a set amount.",
    "AUC": "Area under the ROC curve: the chance that a responder scores above a non-responder. 0.5 is chance.",
    "KO": "Knock-out: the sender program is switched off in the model.",
    "OE": "Over-expression: the sender program is turned up in the model.",
    "GSM": "A sample accession in GEO, the public gene expression archive. One can hold several specimens.",
    "FOV": "Field of view: one imaged tile of a slide.",
    "MAE": "Mean absolute error, in the unit of the outcome.",
    "RMSE": "Root mean squared error, in the unit of the outcome. Large misses weigh more than in the MAE.",
    "CRC": "Colorectal cancer.",
    "cSCC": "Cutaneous squamous cell carcinoma, a skin cancer.",
}

LATER_PACKAGE = (
    "“Not reported” does not mean withheld. Gaia's makers describe a later package that has these rows, under CC BY-NC "
    "4.0; it is not among the files that we can pin. To open it, upload its zip on the Data page, or give its address "
    "or path to a command, as in: gaia-explorer verify PACKAGE.zip --reported gaia"
)
