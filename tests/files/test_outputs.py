"""An output appears whole, with the right permissions, and never at the cost of another file."""

import errno
import os
import stat
import subprocess
import sys
from pathlib import Path, PureWindowsPath

import pytest

from gaia_core import InputError, open_release
from gaia_core.files.atomic import atomic_path, write_bytes
from gaia_core.files.destination import HTML, OutputError, check_file, check_folder

posix = pytest.mark.skipif(sys.platform == "win32", reason="needs modes, links and pipes")


def mode(path):
    return stat.S_IMODE(path.stat().st_mode)


def names(folder):
    return sorted(path.name for path in folder.iterdir())


@pytest.fixture
def old(tmp_path):
    (path := tmp_path / "old.csv").write_bytes(b"old")
    return path


@pytest.fixture
def shared_umask():
    before = os.umask(0o002)
    yield
    os.umask(before)


@posix
@pytest.mark.parametrize("link", [Path.symlink_to, Path.hardlink_to])
def test_an_input_is_known_under_any_name(old, tmp_path, link):
    link(other := tmp_path / "other.html", old)
    for target in (other, tmp_path / ".." / tmp_path.name / old.name):
        with pytest.raises(OutputError, match="is also an input"):
            check_file(target, inputs=["published", None, str(old)])


def test_only_an_empty_file_or_one_of_the_same_kind_is_replaced(old):
    old = old.rename(old.with_suffix(".html"))
    with pytest.raises(OutputError, match="is not an HTML page"):
        check_file(old, HTML)
    for content in (b"", b"<!DOCTYPE html><p>"):
        old.write_bytes(content)
        check_file(old, HTML)


def test_a_read_only_file_stays(old):
    old.chmod(0o444)
    with pytest.raises(OutputError, match="is read-only"):
        write_bytes(old, b"new")
    assert old.read_bytes() == b"old"


def test_a_place_that_cannot_hold_a_file_is_named(old, tmp_path):
    with pytest.raises(OutputError, match="is a file, not a folder"):
        write_bytes(old / "below.csv", b"new")
    with pytest.raises(OutputError, match="not an empty folder"):
        write_bytes(tmp_path, b"new")
    assert names(tmp_path) == [old.name]


@posix
def test_a_private_file_keeps_its_mode_and_so_does_its_draft(old, shared_umask):
    old.chmod(0o600)
    with atomic_path(old) as draft:
        draft.write_bytes(b"new")
        assert mode(draft.parent.parent) == 0o700
    assert (old.read_bytes(), mode(old)) == (b"new", 0o600)


@posix
def test_a_new_output_has_the_usual_permissions_unless_it_is_private(tmp_path, shared_umask):
    write_bytes(tmp_path / "key.csv", b"new", private=True)
    with atomic_path(tmp_path / "folder") as draft:
        assert mode(draft.parent) == mode(draft.parent.parent) == 0o775  # Windows hands a folder's rights down
        draft.mkdir()
        write_bytes(draft / "a.csv", b"new")
    assert [mode(tmp_path / name) for name in ("key.csv", "folder", "folder/a.csv")] == [0o600, 0o775, 0o664]


@posix
def test_a_link_and_a_pipe_are_written_through(old, tmp_path):
    (link := tmp_path / "latest.csv").symlink_to(old)
    write_bytes(link, b"new")
    assert (link.is_symlink(), old.read_bytes()) == (True, b"new")
    os.mkfifo(pipe := tmp_path / "pipe")
    with os.fdopen(os.open(pipe, os.O_RDONLY | os.O_NONBLOCK), "rb") as reader:
        write_bytes(pipe, b"piped")
        assert (pipe.is_fifo(), reader.read()) == (True, b"piped")


@pytest.mark.parametrize(
    ("trouble", "raised", "message"),
    [(OSError(errno.ENOSPC, "x"), OutputError, "the disk is full"), (KeyboardInterrupt(), KeyboardInterrupt, None)],
)
def test_a_write_that_fails_leaves_the_old_file_and_nothing_else(old, tmp_path, trouble, raised, message):
    with pytest.raises(raised, match=message), atomic_path(old) as draft:
        draft.write_bytes(b"half")
        raise trouble
    assert (names(tmp_path), old.read_bytes()) == ([old.name], b"old")


WRITER = """import sys
from pathlib import Path
from gaia_core.files.atomic import atomic_path
with atomic_path(Path(sys.argv[1])) as draft:
    draft.write_bytes(b"half")
    print(flush=True)
    sys.stdin.read()"""


def test_a_draft_is_cleared_only_once_its_process_is_dead(old, tmp_path):
    (tmp_path / ".gaia-draft-mine" / "draft").mkdir(parents=True)
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", WRITER, tmp_path / "other.csv"], **pipes) as writer:
        writer.stdout.readline()
        write_bytes(old, b"new")
        while_alive = names(tmp_path)
        writer.kill()
    write_bytes(old, b"newer")
    assert (len(while_alive), names(tmp_path)) == (3, [".gaia-draft-mine", old.name])


def test_a_name_that_promises_another_format_is_refused(tmp_path):
    with pytest.raises(OutputError, match=r"must end in \.html"):
        check_file(tmp_path / "r.pdf", HTML)
    with pytest.raises(OutputError, match="would be a folder"):
        check_folder(tmp_path / "release.zip")
    for name in ("r.HTM", "report", "report-1.2"):
        check_file(tmp_path / name, HTML)
    check_folder(tmp_path / "study.v2")


def test_a_drive_that_does_not_exist_is_named(monkeypatch):
    monkeypatch.setattr("gaia_core.files.destination.Path", lambda _: PureWindowsPath("Q:/reports/r.html"))
    with pytest.raises(OutputError, match="there is no drive or share Q:"):
        check_file(PureWindowsPath("Q:/reports/r.html"))


def test_a_folder_that_a_killed_command_half_filled_is_refused_until_it_is_written_again(tmp_path):
    script = """
import os, pathlib, sys
from gaia_core.files.atomic import atomic_path
rename = pathlib.Path.rename
pathlib.Path.rename = lambda path, target: os._exit(9) if path.name == "release.toml" else rename(path, target)
with atomic_path(pathlib.Path(sys.argv[1])) as draft:
    draft.mkdir()
    (draft / "cohort_orr.csv").write_text("target_id,disease,drug,orr_pct,predicted_orr_pct\\na,b,c,1,2")
    (draft / "release.toml").touch()
"""
    assert subprocess.run([sys.executable, "-c", script, tmp_path], check=False).returncode == 9
    assert "cohort_orr.csv" in names(tmp_path)
    with pytest.raises(InputError, match="is not whole"):
        open_release(tmp_path)
    check_folder(tmp_path)
    assert names(tmp_path) == []
