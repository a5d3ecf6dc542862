import json

import pytest

from service import run_command
from synaptide_migrations import ledger


def test_each_migration_runs_once_and_one_that_failed_runs_again(tmp_path):
    ran = []

    def failing(folder):
        raise OSError

    with pytest.raises(OSError):
        ledger.migrate(tmp_path, [lambda folder: ran.append(1), failing])
    for _ in range(2):
        ledger.migrate(tmp_path, [lambda folder: ran.append(1), lambda folder: ran.append(2)])
    assert ran == [1, 2]


def test_the_folder_is_copied_before_a_migration(tmp_path):
    first, second = (lambda folder, text=text: (folder / "rows").write_text(text) for text in ("old", "new"))
    ledger.migrate(tmp_path, [first])
    ledger.migrate(tmp_path, [first, second])
    assert (tmp_path / "backups" / "format-1" / "rows").read_text() == "old"


def test_a_folder_from_a_newer_version_is_refused_untouched(tmp_path):
    text = json.dumps({"applied": [{"version": ledger.FORMAT_VERSION + 1}]})
    (tmp_path / ledger.LEDGER).write_text(text)
    for command in (["serve", "--port", "0"], ["stats"]):
        done = run_command(*command, cwd=tmp_path, data=tmp_path)
        assert done.returncode == 1 and "newer Synaptide" in done.stderr
        assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {ledger.LEDGER: text}
