"""Replays real commits as an agent's turns, and prints all that the hooks say, for somebody to read and judge.

    python benchmarks/replay.py REPOSITORY [CLAIMS] [--commits 100]

It works on a clone, with a brain of its own that knows only the earlier history. Each commit is one conversation: its
title is the prompt, its files are edited one by one, and the agent stops. CLAIMS is the repository's file in `claims/`.
Its facts are remembered first, where their code is there already. A fact that the agent is asked about is confirmed.
"""

import argparse
import json
import os
import re
import subprocess
import sys
import tempfile
from contextlib import suppress
from pathlib import Path

from synaptide import Client
from synaptide_schema.errors import SynaptideError

PROGRAM = str(Path(sys.executable).with_name("synaptide"))
MOST_FILES = 30


def run(*command, said=None, check=True):
    return subprocess.run(command, input=said, capture_output=True, text=True, check=check).stdout


def hook(session, event, **fields):
    reply = run(PROGRAM, "hook", said=json.dumps({"hook_event_name": event, "session_id": session, **fields}))
    text = json.loads(reply)["hookSpecificOutput"]["additionalContext"] if reply else ""
    if text:
        print(f"--- {event}\n{text}", flush=True)
    return text


def replay(commit, client):
    subject, *body = filter(None, run("git", "log", "-1", "--format=%B", commit).splitlines())
    subject = body[0] if body and subject.startswith("Merge pull request") else subject
    paths = run("git", "diff", "--name-only", "--no-renames", "-z", "HEAD", commit).split("\0")[:-1]
    print(f"=== {commit[:8]} {subject} ({', '.join(paths[:6])})", flush=True)
    hook(commit, "UserPromptSubmit", prompt=subject)
    for path in paths[:MOST_FILES]:
        run("git", "restore", "--source", commit, "--staged", "--worktree", "--", path)
        hook(commit, "PostToolUse", tool_name="Edit", tool_input={"file_path": str(Path(path).resolve())})
    if len(paths) > MOST_FILES:
        run("git", "restore", "--source", commit, "--staged", "--worktree", ".")
        hook(commit, "PostToolUse", tool_name="Bash", tool_input={"command": "./rewrite-the-rest"})
    for fact in set(re.findall(r"`(remember:[^`]+)`", hook(commit, "Stop"))):
        client.confirm(fact)
    run("git", "-c", "core.hooksPath=/dev/null", "reset", "--quiet", "--hard", commit)
    run(PROGRAM, "refresh")


def remember(claims, client):
    for line in claims.read_text().splitlines()[1:]:
        claim = json.loads(line)
        with suppress(SynaptideError):
            client.remember(claim["text"], links=[claim["link"]])
    print(client.facts()["total"], "facts")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repository", type=Path)
    parser.add_argument("claims", nargs="?", type=lambda path: Path(path).resolve())
    parser.add_argument("--commits", type=int, default=100)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["SYNAPTIDE_DATA"] = f"{scratch}/brain"
        run("git", "clone", "--quiet", options.repository, f"{scratch}/project")
        os.chdir(f"{scratch}/project")
        first, *commits = run(
            "git", "rev-list", "--first-parent", "--reverse", f"-{options.commits + 1}", "HEAD"
        ).split()
        run("git", "checkout", "--quiet", "-B", "replay", first)
        try:
            run(PROGRAM, "init", "--no-instructions", "--agent", "claude")
            with Client() as client:
                if options.claims:
                    remember(options.claims, client)
                for commit in commits:
                    replay(commit, client)
            print(run(PROGRAM, "status"))
        finally:
            run(PROGRAM, "stop", check=False)
            os.chdir(Path(scratch).parent)


if __name__ == "__main__":
    main()
