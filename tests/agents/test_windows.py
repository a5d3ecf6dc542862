"""What Windows needs, as far as any system can show it."""

import shutil
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

from service import PROGRAM
from synaptide.local.install.program import windows_word
from synaptide_adapters.stores.kuzu import child

SHELLS = {"bash": ["-c"], "pwsh": ["-NoProfile", "-Command"]}


def test_output_to_a_pipe_is_utf_8_whatever_the_code_page(project, monkeypatch):
    project.run("remember", "Preise in €, 价格 😀.")
    monkeypatch.setenv("PYTHONIOENCODING", "cp1252")
    monkeypatch.setenv("SYNAPTIDE_DATA", str(project.data))
    listed = subprocess.run([PROGRAM, "facts"], cwd=project.top, capture_output=True)
    refused = subprocess.run([PROGRAM, "show", "价格"], cwd=project.top, capture_output=True)
    assert "Preise in €, 价格 😀." in listed.stdout.decode() and "价格" in refused.stderr.decode()


@pytest.mark.parametrize("shell", SHELLS)
def test_a_hooks_program_is_run_from_a_folder_whose_name_needs_quotes(shell, tmp_path):
    if not shutil.which(shell):
        pytest.skip(f"{shell} is not installed")
    folder = tmp_path / "Jürgen O'Brien" / "Tools (x86) & more"
    folder.mkdir(parents=True)
    program = Path(shutil.copy(shutil.which("synaptide", path=Path(PROGRAM).parent), folder))
    line = f"{windows_word(program.as_posix())} hook --help"
    done = subprocess.run([shutil.which(shell), *SHELLS[shell], line], capture_output=True)
    assert b"always exits 0" in done.stdout, done.stderr


def test_nothing_else_can_read_standard_input_once_it_is_taken():
    script = (
        "import os; from synaptide_adapters.system.pipes import take_standard_input;"
        "taken = take_standard_input(); print(os.read(0, 9), taken.read())"
    )
    assert subprocess.check_output([sys.executable, "-c", script], input=b"call").strip() == b"b'' b'call'"


def test_a_worker_that_hangs_is_ended(tmp_path, monkeypatch):
    with closing(child.Child()) as worker:
        worker.call("open", tmp_path / "graph.kuzu")
        for process in worker._processes():
            process.suspend()
        monkeypatch.setattr(child, "_CHECK_SECONDS", 0.001)
        with pytest.raises(child.ChildDied, match="did not answer"):
            worker.call("edge_types")
        assert not worker.alive


def test_the_engine_opens_a_database_in_a_folder_outside_ascii(tmp_path):
    (tmp_path / "Jürgen 日本").mkdir()
    with closing(child.Child()) as worker:
        worker.call("open", tmp_path / "Jürgen 日本/graph.kuzu")
        assert worker.call("edge_types") == []
