"""Following a page of the manual as a reader would: each block in order, in one folder."""

import os
import re
import shlex
import signal
import socket
import subprocess
import sys
import tempfile
from contextlib import suppress
from pathlib import Path

from tests.support import ROOT

_BLOCK = re.compile(r'^```(\w*)(?: title="(.+?)")?\n(.*?)^```$', re.MULTILINE | re.DOTALL)
_DASK_PORT = "8786"


def blocks(page):
    """The language, title and text of each block of a page, with a free port for Dask's usual one."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        text = (ROOT / "docs" / page).read_text("utf-8").replace(_DASK_PORT, str(probe.getsockname()[1]))
    found = _BLOCK.findall(text)
    assert 2 * len(found) == text.count("```")
    return found


def _in_a_shell(code):
    """Servers that the block starts are stopped after it."""
    env = os.environ | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    with tempfile.TemporaryFile("w+") as log:
        shell = subprocess.Popen(["bash", "-ec", code], env=env, stdout=log, stderr=log, process_group=0)
        try:
            shell.wait(300)
        finally:
            with suppress(ProcessLookupError):
                os.killpg(shell.pid, signal.SIGKILL)
        log.seek(0)
        printed = log.read()
    assert shell.returncode == 0, printed
    return printed


def _commands(code, cli):
    """What each command prints. A block of our commands alone runs in this process, which is quicker."""
    lines = [shlex.split(line, comments=True) for line in code.replace("\\\n", " ").splitlines()]
    if any(line[:1] != ["gaia-explorer"] or {">", "|", "&"} & set(line) for line in lines):
        yield _in_a_shell(code)
        return
    for _, *arguments in lines:
        ran = cli(*arguments)
        assert ran.code == 0, ran.err
        yield ran.out


def follow(page, cli):
    """Gives the names that the page's Python sets, and what its commands print. A titled block is saved as a file."""
    names, printed = {"__name__": "__manual__"}, []
    for language, title, code in blocks(page):
        if title:
            Path(title).write_text(code, "utf-8")
        elif language == "python":
            exec(code, names)
        elif language == "sh":
            printed += _commands(code, cli)
    return names, printed
