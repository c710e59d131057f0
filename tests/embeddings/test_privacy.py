"""Nothing that leaves the host holds a label, a prediction or provenance."""

import io
import re
import sqlite3
import zipfile
from contextlib import closing

import anndata
import numpy as np
import pandas as pd
import pytest
import yaml
from plotly.offline import get_plotlyjs

from gaia_core.embeddings.boards.catalog import list_boards
from gaia_core.embeddings.fit import protocol
from gaia_core.embeddings.suite.folder import read_suite
from tests.apptest import open_page, text
from tests.embeddings.boards.visiting import offered, send
from tests.embeddings.suites import SAMPLES, SECRETS, N, labels_file, saved, vectors


def leaks(content):
    """Provenance, patients' ids, a regression label, or a class next to a sample."""
    return [secret for secret in SECRETS if secret in content] + re.findall(r"s\d{3}\W.{0,30}(?:better|worse)", content)


def everything(app):
    """All that the server sent for a page, with its tables unpacked."""
    sent = [str(node.proto) for node in app.main if getattr(node, "proto", None) is not None]
    return "\n".join([*sent, *(table.value.to_csv() for table in app.dataframe)])


def test_the_search_finds_what_it_looks_for(suite):
    for file in (suite / "tasks.yaml", labels_file(suite, "t3")):
        assert len(leaks(file.read_text())) == 2
    assert leaks(pd.read_csv(labels_file(suite, "t1"))[["sample_id", "label"]].to_csv())


@pytest.mark.slow
@pytest.mark.usefixtures("remembered_fits")
def test_no_page_download_or_command_leaks(host, submit, cli, suite, results, tmp_path, monkeypatch):
    document = yaml.safe_load((suite / "tasks.yaml").read_text())
    document["tasks"][0]["title"] = "Response in GSE424242"
    (suite / "tasks.yaml").write_text(yaml.safe_dump(document))
    where = ("--suite", suite, "--results", results)
    ran = [cli("suite", "baselines", suite, "--results", results), cli("suite", "check", suite)]
    for form in ((), ("--json",)):
        ran += [
            cli("probe", saved(vectors().drop(100), tmp_path / "a.csv"), *where, *form),
            cli("board", *where, *form),
        ]
    assert [leaks(each.out + each.err) for each in ran] == [[]] * 6

    downloads = offered(monkeypatch)
    opened = read_suite(suite)
    views = [{"board": board, "view": view} for board in list_boards(opened) for view in ("ranking", "tasks")]
    views += [{"task": task} for task in opened.tasks] + [{"view": "method"}]
    pages = [everything(open_page("boards", **query)) for query in views]
    files = [make().decode().replace(get_plotlyjs(), "") for _, make in downloads]
    assert (len(files), "Made-up rash" in pages[1], "NCBI GEO" in pages[-1]) == (3 * 11 + 4, True, True)
    assert leaks("\n".join(pages + files)) == []
    assert not re.search(r"\b(d[123]|s0\d\d)\b", "\n".join(pages + files))
    assert not any(str(tmp_path) in sent or opened.tasks["t1"].labels.sha256 in sent for sent in pages + files)


@pytest.mark.slow
@pytest.mark.usefixtures("remembered_fits")
def test_what_a_submitter_starts_from_holds_no_label_and_no_task(host, suite, monkeypatch):
    host(share_expression=True)
    labels = pd.read_csv(labels_file(suite, "t1"))
    saved(labels.sort_values("label"), labels_file(suite, "t1"))
    downloads = offered(monkeypatch)
    page = everything(open_page("boards", view="upload"))
    (_, template), (_, bundle) = downloads
    with zipfile.ZipFile(io.BytesIO(bundle())) as archive:
        files = [archive.read(name).decode("latin-1") for name in archive.namelist()]
    assert list(pd.read_csv(io.BytesIO(template())).sample_id) == SAMPLES * 3  # in no order that a label gives
    assert (len(files), leaks("\n".join([page, *files]))) == (5, [])
    assert not re.search("rash|Title of|better|worse", "".join(files))
    for checked in (send(vectors().drop(0), button="Check only"), send(vectors(datasets=["d1"]).drop(0))):
        assert ("d1 has no vector" in text(checked), re.findall(r"\bt\d\b|rash", text(checked))) == (True, [])


def test_the_results_file_holds_no_label_or_prediction(submit, results, monkeypatch):
    predictions, predict = [], protocol.predict
    monkeypatch.setattr(protocol, "predict", lambda fold: predictions.append(predict(fold)) or predictions[-1])
    submit(vectors(1), "m")
    content = results.read_bytes()
    assert leaks(content.decode("latin-1")) == []
    assert not re.search(rb"better|worse|s0\d\d", content)
    for predicted in predictions:
        assert not any(predicted.ravel()[:2].astype(kind).tobytes() in content for kind in ("f4", "f8"))
    with closing(sqlite3.connect(results)) as database:
        assert database.execute("SELECT DISTINCT length(resampled) FROM scores").fetchall() == [(4 * 1000,)]
    assert len(predictions) == 19


@pytest.mark.parametrize(
    "spoil",
    [
        lambda text: text.partition("\n")[2],
        lambda text: text.replace("label,", ""),
        lambda text: text.replace(",7341.", ",about 7341."),
        lambda text: text.replace(",0\n", ",0,7341.5\n", 1),
        lambda text: text.replace("secretperson003", "secretperson000"),
        lambda text: text.replace(",7341.", ',"7341.', 1),
    ],
)
@pytest.mark.slow
@pytest.mark.usefixtures("remembered_fits")
def test_no_error_about_labels_quotes_them(host, cli, suite, tmp_path, spoil):
    for task in ("t1", "t3"):
        labels_file(suite, task).write_text(spoil(labels_file(suite, task).read_text()))
    ran = cli("probe", saved(vectors(), tmp_path / "a.csv"), "--suite", suite, "--json", "--no-store")
    assert "public_tasks/t3/labels.csv" in ran.err
    assert leaks(ran.out + ran.err) == []
    assert not re.search("better|worse", ran.out + ran.err)
    page = open_page("boards", task="t3")
    assert ("its host must mend" in text(page), leaks(everything(page))) == (True, [])


def test_no_error_about_the_task_list_quotes_it(cli, suite):
    path = suite / "tasks.yaml"
    path.write_text(path.read_text().replace("source: GSE424242", "source: GSE424242: x", 1))
    ran = cli("board", "--suite", suite)
    assert (ran.code, "not valid YAML" in ran.err, leaks(ran.err)) == (2, True, [])


def test_the_export_has_expression_and_ids_only(cli, suite, tmp_path):
    path = suite / "d1" / "expression.h5ad"
    data = anndata.read_h5ad(path)
    data.obs["outcome"], data.uns["source"], data.obsm["y"] = "better", "GSE424242", np.ones((N, 1))
    data.var["t_statistic"] = 1.0
    data.write_h5ad(path)
    listing = suite / "datasets.yaml"
    listing.write_text(listing.read_text().replace("- id: d1", "- id: d1\n  name: Hospital-of-Nowhere"))
    assert cli("suite", "export", suite, "--output", tmp_path / "out").code == 0
    files = {file.relative_to(tmp_path / "out").as_posix(): file for file in (tmp_path / "out").rglob("*.*")}
    assert set(files) == {"datasets.yaml", "samples.csv", *(f"d{number}/expression.h5ad" for number in "123")}
    assert leaks("".join(file.read_bytes().decode("latin-1") for file in files.values())) == []
    public = anndata.read_h5ad(files["d1/expression.h5ad"])
    assert [*public.obs, *public.var, *public.uns, *public.obsm] == []
    pd.testing.assert_frame_equal(public.to_df(), data.to_df())
    assert "is in the way" in cli("suite", "export", suite, "--output", tmp_path / "out").err

    data.obs_names = [f"GSM{1000 + number}" for number in range(N)]
    data.write_h5ad(path)
    assert "are accessions" in cli("suite", "export", suite, "--output", tmp_path / "again").err
    assert not (tmp_path / "again").exists()
