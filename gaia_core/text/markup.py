"""Text made safe for HTML and Markdown. Whatever a file or a visitor wrote stays text."""

import re

from markupsafe import Markup, escape

from gaia_core.text.glossary import GLOSSARY
from gaia_core.text.links import TRIAL_NUMBER, reference_url, web_address

_TERMS = re.compile(rf"(?<![\w-])({'|'.join(GLOSSARY)})(?=s?\b(?!-\d))")
_ICONS = {"reproduced": "✓", "pass": "✓", "consistent": "≈", "differs": "✕", "fail": "✕", "computed": "="}


def prose(text: object) -> Markup:
    """Text as HTML, with a tooltip on each abbreviation of the glossary."""
    return Markup(_TERMS.sub(lambda term: f'<abbr title="{escape(GLOSSARY[term[1]])}">{term[1]}</abbr>', escape(text)))


def link(text: object, url: str) -> Markup:
    """A link that opens in a new tab, or the bare text if the address is not http or https."""
    anchor = Markup('<a href="{}" target="_blank" rel="noopener noreferrer">{}</a>')
    return anchor.format(url, text) if web_address(url) else escape(text)


def reference(text: str, url: str = "", *, simulated: bool) -> Markup:
    """A source's name as a link: to `url`, or else to where its accession leads.

    Each NCT number in the name leads to its registry page whatever `url` is, which then gets a link of its own.
    """
    parts = TRIAL_NUMBER.split(text)
    if simulated or len(parts) == 1:
        return link(text, web_address(url) or reference_url(text, simulated=simulated))
    linked = Markup("").join(link(part, reference_url(part, simulated=False)) for part in parts)
    is_registry = url.rstrip("/") in {reference_url(number, simulated=False) for number in parts[1::2]}
    return Markup("{} ({})").format(linked, link("source", url)) if web_address(url) and not is_registry else linked


def badge(status: str, meaning: str = "") -> Markup:
    """A status with a sign as well as a colour."""
    return Markup('<span class="gx-badge gx-{3}" title="{1}">{2} {0}</span>').format(
        status, meaning, _ICONS.get(status, "○"), status.replace(" ", "-")
    )


def markdown(text: object) -> str:
    """Text for a widget's label, which Streamlit reads as Markdown.

    Addresses and emoji codes are found after escapes are undone, so an invisible joiner is put inside those.
    """
    flat = " ".join(str(text).split())
    joined = re.sub(r"(?i)(:(?=//)|www(?=\.)|@|(?<!:):(?=[\w+/-]+:(?!:)))", "\\1\u2060", flat)
    return re.sub(r"([!-/:-@\[-`{-~])", r"\\\1", joined)
