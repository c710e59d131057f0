"""The path from a source to the claims that rest on it."""

import re
from dataclasses import dataclass
from typing import Literal

Basis = Literal["stated", "inferred", "missing", "computed"]


@dataclass(frozen=True)
class Step:
    """One link of a lineage. A patient has a lane for each timepoint; a step with no lane belongs to all."""

    stage: str
    label: str
    basis: Basis
    detail: str = ""
    url: str = ""
    lane: str = ""
    claim: str = ""  # its id, if the step is a claim


@dataclass(frozen=True)
class Lineage:
    """Everything known of one patient, target or BiologyBench row, in order from source to claim."""

    kind: Literal["patient", "target", "row"]
    id: str
    steps: tuple[Step, ...]
    cohort: str = ""


def web_address(text: str) -> str:
    """The text if it is an http or https address, and otherwise nothing: no other scheme ever becomes a link."""
    return text if re.fullmatch(r"https?://[^\s<>\"\\]+", text, re.IGNORECASE) else ""


def reference_url(text: str, *, simulated: bool) -> str:
    """Where an address or accession leads. An accession in simulated data leads nowhere, whatever it looks like."""
    patterns = {
        r"(GS[ME]\d+)": "https://www.ncbi.nlm.nih.gov/geo/query/acc.cgi?acc={}",
        r"(NCT\d{8})": "https://clinicaltrials.gov/study/{}",
        r"PMID:?\s*(\d+)": "https://pubmed.ncbi.nlm.nih.gov/{}/",
        r"(?:doi:\s*)?(10\.\d{4,9}/[\w./()-]+)": "https://doi.org/{}",
    }
    for pattern, url in patterns.items():
        if not simulated and (match := re.fullmatch(pattern, text, re.IGNORECASE | re.ASCII)):
            return url.format(match[1].upper())
    return web_address(text)
