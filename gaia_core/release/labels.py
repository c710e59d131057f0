"""Column names and abbreviations in words, for pages, charts and the report."""

from functools import lru_cache

from gaia_core.release.tables import TABLES
from gaia_core.release.tables.patients import PANEL
from gaia_core.text import phrases
from gaia_core.text.glossary import GLOSSARY

_COMPUTED = {
    "n": "n",
    "name": "Target",
    "mae": "MAE (points)",
    "rmse": "RMSE (points)",
    "error": "Error (points)",
    "orr_low": "95% from",
    "orr_high": "95% to",
    "records": "Source records",
    "response": "Response",
    "signed_score": "Signed risk, negated",
    "non_responder_id": "Non-responder",
    "non_responder_score": "Non-responder's score",
    "responder_id": "Responder",
    "responder_score": "Responder's score",
    "ko_outcome": "KO",
    "oe_outcome": "OE",
    "ko_pass": "KO passes",
    "oe_pass": "OE passes",
    "sha256": "SHA-256",
    "url": "Link",
}
_DECLARED = {name: column for table in reversed(TABLES.values()) for name, column in table.named.items()}


@lru_cache(maxsize=1024)
def label(column: str) -> str:
    """A column's name as words."""
    declared = _DECLARED.get(column) or (PANEL.column(column) if column.endswith("_risk") else None)
    return _COMPUTED.get(column) or (declared.label if declared else phrases.label(column))


def phrase(column: str) -> str:
    """A column's name as it reads inside a sentence. An abbreviation keeps its capitals."""
    return phrases.uncapital(label(column))


@lru_cache(maxsize=1024)
def explanation(column: str) -> str:
    """What a column holds, with the abbreviations in its label spelled out."""
    terms = [text for term, text in GLOSSARY.items() if term in label(column)]
    own = _DECLARED[column].help if column in _DECLARED and column not in _COMPUTED else ""
    return " ".join([own, *terms]).strip()


def is_flag(column: str) -> bool:
    """Whether a column holds yes or no."""
    return column == "all_decreased" or (column in _DECLARED and _DECLARED[column].kind == "flag")


def is_category(column: str) -> bool:
    """Whether a column's values name groups."""
    return column in _DECLARED and _DECLARED[column].kind == "group"
