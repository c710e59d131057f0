"""One's own experiment: reading its table, testing it, and keeping it in a release."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
import pytest

from gaia_core import InputError, open_release, verify
from gaia_core.biology.measured.direction import direction
from gaia_core.biology.measured.experiments import experiments
from gaia_core.biology.measured.folder import add_experiment
from gaia_core.errors import Ambiguous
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
    "a contrast's name": {"hgnc_symbol": GENES, "KO_vs_WT_log2FoldChange": CHANGES, "KO_vs_WT_lfcSE": 1},
}


@pytest.mark.parametrize("form", AS_SAVED)
def test_a_table_is_read_as_it_was_saved(run, form):
    found = run(AS_SAVED[form])
    assert found.score == pytest.approx(SCORE)
    assert (found.passes, found.genes_observed, found.genes_decreased) == (True, 12, 8)
    assert (found.reading, found.rank, found.percentile, found.notices) == ("beyond_shift", 1, 100, ())


@pytest.mark.parametrize("end", ["", "\t"])
def test_headers_that_a_spreadsheet_moved_left_are_put_back(run, end):
    table = pd.DataFrame({"baseMean": 900.0, "log2FoldChange": CHANGES, "stat": NOISE}, GENES)
    header, *lines = table.to_csv(sep="\t", index_label=False).splitlines()
    found = run("\n".join([f"{header}\t", *(line + end for line in lines)]))
    assert found.score == pytest.approx(SCORE) and "moved one column right" in found.notices[0]


def test_headers_that_may_be_misplaced_are_never_read_in_silence(run):
    with pytest.raises(InputError, match="baseMean: holds text"):
        run({"baseMean": GENES, "log2FoldChange": 900.0, "stat": CHANGES})
    said = " ".join(run({"ENTREZID": GENES, "logFC": range(1000, 1080), "": CHANGES}).notices)
    assert "too far left" in said and "larger than 1,040" in said


def test_a_frame_and_a_workbook_are_read_too(run, tmp_path):
    frame, weights = pd.DataFrame({"logFC": CHANGES}, GENES), tmp_path / "weights.csv"
    with pd.ExcelWriter(tmp_path / "de.xlsx") as book:
        pd.DataFrame({"gene": ["A"], "note": ["b"]}).to_excel(book, sheet_name="Notes")
        frame.to_excel(book, sheet_name="Results")
    for table in (frame, tmp_path / "de.xlsx"):
        assert direction(table, "TGF-beta", "Down", weights=weights).score == pytest.approx(SCORE)


def test_a_repeat_is_averaged_and_a_row_without_a_change_or_symbol_is_left_out(run):
    extra = {"simg0": CHANGES[0] + 2, "SIMG1": "NA", "SIMG2": "-Inf", "": 9, "2-Sep": 9}
    found = run(plain([*CHANGES, *extra.values()], [*GENES, *extra]))
    assert (found.score, found.genes_observed) == (pytest.approx(SCORE + 2 * 1), 12)
    assert [notice.split(" left out")[0] for notice in found.notices] == ["de.csv: line 84", "de.csv: line 86"]


def test_stacked_contrasts_are_refused_and_many_probes_a_gene_are_said(run):
    twice = plain([*CHANGES, *-CHANGES], [*GENES, *GENES]) | {"padj": np.linspace(0, 1, 2 * len(GENES))}
    with pytest.raises(InputError, match="cluster: lists genes once for each of T and B"):
        run(twice | {"cluster": np.repeat(["T", "B"], len(GENES))})
    assert "80 rows repeat a symbol" in run(twice).notices[0]


@pytest.mark.parametrize(
    ("changes", "expect", "reading"),
    [
        (CHANGES, "increase", "fails"),
        (np.zeros(80), "decrease", "fails"),
        (-CHANGES, "increase", "beyond_shift"),
        (np.r_[np.zeros(12), NOISE[12:]] - 1, "decrease", "shift"),
        (np.r_[np.full(12, -0.03), NOISE[12:] - NOISE[12:].mean()], "decrease", "weak"),
    ],
)
def test_each_reading(run, changes, expect, reading):
    found = run(plain(changes), expect=expect)
    assert (found.reading, found.passes) == (reading, reading != "fails")
    assert found.score_without_shift == pytest.approx(WEIGHTS["weight"][:12] @ (changes[:12] - changes[12:].mean()))


def test_with_only_the_pathways_genes_there_is_a_pass_but_no_reading(run):
    found = run(plain(CHANGES[:12], GENES[:12]))
    assert (found.passes, found.reading, found.rank, found.percentile) == (True, None, None, None)


@pytest.mark.parametrize(
    ("table", "options", "cause"),
    [
        (plain(genes=ENSEMBL), {}, "gene holds Ensembl ids (ENSG00000000000.3), not gene symbols"),
        ({"": ENSEMBL, "logFC": CHANGES}, {}, "the row names are Ensembl ids"),
        (plain(genes=range(1000, 1080)), {}, "such as Entrez ids"),
        (plain(genes=[f"Other{n}" for n in range(80)]), {}, "none of the 12 genes of TGFb, which is too few"),
        (plain(CHANGES[9:], GENES[9:]), {}, "3 of the 12 genes of TGFb, which is too few"),
        ({**plain(), "b_logFC": NOISE}, {}, "two columns of fold changes: logFC and b_logFC. Name the right column"),
        ({**plain(), "mgi_symbol": GENES[::-1]}, {}, "could be gene or mgi_symbol"),
        ({"gene": GENES, "FoldChange": 2**CHANGES}, {}, "has no log fold change"),
        ({"gene": GENES, "FoldChange": 2**CHANGES}, {"change_column": "foldchange"}, "holds ratios"),
        (plain(), {"gene_column": "symbol"}, "symbol: is not a column"),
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


def test_a_named_column_settles_a_doubt(run):
    table = {"a_logFC": NOISE, "b_logFC": CHANGES, "note": "x y", "Mine": GENES}
    with pytest.raises(Ambiguous) as asked:
        run(table, change_column="b_logFC")
    assert (asked.value.setting, asked.value.options) == ("gene_column", ("Mine",))
    assert run(table, change_column="B logFC", gene_column="Mine").score == pytest.approx(SCORE)


@pytest.mark.parametrize(
    ("table", "notice"),
    [
        (plain(genes=[gene.title() for gene in GENES]), "look like mouse symbols"),
        (plain(CHANGES[7:], GENES[7:]), "only 5 of the 12 genes of TGFb"),
        ({**plain(), "padj": 0.01}, "only significant genes"),
        (plain(2**CHANGES), "has one sign"),
    ],
)
def test_what_may_mislead_is_said(run, table, notice):
    (said,) = run(table).notices
    assert notice in said


def test_weights_may_be_a_matrix_or_decouplers_list(run, tmp_path):
    WEIGHTS.pivot(index="gene", columns="pathway", values="weight").fillna(0).to_csv(tmp_path / "a.csv", index_label="")
    WEIGHTS.set_axis(["source", "target", "weight"], axis=1).to_csv(tmp_path / "b.tsv", sep="\t")
    pd.read_csv(tmp_path / "a.csv").set_axis(["Gene", "Other", "TGFb"], axis=1).iloc[:, ::-1].to_csv(
        tmp_path / "c.csv", index=False
    )
    for name in ("a.csv", "b.tsv", "c.csv"):
        found = run(plain(), weights=tmp_path / name)
        assert (found.score, found.genes_observed, len(found.pathways)) == (pytest.approx(SCORE), 12, 2)


@pytest.mark.slow
@pytest.mark.parametrize("id", ["poziotinib-OE19", "letrozole-responders", "enzalutamide", "EPAS1", "DHT-T47D"])
def test_real_tables_need_no_column_named(mirror, id):
    (file,) = (pins.pinned("measured")[found.file].under(mirror) for found in experiments() if found.id == id)
    edit, pathway, *wanted = EXPERIMENTS[id]
    found = direction(file, pathway, "decrease" if edit == "ko" else "increase")
    assert [round(found.score, 2), found.genes_decreased, found.genes_observed, found.rank] == wanted
    assert ["a date or a number" in notice for notice in found.notices] == ([True] if id == "enzalutamide" else [])


@pytest.mark.slow
def test_a_ligand_of_cytosig_is_chosen_by_its_column(mirror):
    file, weights = pins.pinned("measured")["cytosig"], pins.pinned("measured-progeny")["weights"]
    found = direction(file.under(mirror), "JAK-STAT", "increase", change_column="IL2", weights=weights.under(mirror))
    assert (round(found.score, 2), round(found.score_without_shift, 2), found.reading) == (4.13, -1.71, "shift")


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
