"""One's own experiment: reading its table, testing it, and keeping it in a release."""

import json
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
import pytest

from gaia_core import InputError, open_release, verify
from gaia_core.biology.gene_tests import gene_test_rows
from gaia_core.biology.measured.direction import chosen_test, direction, retested
from gaia_core.biology.measured.experiments import experiments
from gaia_core.biology.measured.folder import add_experiment
from gaia_core.errors import Question
from gaia_core.release.downloads import pins
from gaia_core.release.writer import write_release
from tests.biology.test_measured import EXPERIMENTS

GENES = [f"SIMG{n}" for n in range(80)]
WEIGHTS = pd.DataFrame({"pathway": ["TGFb"] * 12 + ["Other"] * 12, "gene": GENES[:24], "weight": [2.0, 1.5, -0.5] * 8})
NOISE = np.random.default_rng(0).normal(0, 0.2, 80).round(4)
CHANGES = NOISE - np.r_[WEIGHTS["weight"][:12], np.zeros(68)]
SCORE = WEIGHTS["weight"][:12] @ CHANGES[:12]
ENSEMBL = [f"ENSG{n:011}.3" for n in range(80)]


@pytest.fixture
def run(tmp_path):
    """Test a table, given as text or as its columns, on TGFb."""
    WEIGHTS.to_csv(tmp_path / "weights.csv", index=False)

    def tested(table, pathway="TGFb", expect="decrease", file="de.csv", **options):
        text = table if isinstance(table, str) else pd.DataFrame(table).to_csv(index=False)
        (tmp_path / file).write_text(text)
        return direction(tmp_path / file, pathway, expect, **{"weights": tmp_path / "weights.csv", **options})

    return tested


def plain(changes=CHANGES, genes=GENES):
    return {"gene": genes, "logFC": changes}


def by_row_name(**options):
    return pd.DataFrame({"logFC": CHANGES, "AveExpr": 5.5, "t": NOISE}, GENES).to_csv(**options)


AS_SAVED = {
    "DESeq2": {"gene": GENES, "baseMean": 10, "log2FoldChange": CHANGES, "lfcSE": 0.3, "stat": NOISE},
    "write.csv": by_row_name(quoting=2),
    "write.csv2": by_row_name(sep=";", decimal=","),
    "write.table": by_row_name(sep="\t", index_label=False),
    "write.table with spaces": by_row_name(sep=" ", index_label=False, quoting=2),
    "write.table with commas": by_row_name(index_label=False),
    "read and saved again": {"": range(1, 81), "X": GENES, "logFC": CHANGES},
    "edgeR with ids": {"gene_id": ENSEMBL, "gene_name": GENES, "logFC": CHANGES, "PValue": 0.5},
    "ids under gene": {"gene": ENSEMBL, "log2FoldChange": CHANGES, "SYMBOL": GENES},
    "limma annotated": {"": ENSEMBL, "GENENAME": "a made up protein", "SYMBOL": GENES, "logFC": CHANGES, "CI.L": 0},
    "GEO2R": {"ID": [f"{n}_s_at" for n in range(80)], "logFC": CHANGES, "Gene.symbol": GENES},
    "DESeq with ratios": {"id": GENES, "foldChange": 2**CHANGES, "log2FoldChange": CHANGES},
    "Seurat": {"": GENES, "p_val": 0.1, "avg_log2FC": CHANGES, "gene": GENES},
    "scanpy": {"": range(80), "names": GENES, "scores": NOISE, "logfoldchanges": CHANGES},
    "by hand": {"Gene Symbol": [gene.lower() for gene in GENES], "Log2(Fold Change)": CHANGES, "abs log2FC": 1},
    "Cuffdiff": {
        "test_id": [f"XLOC_{n:06}" for n in range(80)],
        "gene": GENES,
        "status": "OK",
        "log2(fold_change)": CHANGES,
    },
    "with notes": {"gene": GENES, "logFC": CHANGES, "": ["check"] + [""] * 79},
    "up and down": {"gene": GENES, "logFC": CHANGES, "group": np.where(CHANGES > 0, "up", "down"), "status": "kept"},
    "a contrast's name": {"hgnc_symbol": GENES, "KO_vs_WT_log2FoldChange": CHANGES, "KO_vs_WT_lfcSE": 1},
}


@pytest.mark.parametrize("form", AS_SAVED)
def test_a_table_is_read_as_it_was_saved(run, form):
    result = run(AS_SAVED[form])
    assert result.score == pytest.approx(SCORE)
    assert (result.passes, result.genes_observed, result.genes_decreased) == (True, 12, 8)
    assert (result.reading, result.rank, result.percentile, result.notices) == ("beyond_shift", 1, 100, ())


@pytest.mark.parametrize("end", ["", "\t"])
def test_headers_that_a_spreadsheet_moved_left_are_put_back(run, end):
    table = pd.DataFrame({"baseMean": 900.0, "log2FoldChange": CHANGES, "stat": NOISE}, GENES)
    header, *lines = table.to_csv(sep="\t", index_label=False).splitlines()
    result = run("\n".join([f"{header}\t", *(line + end for line in lines)]))
    assert result.score == pytest.approx(SCORE) and "moved one column right" in result.notices[0]


def test_a_frame_and_a_workbook_are_read_too(run, tmp_path):
    frame, weights = pd.DataFrame({"logFC": CHANGES}, GENES), tmp_path / "weights.csv"
    with pd.ExcelWriter(tmp_path / "de.xlsx") as book:
        pd.DataFrame({"gene": ["A"], "note": ["b"]}).to_excel(book, sheet_name="Notes")
        frame.to_excel(book, sheet_name="Results")
    for table in (frame, tmp_path / "de.xlsx"):
        assert direction(table, "TGF-beta", "Down", weights=weights).score == pytest.approx(SCORE)


def test_a_repeat_is_averaged_and_a_row_without_a_change_or_symbol_is_left_out(run):
    extra = {"simg0": CHANGES[0] + 2, "SIMG1": "NA", "SIMG2": "-Inf", "": 3, "2-Sep": 3}
    result = run(plain([*CHANGES, *extra.values()], [*GENES, *extra]))
    assert (result.score, result.genes_observed) == (pytest.approx(SCORE + 2 * 1), 12)
    assert [notice.split(" left out")[0] for notice in result.notices] == ["de.csv: line 84", "de.csv: line 86"]


@pytest.mark.parametrize(
    ("changes", "expect", "reading"),
    [
        (CHANGES, "increase", "fails"),
        (np.zeros(80), "decrease", "fails"),
        (-CHANGES, "increase", "beyond_shift"),
        (np.r_[np.zeros(12), NOISE[12:]] - 1, "decrease", "shift"),
        (NOISE / 4 + 0.5, "increase", "shift"),
        (np.r_[np.full(12, -0.03), NOISE[12:] - NOISE[12:].mean()], "decrease", "weak"),
    ],
)
def test_each_reading(run, changes, expect, reading):
    result = run(plain(changes), expect=expect)
    assert (result.reading, result.passes) == (reading, reading != "fails")
    assert result.score_without_shift == pytest.approx(WEIGHTS["weight"][:12] @ (changes[:12] - changes[12:].mean()))


def test_with_only_the_pathways_genes_there_is_a_pass_but_no_reading(run):
    result = run(plain(CHANGES[:12], GENES[:12]))
    assert (result.passes, result.reading, result.rank, result.percentile) == (True, None, None, None)


@pytest.mark.parametrize(
    ("table", "options", "cause"),
    [
        (plain(genes=ENSEMBL), {}, "gene holds Ensembl ids (ENSG00000000000.3), not gene symbols"),
        ({"": ENSEMBL, "logFC": CHANGES}, {}, "the row names are Ensembl ids"),
        (plain(genes=range(1000, 1080)), {}, "such as Entrez ids"),
        (plain(genes=[f"Other{n}" for n in range(80)]), {}, "none of the 12 genes of TGFb, which is too few"),
        (plain(CHANGES[9:], GENES[9:]), {}, "3 of the 12 genes of TGFb, which is too few"),
        ({"baseMean": GENES, "log2FoldChange": 900.0, "stat": CHANGES}, {}, "baseMean: holds text"),
        (plain(1000 * CHANGES), {}, "so they are no log fold changes"),
        ({**plain(), "status": "NOTEST"}, {}, "no row has a tested, finite change"),
        (plain(), {"gene_column": "symbol"}, "symbol: no one column has this name"),
        (plain(["high", *CHANGES[1:]]), {}, "de.csv, line 2, logFC: high is not a number"),
        (plain(["NA"] * 80), {}, "no row has both"),
        ("gene,logFC\n", {}, "no rows"),
        (plain(), {"pathway": "EGFR"}, "The pathways are Other and TGFb"),
        (plain(), {"expect": "sideways"}, "decrease or increase"),
    ],
)
def test_a_refusal_names_its_cause(run, table, options, cause):
    with pytest.raises(InputError) as refused:
        run(table, **options)
    assert cause in str(refused.value)


def stacked(**labels):
    """Another comparison, and then the one whose score is known."""
    table = plain([*NOISE[::-1], *CHANGES], [*GENES, *GENES]) | {"padj": np.linspace(0, 1, 160)}
    return table | {name: np.repeat(values, 80) for name, values in labels.items()}


def without_header(table, **options):
    return pd.DataFrame(table).to_csv(index=False, header=False, **options)


SIGNED = np.sign(CHANGES) * 2 ** np.abs(CHANGES)
ASKED = {  # the table, the question's key, and the answer that gives the clean table's score
    "two changes": ({"gene": GENES, "a_logFC": NOISE, "b_logFC": CHANGES}, "change_column", "b_logFC"),
    "an unknown header": ({"gene": GENES, "effect": CHANGES}, "change_column", "effect"),
    "no header": (without_header({"g": GENES, "mean": 9.5, "change": CHANGES}), "change_column", "Column 3"),
    "two kinds of symbols": ({**plain(), "mgi_symbol": GENES[::-1]}, "gene_column", "gene"),
    "symbols under another name": ({"id": ENSEMBL, "logFC": CHANGES, "Mine": GENES}, "gene_column", "Mine"),
    "two sortings": ({"a": GENES[::-1], "x": NOISE, "b": GENES, "logFC": CHANGES}, "gene_column", "b"),
    "clusters": (stacked(cluster=["T", "B"]), "comparison", "B"),
    "scanpy's groups": (stacked(group=[0, 1]), "comparison", "1"),
    "Cuffdiff's pairs": (stacked(sample_1=["a", "a"], sample_2=["b", "c"]), "comparison", "c over a"),
    "few shared markers": (
        plain([9, 9, *CHANGES], [*GENES[:2], *GENES]) | {"cluster": [0, 0, *[1] * 80]},
        "comparison",
        "1",
    ),
    "two tables pasted": (stacked(), "gene:repeats", "last"),
    "ratios as logFC": (plain(2**CHANGES), "change:scale", "ratios"),
    "signed fold changes": ({"gene": GENES, "Fold-Change": SIGNED}, "change:scale", "signed"),
    "headers too far left": ({"ENTREZID": GENES, "logFC": range(80), "": CHANGES}, "headers", "shifted"),
    "a code": (plain([*CHANGES, -999], [*GENES, "SIMG0"]), "change:-999", "missing"),
    "small p only": ({**plain(), "padj": 0.01}, "genes", "all"),
}


@pytest.mark.parametrize("form", ASKED)
def test_where_two_readings_fit_nothing_is_computed_until_one_is_chosen(run, form):
    table, key, answer = ASKED[form]
    with pytest.raises(Question) as asked:
        run(table)
    assert asked.value.key == key and "--" not in str(asked.value)
    assert run(table, answers={key: answer}).score == pytest.approx(SCORE)


READ = {  # the table, its settings, and what the receipt says unasked
    "ratios": ({"gene": GENES, "FoldChange": 2**CHANGES}, {}, "the changes are ratios"),
    "two columns and no header": (without_header(plain(), sep="\t"), {}, "has no header"),
    "a column by its number": (without_header({**plain(), "p": 0.5}), {"change_column": "2"}, "has no header"),
    "a zero count": (plain([*CHANGES, -27.4], [*GENES, "SIMG0"]), {}, "line 82 left out for a log2 change beyond 15"),
    "the largest double": (plain([*CHANGES, "1.79769e+308"], [*GENES, "SIMG0"]), {}, "for an infinite change"),
    "untested rows": (
        plain([*CHANGES, 5, 5], [*GENES, *GENES[:2]]) | {"status": [*["OK"] * 80, "NOTEST", "FAIL"]},
        {},
        "not tested",
    ),
    "probes": (
        plain([*CHANGES + 1, *CHANGES - 1], GENES * 2) | {"ID": range(7000, 7160)},
        {},
        "80 rows repeat a symbol",
    ),
    "mouse symbols": (plain(genes=[gene.title() for gene in GENES]), {}, "by name, not as orthologues"),
}


@pytest.mark.parametrize("form", READ)
def test_where_one_reading_fits_the_receipt_says_what_was_done(run, form):
    table, options, fact = READ[form]
    result = run(table, **options)
    assert result.score == pytest.approx(SCORE) and [fact in notice for notice in result.notices] == [True]


@pytest.mark.parametrize(
    "headers",
    [
        ("0_names", "0_logfoldchanges", "1_names", "1_logfoldchanges"),
        ("T_n", "T_l", "B cell_n", "B cell_l"),
        ("gene", "logFC", "gene.1", "logFC.1"),
    ],
)
def test_of_contrasts_side_by_side_the_genes_go_with_their_changes(run, headers):
    others = [f"OTHER{n}" for n in range(80)]
    result = run(dict(zip(headers, (others, NOISE, GENES, CHANGES), strict=True)), change_column=headers[3])
    assert result.score == pytest.approx(SCORE)


def test_a_test_statistic_may_be_large(run):
    assert run({"gene": GENES, "stat": 10 * CHANGES}, change_column="stat").score == pytest.approx(10 * SCORE)


@pytest.mark.parametrize("changes", [np.sign(CHANGES) + CHANGES, -np.abs(CHANGES) - 0.001], ids=["large", "one sign"])
def test_genes_chosen_by_their_result_are_no_background_even_when_stored(run, tmp_path, changes):
    with pytest.raises(Question, match="only genes that changed"):
        run(plain(changes))
    result = run(plain(changes), answers={"genes": "significant"})
    assert (result.passes, result.reading, result.rank, result.percentile) == (True, None, None, None)
    add_experiment(run(plain()).release, tmp_path / "mine")
    add_experiment(result.release, tmp_path / "mine")
    assert gene_test_rows(open_release(tmp_path / "mine"))["reading"].tolist() == ["beyond_shift", "untested"]
    assert gene_test_rows(retested(result.release, "Other", "increase"))["percentile"].isna().all()


def test_another_pathway_needs_no_second_reading(run):
    first, second = run(plain()).release, run(plain(), pathway="Other", expect="increase").release
    again = retested(first, "Other", "increase")
    pd.testing.assert_frame_equal(gene_test_rows(again), gene_test_rows(second))
    assert (chosen_test(first), chosen_test(again)) == (("TGFb", "decrease"), ("Other", "increase"))


def test_a_notebook_shows_the_verdict_and_a_table_in_which_text_stays_text(run, tmp_path):
    WEIGHTS.replace("Other", "<i>").to_csv(tmp_path / "odd.csv", index=False)
    html = run(plain(), weights=tmp_path / "odd.csv", file="<u>.csv")._repr_html_()
    assert "<b>Beyond a shift." in html and "<td>TGFb (expected)</td>" in html
    assert "<i>" not in html and "<u>" not in html


@pytest.mark.parametrize(
    ("case", "options", "score", "said"),
    [
        ("zero-count-change/d.csv", "--expect decrease", -115.58, "line 2 left out"),
        ("cuffdiff-notest/d.tsv", "--expect decrease", -78.06, "as not tested"),
        ("cuffdiff-infinity/d.tsv", "--expect decrease", -113.15, "for an infinite change"),
        ("scanpy-wide/d.csv", "--expect increase --change-column 1_logfoldchanges", 240.88, ""),
        ("deseq-no-header/d.tsv", "--expect decrease --change-column 3", -113.15, "has no header"),
    ],
)
def test_tables_that_once_went_wrong(shared, mirror, cli, case, options, score, said):
    ran = cli("direction", shared / "cases" / case, "--pathway", "Hypoxia", "--json", *options.split())
    assert round(json.loads(ran.out)["score"], 2) == score and said in ran.err


def test_a_file_without_a_header_is_called_that_and_the_way_on_is_named(shared, mirror, cli):
    ran = cli("direction", shared / "cases/deseq-no-header/d.tsv", "--pathway", "Hypoxia", "--expect", "decrease")
    assert ran.code == 2 and "has no header" in ran.err and "DESeq2 puts log2FoldChange here" in ran.err


def test_weights_may_be_a_matrix_or_decouplers_list(run, tmp_path):
    WEIGHTS.pivot(index="gene", columns="pathway", values="weight").fillna(0).to_csv(tmp_path / "a.csv", index_label="")
    WEIGHTS.set_axis(["source", "target", "weight"], axis=1).to_csv(tmp_path / "b.tsv", sep="\t")
    pd.read_csv(tmp_path / "a.csv").set_axis(["Gene", "Other", "TGFb"], axis=1).iloc[:, ::-1].to_csv(
        tmp_path / "c.csv", index=False
    )
    for name in ("a.csv", "b.tsv", "c.csv"):
        result = run(plain(), weights=tmp_path / name)
        assert (result.score, result.genes_observed, len(result.pathways)) == (pytest.approx(SCORE), 12, 2)


@pytest.mark.slow
@pytest.mark.parametrize("id", ["poziotinib-OE19", "letrozole-responders", "enzalutamide", "EPAS1", "DHT-T47D"])
def test_real_tables_need_no_column_named(mirror, id):
    (file,) = (pins.pinned("measured")[result.file].under(mirror) for result in experiments() if result.id == id)
    edit, pathway, *wanted = EXPERIMENTS[id]
    result = direction(file, pathway, "decrease" if edit == "ko" else "increase")
    assert [round(result.score, 2), result.genes_decreased, result.genes_observed, result.rank] == wanted
    assert any("a date or a number" in notice for notice in result.notices) == (id == "enzalutamide")


@pytest.mark.slow
def test_a_ligand_of_cytosig_is_chosen_by_its_column(mirror):
    file, weights = pins.pinned("measured")["cytosig"], pins.pinned("measured-progeny")["weights"]
    result = direction(file.under(mirror), "JAK-STAT", "increase", change_column="IL2", weights=weights.under(mirror))
    assert (round(result.score, 2), round(result.score_without_shift, 2), result.reading) == (4.13, -1.71, "shift")


def test_a_release_is_written_and_extended_and_no_row_is_replaced(run, tmp_path):
    folder = tmp_path / "mine"
    added = [add_experiment(run(plain(changes)).release, folder) for changes in (CHANGES, -CHANGES, CHANGES, -CHANGES)]
    assert added == ["de-TGFb", "de-TGFb-2"] * 2
    with (folder / "release.toml").open("a") as manifest:
        manifest.write("# my note\n")
    add_experiment(run(plain(-CHANGES), expect="increase", name="gain").release, folder)
    release = open_release(folder)
    claims = [verify(release)[f"biology.{edit}_pass_rate"] for edit in ("ko", "oe")]
    assert [(claim.value, claim.n) for claim in claims] == [(0.5, 2), (1, 1)]
    assert (release.label, release.notices) == ("mine (experiments)", ())
    assert "# my note" in (folder / "release.toml").read_text()


def test_experiments_added_at_once_are_all_kept(run, tmp_path):
    releases = [run(plain(CHANGES * n)).release for n in range(1, 4)]
    with ThreadPoolExecutor() as pool:
        ids = list(pool.map(add_experiment, releases, [tmp_path / "mine"] * 3))
    kept = open_release(tmp_path / "mine").tables["biology_gene_deltas"]
    assert kept["row_id"].value_counts().to_dict() == dict.fromkeys(ids, 80) and len(set(ids)) == 3


def test_a_folder_of_anything_else_is_left_alone(run, tmp_path, example):
    write_release(example, tmp_path / "model")
    add_experiment(run(plain()).release, tmp_path / "mine")
    WEIGHTS.assign(weight=1).to_csv(tmp_path / "flat.csv")
    other = run(plain(), weights=tmp_path / "flat.csv").release
    before = {path: path.read_bytes() for path in tmp_path.rglob("*.*")}
    for folder, cause in {"model": "never mixed", "mine": "other weights", ".": "not an empty folder"}.items():
        with pytest.raises(InputError, match=cause):
            add_experiment(other, tmp_path / folder)
    assert before == {path: path.read_bytes() for path in tmp_path.rglob("*.*")}
