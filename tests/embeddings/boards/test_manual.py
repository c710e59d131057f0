"""The commands of docs/boards.md run as written, and `serve` takes a suite as that page says."""

import json
import re
from pathlib import Path

from gaia_core import settings
from tests.support import ROOT


def test_the_manual_runs_and_its_json_keys_exist(manual):
    _, printed = manual("boards.md")
    board = json.loads(printed[1])
    assert (board["reference"], board["order"], Path("board.html").exists()) == ("PCA", "elo", True)
    table = (ROOT / "docs" / "boards.md").read_text("utf-8").partition("## Reading a board")[2].partition("### Elo")[0]
    assert set(re.findall(r"`(\w+)`", table)) <= set(board["ranked"][0])
    assert (settings.current().suite, settings.current().share_expression) == ("example", True)


def test_serve_prefers_a_folder_to_a_built_in_name_and_stops_at_a_fault(manual, cli, suite):
    suite.rename("example")
    assert (cli("serve", "--suite", "example").code, settings.current().suite) == (0, Path("example"))
    Path("example", "d1", "expression.h5ad").write_text("no longer")
    for arguments, words in (
        (("--suite", "example", "--share-expression"), "the expression file of d1"),
        (("--share-expression",), "needs --suite"),
        (("--suite", "nowhere"), "is not a suite"),
    ):
        ran = cli("serve", *arguments)
        assert (ran.code, words in ran.err) == (2, True), ran.err
