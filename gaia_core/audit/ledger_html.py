"""The conclusions and the ledger as HTML, for the overview page and the report alike."""

import math
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence

from markupsafe import Markup

from gaia_core.audit import overview
from gaia_core.audit.ledger import MEANINGS, Claim, Ledger
from gaia_core.audit.overview import TROUBLED, Tested
from gaia_core.audit.verdict import HEADINGS, RULES, Ruling, opening
from gaia_core.plots import interval_bar
from gaia_core.text.markup import badge, prose

Link = Callable[[Claim], Markup]  # its title, leading to its details

_LEVEL = Markup(
    '<table class="gx-table"><caption><b>{}</b> {}</caption><thead><tr>{}</tr></thead>{}</table>',
)
_WORDS: dict[Ruling, tuple[str, str]] = {"yes": ("✓", "yes"), "not_shown": ("?", "not shown"), "no": ("✕", "no")}


def chip(ruling: Ruling | None) -> Markup:
    """A ruling, with a sign as well as a colour."""
    if ruling is None:
        return Markup()
    return Markup('<span class="gx-badge gx-{}">{} {}</span>').format(ruling, *_WORDS[ruling])


def conclusions(ledger: Ledger, results: Mapping[str, Tested], link: Link) -> Markup:
    """A sentence for each level. One whose tests are not yet done has only its start."""
    item = Markup("<div><dt>{0} <small>{2}</small></dt><dd>{1}</dd></div>")
    items = (
        item.format(
            overview.heading(ledger, claim),
            prose(results[claim.id].verdict.sentence if claim.id in results else opening(claim)),
            link(claim),
        )
        for claim in overview.leading(ledger)
    )
    return Markup('<dl class="gx-conclusions">{}</dl>').format(Markup().join(items))


def tables(
    ledger: Ledger, claims: Sequence[Claim], results: Mapping[str, Tested], link: Link, *, notes: bool = True
) -> Markup:
    """A table for each level, with the intervals and verdicts that are known so far."""
    is_reported = any(claim.figure for claim in claims)
    headers = {"figure": "Figure", "value": "Recomputed" if is_reported else "Value"}
    headers |= ({"reported": "Reported"} if is_reported else {}) | {"ends": "95% interval (ours)"} | HEADINGS
    column = Markup('<th scope="col" class="gx-of-{}" title="{}">{}</th>')
    head = Markup().join(column.format(key, RULES.get(key, ""), header) for key, header in headers.items())
    bars, parts = _intervals(claims, results), []
    for level in ledger.levels:
        alike = defaultdict(list)
        for claim in claims:
            if claim.declared.level == level.id:
                alike[claim.qualification].append(claim)
        bodies = Markup()
        for group in alike.values():
            rows = [_row(claim, headers, bars.get(claim.id, Markup()), results.get(claim.id), link) for claim in group]
            if notes and (text := note(group)):
                rows.append(
                    Markup('<tr><td class="gx-note" colspan="{}">{}</td></tr>').format(len(headers), prose(text))
                )
            bodies += Markup("<tbody>{}</tbody>").format(Markup().join(rows))
        if bodies:
            parts.append(_LEVEL.format(level.title, prose(level.question), head, bodies))
    return Markup('<div class="gx-ledger">{}</div>').format(Markup().join(parts))


def note(claims: Sequence[Claim]) -> str:
    """Why any of these claims is not reproduced, and the qualification that they share, each said once."""
    reasons = [claim.detail for claim in claims if claim.status in TROUBLED]
    return " ".join(dict.fromkeys([*reasons, claims[0].qualification])).strip()


def _intervals(claims: Sequence[Claim], results: Mapping[str, Tested]) -> dict[str, Markup]:
    """The cell of each interval, by claim. Figures of one statistic share an axis, so that their bars compare."""
    points: dict[Claim, list[float]] = {}
    axes: dict[object, list[float]] = defaultdict(list)
    for claim in claims:
        if claim.value is not None and (result := results.get(claim.id)) and result.interval:
            numbers = [claim.value, *result.interval, *(result.line or ())[:1]]
            points[claim] = [math.log(x) for x in numbers] if claim.statistic.scale.kind == "ratio" else numbers
            axes[claim.statistic.label] += points[claim]
    cells = {}
    for claim, (value, low, high, *mark) in points.items():
        result, axis = results[claim.id], interval_bar.scale(axes[claim.statistic.label])
        bar = interval_bar.drawing(value, (low, high), mark[0] if mark else None, axis)
        against = f"{result.line[1]} {claim.statistic.text(result.line[0])}" if result.line else ""
        span = claim.statistic.span(result.interval)
        cells[claim.id] = Markup('{}<span>{}</span> <small class="gx-line">{}</small>').format(bar, span, against)
    return cells


def _row(claim: Claim, headers: Mapping[str, str], bar: Markup, result: Tested | None, link: Link) -> Markup:
    status = badge(claim.status, MEANINGS[claim.status])
    cells = {
        "figure": link(claim),
        "value": Markup()
        if claim.value is None
        else Markup("<b>{}</b> <small>{}</small>").format(claim.value_text, claim.n_text),
        "reported": Markup("{} {}").format(claim.reported_text, status) if claim.figure else Markup(),
        "ends": bar,
    } | {key: chip(ruling) for key, ruling in (result.verdict.rulings if result else {}).items()}
    cell = Markup('<td class="gx-of-{}" data-label="{}">{}</td>')
    drawn = (cell.format(key, header, cells.get(key, "")) for key, header in headers.items())
    return Markup("<tr>{}</tr>").format(Markup().join(drawn))
