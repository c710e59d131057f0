"""Which text may become a link, and where it leads."""

import re


def web_address(text: str) -> str:
    """The text if it is an http or https address, and otherwise nothing: no other scheme ever becomes a link."""
    return text if re.fullmatch(r"https?://[^\s<>\"\\]+", text, re.IGNORECASE) else ""


TRIAL_NUMBER = re.compile(r"(?<![a-z\d])(NCT\d{8})(?!\d)", re.IGNORECASE | re.ASCII)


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
