import json

import pytest

from synaptide.code.snapshots import graphify_status
from synaptide_adapters.extractors import graphify


def test_fresh_then_stale_by_code_then_by_documents(project):
    def study():
        [found] = project.json("status")["studies"]
        return found["state"], found["changed"], found["deleted"], found["needs_llm"], found["estimated_tokens"]

    assert graphify_status.study("shop", project.top)["state"] == "unknown"
    project.run("learn", "--extract")
    project.write("graphify-out/.graphify_python", "/bin/false")
    files = set(project.top.rglob("*"))
    assert study() == ("fresh", [], [], False, 0) and set(project.top.rglob("*")) == files

    project.write("src/cart.py", "def empty_cart():\n    pass\n")
    (project.top / "src/billing.py").unlink()
    assert study() == ("stale", ["src/cart.py"], ["src/billing.py"], False, 0)
    graphify.extract(project.top)
    assert "not synced" in project.json("status")["studies"][0]["reason"]

    project.write("docs/guide.md", "# Guide\n")
    project.write(
        "graphify-out/cost.json", json.dumps({"runs": [{"input_tokens": 900, "output_tokens": 100, "files": 4}]})
    )
    assert study() == ("stale", ["docs/guide.md"], [], True, 250)
    project.run("learn", "--extract")
    assert study()[0] == "fresh"
    project.write("graphify-out/manifest.json", "{ cut")
    assert study()[0] == "unknown"


@pytest.mark.parametrize(("costs", "rate"), [([(0, 178)], None), ([(0, 400), (600, 6)], 100), ([], None)])
def test_runs_that_recorded_no_tokens_are_left_out(tmp_path, costs, rate):
    (tmp_path / "graphify-out").mkdir()
    runs = [{"input_tokens": tokens, "output_tokens": 0, "files": files} for tokens, files in costs]
    (tmp_path / "graphify-out/cost.json").write_text(json.dumps({"runs": runs}))
    assert graphify.tokens_a_file(tmp_path) == rate


def test_extraction_never_imports_the_projects_own_modules(project):
    project.write("ast.py", "raise SystemExit('the project was run')\n")
    graphify.extract(project.top)
    assert graphify.changes(project.top) == ([], [], [])
