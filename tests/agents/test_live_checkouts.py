"""Live code through the real commands and stdio MCP, in each kind of checkout."""

import shutil

from service import run_command


def test_each_question_about_code_is_a_tool_and_a_command(project):
    project.run("init", "--agent", "claude")
    project.write("src/billing.py", (project.top / "src/billing.py").read_text().replace("return amount", "return 7"))
    symbol, outline, check = project.tools(("symbol", {"ref": "charge_card"}), ("outline", {}), ("check", {}))
    assert "return 7" in symbol and "check_out" in symbol and "refund_payment" in outline and "check_out" in check
    assert [project.run(*words).stdout.strip() for words in (["symbol", "charge_card"], ["outline"], ["check"])] == [
        text.strip() for text in (symbol, outline, check)
    ]


def test_unfinished_work_reaches_no_teammate_and_is_not_stored(project, service):
    theirs = project.top.with_name("theirs")
    project.git("clone", "-q", str(project.top), str(theirs))
    for top in (project.top, theirs):
        assert project.run("init", "--url", service.url, "--source", "shop", cwd=top).returncode == 0
    (theirs / "src/gifts.py").write_text("def wrap_gift():\n    return 'golden ribbon'\n")

    def ask(top, *words):
        return project.run(*words, "--url", service.url, cwd=top).stdout

    assert "golden ribbon" in ask(theirs, "symbol", "wrap_gift")
    assert "wrap_gift" not in ask(project.top, "search", "wrap gift")
    ask(theirs, "remember", "Wrapping is free of charge.", "--link", "wrap_gift")
    assert "stale" not in ask(theirs, "ask", "is wrapping free?") and "stale" in ask(project.top, "ask", "wrapping")
    project.commit("Wrap gifts", cwd=theirs)
    ask(theirs, "refresh")
    assert b"golden ribbon" not in b"".join(path.read_bytes() for path in service.data.rglob("*") if path.is_file())
    assert "wrap_gift" not in ask(project.top, "search", "wrap gift")

    project.git("-c", "core.hooksPath=none", "pull", "-q", str(theirs), "main")
    ask(project.top, "refresh")
    assert service.client.symbol("wrap_gift", source="shop")["facts"][0]["stale"] is False


def test_a_folder_without_git_is_followed(project, monkeypatch, tmp_path):
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path / "state"))
    shutil.rmtree(project.top / ".git")
    assert project.json("init", "--agent", "claude")["problems"] == []
    project.write("src/gifts.py", "def wrap_gift():\n    return 'ribbon'\n")
    assert "ribbon" in run_command("symbol", "wrap_gift", cwd=project.top / "src", data=project.data).stdout


def test_a_subfolder_of_a_monorepo_is_a_project_by_itself(project):
    project.write("site/page.py", "def render_page():\n    pass\n")
    assert project.json("init", "--here", "--agent", "claude", cwd=project.top / "src")["problems"] == []
    outline = project.run("outline", cwd=project.top / "src").stdout
    assert "`billing.py`" in outline and "render_page" not in outline


def test_a_fresh_sparse_clone_takes_a_bundle_about_files_that_it_keeps_out(project):
    project.run("refresh")
    project.run("remember", "Cards are charged at once.", "--link", "src/billing.py")
    project.run("remember", "Refunds take a week.", "--link", "refund_payment")
    project.run("publish")
    project.commit("Publish")
    project.run("stop")
    original, project.top = project.top, project.top.parent / "theirs" / "shop"
    shutil.rmtree(project.data)
    project.git("clone", "-q", "--sparse", str(original), str(project.top), cwd=original)
    project.git("sparse-checkout", "set", ".synaptide")

    def marks():
        project.run("refresh")
        facts = sorted(project.json("facts")["facts"], key=lambda fact: fact["text"])
        return [(fact["stale"], fact["changed"]) for fact in facts]

    assert marks() == [(False, False), (False, False)]
    assert project.run("check", "--diff", "HEAD", "--strict").returncode == 0
    project.git("sparse-checkout", "disable")
    assert marks() == [(False, False), (False, False)]
    project.git("rm", "-q", "src/billing.py")
    assert marks() == [(True, False), (True, False)]
