"""The evidence report: one HTML file that opens offline, drawn with the pages' own charts."""

from collections.abc import Iterator
from importlib.metadata import version

from gaia_core.audit import ledger
from gaia_core.audit.ledger import Ledger
from gaia_core.audit.report.stress import sections
from gaia_core.audit.stress.alternatives import ZERO_NOTE
from gaia_core.audit.stress.highlights import highlights, spans
from gaia_core.audit.verify import verify
from gaia_core.features import FEATURES, GAIA_TABLES
from gaia_core.files.schema import Table
from gaia_core.metrics import resample
from gaia_core.metrics.resample import SEED
from gaia_core.plots import offline
from gaia_core.plots.canvas import Canvas
from gaia_core.release.model import WARNINGS, Release
from gaia_core.text.glossary import LATER_PACKAGE


def evidence_report(release: Release, *, earlier: Release | None = None) -> str:
    """The evidence report on a release, as self-contained HTML. The same release gives the same text.

    `earlier` is a release to show the changes since.

        Path("report.html").write_text(evidence_report(open_release("published")), "utf-8")
    """
    claims, canvas = verify(release), Canvas()
    shown, unlisted = ledger.listed(claims)
    tested = sections(claims, canvas, earlier)
    is_gaias = bool(release.manifest.reported_from) and not release.simulated
    return offline.render(
        "audit/report/report.html",
        canvas.pictures,
        release=release,
        marks=[WARNINGS[mark] for mark in release.marks],
        is_gaias=is_gaias,
        claims=claims,
        summary=ledger.summary(claims),
        by_level={level: [claim for claim in shown if claim.declared.level == level.id] for level in claims.levels},
        unlisted=unlisted,
        has_reported=any(claim.figure for claim in shown),
        spans=spans(shown),
        meanings={status: ledger.MEANINGS[status] for status in ledger.tally(claims)},
        highlights=highlights(claims),
        parts=[feature.report_findings(claims, canvas) for feature in FEATURES.values()],
        sections=tested,
        source_notes={note.id: note for claim in claims.featured() for note in claim.data.source_notes}.values(),
        absent=list(dict.fromkeys(_absent(claims))),
        later_package=LATER_PACKAGE,
        sources=[feature.report_sources(claims, canvas) for feature in FEATURES.values()],
        files={origin.sha256: origin for origin in release.manifest.origins}.values(),
        facts={"Version": version("gaia-explorer"), "Seed": SEED, "Draws": f"{resample.DRAWS:,}"},
        zero_note=ZERO_NOTE,
    )


def _absent(claims: Ledger) -> Iterator[Table]:
    if claims.release.manifest.reported_from:
        yield from (table for table in GAIA_TABLES if not claims.release.has(table))
    yield from (claim.data.tables[0] for claim in claims.headlines() if not claims.release.has(claim.data.tables[0]))
