"""The evidence report: one HTML file that opens offline, drawn with the pages' own charts."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from markupsafe import Markup, escape

from gaia_core.audit import ledger, ledger_html, overview
from gaia_core.audit.ledger import Claim, Ledger
from gaia_core.audit.report.stress import is_tested, sections
from gaia_core.audit.stress.alternatives import ZERO_NOTE
from gaia_core.audit.stress.suite import Stress
from gaia_core.audit.verdict import HEADINGS, KEY, RULES
from gaia_core.audit.verify import verify
from gaia_core.features import FEATURES, GAIA_TABLES
from gaia_core.files.schema import Table
from gaia_core.metrics import resample
from gaia_core.metrics.resample import SEED
from gaia_core.plots import offline
from gaia_core.plots.canvas import Canvas
from gaia_core.release.model import WARNINGS, Release
from gaia_core.text.glossary import LATER_PACKAGE
from gaia_core.version import VERSION


def evidence_report(release: Release, *, earlier: Release | None = None) -> str:
    """The evidence report on a release, as self-contained HTML. The same release gives the same text.

    `earlier` is a release to show the changes since.

        Path("report.html").write_text(evidence_report(open_release("published")), "utf-8")
    """
    claims, canvas = verify(release), Canvas()
    shown = overview.shown(claims)
    analyses = {claim: Stress(claim, earlier=earlier) for claim in shown if claim.value is not None}
    results = overview.tested(analyses.values())
    leading = overview.leading(claims)
    featured = sorted(filter(is_tested, claims.featured()), key=lambda claim: claim not in leading)
    tested = sections([analyses[claim] for claim in featured], canvas)

    def link(claim: Claim) -> Markup:
        if claim.id not in tested:
            return escape(claim.title)
        return Markup('<a href="#{}">{}</a>').format(tested[claim.id].claim.id, claim.title)

    is_gaias = bool(release.manifest.reported_from) and not release.simulated
    return offline.render(
        "audit/report/report.html",
        canvas.pictures,
        release.mark,
        release=release,
        marks=[WARNINGS[mark] for mark in release.marks],
        is_gaias=is_gaias,
        claims=claims,
        summary=ledger.summary(claims),
        conclusions=ledger_html.conclusions(claims, results, link),
        ledger=ledger_html.tables(claims, shown, results, link, notes=False),
        unlisted=overview.unlisted(claims, shown),
        qualifications=_qualifications(shown),
        meanings={status: ledger.MEANINGS[status] for status in ledger.tally(claims)},
        rules={heading: RULES[key] for key, heading in HEADINGS.items()},
        rulings_key=KEY,
        parts=[feature.report_findings(claims, canvas) for feature in FEATURES.values()],
        sections=list(dict.fromkeys(tested.values())),
        source_notes={note.id: note for claim in claims.featured() for note in claim.data.source_notes}.values(),
        absent=list(dict.fromkeys(_absent(claims))),
        later_package=LATER_PACKAGE,
        sources=[feature.report_sources(claims, canvas) for feature in FEATURES.values()],
        files={origin.sha256: origin for origin in release.manifest.origins}.values(),
        facts={"Version": VERSION, "Seed": SEED, "Draws": f"{resample.DRAWS:,}"},
        zero_note=ZERO_NOTE,
    )


def _qualifications(shown: Sequence[Claim]) -> list[tuple[list[str], str]]:
    """Each note of the ledger, with the titles of the figures that it is about."""
    alike = defaultdict(list)
    for claim in shown:
        alike[claim.qualification].append(claim)
    notes = (([claim.title for claim in claims], ledger_html.note(claims)) for claims in alike.values())
    return [(titles, note) for titles, note in notes if note]


def _absent(claims: Ledger) -> Iterator[Table]:
    if claims.release.manifest.reported_from:
        yield from (table for table in GAIA_TABLES if not claims.release.has(table))
    yield from (claim.data.tables[0] for claim in claims.headlines() if not claims.release.has(claim.data.tables[0]))
