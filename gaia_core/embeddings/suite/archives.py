"""Where cohorts came from is private. Only the names of the archives are told, for the suite as a whole."""

import re

_ACCESSIONS = {
    "NCBI GEO": r"G(?:SE|SM|DS)\d{3,}",
    "ArrayExpress": r"E-[A-Z]{4}-\d+",
    "SRA or ENA": r"(?:[SED]R[PRXS]\d{5,}|PRJ[NED][A-Z]\d+)",
    "EGA": r"EGA[SD]\d+",
    "dbGaP": r"phs\d{6}",
    "ImmPort": r"SDY\d+",
    "Synapse": r"syn\d{6,}",
    "Zenodo": r"zenodo\.\d+",
    "published papers": r"(?:PMID:? ?\d+|PMC\d{5,})",
}
_PATTERNS = {name: re.compile(rf"(?<![a-z]){pattern}", re.IGNORECASE) for name, pattern in _ACCESSIONS.items()}


def mentioned(private: object) -> set[str]:
    """The archives whose accessions appear. The names come from our own list, so they can give nothing else away."""
    text = str(private)
    return {name for name, pattern in _PATTERNS.items() if pattern.search(text)}


def without_accessions(text: str) -> str:
    """Public text, with any accession that slipped into it withheld."""
    for pattern in _PATTERNS.values():
        text = pattern.sub("(withheld)", text)
    return text
