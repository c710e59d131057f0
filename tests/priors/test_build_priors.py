import anndata
import h5py
import numpy as np
import pandas as pd
import pytest
from hypothesis import Phase, assume, given, settings
from hypothesis import strategies as st

from gaia_core.errors import InputError, Question
from gaia_core.files.source import Source
from gaia_core.priors import build, census, h5ad
from gaia_core.priors.build import build_priors
from tests.priors.cells import (
    GENES,
    VEHICLE,
    assert_priors,
    made,
    normalised,
    of_all_groups,
    read_priors,
    reference,
    saved,
    screen,
)


@pytest.fixture(scope="module", autouse=True)
def small_pieces():
    """So that a few hundred cells cross many block and span edges."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(census, "SPAN_CELLS", 70)
        patch.setattr(h5ad, "BLOCK_VALUES", 50)
        yield


def one_gene(rows, columns=("drug", "cell_line", "plate")):
    return made([[row[-1]] for row in rows], {name: [row[at] for row in rows] for at, name in enumerate(columns)})


def test_plates_are_averaged_within_a_line_and_lines_equally(tmp_path):
    cells = one_gene(
        [
            *[("SIM-A", "L1", "P1", value) for value in (4, 6, 8)],
            (VEHICLE, "L1", "P1", 2),  # +4
            ("SIM-A", "L1", "P2", 11),
            *[(VEHICLE, "L1", "P2", value) for value in (8, 10)],  # +2
            ("SIM-A", "L2", "P1", 1),
            (VEHICLE, "L2", "P1", 2),  # −1
            ("SIM-A", "L2", "P2", 100),  # L2 has a vehicle on P1, and P2 has one of L1: neither may stand in
            ("SIM-B", "L2", "P2", 100),
        ]
    )
    priors = of_all_groups(saved(cells, tmp_path / "a.h5ad"), scale="as measured")
    assert priors.table()[["drug", "delta", "scale", "cell_lines", "cells"]].values.tolist() == [
        ["SIM-A", pytest.approx(((4 + 2) / 2 - 1) / 2), "as measured", 2, 5]
    ]
    assert priors.groups["share"].tolist() == [0.25, 0.25, 0.5, 0, 0]
    assert priors.notices == (
        "Left out 2 groups with no vehicle cells on the same line and plate: SIM-A (L2, P2) and SIM-B (L2, P2).",
        "There is no prior for SIM-B.",
    )


@pytest.mark.parametrize("layout", ["csr", "csc", "dense", "integers", "gzip", "plain strings", "nullable"])
def test_every_layout_gives_the_formula(tmp_path, layout):
    cells = screen()
    cells.X = cells.X.multiply(np.arange(300)[:, None] % 69 > 1).tocsr()  # empty cells, also at the edges of spans
    cells.X.eliminate_zeros()
    expected = reference(normalised(cells), cells.obs)
    cells.X = {"csc": cells.X.tocsc(), "dense": cells.X.toarray(), "integers": cells.X.astype(np.uint8)}.get(
        layout, cells.X
    )
    cells.obs = cells.obs.astype("string" if layout == "nullable" else object)
    options = {"compression": "gzip"} if layout == "gzip" else {}
    with anndata.settings.override(allow_write_nullable_strings=True):
        plain = layout in ("plain strings", "nullable")
        path = saved(cells, tmp_path / "a.h5ad", convert_strings_to_categoricals=not plain, **options)
    priors = of_all_groups(path)
    assert_priors(priors, expected)
    assert priors.scale == "log1p_cp10k"
    assert any("cells with no counts" in notice for notice in priors.notices)


@settings(max_examples=10, phases=[Phase.generate])
@given(seed=st.integers(0, 1000), size=st.integers(12, 90), cut=st.floats(0.1, 0.9))
def test_splitting_cells_over_files_and_shuffling_genes_changes_nothing(tmp_path_factory, seed, size, cut):
    cells, folder = screen(seed, size), tmp_path_factory.mktemp("split")
    expected = reference(normalised(cells), cells.obs)
    assume(len(expected))
    first, second = cells[: int(cut * size)], cells[int(cut * size) :, np.random.default_rng(seed).permutation(6)]
    assert_priors(of_all_groups([saved(second, folder / "b.h5ad"), saved(first, folder / "a.h5ad")]), expected)


def test_a_gene_that_a_file_lacks_is_not_a_zero(tmp_path):
    first, second = screen(1, plates=["P1"]), screen(2, drugs=["SIM-A"], plates=["P2"], genes=[*GENES[1:], "SIMX"])
    priors = of_all_groups([saved(first, tmp_path / "a.h5ad"), saved(second, tmp_path / "b.h5ad")])
    values = pd.concat([normalised(first), normalised(second)], ignore_index=True)
    expected = reference(values, pd.concat([first.obs, second.obs], ignore_index=True))
    assert_priors(priors, expected)
    assert priors.table("SIM-A")["gene"].tolist() == GENES[1:]
    assert priors.table("SIM-B")["gene"].tolist() == GENES
    assert "Not every file has 2 genes: SIMG0 and SIMX." in priors.notices[-1]


def test_doses_stay_apart_and_share_the_vehicle(tmp_path):
    rows = [("SIM-A", "L", "P", 0.05, 3), ("SIM-A", "L", "P", 5, 9), ("SIM-A", "L", "P", np.nan, 50)]
    cells = one_gene(
        [*rows, (VEHICLE, "L", "P", 0, 1), (VEHICLE, "L", "P", np.nan, 3)], ("drug", "cell_line", "plate", "uM")
    )
    cells.obs["uM"] = cells.obs["uM"].astype(np.float32)
    priors = of_all_groups(saved(cells, tmp_path / "a.h5ad"), dose_column="uM", scale="x")
    assert priors.table()[["dose", "delta"]].values.tolist() == [["0.05", 1], ["5", 7]]
    assert priors.notices == ("Left out 1 cell with a missing label.",)


def test_labels_match_across_files_however_they_are_stored(tmp_path):
    treated, control = one_gene([("SIM-A ", "sim-l1", 3.0, 5)]), one_gene([("dmso_tf", "SIM-L1", "3", 1)])
    priors = of_all_groups([saved(treated, tmp_path / "a.h5ad"), saved(control, tmp_path / "b.h5ad")], scale="x")
    assert priors.table()[["drug", "delta"]].values.tolist() == [["SIM-A", 4]]
    assert priors.notices == ("These plates have cells in several files: 3.",)


def test_small_groups_and_other_drugs_can_be_left_out(tmp_path):
    cells = screen()
    sizes = cells.obs.groupby(["drug", "cell_line", "plate"])["drug"].transform("size")
    kept = cells[(sizes >= 10) & (cells.obs["drug"] != "SIM-A")]
    priors = build_priors(saved(cells, tmp_path / "a.h5ad"), min_cells=10, only=["sim-b"])
    assert_priors(priors, reference(normalised(kept), kept.obs))
    assert "too few cells" in set(priors.groups["status"])


def test_a_line_with_one_treated_cell_is_left_out_and_named(cli, shared, work):
    ran = cli("prior", shared / "cases" / "prior-one-cell" / "c.h5ad", "--output", "p.csv")
    assert "1 group with fewer than 10 treated or vehicle cells: drugX (B, p1)" in ran.err
    assert pd.read_csv("p.csv").delta[0] == pytest.approx(0, abs=1e-9)


def test_rows_that_are_bulk_samples_are_all_kept(tmp_path):
    rows = [("SIM-A", "L1", "P", 5), ("SIM-A", "L2", "P", 1), *[(VEHICLE, line, "P", 1) for line in ("L1", "L2") * 6]]
    assert build_priors(saved(one_gene(rows), tmp_path / "a.h5ad"), scale="x").table().delta.tolist() == [2]


def test_doses_are_not_pooled_unasked(cli, shared, work):
    command = ("prior", shared / "cases" / "prior-doses" / "c.h5ad", "--output", "p.csv")
    ran = cli(*command)
    assert ran.code == 2 and "c.h5ad, dose: drugX has cells at 0.05 and 5" in ran.err
    for flags, expected in (
        (("--dose-column", "dose"), [0, 1.704]),
        (("--answer", "dose:values=apart"), [0, 1.704]),
        (("--answer", "dose:values=pool"), [0.852]),
    ):
        assert cli(*command, *flags).code == 0
        assert pd.read_csv("p.csv").query("gene == 'G1'").delta.tolist() == pytest.approx(expected, abs=5e-4)


def test_times_are_asked_about_and_one_dose_a_drug_is_not(tmp_path):
    columns = ("drug", "cell_line", "plate", "Time_h", "conc_nM")
    rows = [("SIM-A", "L", "P", 6, 10, 3), ("SIM-A", "L", "P", 24, 10, 9), ("SIM-B", "L", "P", 24, 50, 2)]
    cells = one_gene([*rows, (VEHICLE, "L", "P", 6, 0, 0), (VEHICLE, "L", "P", 24, 0, 1)], columns)
    other = saved(one_gene([("SIM-C", "L", "Q", 4), (VEHICLE, "L", "Q", 0)]), tmp_path / "b.h5ad")
    path = saved(cells, tmp_path / "a.h5ad")
    with pytest.raises(Question, match="SIM-A has cells at 24 and 6"):
        build_priors([path, other], scale="x")
    assert build_priors(path, scale="x", answers={"Time_h:values": 24}).table().delta.tolist() == [8, 1]
    assert build_priors([path, other], scale="x", only=["SIM-C"]).table().delta.tolist() == [4]


def test_two_experiments_with_one_plate_name_are_asked_about(tmp_path):
    files = [
        saved(one_gene([(drug, "L", "1", treated), (VEHICLE, "L", "1", control)]), tmp_path / f"{drug}.h5ad")
        for drug, treated, control in (("SIM-A", 3, 1), ("SIM-B", 9, 7))
    ]
    with pytest.raises(Question, match="Several files have a plate 1"):
        build_priors(files, scale="x")
    for answer, expected in (("apart", [2, 2]), ("same", [-1, 5])):
        assert build_priors(files, scale="x", answers={"plates": answer}).table().delta.tolist() == expected


def test_priors_are_a_table_in_a_notebook(tmp_path):
    cells = one_gene([("<i>SIM", "L", "P", 3.25), (VEHICLE, "L", "P", 1)])
    html = build_priors(saved(cells, tmp_path / "a.h5ad"), scale="x")._repr_html_()
    assert all(part in html for part in ("Simulated: 1 prior of 1 gene", "&lt;i&gt;SIM", "SIMG0", "2.250"))


@pytest.mark.parametrize("name", ["priors.csv", "priors.csv.gz", "priors.parquet"])
def test_the_command_takes_every_flag_and_writes_a_file_that_reads_back(cli, work, name):
    cells = screen(drugs=["=SIM-A", 'SIM "B", salt'])
    expected = reference(normalised(cells, 1e6), cells.obs).set_axis(["007", "-x", *GENES[2:]], axis=1)
    cells.layers["counts"], cells.X, cells.var["symbol"] = cells.X, cells.X / 3, list(expected.columns)
    cells.obs = cells.obs.replace(VEHICLE, "water").set_axis(["compound", "line", "batch"], axis=1)
    flags = "--drug-column compound --cell-line-column line --plate-column batch --vehicle water --layer counts"
    flags += " --gene-column symbol --target-sum 1e6 --groups groups.csv --min-cells 1"
    ran = cli("prior", saved(cells, work / "a.h5ad"), "--output", name, *flags.split())
    assert ran.code == 0 and "Simulated" in ran.out
    rows = read_priors(Source.from_path(work / name))
    np.testing.assert_allclose(rows.pivot(index="drug", columns="gene", values="delta")[expected.columns], expected)
    assert list(rows)[:3] == ["drug", "gene", "delta"]
    assert (set(rows["scale"]), set(rows["simulated"])) == ({"log1p_cp1000k"}, {1})
    groups = pd.read_csv("groups.csv")
    assert groups["drug"][0] == "'=SIM-A" and set(groups["simulated"]) == {"yes"}
    assert name != "priors.csv" or "\n'=SIM-A,'-x," in (work / name).read_text()


@pytest.mark.slow
def test_processes_and_a_cluster_give_the_serial_file(cli, work, scheduler):
    files = [saved(screen(seed), work / f"{seed}.h5ad").name for seed in (1, 2)]
    for name, flags in {"serial": [], "jobs": ["--jobs", 2], "cluster": ["--scheduler", scheduler]}.items():
        assert cli("prior", *files, "--output", f"{name}.csv", *flags).code == 0
    assert (work / "serial.csv").read_bytes() == (work / "jobs.csv").read_bytes() == (work / "cluster.csv").read_bytes()


def test_no_block_is_much_larger_than_the_budget(tmp_path):
    cells = screen()
    with h5ad.open_cells(saved(cells, tmp_path / "a.h5ad"), None) as file:
        sizes = [block.nnz for _, block in file.blocks(10, 290)]
    assert sum(sizes) == cells.X[10:290].nnz and max(sizes) < h5ad.BLOCK_VALUES + len(GENES)


def with_value(cells, value):
    cells.X.data[-1] = value


@pytest.mark.filterwarnings("ignore:Variable names are not unique")
@pytest.mark.parametrize(
    ("change", "flags", "message"),
    [
        (lambda cells: with_value(cells, 0.7), [], "a.h5ad, X: holds 0.7, which is not a raw count"),
        pytest.param(lambda cells: with_value(cells, 0.7), ["--jobs", 2], "X: holds 0.7", marks=pytest.mark.slow),
        (lambda cells: with_value(cells, -1), [], "holds -1, which is not a raw count"),
        (lambda cells: with_value(cells, np.nan), ["--scale", "z"], "missing or infinite"),
        (lambda cells: cells.obs.pop("plate"), [], "a.h5ad, plate: obs has no such column. There are drug and"),
        (lambda cells: setattr(cells, "var_names", ["SIMG"] * 6), [], "a name of its own, unlike SIMG."),
        (lambda cells: cells.obs.update(cells.obs["drug"].rename("plate")), [], "No prior can be built.\nLeft out 4"),
        (None, ["--vehicle", "PBS"], "No cell has the vehicle PBS"),
        (None, ["--layer", "counts"], "has no layers/counts"),
        (None, ["--only", "SIM-Z"], "There is no drug called SIM-Z. There are: SIM-A and SIM-B."),
        (None, ["--target-sum", "0"], "above zero"),
        (None, ["a.h5ad"], "is given twice"),
        (None, ["b.h5ad"], "b.h5ad: is not a file"),
        (None, ["--output", "a.h5ad"], "ends in .csv, .csv.gz or .parquet"),
        (None, ["--output", "a.h5ad/p.csv"], "cannot be written"),
        (None, ["--groups", "p.csv"], "would be written over"),
    ],
)
def test_bad_input_names_its_cause_and_keeps_the_old_output(cli, work, change, flags, message):
    cells = screen()
    if change:
        change(cells)
    (work / "p.csv").write_text("drug,gene,delta")
    ran = cli("prior", saved(cells, work / "a.h5ad"), *([] if "--output" in flags else ["--output", "p.csv"]), *flags)
    assert ran.code == 2 and message in ran.err
    assert (work / "p.csv").read_text() == "drug,gene,delta"


@pytest.mark.parametrize("share", [0, 0.01, 0.5, 0.99])
def test_a_truncated_file_is_refused(tmp_path, share):
    path = saved(screen(), tmp_path / "a.h5ad")
    path.write_bytes(path.read_bytes()[: int(share * path.stat().st_size)])
    with pytest.raises(InputError, match=r"a\.h5ad: is not a whole \.h5ad file"):
        of_all_groups(path)


def test_a_gene_index_out_of_range_is_not_added_to_another_sum(tmp_path):
    path = saved(screen(), tmp_path / "a.h5ad")
    with h5py.File(path, "r+") as file:
        file["X/indices"][3] = len(GENES)
    with pytest.raises(InputError, match="is not a whole"):
        of_all_groups(path)


def test_files_that_do_not_belong_together_are_refused(tmp_path):
    first, other = saved(screen(), tmp_path / "a.h5ad"), screen(genes=[f"SIMENS{n}" for n in range(6)])
    with pytest.raises(InputError, match=r"share no gene name: a\.h5ad has SIMG0 and b\.h5ad has SIMENS0"):
        of_all_groups([first, saved(other, tmp_path / "b.h5ad")])
    other.uns.clear()
    with pytest.raises(InputError, match="is simulated, and is never mixed"):
        of_all_groups([first, saved(other, tmp_path / "b.h5ad")])


@pytest.mark.parametrize(("module", "limit"), [(build, "MAX_SUMS"), (census, "MAX_GROUPS"), (h5ad, "MAX_GENES")])
def test_limits_are_refused_before_any_expression_is_read(tmp_path, monkeypatch, module, limit):
    monkeypatch.setattr(module, limit, 5)
    monkeypatch.delattr(h5ad.CellFile, "blocks")
    with pytest.raises(InputError, match="limit of 5"):
        of_all_groups(saved(screen(), tmp_path / "a.h5ad"))
