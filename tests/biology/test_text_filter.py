import pandas as pd
import pytest

from gaia_core.biology.browse import Filter, Statements
from gaia_core.biology.feature import LEVEL
from gaia_core.biology.text_filter import TextFilter


@pytest.fixture(scope="module")
def statements(example):
    return Statements(example)


def found(statements, text):
    return set(statements.filtered(Filter(text=text)).rows["row_id"])


@pytest.mark.parametrize(
    ("readout", "spellings"),
    [
        ("TGFb", ["TGF-beta", "TGF beta", "tgf-β", "TGFβ", "TGF–β", "tgfbeta"]),
        ("NFkB", ["NF-kB", "NF-κB", "nf kappa b", "NF-kappaB", "nfkb"]),
        ("JAK-STAT", ["jak/stat", "JAK STAT", "jakstat"]),
        ("TNFa", ["TNF-alpha", "TNFα"]),
    ],
)
def test_a_pathway_is_found_however_it_is_spelled(readout, spellings):
    names = ["TGFb", "NFkB", "JAK-STAT", "TNFa", "EGFR"]
    text = TextFilter(pd.DataFrame({"readout": names}))
    for spelling in spellings:
        assert text.matches(spelling).tolist() == [name == readout for name in names], spelling


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        ("IL2", ["IL2;IL4"]),
        ("il-2", ["IL2;IL4"]),
        ("IL 2", ["IL2;IL4"]),
        ("interleukin 21", ["IL21"]),
        ("EGF", ["EGF"]),
        ("interferon gamma", ["IFNG"]),
        ("VEG", ["VEGFA"]),
        ("GFA", ["VEGFA"]),
        ("(*", ["IL2;IL4", "IL21", "EGF", "VEGFA", "IFNG"]),
    ],
)
def test_a_symbol_is_not_its_longer_namesake(text, wanted):
    genes = pd.DataFrame({"ligands": ["IL2;IL4", "IL21", "EGF", "VEGFA", "IFNG"]})
    assert genes.loc[TextFilter(genes).matches(text), "ligands"].tolist() == wanted


def test_row_ids_and_cell_types_are_searched(example, statements):
    rows = example.tables["biology_benchmark"]
    assert found(statements, "sim-b089") == {"SIM-B089"}
    cells = rows["sender_cell_types"] + rows["receiver_cell_types"]
    assert found(statements, "Fibroblast") >= set(rows.loc[cells.str.contains("fibroblast"), "row_id"]) != set()
    assert found(statements, "TGF-beta") >= set(rows.loc[rows["receiver_readout"] == "TGFb", "row_id"]) != set()


def test_egf_finds_its_own_rows_and_not_those_of_its_receptor(published):
    statements = Statements(published)
    (hit,) = (hit for hit in LEVEL.search(published) if hit.name == "EGF")
    for chosen in (Filter(text="EGF"), Filter(genes=(hit.query["gene"],))):
        rows = statements.filtered(chosen).rows
        assert len(rows) == 35 and set(rows["sender_program"]) == {"egfr_ligands"}


def test_a_published_id_finds_its_row(published):
    assert found(Statements(published), "colon::egfr_ligands") == {"colon::egfr_ligands"}
