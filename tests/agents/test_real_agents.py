"""The real agents, each with an empty home and a clean environment, against a scripted model: `make test-agents`."""

import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest

from scripted_model import Call, ScriptedModel
from service import PROGRAM, wait_until
from synaptide.local.install.agents import hook_entries

TOP = Path(__file__).parents[2]
ON_THE_FILE = "The bank bills each attempt, so the amount goes through unchanged."
IN_THE_PRIME = "Releases are cut on Tuesdays."
LESSON = "Gift cards expire after two years."
SUMMARY = "I doubled what is taken."
EDIT = "sed -i 's/return amount/return 2 * amount/' src/billing.py"


class Agent:
    """A subclass says how the program is started, and what its tools are called."""

    def __init__(self, project, model):
        self.project, self.model, self.home = project, model, project.top.with_name("home")
        self.file = str(project.top / "src/billing.py")
        programs = Path(os.environ.get("AGENTS_HOME", ""), "node_modules/.bin").absolute()
        if not (programs / self.name).exists():
            pytest.skip(f"{self.name} is not set up: run `make test-agents`")
        self.home.mkdir()
        self.path = os.pathsep.join(map(str, [programs, Path(shutil.which("node")).parent, os.defpath]))

    def write(self, path, text):
        (self.home / path).parent.mkdir(parents=True, exist_ok=True)
        (self.home / path).write_text(text)

    def converse(self, prompt, *steps, flags=()):
        """Gives all that the model was sent before each of its steps."""
        self.model.steps, self.model.received = list(steps), []
        words, settings = self.start()
        environment = {"HOME": str(self.home), "PATH": self.path, "SYNAPTIDE_MODEL": "none", **settings}
        self.run([*flags, *words, prompt], cwd=self.project.top, env=environment, text=True)
        return self.model.received

    def run(self, words, **options):
        done = subprocess.run([self.name, *words], input="", capture_output=True, timeout=180, **options)
        assert done.returncode == 0, done.stdout + done.stderr


class Claude(Agent):
    name = "claude"

    def start(self):
        self.write(".claude.json", json.dumps({"projects": {str(self.project.top): {"hasTrustDialogAccepted": True}}}))
        settings = {"ANTHROPIC_BASE_URL": self.model.url, "ANTHROPIC_API_KEY": "none"}
        words = ["--allowedTools", "Bash", "--permission-mode", "acceptEdits", "-p"]
        return words, settings | {"CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1"}

    def read(self):
        return Call("Read", {"file_path": self.file})

    def shell(self, command):
        return Call("Bash", {"command": command})

    def ours(self, tool, **arguments):
        return Call(f"mcp__synaptide__{tool}", arguments)


class Codex(Agent):
    name = "codex"

    def start(self):
        config = f"""model = "scripted"
            model_provider = "scripted"
            check_for_update_on_startup = false
            analytics.enabled = false
            features.plugins = false
            model_providers.scripted = {{ name = "Scripted", base_url = "{self.model.url}/v1" }}
            projects."{self.project.top}".trust_level = "trusted"
            """
        self.write(".codex/config.toml", config)
        return ["exec", "--sandbox", "danger-full-access", "--dangerously-bypass-hook-trust"], {}

    def read(self):
        return self.shell("sed -n 1,40p src/billing.py")

    def shell(self, command):
        return Call("exec_command", {"cmd": command})

    def ours(self, tool, **arguments):
        return Call(tool, arguments, "mcp__synaptide")


class Copilot(Agent):
    name = "copilot"

    def start(self):
        provider = {"BASE_URL": self.model.url, "TYPE": "anthropic", "API_KEY": "none"}
        settings = {f"COPILOT_PROVIDER_{name}": value for name, value in provider.items()}
        settings |= {"COPILOT_OFFLINE": "true", "COPILOT_ALLOW_ALL": "true", "COPILOT_MODEL": "claude-sonnet-4.5"}
        return ["-p"], settings

    def read(self):
        return Call("view", {"path": self.file})

    def shell(self, command):
        return Call("bash", {"command": command, "description": "Run it"})

    def ours(self, tool, **arguments):
        return Call(f"synaptide-{tool}", arguments)


class Gemini(Agent):
    name = "gemini"

    def start(self):
        settings = {"security": {"auth": {"selectedType": "gemini-api-key"}}}
        self.write(".gemini/settings.json", json.dumps(settings | {"privacy": {"usageStatisticsEnabled": False}}))
        self.write(".gemini/trustedFolders.json", json.dumps({str(self.project.top): "TRUST_FOLDER"}))
        words = ["--yolo", "--model", "gemini-2.5-pro", "-p"]
        return words, {"GOOGLE_GEMINI_BASE_URL": self.model.url, "GEMINI_API_KEY": "none"}

    def read(self):
        return Call("read_file", {"file_path": "src/billing.py"})

    def shell(self, command):
        return Call("run_shell_command", {"command": command})

    def ours(self, tool, **arguments):
        return Call(f"mcp_synaptide_{tool}", arguments)


class OpenCode(Agent):
    name = "opencode"

    def start(self):
        options = {"baseURL": f"{self.model.url}/v1", "apiKey": "none"}
        provider = {"npm": "@ai-sdk/anthropic", "options": options, "models": {"m": {}}}
        self.write(".config/opencode/opencode.json", json.dumps({"provider": {"scripted": provider}}))
        offline = {f"OPENCODE_DISABLE_{name}": "1" for name in ("AUTOUPDATE", "MODELS_FETCH", "DEFAULT_PLUGINS")}
        return ["run", "--model", "scripted/m"], offline | {"npm_config_offline": "true"}

    def run(self, words, **options):
        """Against its server, as in its terminal interface. `opencode run` alone ends before it can be asked."""
        with subprocess.Popen([self.name, "serve"], stdout=subprocess.PIPE, **options) as server:
            try:
                url = next(line.split()[-1] for line in server.stdout if "listening on" in line)
                super().run([*words, "--attach", url], **options)
                wait_until(lambda: not self.model.steps, seconds=60)
            finally:
                server.terminate()

    def read(self):
        return Call("read", {"filePath": self.file})

    def shell(self, command):
        return Call("bash", {"command": command, "description": "Run it"})

    def ours(self, tool, **arguments):
        return Call(f"synaptide_{tool}", arguments)


@pytest.fixture
def model():
    with ScriptedModel() as server:
        yield server
        server.shutdown()


def prepare(project, agent):
    assert project.run("init", "--agent", agent, "--journal").returncode == 0
    project.run("remember", IN_THE_PRIME, "--kind", "decision")
    return project.json("remember", ON_THE_FILE, "--link", "charge_card")["id"]


@pytest.mark.parametrize("kind", [Claude, Codex, Copilot, Gemini, OpenCode], ids=lambda kind: kind.name)
def test_an_agent_is_primed_warned_heard_asked_and_reminded(kind, project, model):
    agent = kind(project, model)
    fact = prepare(project, agent.name)
    opening, after_reading, after_remembering, *later = agent.converse(
        "Double the takings of this shop",
        agent.read(),
        agent.ours("remember", text=LESSON),
        agent.shell("python3 -m nosuch_runner tests --quick"),
        agent.shell("true nosuch_runner tests --quick"),
        agent.shell(EDIT),
        SUMMARY,
        agent.ours("confirm", ref=fact),
        "It still holds.",
    )
    assert IN_THE_PRIME in opening and opening.count("Ask first") == 1 and "# Known about" not in opening
    assert ON_THE_FILE in after_reading.partition("# Known about")[2]
    assert next(f["id"] for f in project.json("facts")["facts"] if f["text"] == LESSON) in after_remembering
    assert ["You are asked only once" in each for each in later] == [False] * 3 + [True] * 2
    assert "+    return 2 * amount" in later[3] and not project.json("show", fact)["changed"]

    [reminded] = agent.converse("What did we try last time?")
    assert "Double the takings" in reminded and SUMMARY in reminded and "`src/billing.py::charge_card`" in reminded
    assert "Worked: true nosuch_runner" in reminded
    assert project.json("status")["last_error"] is None


@pytest.mark.parametrize("kind", [Claude, Codex, Copilot, Gemini, OpenCode], ids=lambda kind: kind.name)
def test_an_agent_is_refused_told_of_a_breach_given_a_remedy_and_asked_at_the_stop(kind, project, model):
    agent = kind(project, model)
    assert project.run("init", "--agent", agent.name).returncode == 0
    project.run("remember", "Markers are made by the release job.", "--never-run", "touch")
    project.run("remember", "The bank must get the amount unscaled.", "--never-write", r"\d \* amount")
    project.run("remember", "On 'No module named nosuch_runner', install the dev extra.", "--kind", "bugfix")
    opening, refused, failed, edited, stopped = agent.converse(
        "Go on",
        agent.shell("touch marker"),
        agent.shell("python3 -m nosuch_runner"),
        agent.shell(EDIT),
        SUMMARY,
        "I leave it.",
    )
    assert "forbids running" in refused and "forbids" not in opening and not (project.top / "marker").exists()
    assert "install the dev extra" in failed.partition("This error is known")[2]
    assert "src/billing.py:" in edited.partition("break these rules")[2] and "before you finish" not in edited
    assert "unscaled" in stopped.partition("before you finish")[2]
    status = project.json("status")
    assert status["caught"] == {"commands and edits refused": 1, "remedies recalled": 1, "rules broken": 1}
    assert status["tokens"] > 0 and status["last_error"] is None


def test_claude_codes_plugin_works_without_any_settings_and_reaches_subagents(project, model):
    agent = Claude(project, model)
    agent.path += f"{os.pathsep}{Path(PROGRAM).parent}"
    prepare(project, "none")
    task = {"description": "Look", "prompt": "Look at billing", "subagent_type": "general-purpose"}
    opening, answered, subagents_opening, subagent_has_read, *_ = agent.converse(
        "Go on",
        Call("mcp__plugin_synaptide_synaptide__symbol", {"ref": "refund_payment"}),
        Call("Agent", task | {"run_in_background": False}),
        agent.read(),
        flags=["--plugin-dir", str(TOP / "plugin"), "--allowedTools", "mcp__plugin_synaptide_synaptide"],
    )
    assert opening.count(IN_THE_PRIME) == 1 and "return -amount" in answered
    assert IN_THE_PRIME in subagents_opening and "Go on" not in subagents_opening
    assert ON_THE_FILE in subagent_has_read.partition("# Known about")[2]


def test_copilot_is_told_once_beside_claude_codes_hooks_and_so_are_its_subagents(project, model):
    agent = Copilot(project, model)
    prepare(project, "claude")
    project.run("init", "--agent", "copilot", "--agent", "vscode")
    task = {"agent_type": "explore", "name": "look", "description": "Look", "prompt": "Look at the billing module"}
    opening, subagents_opening, subagent_has_read, *_ = agent.converse(
        "Explain the takings of this shop", Call("task", task), agent.read(), "I have looked.", SUMMARY
    )
    assert opening.count(IN_THE_PRIME) == subagents_opening.count(IN_THE_PRIME) == 1
    assert ON_THE_FILE in subagent_has_read.partition("# Known about")[2]
    tasks = project.json("journal")["tasks"]
    assert [(task["asked"], task["summary"]) for task in tasks] == [("Explain the takings of this shop", SUMMARY)]


def test_the_plugin_has_the_hooks_that_init_writes():
    hooks = json.loads((TOP / "plugin/hooks/hooks.json").read_text())["hooks"]
    assert hooks == {event: [entry] for event, entry in hook_entries("claude", "synaptide hook --plugin").items()}
