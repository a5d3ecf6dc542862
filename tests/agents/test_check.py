"""The check of a change, through the real command."""

import json

import pytest

from synaptide import Client, Project


def commit_changes_to(project, subject, *paths):
    for path in paths:
        file = project.top / path
        project.write(path, (file.read_text() if file.exists() else "") + f"# {subject}\n")
    project.commit(subject)


@pytest.fixture
def tax_history(project):
    """Of five commits to tax.py, three also change rates.py and one also changes other.py."""
    commit_changes_to(project, "Add the tax", "tax.py", "rates.py")
    commit_changes_to(project, "Raise the tax", "tax.py", "rates.py")
    commit_changes_to(project, "Lower the tax", "tax.py", "rates.py")
    commit_changes_to(project, "Round the tax", "tax.py", "other.py")
    commit_changes_to(project, "...", "tax.py")  # A subject without words makes no cue.
    project.run("init", "--agent", "claude")


def test_companions_have_the_counts_that_git_has_whatever_agents_read(project, tax_history):
    for session in "abcdef":
        for path in ("tax.py", "other.py"):
            read = {"tool_name": "Read", "tool_input": {"file_path": str(project.top / path)}}
            project.hook("PostToolUse", session_id=session, **read)
    assert "other.py" in project.run("synapses", "tax.py").stdout
    project.write("tax.py", "RATE = 1.2\n")

    with_tax, with_rates = (set(project.git("log", "--format=%H", "--", p).split()) for p in ("tax.py", "rates.py"))
    reply = project.json("check")
    assert reply["companions"] == [
        {"file": "rates.py", "of": "tax.py", "together": len(with_tax & with_rates), "commits": len(with_tax)}
    ]
    assert "`rates.py`, in 3 of 5 learned commits to `tax.py`" in reply["markdown"]
    project.write("rates.py", "LOW = 1.1\n")
    assert project.json("check")["companions"] == []


def test_commits_that_are_too_large_to_count_are_owned_up_to(project, tax_history):
    commit_changes_to(project, "Reformat", "tax.py", *(f"notes/{number}.txt" for number in range(40)))
    project.run("refresh")
    report = project.run("check", "tax.py").stdout
    assert "in 3 of 5 learned commits" in report and "Commits of more than 30 files are not learned" in report


def test_no_share_is_claimed_for_companions_that_only_a_bundle_knows(project, tax_history, service):
    with Client(data=project.data) as client:
        client.observe([{"refs": ["tax.py", "rates.py"]}] * 3, source="shop")
    project.run("publish")
    project.commit("Publish")
    shallow = project.top.with_name("shallow")
    project.git("clone", "-q", "--depth=1", project.top.as_uri(), str(shallow))
    project.run("init", "--url", service.url, "--source", "shop", "--agent", "none", cwd=shallow)
    reply = project.json("check", "tax.py", "--url", service.url, cwd=shallow)
    assert reply["companions"] == [{"file": "rates.py", "of": "tax.py", "together": 6, "commits": None}]
    assert "`rates.py`, used 6 times together with `tax.py`" in reply["markdown"]


def test_strict_fails_only_once_a_facts_code_is_gone(project):
    project.run("init", "--agent", "none")
    project.run("remember", "Refunds need a nod.", "--link", "refund_payment")
    billing = (project.top / "src/billing.py").read_text()
    project.write("src/billing.py", billing.replace("-amount", "0 - amount"))
    edited = project.run("check", "--strict")
    assert edited.returncode == 0 and "Refunds need a nod." in edited.stdout

    (project.top / "src/billing.py").unlink()
    assert [project.run("check", *flags).returncode for flags in ([], ["--strict"])] == [0, 1]
    reply = project.json("check")
    assert [(fact["stale"], fact["about"]) for fact in reply["facts"]] == [(True, ["src/billing.py"])]
    with Project(project.top, data=project.data) as same:
        assert same.check() == same.client.check(source="shop") == reply


JAVA = """class Till {
    int total()
    {
        return round(1);
    }

    int round(int cents)
    {
        return cents;
    }
}
"""


@pytest.mark.parametrize(
    ("old", "new", "is_stale"),
    [
        ("    int round(int cents)\n    {\n        return cents;\n    }\n", "", True),
        ("int round(int cents)", "long round(long cents)", False),
        ("return round(1);", "return 1;", False),
    ],
    ids=["its definition is removed", "its signature is edited", "a call of it is removed"],
)
def test_a_diff_tells_what_is_gone_from_a_snapshot(project, service, old, new, is_stale):
    project.write("Till.java", JAVA)
    project.commit("Add the till")
    node = {
        "id": "round",
        "label": ".round()",
        "file_type": "code",
        "source_file": "Till.java",
        "source_location": "L7",
    }
    service.client.sync("shop", {"nodes": [node], "links": []})
    service.client.remember("Round half up.", links=["shop:round"], project="shop")
    project.write("Till.java", JAVA.replace(old, new))
    done = project.run("check", "--strict", "--json", "--url", service.url, "--source", "shop")
    assert [fact["stale"] for fact in json.loads(done.stdout)["facts"]] == [is_stale]
    assert done.returncode == int(is_stale)
