import json
import os
import subprocess

import anyio
import pytest
from mcp import Client, StdioServerParameters

from service import run_command, wait_until

BILLING = '''def charge_card(amount):
    """Take the money from the customer's card."""
    return amount


def refund_payment(amount):
    return -amount
'''


class Project:
    """A real git repository, with a brain of its own whose service the commands start."""

    def __init__(self, folder):
        self.top, self.data = folder / "shop", folder / "data"
        self.write("src/billing.py", BILLING)
        self.write("src/cart.py", "from src.billing import charge_card\n\n\ndef check_out():\n    charge_card(1)\n")
        self.write("README.md", "# Shop\n\n## Paying\n```\n# no heading\n```\n")
        self.write("Makefile", "test:\n\ttrue\n")
        self.git("init", "-qb", "main")
        self.commit("Charge the card at checkout")

    def write(self, path, text):
        (self.top / path).parent.mkdir(parents=True, exist_ok=True)
        (self.top / path).write_bytes(text.encode())

    def git(self, *arguments, cwd=None):
        who = ["-c", "user.name=Test", "-c", "user.email=test@example.com"]
        return subprocess.check_output(["git", *who, *arguments], cwd=cwd or self.top, text=True)

    def commit(self, subject, cwd=None):
        self.git("add", "-A", cwd=cwd)
        self.git("commit", "-qm", subject, cwd=cwd)

    def run(self, *arguments, cwd=None):
        return run_command(*arguments, cwd=cwd or self.top, data=self.data)

    def json(self, *arguments, cwd=None):
        return json.loads(self.run(*arguments, "--json", cwd=cwd).stdout)

    def hook(self, event, cwd=None, **fields):
        """Runs the command that init installed, as Claude Code does. Gives the context that it adds."""
        settings = json.loads((self.top / ".claude/settings.local.json").read_text())
        command = settings["hooks"][event][-1]["hooks"][0]["command"].removesuffix(" || true")
        said = json.dumps({"session_id": "one", "cwd": str(cwd or self.top), "hook_event_name": event, **fields})
        done = subprocess.run(command, shell=True, input=said, capture_output=True, text=True, env=os.environ)
        assert (done.returncode, done.stderr) == (0, "")
        return done.stdout and json.loads(done.stdout)["hookSpecificOutput"]["additionalContext"]

    def tools(self, *calls):
        """Calls tools of the server as .mcp.json starts it, with none of the test's environment. Gives their texts."""
        server = json.loads((self.top / ".mcp.json").read_text())["mcpServers"]["synaptide"]

        async def session():
            async with Client(StdioServerParameters(**server, cwd=self.top)) as client:
                return [(await client.call_tool(name, arguments)).content[0].text for name, arguments in calls]

        return anyio.run(session)

    def until(self, condition):
        """Waits for work in the background."""
        wait_until(condition, explain=lambda: self.run("status").stdout)


@pytest.fixture
def project(tmp_path):
    yield (made := Project(tmp_path))
    made.run("stop")
