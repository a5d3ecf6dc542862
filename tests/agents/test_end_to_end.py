import json

DECISION = "We never retry a failed charge, because the bank bills each attempt."


def test_a_decision_is_cited_at_its_files_new_path(project):
    assert project.run("init").returncode == 0
    stored, study, _, outside = project.tools(
        ("remember", {"text": DECISION, "kind": "decision", "links": ["src/billing.py"]}),
        ("study_status", {}),
        ("working_memory", {"goal": "Make charging safe", "subtasks": ["Read the bank's terms"]}),
        ("learn_from", {"path": ".."}),
    )
    fact = json.loads(stored)["id"]
    assert json.loads(study)["sources"][0]["state"] == "fresh" and "outside" in outside

    project.git("mv", "src/billing.py", "src/payments.py")
    project.commit("Rename billing")
    project.until(lambda: project.run("show", "src/payments.py").stdout.startswith("shop:src_payments "))
    brief = project.hook("UserPromptSubmit", prompt="should a failed charge be retried?")
    cited = next(line for line in brief.splitlines() if fact in line)
    assert "src/payments.py" in cited and "stale" not in cited and "billing.py" not in brief
    assert DECISION in brief and "Make charging safe" in brief and "feedback(" not in brief
    assert project.hook("UserPromptSubmit", prompt="should a failed charge be retried?") == ""
    assert project.hook("UserPromptSubmit", prompt="best sourdough pancake recipe") == ""

    for tool, path in (("Read", "src/cart.py"), ("Edit", "Makefile"), ("Read", "../elsewhere.txt")):
        given = {"file_path": str(project.top / path), "new_string": "TRANSCRIPT"}
        assert project.hook("PostToolUse", tool_name=tool, tool_input=given, tool_response="TRANSCRIPT") == ""
    project.until(lambda: [r["file"] for r in project.json("next", "src/cart.py")["results"]] == ["Makefile"])
    project.write("notes.txt", "x")
    prime = project.hook("SessionStart")
    for wanted in (
        "On `main`",
        "`make test`",
        "`notes.txt`",
        "changed `Makefile`",
        DECISION,
    ):
        assert wanted in prime
    kept = [
        path
        for folder in (project.top / ".git/synaptide", project.data)
        for path in folder.rglob("*")
        if path.is_file()
    ]
    assert not [path for path in kept if b"TRANSCRIPT" in path.read_bytes() or b"elsewhere" in path.read_bytes()]
    status = project.json("status")
    assert status["last_sync"] and status["last_brief"]["cited"] and status["last_error"] is None

    worktree = project.top.with_name("shop-feature")
    project.git("worktree", "add", "-qb", "feature", str(worktree))
    project.until(lambda: project.json("status", cwd=worktree)["last_sync"])
    assert [source["source"] for source in project.json("sources")["sources"]] == ["shop"]
    assert "On `feature`" in project.hook("SessionStart", cwd=worktree)
    project.run("refresh", cwd=worktree)  # It waits for the one in the background.


def test_with_the_service_down_a_hook_goes_on_and_the_prime_comes_later(project):
    project.run("init", "--agent", "claude")
    project.run("stop")
    assert project.hook("PostToolUse", tool_name="Edit", tool_input={"file_path": "src/cart.py"}) == ""
    assert project.hook("SessionStart") == ""
    project.until((project.data / "service.json").exists)
    project.run("stats")
    assert "changed `src/cart.py`" in project.hook("UserPromptSubmit", prompt="hello")
    assert project.hook("PostToolUse", tool_name="Edit", tool_input=["not an object"]) == ""
    assert "AttributeError" in project.json("status")["last_error"]["message"]


def test_a_hook_that_cannot_start_the_service_still_advises_and_notes_why(project):
    project.run("init", "--agent", "claude")
    project.run("stop")
    (project.data / "format.json").write_text('{"applied": [{"version": 99}]}')
    assert "Ask first" in project.hook("SessionStart", turn_id="as Codex sends it")
    assert "newer Synaptide" in project.json("status")["last_error"]["message"]


def test_a_deleted_function_goes_although_graphify_merges_like_docstrings_in_its_file(project):
    alike = "".join(f'def {name}():\n    """Give the rate of tax for this kind of goods."""\n' for name in ("a", "b"))
    project.write("src/billing.py", billing := alike + (project.top / "src/billing.py").read_text())
    project.run("init")
    fact = project.json("remember", "Refunds are negative.", "--link", "src_billing_refund_payment")["id"]
    project.write("src/billing.py", billing.partition("def refund_payment")[0])
    assert project.json("refresh")["problems"] == []
    assert project.json("show", fact)["stale"]


def test_code_that_moves_away_and_back_has_its_edges_again_and_a_models_nodes_stay(project):
    project.write("checks/test_cart.py", "import src.cart\nfrom src.billing import charge_card\n")
    project.run("learn", "--extract")
    graph = json.loads((project.top / "graphify-out/graph.json").read_text())
    idea = {"id": "readme_paying", "label": "Paying", "file_type": "document", "source_file": "README.md"}
    project.write("graphify-out/graph.json", json.dumps(graph | {"nodes": [*graph["nodes"], idea]}))
    query = "MATCH (a:Node {file: 'checks/test_cart.py'})-[e]->(b:Node) WHERE b.file <> '' RETURN b.id ORDER BY b.id"
    before = project.json("recall", query)["rows"]
    for old, new in (("src", "lib"), ("lib", "src")):
        (project.top / old).rename(project.top / new)
        assert project.run("learn", "--extract").returncode == 0
    assert ["shop:src_cart"] in before and project.json("recall", query)["rows"] == before
    assert project.json("show", "readme_paying")["label"] == "Paying"
