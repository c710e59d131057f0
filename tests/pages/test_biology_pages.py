"""What /biology and /ko_audit say. Clicks on charts and uploads are in tests/browser/test_biology.py."""

import json

import altair as alt
import numpy as np
import pandas as pd
import plotly.graph_objects as go
import pytest

from gaia_core import direction
from gaia_core.audit.search import Index
from gaia_core.biology.audit import gene_audit
from gaia_core.biology.browse import Filter, Statements
from gaia_core.biology.charts import audit, statements
from gaia_core.biology.gene_tests import gene_tests, score_text
from gaia_core.biology.measured.weights import progeny
from tests.apptest import open_page, text
from tests.support import release_of

pytestmark = pytest.mark.slow

HEAD = "row_id,kind,tissue,sender_program,receiver_readout,ko_expected"


def links(app):
    return [link.proto.query_string for link in app.get("page_link")]


@pytest.mark.parametrize(("row", "reading"), [("SIM-B115", "Only a shift"), ("SIM-B089", "Beyond a shift")])
def test_a_shift_and_a_real_effect_read_differently_and_first(row, reading):
    said = text(open_page("ko_audit", release="example", row=row))
    assert said.index(f"{reading}. It passes") < said.index("Genes decreased")
    assert f"{reading}. It passes" in text(open_page("biology", release="example", row=row))


@pytest.mark.parametrize("name", ["biology", "ko_audit"])
def test_readings_are_a_filter_and_a_column(name):
    rows = open_page(name, release="example", reading="shift").dataframe[0].value
    assert set(rows["reading"]) == {"Only a shift"} and "SIM-B115" in set(rows["row_id"])


def test_the_other_edit_of_a_row_has_its_own_counts(example):
    shift = gene_tests(example).test("SIM-B089", "oe").shift
    said = text(open_page("ko_audit", release="example", row="SIM-B089", edit="oe"))
    assert f"Genes decreased {shift.decreased} of {shift.genes}" in said


@pytest.mark.parametrize("name", ["biology", "ko_audit"])
def test_a_gap_leads_to_measured_and_then_to_the_example(mirror, name):
    assert links(open_page(name))[:2] == ["release=measured", "release=example"]


def test_upstreams_own_columns_filter_under_their_names(mirror):
    app = open_page("biology", training_status="UNDERPOWERED", row="colon::il6_gp130_family")
    assert "255 subset of 630" in text(app) and "no result" in text(app)
    assert any("release=measured&amp;row=LIF" in element.proto.body for element in app.get("html"))
    assert "220 subset of 630" in text(open_page("biology", corr_above_null="True"))


@pytest.mark.parametrize("name", ["biology", "ko_audit"])
def test_measured_reads_as_experiments(mirror, name):
    app = open_page(name, release="measured", row="EPAS1")
    said = text(app)
    assert "no model’s predictions" in said.replace("'", "’") and "knocked out the gene EPAS1" in said
    assert "12 of 97" in said and "KO" not in said and "reported figure" not in said
    assert all("EXPERIMENTS" in chart.proto.spec for chart in app.get("plotly_chart"))


def test_the_audit_plot_has_a_colour_and_a_symbol_for_each_reading(example):
    traces = json.loads(open_page("ko_audit", release="example").get("plotly_chart")[0].proto.spec)["data"]
    assert {trace["name"] for trace in traces} >= {"Beyond a shift", "Only a shift", "Fails", "Shift not tested"}
    assert len({trace["marker"]["color"] for trace in traces}) == len({t["marker"]["symbol"] for t in traces})
    assert sorted(id for trace in traces for id in trace["customdata"]) == sorted(gene_audit(example).ids)


ODD = {
    "only counts": {"biology_benchmark_ko_gene_directions": "row_id,genes_observed,genes_decreased\nr,4,4"},
    "only a stored pass": {"biology_benchmark": f"{HEAD},ko_pass\nr,ligand,t,s,p,down,passed"},
    "genes without weights": {
        "biology_benchmark": f"{HEAD}\nr,ligand,t,s,p,down",
        "biology_gene_deltas": "row_id,edit,gene,delta\nr,ko,A,-1",
    },
    "no background": {
        "biology_benchmark": f"{HEAD}\nr,ligand,t,s,p,down",
        "biology_gene_deltas": "row_id,edit,gene,delta\nr,ko,A,-1\nr,ko,B,0\nr,oe,A,1",
        "biology_pathway_weights": "pathway,gene,weight\np,A,1\nq,B,1",
    },
    "experiments without genes": {
        "biology_benchmark": f"{HEAD},ko_delta,what_was_done\nr,ligand,t,s,p,down,-1,a\ns,ligand,t,s,p,down,,b"
    },
}


@pytest.mark.parametrize("tables", ODD.values(), ids=ODD)
def test_a_sparse_release_shows_no_nan(tables):
    for name in ("biology", "ko_audit"):
        for query in ({}, {"row": "r"}):
            assert "nan" not in text(open_page(name, {"mine": release_of(**tables)}, release="mine", **query)).split()


def test_the_charts_are_valid(example):
    rows, tests = gene_audit(example).rows, gene_tests(example)
    test, genes, shown = (
        tests.test("SIM-B089", "ko"),
        tests.genes("SIM-B089", "ko"),
        Statements(example).filtered(Filter()),
    )
    groups = audit.gene_groups(genes, test.sign)
    figures = groups, audit.share_against_delta(rows), audit.pathways(test), audit.contributions(genes, test.sign)
    for figure in (*figures, statements.scores(shown.rows), statements.deltas(shown.rows)):
        go.Figure(figure.to_dict())
    for spec in (audit.every_pathway(tests.all_pathways(rows.head(3))), statements.heatmap(shown.cells, "rows")):
        alt.LayerChart.validate(spec)
    sizes = [(genes["weight"] > 0).sum(), (genes["weight"] < 0).sum(), genes["weight"].isna().sum()]
    assert [len(trace["x"]) for trace in groups.to_dict()["data"]] == sizes


def test_a_real_effect_and_a_shift_stand_side_by_side_until_a_row_is_chosen():
    said = text(open_page("ko_audit", release="example"))
    assert "A real effect: SIM-B141" in said and "Only a shift: SIM-B115" in said
    assert "A real effect:" not in text(open_page("ko_audit", release="example", row="SIM-B089"))


def test_a_gene_that_the_search_finds_is_drawn_on_the_page_that_it_opens(example):
    deltas = example.tables["biology_gene_deltas"].query("edit == 'ko'")
    own = deltas[deltas["gene"] == deltas["gene"].iloc[0]]
    hit = Index(example).search(own["gene"].iloc[0].lower())[0]
    traces = json.loads(open_page(hit.page, release="example", **hit.query).get("plotly_chart")[0].proto.spec)["data"]
    assert sorted(id for trace in traces for id in trace.get("customdata", ())) == sorted(own["row_id"])
    assert "measured in none" in text(open_page("ko_audit", release="example", view="gene", gene="NO-SUCH-GENE"))


def test_a_stored_score_on_another_scale_is_told_from_the_genes_sum():
    tables = ODD["no background"] | {"biology_benchmark": f"{HEAD},ko_delta\nr,ligand,t,s,p,down,-0.25"}
    assert "The release stores −0.25" in text(
        open_page("ko_audit", {"mine": release_of(**tables)}, release="mine", row="r")
    )


def test_how_ones_own_table_was_matched_comes_before_its_reading(mirror):
    genes = progeny().tables["biology_pathway_weights"]["gene"].drop_duplicates().str.capitalize()
    found = direction(pd.DataFrame({"gene": genes, "logFC": np.sin(range(len(genes)))}), "EGFR", "decrease")
    said = text(open_page("ko_audit", {"mine": found.release}, release="mine"))
    assert said.index("mouse symbols, such as") < said.index("Genes decreased")


def test_statements_without_results_list_their_experiments(mirror):
    assert "covers 13 of 18 senders" in text(open_page("biology"))


@pytest.mark.parametrize(
    ("name", "query"), [("home", {}), ("claim", {"claim": "biology.ko_median_decreased"}), ("trace", {"find": "EPAS1"})]
)
def test_the_shared_pages_mark_measured_as_experiments(mirror, name, query):
    said = text(open_page(name, release="measured", **query))
    assert "Real experiments" in said and "KO" not in said


@pytest.fixture(scope="module")
def experiment(mirror):
    genes = progeny().tables["biology_pathway_weights"]["gene"].drop_duplicates()
    return pd.DataFrame({"gene": genes, "logFC": np.sin(range(len(genes)))})


def test_ones_own_experiment_is_tried_on_another_pathway_by_its_address(experiment):
    first, second = direction(experiment, "EGFR", "decrease"), direction(experiment, "WNT", "increase")
    app = open_page("ko_audit", {"mine": first.release}, release="mine", pathway="WNT", expect="increase")
    said = text(app)
    assert second.verdict in said and f"Pathway score {score_text(second.score)}" in said
    assert "The WNT score should increase" in said and "show the test of EGFR" in said


def test_a_pass_rate_stands_beside_that_of_a_wrong_pathway_on_the_same_rows(mirror):
    said = text(open_page("biology", release="measured"))
    assert (
        "Loss: a wrong pathway passes 49% 51 of 104" in said and "Gain: a wrong pathway passes 58% 166 of 286" in said
    )
    assert "38% 5 of 13 pairings" in text(open_page("biology", release="measured", ko="fail"))


def test_a_gene_from_the_search_keeps_only_the_rows_that_list_it(mirror):
    assert "35 subset of 630" in text(open_page("biology", gene="EGF"))
