import json

from learning.repository import Repository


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
    assert run("publish")["facts"] == 1
    assert (repository.folder / ".synaptide/.gitattributes").read_text() == "team.jsonl merge=union\n"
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
