"""A value is what was typed, and whatever is not taken as typed is on the receipt."""

import pandas as pd
import pytest

from gaia_core import InputError
from gaia_core.errors import Question
from gaia_core.files.asking import Answers
from gaia_core.files.columns import read_column
from gaia_core.files.grid import read_grid
from gaia_core.files.reader import read_table
from gaia_core.files.schema import Column, Table
from gaia_core.files.source import Source

GENES = Table(
    "genes",
    "Genes",
    ("gene",),
    (
        Column("gene", "Gene", "id", required=True, row_names=True),
        Column("change", "Change", "number", required=True, aliases=("log2foldchange", "logfc")),
        Column("p", "P", "number"),
    ),
)


def column(kind, *cells, separator=","):
    return read_column(pd.Series(cells, range(2, len(cells) + 2)), Column("c", "C", kind), separator)


def read(text, mapping=None, answers=None):
    return read_table(Source("a.txt", text.encode(), answers=Answers.of(answers)), GENES, mapping)


@pytest.mark.parametrize("cells", [("ER+", "ER-"), ("-", "+", "++"), ("T1a", "T1/a"), ("None", "Mild")])
def test_classes_are_never_folded_or_dropped(cells):
    assert column("label", *cells).values.tolist() == list(cells)


@pytest.mark.parametrize("word", ["[Not Available]", "[Discrepancy]", "'--", "#NULL!", "Unknown", "-"])
def test_an_exports_word_for_missing_is_no_class_and_is_named(word):
    data = column("label", "CR", word, "PD")
    assert data.values.tolist() == ["CR", "", "PD"]
    assert "read as no value, on line 3" in data.notices[0]


def test_one_name_in_two_cases_is_one_group_but_two_ids():
    group, ids = column("group", "Lung", "lung", "Lung"), column("id", "P1", "p1")
    assert (group.values.tolist(), group.notices) == (["Lung"] * 3, ["lung read as Lung."])
    assert ids.values.tolist() == ["P1", "p1"]


@pytest.mark.parametrize(
    ("saved", "read"),
    [(("12.0", "SU1"), ["12", "SU1"]), (("1.0", "1.1"), ["1.0", "1.1"]), (("1.0", "1"), ["1.0", "1"])],
)
def test_an_id_loses_its_point_zero_only_where_that_can_mean_nothing(saved, read):
    assert column("id", *saved).values.tolist() == read


def test_a_point_among_whole_numbers_between_semicolons():
    assert column("count", "731", "2.362", separator=";").values.tolist() == [731, 2362]
    assert column("number", "0,5", "2.362", separator=";").faults[0][0] == 3
    assert column("number", "0.5", "2.362", separator=";").values.tolist() == [0.5, 2.362]
    assert "could be 2362 or 2.362" in column("number", "731", "2.362", separator=";").faults[0][1]


@pytest.mark.parametrize("separator", ["\t", " ", ","])
def test_a_header_one_cell_short_leaves_the_first_column_to_row_names(separator):
    data = read("log2FoldChange p\nTP53 1.5 0.1\nEGFR -2 NA\n".replace(" ", separator))
    assert data.frame[["gene", "change"]].to_numpy().tolist() == [["TP53", 1.5], ["EGFR", -2]]


def test_spaces_in_a_header_are_no_separator():
    assert (
        read("My gene id,abs change,p value\nA x,1,0.5\n", {"gene": "My gene id", "change": "abs change"}).frame[
            "gene"
        ][0]
        == "A x"
    )
    assert read_grid(Source("a.csv", b"gene name,abs change p\nA,1\n"), GENES.spellings).separator == ","


def test_row_names_that_only_count_are_no_ids():
    with pytest.raises(InputError, match="gene: this column is missing"):
        read('"",change\n1,0.5\n2,0.7\n')


def test_two_aliases_that_disagree_are_asked_about():
    with pytest.raises(InputError, match="could be log2FoldChange or logFC"):
        read("gene,log2FoldChange,logFC\nA,1,2\n")
    for settings in ({"mapping": {"change": "logFC"}}, {"answers": {"change:column": "logFC"}}):
        assert read("gene,log2FoldChange,logFC\nA,1,2\n", **settings).frame["change"][0] == 2


def test_one_column_is_never_two_fields():
    with pytest.raises(InputError, match="line 1, mine: is mapped to change and p"):
        read("gene,mine\nA,1\n", {"change": "mine", "p": "mine"})


def test_a_match_can_be_undone():
    frame = read("gene,change,p\nA,1,short arm\n", {"p": ""}).frame
    assert frame.to_dict("records") == [{"gene": "A", "change": 1, "p (unmapped)": "short arm"}]


def test_the_receipt_accounts_for_every_line_and_column():
    data = read("Our genes\nGene;logFC;Batch\nA;1,5;x\nGene;logFC;Batch\nB;;x\nMean;1,5;\n")
    assert data.receipt.lines() == [
        "a.txt: Genes, 2 rows used, 2 left out, header on line 2",
        "  columns: gene from Gene and change from logFC.",
        "  other columns: Batch.",
        "  separated by semicolons.",
        "  line 1 taken for a title or comments.",
        "  logFC has no value on line 5.",
        "  line 6 left out as a total or summary of other rows.",
        "  line 4 left out as a repeat of the header.",
    ]
    assert len(data.notices) == 2


def test_two_tables_in_one_file_are_refused():
    with pytest.raises(InputError, match="line 1: has a header here and another on line 4"):
        read("gene,change,x\nA,1,2\n\ngene,change,p\nB,1,2\n")


@pytest.mark.parametrize(
    ("numbers", "is_doubted"),
    [("4,0.3", True), ("16,1.2", True), ("16,0.3", True), ("4.01,0.301", True), ("4,0.5", False), ("4,", False)],
)
@pytest.mark.parametrize("line", [2, 6])
def test_a_total_under_any_name_is_asked_about_by_its_numbers(numbers, is_doubted, line):
    rows = ["A,1,0.1", "B,2,0.2", "C,4,0.4", "D,9,0.5"]
    rows.insert(line - 2, f"Alle,{numbers}")
    text = "\n".join(["gene,change,p", *rows])
    if is_doubted:
        with pytest.raises(Question, match=f"line {line}: Alle has the sums or means") as asked:
            read(text)
        assert len(read(text, answers={asked.value.key: "total"}).frame) == 4
        assert len(read(text, answers={asked.value.key: "row"}).frame) == 5
    else:
        assert len(read(text).frame) == 5


@pytest.mark.parametrize("copy", ["change.1", "change_y"])
def test_a_second_column_that_pandas_renamed_is_named_if_it_differs(copy):
    assert read(f"gene,change,{copy}\nA,1,2\n").notices == (f"a.txt: change is read from change, not from {copy}.",)
    assert read(f"gene,change,{copy}\nA,1,1\n").notices == ()


@pytest.mark.parametrize("word", ["n.d.", "N.D.", "not done", "?", "k.A.", "#NV", "#N/D", "#Н/Д"])
@pytest.mark.parametrize("kind", ["number", "percent", "group", "label"])
def test_a_plain_spelling_of_missing_is_no_value_and_is_counted(kind, word):
    data = column(kind, "7", word, "8", word)
    assert not data.faults and (data.values.isna() | (data.values == "")).tolist() == [False, True, False, True]
    assert data.notices[0].startswith(f"{word} (2) read as no value, on lines 3 and 5.")


def test_na_surprises_nobody():
    assert column("number", "1", "NA").notices == column("group", "EU", "", "ND").notices == []


@pytest.mark.parametrize("limit", ["<1", "> 50", "≤0,5"])
def test_a_limit_asks_for_a_number(limit):
    assert "A number must be written in its place" in column("number", "3", limit).faults[0][1]


@pytest.mark.parametrize(
    ("below", "genes", "lines"),
    [
        ("\nNotes\nSource: ours\n", "AB", (5, 6)),
        (",\nNotes,\n", "AB", (5,)),
        ("C,\nGenes are by symbol,\n", "ABC", (5,)),
        ("C,\n", "ABC", ()),
        ("\nC,\nD,4\n", "ABCD", ()),
    ],
)
def test_footnotes_are_left_out_and_a_row_without_values_is_not(below, genes, lines):
    data = read(f"gene,change\nA,1\nB,2\n{below}")
    assert "".join(data.frame["gene"]) == genes
    assert tuple(line for rows in data.receipt.left_out for line in rows.lines) == lines


@pytest.mark.parametrize(("encoding", "named"), [("utf-8-sig", ""), ("cp1252", "cp1252"), ("utf-16", "utf-16le")])
def test_the_receipt_names_an_encoding_that_is_not_utf_8(encoding, named):
    data = read_table(Source("a.csv", "gene,change\nIL-1ß,1\n".encode(encoding)), GENES)
    assert data.frame["gene"][0] == "IL-1ß"
    assert [notice.rpartition(" ")[2] for notice in data.notices] == [f"{named}."] * bool(named)


@pytest.mark.parametrize(
    ("names", "is_one"),
    [("Lung LUNG", True), ("cr CR", True), ("Aa AA", False), ("AABB aabb", False), ("cT1 CT1", False)],
)
def test_case_is_ignored_only_where_it_can_mean_nothing(names, is_one):
    assert column("group", *names.split()).values.nunique() == (1 if is_one else 2)


def test_a_header_may_repeat_unless_its_columns_differ_and_are_used():
    assert read("gene,change,change,x,x\nA,1,1,2,3\n").frame["change"][0] == 1
    with pytest.raises(InputError, match="line 1, change: this column name is used twice"):
        read("gene,change,change\nA,1,2\n")
