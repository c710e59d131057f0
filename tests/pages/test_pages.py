import json
import re
from dataclasses import replace
from urllib.parse import parse_qs

import altair as alt
import plotly.graph_objects as go
import pytest
from bs4 import BeautifulSoup

from gaia_core import verify
from gaia_core.audit.declaration import declarations
from gaia_core.biology.browse import Filter, Statements
from gaia_core.biology.tables import BIOLOGY
from gaia_core.built_in import BUILT_IN
from gaia_core.features import TABLES
from gaia_core.release.reported import Reported
from gaia_core.tissue.tables import CRC
from gaia_core.trials.selection import selection
from gaia_core.trials.tables import COHORT
from gaia_core.trials.targets import predictors
from gaia_core.ui.site import PAGES, listed
from gaia_core.ui.state import releases
from gaia_core.ui.state.releases import MOST_RESULTS, View
from tests.apptest import open_page, text
from tests.support import edited, release_of

pytestmark = pytest.mark.slow

ON_RELEASES = [name for name in PAGES if name not in ("priors", "boards")]
# A source's own column names are shown as it wrote them.
AS_GIVEN = re.compile(r"compass_\w+|response_label|cancer_type|ICI_target_map|training_status|corr_above_null")


def assert_readable(app):
    assert app.title
    assert not re.search(r"\b(nan|NaN|None)\b(?! is linked)", text(app))
    for frame in app.dataframe:
        config = json.loads(frame.proto.columns)
        assert all("_" not in AS_GIVEN.sub("", config[name]["label"]) for name in frame.value)


def assert_valid_charts(app):
    """The pages skip validation for speed, so it is done here."""
    for chart in app.get("plotly_chart"):
        go.Figure(json.loads(chart.proto.spec))
    for chart in app.get("vega_lite_chart"):
        alt.Chart.from_dict(json.loads(chart.proto.spec) | {"data": {"values": []}})


_ROUGHLY_LOADED = {}


@pytest.fixture
def rough(few_draws, monkeypatch):
    """Few draws, on built-in releases that are opened apart from those whose intervals are read."""
    monkeypatch.setattr(releases, "_loads", _ROUGHLY_LOADED)


@pytest.mark.parametrize("release", BUILT_IN)
@pytest.mark.parametrize("name", ON_RELEASES)
def test_every_page_opens_on_every_built_in_release(mirror, rough, name, release):
    app = open_page(name, release=release)
    assert_readable(app)
    assert_valid_charts(app)
    assert f"Release: {release}" in text(app)
    assert ("Simulated data" in text(app)) or release != "example"
    charts = [*app.get("plotly_chart"), *app.get("vega_lite_chart")]
    assert all(("SIMULATED" in chart.proto.spec) == (release == "example") for chart in charts)


@pytest.mark.parametrize("size", [1, None])
@pytest.mark.parametrize("table", BUILT_IN["example"].tables)
def test_one_table_with_its_required_columns_opens_on_every_page_that_shows_it(example, few_draws, table, size):
    """The other pages only say what is missing, as they do for the built-in releases above."""
    needed = [column.name for column in TABLES[table].columns if column.required]
    rows = example.tables[table].filter([*needed, "panel_score", "cohort"]).drop_duplicates().iloc[:size]
    uploads = {"upload-1": release_of(**{table: rows})}
    offered = listed(uploads["upload-1"])
    for name in (name for name in ON_RELEASES if name in offered and (size is None or name != "data")):
        assert_readable(open_page(name, uploads, release="upload-1", b="upload-1" if table == "cohort_orr" else ""))


@pytest.mark.parametrize("release", ["published", "example"])
@pytest.mark.parametrize("claim", declarations())
def test_every_claim_opens_with_a_row_chosen(mirror, rough, request, claim, release):
    figure = verify(request.getfixturevalue(release))[claim]
    app = open_page("claim", release=release, claim=claim, row=figure.rows.iloc[0, 0] if figure.n else "")
    assert_readable(app)
    assert_valid_charts(app)
    assert ("Stress tests" in text(app)) == bool(figure.n)
    assert "There is no" not in text(app)


VIEWS = [
    ("home", {}, ["9 reproduced, 5 consistent and 5 unavailable", "0.458 to 0.806", "six taxane targets"]),
    ("home", {"q": "P2_Pre"}, ["1 match"]),
    (
        "claim",
        {"claim": "crc.auc", "question": "influence"},
        ["Our inference", "e7cd974", "Flipping the labels of two"],
    ),
    ("claim", {"claim": "crc.panel_auc"}, ["rom an earlier commit of Gaia's"]),
    (
        "claim",
        {"exclude": "mechanism:taxane"},
        ["not the reported figure. Excluding 6 targets lowers Pearson from 0.650 to 0.496"],
    ),
    ("claim", {}, ["95% interval 0.458 to 0.806 our analysis"]),
    ("claim", {"claim": "crc.exact_p"}, ["95% interval none", "A p has no interval"]),
    ("claim", {"claim": "crc.panel_auc", "row": "P2"}, ["0.618", "On-treatment tissue"]),
    ("claim", {"by": "drug", "question": "interval"}, ["24 groups by drug"]),
    ("cohort", {"disease": "Breast cancer"}, ["subset: 8 targets of 44", "not the reported figure"]),
    (
        "cohort",
        {"target": "crc::oxaliplatin", "view": "residuals"},
        ["1.3% (n = 156)", "denominator not reported", "2/10 × 24.69%"],
    ),
    ("cohort", {"target": "crc::raltitrexed"}, ["No source record"]),
    ("cohort", {"target": "pdac::erlotinib"}, ["NCT00674973"]),
    ("cohort", {"disease": "Breast cancer", "drug": "Topotecan"}, ["undefined", "0 targets"]),
    ("cohort", {"release": "example", "target": "SIM-T01"}, ["(13.43 × 67) / 67 = 13.43%"]),
    ("patients", {"patient": "P2"}, ["AUC is 0.800", "P2_Pre", "From the supports"]),
    ("patients", {"patient": "SU011"}, ["0.944", "0.778"]),
    ("patients", {"cohort": "panel", "patient": "P2"}, ["Only the stored score is known: 0.618", "Not a prediction"]),
    (
        "patients",
        {"release": "example", "cohort": "panel", "score": "signed_score", "patient": "SIM-CRC-01"},
        ["−(0.036) = −0.036", "SIM-CRC-01-on"],
    ),
    ("trace", {"patient": "SU011"}, ["The trail stops at the study", "inferred"]),
    ("trace", {"patient": "P2"}, ["Kill conversion support", "Coverage 0.881", "does not mean withheld"]),
    ("trace", {"find": "breast::docetaxel"}, ["Observed ORR 47.8%"]),
    ("modules", {"gene": "dusp6"}, ["KRAS–MAPK output", "not in the files that we can pin", "uses treated tissue"]),
    ("modules", {}, ["best at step 4, with a mean cosine of 0.304 on 11 patients", "reaches 0.400"]),
    ("biology", {"row": "colon::egfr_ligands"}, ["630", "as reported only", "not the 289-row set", "In colon tissue"]),
    ("biology", {"release": "example", "view": "deltas", "kind": "ligand"}, ["subset of 289", "would pass 183 of 183"]),
    ("biology", {"release": "example", "q": "no such gene"}, ["No statement passes"]),
    ("ko_audit", {}, ["“KO gene audit” (biology_benchmark_ko_gene_directions.csv)", "reported only", "155 of 301"]),
    (
        "ko_audit",
        {"release": "example", "row": "SIM-B115"},
        ["descriptive, not a p", "not among the measured", "is not public"],
    ),
    ("ko_audit", {"release": "example", "row": "SIM-B289"}, ["Not audited. Regional row"]),
    ("cohort", {"disease": "Breast cancer", "target": "crc::oxaliplatin"}, ["outside the filters"]),
    ("compare", {"b": "upload-0"}, ["seen only by the browser that sent it"]),
    ("compare", {}, ["On 43 shared targets", "0.656 against 0.585", "1 observed value differs"]),
    ("compare", {"b": "historical_prior"}, ["published is ahead: Pearson is 0.650 against 0.465", "not settled"]),
    ("compare", {"release": "example"}, ["B: the historical prior", "Who is closer"]),
    ("compare", {"a": "published", "b": "example"}, ["never meet real ones"]),
    ("data", {"check": "crc.paired_lineage", "table": "cohort_orr"}, ["MIT", "absent", "required"]),
]


@pytest.mark.parametrize(("name", "query", "expected"), VIEWS)
def test_a_deep_link_shows_its_view(mirror, name, query, expected):
    app = open_page(name, **query)
    assert_readable(app)
    assert_valid_charts(app)
    assert [part for part in expected if part not in text(app)] == []


@pytest.mark.parametrize(
    ("name", "parameter"),
    [
        *[("home", "release"), ("claim", "claim"), ("claim", "exclude"), ("cohort", "target"), ("cohort", "subset")],
        *[
            ("patients", "patient"),
            ("patients", "cohort"),
            ("trace", "patient"),
            ("trace", "find"),
            ("modules", "step"),
        ],
        *[
            ("modules", "module"),
            ("biology", "row"),
            ("biology", "effect"),
            ("ko_audit", "row"),
            ("compare", "a"),
            ("compare", "b"),
        ],
    ],
)
def test_an_unknown_id_says_so(rough, name, parameter):
    assert text(open_page(name, **{"release": "example", parameter: "nobody"})).count("“nobody” here") == 1


def ledger_of(app):
    return [element.proto.body for element in app.get("html") if "gx-ledger" in element.proto.body][-1]


def test_the_overview_lists_no_figure_that_has_neither_rows_nor_a_report(example):
    app = open_page("home", {"mine": release_of(cohort_orr=example.tables["cohort_orr"])}, release="mine")
    assert ledger_of(app).count("<a ") == 7
    assert "Not listed: 12 more figures, 12 unavailable" in text(app)


def test_a_figure_that_differs_is_listed_among_thousands(compass):
    wrong = next(id for id in reversed(compass.manifest.reported) if ".auc@" in id)
    reported = {**compass.manifest.reported, wrong: Reported("0.001", None)}
    release = replace(compass, manifest=replace(compass.manifest, reported=reported))
    listing = ledger_of(open_page("home", {"mine": release}, release="mine"))
    assert (listing.count("<a "), listing.count("gx-differs")) == (4, 1)


@pytest.mark.parametrize("name", ["home", "claim", "trace", "compare", "data"])
def test_a_study_meets_none_of_gaias_words(own_study, name):
    app = open_page(name, {"mine": own_study}, release="mine")
    assert_readable(app)
    assert not re.findall(r"\b(?:Gaia|CRC|ORRs?|gates?)\b", text(app))


def test_the_rank_has_no_diagonal_and_no_error(mirror):
    app = open_page("cohort", predictor="cell_line")
    assert "shapes" not in json.loads(app.get("plotly_chart")[0].proto.spec)["layout"]
    assert ("−0.014" in text(app), "MAE" in text(app), "4 targets without a value" in text(app)) == (True, False, True)


def test_a_filter_writes_stable_ids_to_the_url(mirror):
    app = open_page("cohort")
    app.multiselect(key="url_mechanism").select("egfr_her2_mapk").run()
    assert "egfr_her2_mapk" in app.query_params["mechanism"]
    assert "subset" in text(app)


def test_the_link_to_the_stress_tests_keeps_the_filter(mirror):
    (link,) = open_page("cohort", disease="Breast cancer").get("page_link")
    assert "With rows excluded 0.835 8 targets" in text(open_page("claim", **parse_qs(link.proto.query_string)))


def test_a_missing_table_links_to_the_example_and_to_uploads(mirror):
    app = open_page("patients", release="published-earlier", patient="P2")
    links = [(link.proto.page, link.proto.query_string) for link in app.get("page_link")]
    assert "patient_crc_response.csv" in text(app)
    assert [query for _, query in links] == ["release=published", "release=example", "release=published-earlier"]


def test_a_release_without_a_prior_asks_for_a_second_model(example):
    release = edited(example, "cohort_orr", lambda frame: frame.drop(columns="prior_orr_pct"))
    assert "Choose or upload a second model" in text(open_page("compare", {"mine": release}, release="mine"))


def test_the_audit_table_shows_shares_as_percentages():
    table = open_page("ko_audit", release="example").dataframe[0]
    rows, config = table.value, json.loads(table.proto.columns)["share_decreased"]
    shares = 100 * rows["genes_decreased"] / rows["genes_observed"]
    assert rows["share_decreased"].tolist() == pytest.approx(list(shares))
    assert config["type_config"]["format"] == "%.1f%%"


def test_a_users_own_column_is_shown_as_it_was_given(example):
    release = edited(example, "cohort_orr", lambda frame: frame.assign(share="0.25"))
    table = open_page("data", {"mine": release}, release="mine", table="cohort_orr").dataframe[-1]
    assert set(table.value["share"].astype(float)) == {0.25}
    assert json.loads(table.proto.columns)["share"]["label"] == "Share"


def test_code_in_a_columns_meaning_is_shown_without_its_backticks():
    shown = text(open_page("data", release="example", table="patient_sample_provenance"))
    assert "1-4;9" in shown
    assert "`" not in shown


def test_a_replay_is_marked_on_the_page_and_in_figures(example):
    replay = edited(example, "cohort_orr", lambda frame: frame.assign(replay="yes"))
    app = open_page("cohort", {"upload-1": replay}, release="upload-1")
    assert "not fresh inference" in text(app) and "REPLAY" in app.get("plotly_chart")[0].proto.spec


def test_caches_are_bounded(example):
    view, calls = View("example", example), []
    for number in [*range(MOST_RESULTS + 1), MOST_RESULTS, 0]:
        view.memo(calls.append, number)
    assert calls[MOST_RESULTS:] == [MOST_RESULTS, 0]


@pytest.mark.parametrize(
    ("table", "computed"),
    [
        (COHORT, lambda release: selection(release, predictors(release)["model"]).scored),
        (BIOLOGY, lambda release: Statements(release).filtered(Filter()).rows),
    ],
)
def test_no_computed_column_overwrites_one_of_the_files_own(example, table, computed):
    names = [name for name in computed(example) if name not in example.rows(table) and not table.column(name)]
    release = edited(example, table.name, lambda frame: frame.assign(**{name: f"my {name}" for name in names}))
    rows = computed(release)
    assert rows[names].equals(computed(example)[names])
    assert rows[release.unknown_columns(table)].iloc[0].tolist()[-len(names) :] == [f"my {name}" for name in names]


def test_a_files_own_score_is_shown_beside_ours(example):
    release = edited(example, CRC.name, lambda frame: frame.assign(score="high"))
    shown = text(open_page("patients", {"mine": release}, release="mine", patient="SIM-CRC-01"))
    assert "score (as given): high" in shown and "Pretreatment score 0." in shown


def test_the_positive_controls_detail_has_nothing_of_the_pretreatment_score(mirror):
    shown = text(open_page("claim", claim="crc.panel_auc", row="P2"))
    assert ("= 0.847" in shown, "P2_Pre" in shown) == (False, False)


def test_the_positive_controls_limiting_risk_is_named(example, rough):
    rows = example.tables["patient_crc_observed_ontreatment_panel"].set_index("patient_id")
    worst = rows.drop(columns="signed_risk").filter(like="_risk").loc["SIM-CRC-02"].idxmax()
    shown = text(open_page("claim", release="example", claim="crc.panel_auc", row="SIM-CRC-02"))
    assert f"The {worst.replace('_', ' ')} limits this score most" in shown


def test_another_score_or_cohort_changes_the_detail_and_keeps_the_patient(mirror):
    app = open_page("patients", patient="P2")
    assert "= 0.847" in text(app)
    app.selectbox(key="url_score").select_index(1).run()
    assert ("11 / 11 = 1" in text(app), "= 0.847" in text(app)) == (True, False)
    app.button_group(key="url_cohort").set_value("panel").run()
    assert "0.618" in text(app)
    app.button_group(key="url_cohort").set_value("cscc").run()
    assert ("Choose one" in text(app), "There is no" in text(app)) == (True, False)


def test_the_supports_are_stated_and_the_gates_are_ours(mirror):
    page = BeautifulSoup(
        "".join(element.proto.body for element in open_page("trace", patient="P2").get("html")), "html.parser"
    )
    stated, computed = (
        " ".join(step.text for step in page.select(f".gx-lineage .gx-{kind}")) for kind in ("stated", "computed")
    )
    assert ("Kill conversion support" in stated, "Coverage" in stated, "Coverage" in computed) == (True, False, True)
    assert len(page.select("a[href*='acc=GSM88769']")) == 14
