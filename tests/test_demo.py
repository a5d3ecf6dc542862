"""`make run` shows a marked fact, a broken rule and an undone commit, and so do the commands that it suggests."""

import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

from service import run_command

DEMO = Path(__file__).parent.parent / "examples" / "demo.py"
MARKED_FACT = r"remember:vat-rate.*changed"
BROKEN_RULE = r"`remember:no-print`.*\n.*`shop/checkout.py:8`"
UNDONE_COMMIT = r"`shop/cart.py` does again what was reverted"


def test_the_demo_and_its_commands_show_all_three_findings_also_when_it_is_run_again(tmp_path):
    (tmp_path / "examples").mkdir()
    demo = shutil.copy(DEMO, tmp_path / "examples")
    data = tmp_path / ".demo"
    try:
        for _ in range(2):
            done = subprocess.run([sys.executable, demo], cwd=tmp_path, capture_output=True, text=True, timeout=180)
            assert done.returncode == 0, done.stderr
            for finding in (MARKED_FACT, BROKEN_RULE, UNDONE_COMMIT):
                assert re.search(finding, done.stdout), done.stdout

        [folder] = re.findall(r"^  cd (.*)", done.stdout, re.MULTILINE)
        shop = tmp_path / shlex.split(folder)[0]
        replies = {}
        for line in re.findall(r"^  \S.*  # .*", done.stdout, re.MULTILINE):
            _, command, *options = shlex.split(line, comments=True)
            if command == "open":
                options.append("--no-browser")
            replies[command] = run_command(command, *options, cwd=shop, data=data).stdout
        assert re.search(MARKED_FACT, replies["facts"])
        assert re.search(BROKEN_RULE, replies["check"]) and re.search(UNDONE_COMMIT, replies["check"])
        for heading in ("Facts", "Called by", "Tests that reach it", "Commits"):
            assert f"## {heading}" in replies["symbol"]
        assert "http://127.0.0.1" in replies["open"]
    finally:
        run_command("stop", cwd=tmp_path, data=data)
