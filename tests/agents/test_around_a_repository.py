import json
import os
import signal
import subprocess
from pathlib import Path

import pytest
import yaml

from service import PROGRAM, chain
from synaptide import Client, Invalid
from synaptide_adapters.data_folder.tokens import Tokens
from synaptide_adapters.text.fact_lines import read_facts

WORKFLOW = Path(__file__).parents[2] / "examples" / "github-actions.yml"


def test_the_documented_ci_job_learns_main_and_checks_a_change(project, make_service, tmp_path):
    token = Tokens(tmp_path / "tokens.json").create("ci", "write", ["shop"])
    team = make_service(require_tokens="true", tokens_file=tmp_path / "tokens.json")
    steps = {
        step.get("name"): step.get("run") for step in yaml.safe_load(WORKFLOW.read_text())["jobs"]["memory"]["steps"]
    }
    summary = tmp_path / "summary.md"
    given = {
        "URL": team.url,
        "SOURCE": "shop",
        "SYNAPTIDE_TOKEN": token,
        "GITHUB_BASE_REF": "main",
        "GITHUB_STEP_SUMMARY": str(summary),
    }
    environment = os.environ | given | {"PATH": f"{Path(PROGRAM).parent}{os.pathsep}{os.environ['PATH']}"}

    def run(step):
        summary.write_text("")
        subprocess.run(["bash", "-ec", steps[step]], cwd=project.top, env=environment, check=True)
        return summary.read_text()

    billing = (project.top / "src/billing.py").read_text()
    project.write(".gitignore", "graphify-out/\n")
    for number in range(4):
        project.write("src/billing.py", f"{billing}# {number}\n")
        project.write("docs/billing.md", str(number))
        project.commit(f"Change billing {number}")
    run("Learn the code and its history")
    with Client(team.url, token=token) as client:
        client.remember(
            "Refunds need @everyone's `nod`.\n# Big",
            kind="decision",
            links=["src_billing_refund_payment"],
            project="shop",
        )
        client.remember("Charge once.", kind="decision", links=["src_billing_charge_card"], project="shop")
        client.remember("The cart is elsewhere.", links=["src/cart.py"], project="shop")

    project.git("update-ref", "refs/remotes/origin/main", "HEAD")
    project.write("src/billing.py", billing.partition("def refund_payment")[0])
    project.commit("Drop refunds")
    before_sync = run("Check the change")
    run("Learn the code and its history")
    for report in (before_sync, run("Check the change")):
        [stale] = (line for line in report.splitlines() if line.startswith("- `remember:"))
        assert "[stale" in stale and "`` Refunds need @everyone's `nod`. # Big ``" in stale
        assert "Charge once." not in report  # Its function is as it was.
        assert "`docs/billing.md`, in 4 of " in report
    assert "fetch" in project.run("check", "--diff", "nowhere").stderr


def test_watch_learns_edits_together_and_syncs_a_graph_once_it_is_whole(project):
    project.write(".gitignore", "*.log\n")
    project.write("graphify-out/graph.json", "")
    environment = os.environ | {"SYNAPTIDE_DATA": str(project.data)}
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
    with subprocess.Popen([PROGRAM, "watch", "--gap", "2"], cwd=project.top, env=environment, **pipes) as watcher:
        try:
            assert "Watching" in watcher.stdout.readline()
            graph = json.dumps(chain("a", "b"))
            for path in ("src/cart.py", "build.log", "README.md", "graphify-out/graph.json"):
                project.write(path, graph[:30])
            assert watcher.stdout.readline() == "Edited together: README.md, src/cart.py\n"
            project.write("graphify-out/graph.json", graph)
            assert watcher.stdout.readline().startswith("Synced")
        finally:
            watcher.send_signal(signal.SIGTERM)
    assert project.json("sources")["sources"][0]["nodes"] == 2
    assert project.json("activate", "README.md")["results"][0]["file"] == "src/cart.py"


def test_watch_sends_its_last_edits_when_it_is_ended(project):
    project.write("graphify-out/graph.json", "")
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
    with subprocess.Popen([PROGRAM, "watch", "--data", project.data], cwd=project.top, **pipes) as watcher:
        try:
            assert "Watching" in watcher.stdout.readline()
            for path in ("src/cart.py", "README.md", "graphify-out/graph.json"):
                project.write(path, json.dumps(chain("a")))
            assert watcher.stdout.readline().startswith("Synced")
        finally:
            watcher.send_signal(signal.SIGTERM)
        assert watcher.stdout.read() == "Edited together: README.md, src/cart.py\n"


def test_init_with_a_token_for_another_source_writes_nothing(project, make_service, tmp_path):
    token = Tokens(tmp_path / "tokens.json").create("carol", "write", ["store"])
    team = make_service(require_tokens="true", tokens_file=tmp_path / "tokens.json")
    said = project.run("init", "--url", team.url, "--token", token).stderr
    assert "limited to store" in said and "--source" in said and not (project.top / ".mcp.json").exists()


def test_the_best_three_tools_for_a_task(shared_service):
    about = {
        "refund": "Give a payment back.",
        "charge": "Take a payment.",
        "mail": "Send an email.",
        "a": "Pay",
        "b": "Pay",
    }
    listed = {"tools": [{"name": name, "description": text, "inputSchema": {}} for name, text in about.items()]}
    assert shared_service.http.put("/v1/sources/billing/tools", json=listed).json()["nodes"]["created"] == 5
    shared_service.client.remember("To refund a payment, ask.")
    found = shared_service.post("tools", task="refund or pay a payment")["tools"]
    assert len(found) == 3 and found[0]["name"] == "refund" and {tool["source"] for tool in found} == {"billing"}


def test_facts_import_from_json_lines_as_people_write_them(shared_service):
    lines = '\ufeff{"Text": "Größe 数据", "Kind": "Decision", "key": 7, "at": "5 March 2026"}\r\n\r\n'
    lines += '{"text": "Two", "supersedes": "7", "title": null}\r\n'
    (file := shared_service.root / "facts.jsonl").write_bytes(lines.encode())
    assert [shared_service.run("import-facts", file).stdout for _ in range(2)] == [
        "Stored 2 new facts of 2.\n",
        "Stored 0 new facts of 2.\n",
    ]
    fact = shared_service.node("remember:7")
    assert (fact["text"], fact["kind"], fact["at"], bool(fact["valid_until"])) == (
        "Größe 数据",
        "decision",
        "2026-03-05T00:00:00Z",
        True,
    )


@pytest.mark.parametrize("spelled", ["2026/03/05", "March 5, 2026", "2026.3.5", "Thu, 05 Mar 2026 00:00:00"])
def test_a_date_is_read_however_it_is_spelled(spelled):
    assert read_facts(json.dumps({"text": "x", "at": spelled}))[1]["at"] == "2026-03-05T00:00:00"


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ('{"text": "x", "at": "03/05/2026"}', "ambiguous"),
        ('{"text": "x", "at": "March 5"}', "ambiguous"),
        ('{"txt": 1}', "`text`"),
        ("{", "not JSON: .*, column 2"),
    ],
)
def test_a_bad_line_of_facts_is_named(line, cause):
    with pytest.raises(Invalid, match=f"Line 3 .*{cause}"):
        read_facts(f'{{"text": "fine"}}\n\n{line}')


def test_a_json_array_is_called_by_its_name():
    with pytest.raises(Invalid, match="a JSON array, not JSON Lines"):
        read_facts('[\n  {"text": "x"}\n]')


def test_a_fact_that_the_service_refuses_is_named_by_its_line(shared_service):
    lines = '{"text": "Fine.", "key": "fine"}\n\n{"text": "Lost.", "links": "nowhere"}\n'
    assert "Line 3: Nothing is named 'nowhere'" in shared_service.run("import-facts", "-", input=lines).stderr
    assert shared_service.run("show", "remember:fine").returncode == 1
