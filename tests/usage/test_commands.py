import json

from service import chain
from usage.repository import Repository


def test_a_history_is_learned_once_and_shared_with_a_teammate(make_service, tmp_path):
    service, repository = make_service(model="none"), Repository(tmp_path / "shop")

    def run(*arguments, service=service):
        done = service.run(*arguments, "--json", cwd=repository.folder)
        assert done.returncode == 0, done.stderr
        return json.loads(done.stdout)

    repository.commit("Round the tax", "cart.py", "tax.py")
    repository.commit("Round it again", "cart.py", "tax.py")
    repository.commit("Reformat", "cart.py", *(f"vendor/{number}.py" for number in range(40)))
    assert run("learn", "--git") == {"learned": 2, "known": 0, "sweeping": 1}

    repository.git("switch", "--create", "vat")
    repository.commit("Explain", "docs/vat.md")
    run("observe", "cart.py", "docs/vat.md")
    assert {info["namespace"] for info in service.get("namespaces")["namespaces"]} == {"personal", "branch:vat"}
    repository.git("mv", "tax.py", "vat.py")
    repository.commit("Call it VAT", "cart.py")
    repository.git("switch", "main")
    repository.git("reset", "--hard", "vat")
    assert run("learn", "--git")["learned"] == 2
    found = run("synapses", "cart.py")["synapses"]
    assert {(s["ends"][1]["file"], s["namespace"], s["count"]) for s in found} == {
        ("vat.py", "personal", 2),
        ("docs/vat.md", "personal", 1),
    }

    service.client.remember("VAT is rounded per line.", project="shop", links=["vat.py"], key="vat")
    written = run("publish")
    assert (written["facts"], written["synapses"]) == (1, 0)  # A teammate learns from the same commits.
    for _ in range(2):
        run("observe", "cart.py", "vat.py")
    assert run("publish")["synapses"] == 1
    files = {path.name: path.read_text().splitlines() for path in (repository.folder / ".synaptide").iterdir()}
    assert files.pop(".gitattributes") == ["team.jsonl merge=union", "synapses.jsonl merge=union"]
    types = {name: [json.loads(line)["type"] for line in lines[1:]] for name, lines in files.items()}
    assert types == {"team.jsonl": ["fact"], "synapses.jsonl": ["synapse"]}
    teammate = make_service(model="none")
    teammate.client.remember("Prices are in cents.", project="shop")
    assert run("publish", service=teammate)["facts"] == 2
    assert [result["id"] for result in run("activate", "cart.py", service=teammate)["results"]] == [
        "file:shop/vat.py",
        "remember:vat",
    ]
    assert [run("import")["facts"] for _ in range(2)] == [1, 0]

    repository.git("rm", "vat.py")
    repository.commit("Drop VAT")
    run("learn", "--git")
    assert service.node("remember:vat")["stale"]
    assert run("publish", service=teammate)["synapses"] == 0


def test_facts_about_files_outside_the_graph_follow_a_branch_and_come_back(make_service, tmp_path):
    service, repository = make_service(model="none"), Repository(tmp_path / "shop")
    service.client.sync("shop", chain("a"))

    def after(*command):
        repository.git(*command)
        assert service.run("learn", "--git", cwd=repository.folder).returncode == 0
        return [(service.linked(f"remember:{key}"), service.node(f"remember:{key}")["stale"]) for key in ("a", "b")]

    repository.commit("First", "tox.ini", "README.rst")
    service.run("learn", "--git", cwd=repository.folder)
    for key, path in (("a", "tox.ini"), ("b", "README.rst")):
        service.client.remember(f"About {path}.", key=key, project="shop", links=[path])
    repository.git("switch", "--create", "tidy")
    repository.git("rm", "tox.ini")
    repository.git("mv", "README.rst", "README.txt")
    on_branch = [(set(), True), ({"file:shop/README.txt"}, False)]
    assert after("commit", "--message", "Tidy") == on_branch
    checked = service.run("check", "--diff", "main", "--strict", cwd=repository.folder)
    assert checked.returncode == 1 and "About tox.ini." in checked.stdout

    service.run("publish", tmp_path / "bundle.jsonl", cwd=repository.folder)
    teammate = make_service(model="none")
    teammate.run("import", tmp_path / "bundle.jsonl", cwd=repository.folder)
    assert teammate.node("remember:a")["missing"] == ["file:shop/tox.ini"]

    for _ in range(2):
        assert after("switch", "main") == [({"file:shop/tox.ini"}, False), ({"file:shop/README.rst"}, False)]
        assert after("switch", "tidy") == on_branch
    service.client.forget("file:shop/README.txt", permanent=True)
    assert after("switch", "main")[1] == (set(), True)


def test_publish_keeps_a_teammates_fact_whose_key_another_project_has(make_service, tmp_path):
    alice, bob, repository = make_service(model="none"), make_service(model="none"), Repository(tmp_path / "shop")
    bundle = repository.folder / ".synaptide/team.jsonl"
    alice.client.remember("Deploy on Mondays.", key="deploy", project="shop")
    alice.run("publish", cwd=repository.folder)
    hers = bundle.read_text()
    refused = alice.run("publish", "--source", "store", cwd=repository.folder)
    assert refused.returncode == 1 and "the source 'store'" in refused.stderr and bundle.read_text() == hers

    bob.client.remember("Deploy by hand.", key="deploy", project="other")
    bob.client.remember("Prices are in cents.", project="shop")
    assert bob.run("publish", cwd=repository.folder).returncode == 0
    assert set(hers.splitlines()) < set(bundle.read_text().splitlines()) and "in cents" in bundle.read_text()
    assert "by hand" not in bundle.read_text()
