"""The evidence report: one HTML file that opens offline, drawn with the pages' own charts."""

import json
from collections.abc import Iterator
from importlib.metadata import version
from importlib.resources import files
from typing import Any

import jinja2
import plotly.graph_objects as go
import plotly.io
import vl_convert
from markupsafe import Markup
from plotly.offline import get_plotlyjs

from gaia_core.charts import stress as charts
from gaia_core.charts.claims import picture
from gaia_core.charts.vega import Spec
from gaia_core.claims import checks, declared, ledger
from gaia_core.claims.ledger import Claim, Ledger, verify
from gaia_core.claims.stress.alternatives import ZERO_NOTE
from gaia_core.claims.stress.highlights import highlights
from gaia_core.claims.stress.suite import Stress
from gaia_core.release.model import WARNINGS, Release
from gaia_core.release.tables import GAIA_TABLES
from gaia_core.release.tables.trials import EVIDENCE
from gaia_core.stats.resample import DRAWS, SEED
from gaia_core.text import markup

MOST_LISTED = 1000  # trial records


def evidence_report(release: Release) -> str:
    """The evidence report on a release, as self-contained HTML. The same release gives the same text."""
    claims = verify(release)
    tests = {id: Stress(claim) for id, claim in claims.items() if claim.value is not None}
    environment = jinja2.Environment(autoescape=True, undefined=jinja2.StrictUndefined, trim_blocks=True)
    template = environment.from_string((files(__name__) / "report.html").read_text("utf-8"))
    return template.render(
        release=release,
        marks=[WARNINGS[mark] for mark in release.marks],
        claims=claims,
        summary=ledger.summary(claims),
        meanings={status: ledger.MEANINGS[status] for status in ledger.tally(claims)},
        levels=declared.LEVELS,
        highlights=highlights(claims),
        tests=tests,
        pictures=dict(_pictures(release, claims)),
        drawings={id: list(_drawings(test, release.mark)) for id, test in tests.items()},
        check_titles=checks.TITLES,
        absent=[table for table in GAIA_TABLES if not release.has(table)],
        records=release.rows(EVIDENCE).to_dict("records"),
        files={origin.sha256: origin for origin in release.manifest.origins}.values(),
        most=MOST_LISTED,
        facts={"Version": version("gaia-explorer"), "Seed": SEED, "Draws": f"{DRAWS:,}"},
        zero_note=ZERO_NOTE,
        markup=markup,
        style=Markup((files("gaia_core.charts") / "style.css").read_text("utf-8")),
        plotly=Markup(get_plotlyjs()),
    )


def _pictures(release: Release, claims: Ledger) -> Iterator[tuple[str, dict[str, Any]]]:
    """Claims on the same rows share a picture, which goes with the first of them."""
    firsts: dict[tuple[str, str], Claim] = {}
    for claim in claims.values():
        same = claim.declared.level == "biology"
        if claim.value is not None:
            firsts.setdefault((claim.declared.rows, "" if same else claim.declared.of), claim)
    for claim in firsts.values():
        if figure := picture(release, claim):
            yield claim.id, _on_white(figure)


def _on_white(figure: go.Figure) -> dict[str, Any]:
    """Streamlit's template holds placeholders that only its own page turns into colours."""
    drawn = figure.to_dict()
    drawn["layout"] |= {
        "template": {"layout": plotly.io.templates["plotly_white"].layout.to_plotly_json()},
        "width": 640,
    }
    return json.loads(plotly.io.to_json(drawn, validate=False))


def _drawings(tests: Stress, mark: str) -> Iterator[Markup]:
    if tests.claim.statistic.family in ("p", "step"):  # their nulls are drawn with the AUC and the cosine
        return
    yield from (_svg(charts.null(null, mark), 290, null.name) for null in tests.nulls)
    if any(item.interval != (0, 0) for item in tests.differences):
        yield _svg(charts.against_others(tests.differences, mark), 640, "Paired differences, with 95% intervals")


def _svg(spec: Spec, width: int, caption: str) -> Markup:
    svg = vl_convert.vegalite_to_svg(spec | {"width": width, "autosize": "fit"}, allowed_base_urls=[])
    return Markup("<figure>{}<figcaption>{}</figcaption></figure>").format(Markup(svg), caption)
