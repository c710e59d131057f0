"""The ledger on a page: a table for each level, with each figure's interval drawn in its row."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from markupsafe import Markup

from gaia_core.audit.ledger import MEANINGS, Claim, Ledger, listed
from gaia_core.audit.stress.highlights import Span
from gaia_core.text.markup import badge, prose
from gaia_core.ui import page
from gaia_core.ui.widgets import intervals

MOST_WHOLE = 30  # figures of a level that are all shown
MOST_TROUBLED = 12  # of a level that has more, only the featured ones and this many that are not reproduced

_TROUBLED = ("differs", "unavailable")
_HEADERS = ("Figure", "Reported", "Recomputed", "95% interval (ours)", "n", "Status")
_HEADERS_UNREPORTED = ("Figure", "Value", "95% interval (ours)", "n")
_LEVEL = Markup('<h2>{}</h2><p class="gx-text">{}</p><table class="gx-table"><thead><tr>{}</tr></thead>{}</table>')


def chosen(ledger: Ledger) -> tuple[Claim, ...]:
    """The claims to show: none that has neither a value nor a reported figure, and few of a level that has many."""
    claims, kept = [claim for claim in listed(ledger)[0] if claim.value is not None or claim.figure], set()
    for level in ledger.levels:
        own = [claim for claim in claims if claim.declared.level == level.id]
        if len(own) > MOST_WHOLE:
            troubled = [claim for status in _TROUBLED for claim in own if claim.status == status]
            own = [*ledger.featured(), *troubled[:MOST_TROUBLED]]
        kept |= set(own)
    return tuple(claim for claim in claims if claim in kept)


def tables(ledger: Ledger, claims: Sequence[Claim], spans: Mapping[str, Span]) -> Markup:
    """These claims, with the intervals that are known so far."""
    is_reported = any(claim.figure for claim in claims)
    headers = _HEADERS if is_reported else _HEADERS_UNREPORTED
    head = Markup().join(Markup('<th scope="col">{}</th>').format(header) for header in headers)
    drawn, parts = _intervals(claims, spans), []
    for level in ledger.levels:
        alike = defaultdict(list)
        for claim in claims:
            if claim.declared.level == level.id:
                alike[claim.qualification].append(claim)
        if bodies := Markup().join(_body(group, drawn, headers) for group in alike.values()):
            parts.append(_LEVEL.format(level.title, prose(level.question), head, bodies))
    style = "gx-ledger" if is_reported else "gx-ledger gx-unreported"
    return Markup('<div class="{}">{}</div>').format(style, Markup().join(parts))


def _intervals(claims: Sequence[Claim], spans: Mapping[str, Span]) -> dict[str, Markup]:
    """The cell of each interval, by claim. Figures of one statistic share an axis, so that their bars compare."""
    known = [(claim, claim.value, spans[claim.id]) for claim in claims if claim.id in spans and claim.value is not None]
    numbers: dict[str, list[float]] = defaultdict(list)
    for claim, value, span in known:
        numbers[claim.statistic.label] += [value, *span.ends, *(span.reference or ())[:1]]
    cells = {}
    for claim, value, span in known:
        mark, name = span.reference or (None, "")
        drawing = intervals.drawing(value, span.ends, mark, intervals.scale(numbers[claim.statistic.label]))
        against = f"{name} {claim.statistic.text(mark)}" if name else ""
        cells[claim.id] = Markup("{}<span>{}</span> <small>{}</small>").format(drawing, span.text, against)
    return cells


def _body(claims: Sequence[Claim], drawn: Mapping[str, Markup], headers: Sequence[str]) -> Markup:
    """Claims that share a qualification, and under them that and why any is not reproduced, each said once."""
    reasons = [claim.detail for claim in claims if claim.status in _TROUBLED]
    note = " ".join(dict.fromkeys([*reasons, claims[0].qualification])).strip()
    rows = [_row(claim, drawn.get(claim.id, Markup()), headers) for claim in claims]
    if note:
        rows.append(Markup('<tr><td class="gx-note" colspan="{}">{}</td></tr>').format(len(headers), prose(note)))
    return Markup("<tbody>{}</tbody>").format(Markup().join(rows))


def _row(claim: Claim, interval: Markup, headers: Sequence[str]) -> Markup:
    value = Markup("<b>{}</b>").format("–" if claim.value is None else claim.value_text)
    cells = {
        "Figure": page.anchor("claim", claim.title, claim=claim.id),
        "Reported": claim.reported_text if claim.figure else "–",
        "Recomputed": value,
        "Value": value,
        "95% interval (ours)": interval,
        "n": "" if claim.value is None else claim.n_text,
        "Status": badge(claim.status, MEANINGS[claim.status]),
    }
    cell = Markup('<td data-label="{}">{}</td>')
    return Markup("<tr>{}</tr>").format(Markup().join(cell.format(header, cells[header]) for header in headers))
