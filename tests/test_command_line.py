import json
import subprocess
import sys
from pathlib import Path

import pytest

from service import chain, changed, run_command

GRAPHIFY = Path(sys.executable).with_name("graphify")
CODE = '''def charge_card(amount):
    """Take the money from the card."""
    return amount


def check_out():
    charge_card(1)
'''


@pytest.fixture
def run(tmp_path):
    """Runs commands as a user with no service yet."""

    def command(*arguments, cwd=tmp_path, input=None, succeeds=True):
        done = run_command(*arguments, cwd=cwd, data=tmp_path / "data", input=input)
        assert (done.returncode == 0) == succeeds and "Traceback" not in done.stderr, done.stderr
        return json.loads(done.stdout) if "--json" in arguments else done

    yield command
    command("stop")


def extract(folder):
    subprocess.run([GRAPHIFY, "extract", ".", "--code-only"], cwd=folder, check=True, capture_output=True)


def test_a_repository_from_extraction_to_forgetting(run, tmp_path):
    repo = tmp_path / "my shop"
    (repo / "src").mkdir(parents=True)
    subprocess.run(["git", "init", "-q"], cwd=repo, check=True)
    (repo / "src" / "billing.py").write_text(CODE)
    assert "graphify extract" in run("learn", cwd=repo, succeeds=False).stderr
    extract(repo)
    assert run("learn", "--json", cwd=repo)["source"] == "my-shop"
    assert changed(run("learn", "--json", cwd=repo / "src")) == {}

    stored = run("remember", "-", "--link", "billing.py", cwd=repo / "src", input="Never [b]retry\x1b[2J a charge.\n")
    fact = stored.stdout.strip()
    (repo / "src" / "billing.py").rename(repo / "src" / "payments.py")
    extract(repo)
    synced = run("learn", "--json", cwd=repo)["nodes"]
    assert (synced["renamed"], synced["created"], synced["deleted"]) == (4, 0, 0)

    run("stop")
    shown = run("show", "src/payments.py", cwd=repo).stdout
    assert fact in shown and "[b]retry" in shown and "\x1b" not in shown
    assert fact in run("activate", "src/payments.py", cwd=repo).stdout
    assert run("recall", "MATCH (f:Fact) WHERE f.project = $p RETURN f.id", "-p", "p=my-shop", "--json")["rows"] == [
        [fact]
    ]
    run("forget", fact)
    assert fact not in run("search", "retry", cwd=repo).stdout and fact in run("restore").stdout
    run("restore", fact)
    assert fact in run("search", "retry", cwd=repo).stdout
    asked = run("ask", "never retry a charge", cwd=repo)
    assert fact in asked.stdout and "To rate" not in asked.stdout and "synaptide feedback" in asked.stderr
    assert "Nothing is named" in run("show", "nothing", succeeds=False).stderr
    second = run("serve", "--port", "0", succeeds=False)
    assert "Another Synaptide service" in second.stderr


def test_a_bad_settings_file_is_named(run, tmp_path):
    (tmp_path / "data").mkdir()
    (tmp_path / "data" / "synaptide.toml").write_text("port = ")
    assert "synaptide.toml is not valid TOML" in run("stats", succeeds=False).stderr


def test_the_command_line_imports_no_engine_or_model():
    code = "import sys, synaptide.program; synaptide.program.whole_app(); print(*sys.modules)"
    loaded = set(subprocess.check_output([sys.executable, "-c", code], text=True).split())
    assert "typer" in loaded and not loaded & {"kuzu", "onnxruntime", "numpy", "fastapi", "tantivy"}


def test_an_empty_answer_says_why_and_what_to_do(run, tmp_path):
    repo = tmp_path / "shop"
    repo.mkdir()
    subprocess.run(["git", "init", "-q"], cwd=repo, check=True)
    said = run("ask", "how is tax rounded?", cwd=repo).stderr
    assert "`synaptide init` learns it" in said and "`synaptide search`" in said
    (repo / "graph.json").write_text(json.dumps(chain("round_tax")))
    run("learn", "graph.json", cwd=repo)
    assert "source" not in run("search", "round tax", cwd=repo).stderr
    assert "the source 'shpo'" in run("search", "round tax", "--source", "shpo", cwd=repo).stderr
    assert "the kind 'function'" in run("search", "round tax", "--kind", "function", cwd=repo).stderr
    fact = run("remember", "Round each line.", "--kind", "Decision", cwd=repo).stdout.strip()
    for command in (["facts"], ["search", "round"]):
        assert fact in run(*command, "--kind", "Decision", cwd=repo).stdout


def test_a_slip_is_answered_in_the_terms_of_the_command_line(run, tmp_path):
    for arguments, advice in {
        ("forget",): "--edge FROM RELATION TO",
        ("restore", "nothing"): "`synaptide restore`",
        ("sources", "--delete", "nothing"): "`synaptide sources`",
        ("recall", "MATCH (n:Node) DELETE n"): "--write",
        ("facts", "--kind", "descision"): "Error: `kind`: Input should be 'decision'",
        ("backup", "create", "nowhere/b.gz"): "There is no folder nowhere",
        ("token", "list", "--data", "taem"): "no data folder at taem",
        ("learn",): "`synaptide learn --extract`",
    }.items():
        assert advice in run(*arguments, succeeds=False).stderr


def test_loading_a_backup_says_whether_it_was_done(run):
    run("backup", "create", "b.gz")
    assert "Nothing was changed" in run("backup", "restore", "b.gz", "--dry-run").stdout
    assert "Restored b.gz." in run("backup", "restore", "b.gz", "--force").stdout
    assert "Merged b.gz." in run("backup", "merge", "b.gz").stdout


@pytest.mark.parametrize("name", ["b.jsonl", "b.gz"])
def test_a_backup_overwrites_a_backup_and_nothing_else(run, tmp_path, name):
    (file := tmp_path / name).write_text("A private key.")
    assert "is no backup" in run("backup", "create", file, succeeds=False).stderr
    assert file.read_text() == "A private key."
    file.write_text("")
    assert all("Wrote" in run("backup", "create", file).stdout for _ in range(2))
