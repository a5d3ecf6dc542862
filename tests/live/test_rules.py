"""A rule is broken only by what a change adds, and the check and an agent's hooks agree on that."""

# ruff: noqa: E501

import pytest

from synaptide.briefs.hook_events import before_tool, on_prompt, on_stop, on_tool
from synaptide.facts.confirming import confirm
from synaptide.facts.forgetting import forget
from synaptide.facts.reading import list_facts
from synaptide.facts.retiring import retire
from synaptide.questions.checking import check
from synaptide.rules.trying import remember_and_try
from synaptide.team.importing import import_bundle
from synaptide.team.publishing import publish
from synaptide_schema.api.agents import PlannedUse, Prompt, Stop, ToolUse
from synaptide_schema.api.code import Check
from synaptide_schema.api.facts import FactFilter, Remember, Retire
from synaptide_schema.api.finding import Confirm
from synaptide_schema.api.forgetting import Forget
from synaptide_schema.api.learners import Learner
from synaptide_schema.api.learning import ImportBundle
from synaptide_schema.errors import Invalid, NotAllowed

FILES = {
    "core/tax.py": "def add_tax(net):\n    return net * 1.2\n",
    "core/cart.py": "from web.page import render\n\n\ndef total(lines):\n    print('old habit', lines)\n    return sum(lines)\n",
    "web/page.py": "def render():\n    pass\n",
    "CHANGELOG.md": "# Changes\n",
}
NO_PRINTS = {"paths": ["core/**"], "never_write": [r"\bprint\("]}


@pytest.fixture
def shop(make_repo):
    return make_repo(FILES)


def make_rule(repo, rule, **more):
    return remember_and_try(repo.now(), Remember(text="The user said so.", rule=rule, project="shop", **more))


class Agent:
    def __init__(self, repo, prompt="go on", **more):
        self.repo, self.moment = repo, {"source": "shop", "session": str(repo.top), **more}
        self.prompt(prompt)

    def prompt(self, text):
        on_prompt(self.repo.now(), Prompt(text=text, **self.moment))

    def writes(self, files):
        self.repo.write(files)
        return on_tool(self.repo.now(), ToolUse(written=list(files), edited=True, **self.moment))["text"]

    def edits(self, path, old, new):
        return self.writes({path: (self.repo.top / path).read_text().replace(old, new)})

    def runs(self, line, output=None, **more):
        command = {"line": line, "failed": output is not None, "output": output or "", "top": str(self.repo.top)}
        return on_tool(self.repo.now(), ToolUse(command=command, edited=True, **more, **self.moment))["text"]

    def stops(self):
        return on_stop(self.repo.now(), Stop(**self.moment))["text"]


TAX, CART = FILES["core/tax.py"], FILES["core/cart.py"]
NO_WEB = {"paths": ["core"], "never_import": ["web/**"]}


@pytest.mark.parametrize(
    ("rule", "files", "places"),
    [
        (NO_PRINTS, {"core/tax.py": TAX + "print(1)\n"}, ["core/tax.py:3"]),
        (NO_PRINTS, {"core/new.py": "x = 1\nprint(x)  # why\n"}, ["core/new.py:2"]),
        (NO_PRINTS, {"core/cart.py": CART + "    print('old habit', lines)\n"}, ["core/cart.py:7"]),
        (NO_PRINTS, {"core/tax.py": TAX + "print('synaptide: allow no reason')\n"}, ["core/tax.py:3"]),
        (NO_PRINTS, {"core/tax.py": TAX + "print(1)  # synaptide: allow\n"}, ["core/tax.py:3"]),
        (NO_PRINTS, {"web/page.py": "print(1)\n"}, []),
        (NO_PRINTS, {"core/tax.py": TAX + '# print(1)\ndef f():\n    """Do not\n    print(this)."""\n'}, []),
        (NO_PRINTS, {"core/new.js": "/*\n print(1)\n*/\nlet a = 1; // print(a)\n"}, []),
        (NO_PRINTS, {"core/cart.py": CART.replace("'old habit'", "'an old habit'")}, []),
        (NO_PRINTS, {"core/cart.py": None, "core/basket.py": CART}, []),
        (NO_PRINTS, {"core/cart.py": "", "core/tax.py": TAX + "print('old habit', lines)\n"}, []),
        (NO_WEB, {"core/tax.py": "from web import page\n" + TAX}, ["core/tax.py:1"]),
        (NO_WEB, {"core/cart.py": CART + "render()\n"}, ["core/cart.py:7"]),
        (NO_WEB, {"core/cart.py": "\n" + CART.replace("sum", "max")}, []),
        ({"never_import": ["requests"]}, {"core/tax.py": "import requests_mock\nfrom requests.auth import A\n"}, ["core/tax.py:2"]),
        ({"never_import": ["lodash"]}, {"a.ts": "import { x } from 'lodash/fp';\nimport y from './lodash';\n"}, ["a.ts:1"]),
        ({"never_import": ["github.com/pkg/errors"]}, {"a.go": 'package a\nimport (\n"errors"\n"github.com/pkg/errors"\n)\n'}, ["a.go:4"]),
        ({"never_import": ["java.util.Date"]}, {"A.java": "import java.util.List;\nimport java.util.Date;\n"}, ["A.java:2"]),
        ({"paths": ["./web/"], "never_edit": True}, {"web/page.py": "def render():\n    return 1\n"}, ["web/page.py:2"]),
    ],
)  # fmt: skip
def test_the_check_and_the_hooks_find_the_same_breaches(shop, rule, files, places):
    make_rule(shop, rule)
    agent = Agent(shop)
    told = agent.writes(files)
    assert [f"{each['file']}:{each['line']}" for each in check(shop.now(), Check())["broken"]] == places
    for text in (told, agent.stops()):
        assert ("break these rules" in text) == bool(places) and all(f"`{place}`" in text for place in places)


def test_a_breach_is_told_once_after_the_edit_and_not_at_the_stop_if_it_is_mended(shop):
    make_rule(shop, NO_PRINTS)
    agent = Agent(shop)
    assert "The user said so." in agent.edits("core/tax.py", "    return", "    print(net)\n    return")
    assert agent.edits("core/tax.py", "def ", "\n\ndef ") == ""
    assert "core/tax.py:5" in agent.edits("core/tax.py", "    return", "    print(2)\n    return")
    assert agent.writes({"core/tax.py": TAX}) == agent.stops() == ""


def test_a_worktrees_edits_are_compared_with_its_own_earlier_text(shop):
    make_rule(shop, NO_PRINTS)
    side = shop.worktree()
    side.write({"core/tax.py": TAX + "print('mine')\n"})
    agent = Agent(side)
    assert agent.edits("core/tax.py", "1.2", "1.25") == ""
    assert "core/tax.py:1" in agent.edits("core/tax.py", "def ", "print(0)\ndef ")


def test_what_git_brings_is_no_edit_of_the_agents(shop):
    make_rule(shop, NO_PRINTS)
    agent = Agent(shop)
    shop.write({"core/tax.py": TAX + "print(1)\n"})
    assert agent.runs("git pull", moved=True) == agent.runs("ls") == agent.stops() == ""


def test_an_excused_line_is_shown_to_the_reviewer_alone(shop):
    make_rule(shop, NO_PRINTS)
    agent = Agent(shop)
    assert (
        agent.writes({"core/tax.py": TAX + "print(1)  # synaptide: allow the logger is not up yet\n"})
        == agent.stops()
        == ""
    )
    checked = check(shop.now(), Check())
    assert [each["allowed"] for each in checked["broken"]] == ["the logger is not up yet"]
    assert "the logger is not up yet" in checked["markdown"]


def test_a_companion_is_missed_at_the_stop_unless_an_earlier_turn_changed_it(shop):
    make_rule(shop, {"paths": ["core/**"], "also_change": ["CHANGELOG.md"]})
    agent = Agent(shop)
    shop.edit("core/tax.py", "1.2", "1.25")
    assert agent.runs("python rewrite.py") == ""
    assert "`CHANGELOG.md` must change" in agent.stops()
    agent.prompt("go on")
    agent.edits("CHANGELOG.md", "Changes", "Changes\nTax.")
    assert agent.stops() == ""
    agent.prompt("go on")
    agent.edits("core/tax.py", "1.25", "1.3")
    assert agent.stops() == "" and check(shop.now(), Check())["broken"] == []


@pytest.mark.parametrize(
    ("line", "is_refused"),
    [
        *((line, True) for line in (
            "pip install rich", "cd web && pip3 -q install rich", "bash -lc 'ls; pip install rich'", "X=1 sudo -u root .venv/bin/pip install a",
            "python3.12 -m pip install rich", "echo $(pip install rich)", "for x in a; do timeout 5 pip install $x; done", "uv run pip install a",
            "git push origin main --force", "git -C web push --force", "rm -fr build", "sed -i s/a/b/ web/page.py", "cd web; echo x >> page.py",
        )),
        *((line, False) for line in (
            "pip list", "uv pip install rich", "git commit -m 'Drop pip install'", "echo pip install", "cat <<EOF\npip install a\nEOF", "# pip install a",
            "git push", "git push --force-with-lease", "git commit -m push --force", "rm -r build", "sed s/a/b/ web/page.py", "cp web/page.py /elsewhere",
        )),
    ],
)  # fmt: skip
def test_a_forbidden_command_is_refused_wherever_it_stands(brain, line, is_refused):
    rule = {"paths": ["web/**"], "never_edit": True, "never_run": ["pip install", "git push --force", "rm -rf"]}
    remember_and_try(brain, Remember(text="The user said so.", rule=rule, project="shop"))
    told = before_tool(brain, PlannedUse(source="shop", session="1", command={"line": line, "top": "/home/a/shop"}))
    assert ("The user said so." in told["text"]) == is_refused


def test_a_rule_binds_in_its_project_while_its_fact_holds(shop):
    id = make_rule(shop, {"paths": ["web/**"], "never_edit": True})["id"]

    def is_refused(path, source="shop"):
        return bool(before_tool(shop.brain, PlannedUse(source=source, session="1", written=[path]))["text"])

    assert [is_refused("web/new.py"), is_refused("core/tax.py"), is_refused("web/new.py", "other")] == [
        True,
        False,
        False,
    ]
    retire(shop.now(), Retire(ref=id))
    assert not is_refused("web/new.py")


def test_the_reply_says_how_the_rule_fits_todays_code(shop):
    assert make_rule(shop, NO_PRINTS)["rule"] == {"files": 2, "matches": 1, "examples": ["core/cart.py:5"]}
    assert make_rule(shop, NO_WEB)["rule"]["examples"] == ["core/cart.py:1"]
    assert "match no file" in make_rule(shop, NO_PRINTS | {"paths": ["kore/**"]})["warnings"][0]


@pytest.mark.parametrize(
    ("pattern", "cause"), [("print(", "backslash"), ("(?<!x)y", "Lookaround"), ("a*", "empty line")]
)
def test_a_pattern_that_cannot_work_is_refused_with_the_cause(shop, pattern, cause):
    with pytest.raises(Invalid, match=cause):
        make_rule(shop, {"never_write": [pattern]})
    assert list_facts(shop.now(), FactFilter())["total"] == 0


def test_an_agent_cannot_end_a_rule(shop):
    id = make_rule(shop, NO_PRINTS, topic="logging")["id"]
    for ending in (
        lambda: retire(shop.now(), Retire(ref=id, spares_rules=True)),
        lambda: forget(shop.now(), Forget(ref=id, spares_rules=True)),
        lambda: make_rule(shop, None, supersedes=[id], spares_rules=True),
        lambda: make_rule(shop, None, topic="logging", spares_rules=True),
    ):
        with pytest.raises(NotAllowed, match="only the user"):
            ending()
    assert make_rule(shop, NO_WEB, spares_rules=True)["created"]


def test_a_rule_whose_paths_have_all_gone_is_stale_until_it_is_confirmed(shop):
    id = make_rule(shop, {"paths": ["web/**"], "never_write": ["print"]})["id"]
    make_rule(shop, {"paths": ["dist/**"], "never_edit": True})
    shop.write({"web/page.py": None})
    assert [(fact["id"], fact["stale"]) for fact in check(shop.now(), Check())["facts"]] == [(id, True)]
    confirm(shop.now(), Confirm(ref=id))
    assert list_facts(shop.now(), FactFilter(stale=True))["total"] == 0


def test_a_rule_travels_in_the_bundle_and_an_edit_in_review_arrives(shop):
    make_rule(shop, NO_PRINTS)
    text = publish(shop.now(), "shop", Learner())["text"]
    for source, bundle, count in (
        ("shop", text, 0),
        ("theirs", text, 1),
        ("theirs", text.replace("core/**", "lib/**"), 1),
    ):
        assert import_bundle(shop.now(), source, ImportBundle(text=bundle))["facts"] == count
    [fact] = list_facts(shop.now(), FactFilter(project="theirs", rules=True))["facts"]
    assert fact["rule"] == NO_PRINTS | {"paths": ["lib/**"]}
