import io
import json
import re

import pytest
import typer

from gaia_core.cli import build, main
from gaia_core.cli.common import with_flags
from gaia_core.errors import InputError, setting
from tests.support import ROOT


def test_verify_json_and_exit_codes(mirror, cli):
    ran = cli("verify", "--json")
    found = json.loads(ran.out)
    claims = {claim["id"]: claim for claim in found["claims"]}
    assert (ran.code, len(claims), len(found["checks"])) == (0, 19, 6)
    assert claims["cohort.pearson"]["value"] == pytest.approx(0.649918, abs=1e-6)
    assert (claims["biology.ko_pass_rate"]["reported"], claims["biology.ko_pass_rate"]["value"]) == (257 / 289, None)
    assert cli("verify", "--strict").code == 1
    assert cli("verify", "example", "--strict").code == 0
    assert cli("verify", "example", "--reported", "gaia").code == 1


@pytest.mark.slow
def test_simulated_results_are_marked(cli, few_draws):
    for command in (
        ["verify", "example"],
        ["stress", "crc.auc", "--release", "example"],
        ["compare", "example", "example"],
        ["trace", "SIM-T01", "--release", "example"],
    ):
        assert "(simulated)" in cli(*command).out
        assert json.loads(cli(*command, "--json").out)["simulated"]


def test_json_keys(mirror, cli):
    stressed = json.loads(cli("stress", "cohort.pearson", "--json").out)
    assert (
        stressed["interval"][0]
        < stressed["leave_one_out"]["min"]
        < stressed["value"]
        < stressed["leave_one_out"]["max"]
    )
    assert [set(null) for null in stressed["nulls"]] == [{"name", "p", "by", "mean"}] * 4
    compared = json.loads(cli("compare", "published", "published-earlier", "--json").out)
    assert set(compared["claims"][0]) == {"id", "a", "b", "difference", "interval", "n"}
    assert "P2_Pre" in [step["label"] for step in json.loads(cli("trace", "P2", "--json").out)["lineages"][0]["steps"]]


@pytest.mark.parametrize(
    ("args", "cause"),
    [
        (["verify", "nowhere"], "is not a file, a folder"),
        (["stress", "cohort.peerson", "--release", "example"], "Try cohort.pearson"),
        (["stress", "biology.ko_pass_rate"], "has no value to test"),
        (["trace", "nobody", "--release", "example"], "called nobody"),
        (["compare", "published", "example"], "never meet"),
        (["serve", "nowhere"], "is not a file, a folder"),
    ],
)
def test_bad_input_exits_with_2_and_a_message(mirror, cli, args, cause):
    ran = cli(*args)
    assert (ran.code, ran.out, cause in ran.err) == (2, "", True)


def test_export_then_verify(cli, tmp_path):
    assert cli("export", "example", "--output", tmp_path / "out").code == 0
    assert cli("verify", tmp_path / "out", "--json").out == cli("verify", "example", "--json").out


def test_terminal_output_is_never_markup(cli, tmp_path):
    (tmp_path / "release.toml").write_text('name = "[bold]x\\u001b[2J"')
    (tmp_path / "cohort_orr.csv").write_text("target_id,disease,drug,orr_pct,predicted_orr_pct\na,b,c,1,2\n")
    assert cli("verify", tmp_path).out.startswith("[bold]x[2J")


def leaves(command, path=()):
    for name, child in getattr(command, "commands", {}).items():
        yield from leaves(child, (*path, name))
    if not hasattr(command, "commands"):
        yield path, command


def test_no_command_drops_a_flag_that_is_given_twice():
    for path, command in leaves(typer.main.get_command(build())):
        for option in command.params:
            if option.param_type_name == "option" and not (option.multiple or option.is_flag):
                with pytest.raises(InputError, match=f"{option.opts[0]} is given 2 times"):
                    command.make_context(
                        path[-1], [option.opts[0], *"1" * option.nargs, option.opts[-1], *"2" * option.nargs]
                    )


def test_every_setting_that_a_message_names_is_a_flag():
    flags = {flag for _, command in leaves(typer.main.get_command(build())) for p in command.params for flag in p.opts}
    source = "".join(path.read_text() for path in (ROOT / "gaia_core").rglob("*.py"))
    keywords = set(re.findall(r"""\bsetting\(["'](\w+)""", source))
    assert len(keywords) > 10 and not {with_flags(setting(keyword)) for keyword in keywords} - flags


def test_the_version_is_printed_and_is_in_json(cli):
    version = cli("--version").out.split()[1]
    assert json.loads(cli("trace", "SIM-T01", "--release", "example", "--json").out)["version"] == version


def test_output_that_is_redirected_in_a_code_page_keeps_its_minus_signs(monkeypatch, tmp_path):
    (tmp_path / "t.csv").write_text("s,y\n-0.014,1\n2,0\n")
    monkeypatch.setattr("sys.stdout", stream := io.TextIOWrapper(io.BytesIO(), "cp1252", write_through=True))
    with pytest.raises(SystemExit):
        main(["study", str(tmp_path / "t.csv"), "-o", str(tmp_path / "s"), "--score", "s", "--outcome", "y"])
    assert "−0.014" in stream.buffer.getvalue().decode()
