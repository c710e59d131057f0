"""The evidence report: one HTML file that opens offline, drawn with the pages' own charts."""

from collections.abc import Iterator
from importlib.metadata import version
from pkgutil import resolve_name

from markupsafe import Markup

from gaia_core.claims import checks, ledger
from gaia_core.claims.ledger import Ledger, verify
from gaia_core.claims.stress.alternatives import ZERO_NOTE
from gaia_core.claims.stress.highlights import highlights, spans
from gaia_core.files.schema import Table
from gaia_core.release.model import WARNINGS, Release
from gaia_core.release.tables import GAIA_TABLES
from gaia_core.release.tables.trials import EVIDENCE
from gaia_core.report import offline
from gaia_core.report.canvas import Canvas
from gaia_core.report.stress import sections
from gaia_core.stats.resample import DRAWS, SEED
from gaia_core.text import markup
from gaia_core.text.glossary import LATER_PACKAGE

MOST_LISTED = 1000  # trial records

# By level: a function of this package that takes the ledger and `Canvas.draw`, and gives a part of its own, if any.
_PARTS = {"cohort": "", "patient": "", "biology": "", "study": "study:sections"}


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
        "report.html",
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
        parts=list(_parts(claims, canvas)),
        sections=tested,
        source_notes={note.id: note for claim in claims.featured() for note in claim.data.source_notes}.values(),
        check_titles=checks.TITLES,
        absent=list(dict.fromkeys(_absent(claims))),
        later_package=LATER_PACKAGE,
        records=release.rows(EVIDENCE).to_dict("records"),
        files={origin.sha256: origin for origin in release.manifest.origins}.values(),
        most=MOST_LISTED,
        facts={"Version": version("gaia-explorer"), "Seed": SEED, "Draws": f"{DRAWS:,}"},
        zero_note=ZERO_NOTE,
        markup=markup,
    )


def _parts(claims: Ledger, canvas: Canvas) -> Iterator[Markup]:
    for level in claims.levels:
        if function := _PARTS[level.id]:
            yield resolve_name(f"{__name__}.{function}")(claims, canvas.draw)


def _absent(claims: Ledger) -> Iterator[Table]:
    if claims.release.manifest.reported_from:
        yield from (table for table in GAIA_TABLES if not claims.release.has(table))
    yield from (claim.data.tables[0] for claim in claims.headlines() if not claims.release.has(claim.data.tables[0]))
