"""How long hooks and stdio MCP keep an agent waiting, against the least that any Python program could.

    python benchmarks/agent_speed.py REPOSITORY

It works on a clone, with a brain of its own.
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

from synaptide import Client
from synaptide_adapters.extractors.languages import language_of

PROGRAM = str(Path(sys.executable).with_name("synaptide"))
RUNS = 21
RULES = 200
HELLO = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "benchmark", "version": "1"}}
MESSAGES = [
    {"id": 1, "method": "initialize", "params": HELLO},
    {"method": "notifications/initialized"},
    {"id": 2, "method": "tools/list"},
]


def seconds(command, said=""):
    began = time.perf_counter()
    subprocess.run(command, input=said, capture_output=True, text=True, check=True)
    return time.perf_counter() - began


def seconds_until(command, said, wanted):
    """Until a line with `wanted` in it, and not until the process has ended."""
    began = time.perf_counter()
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as process:
        process.stdin.write(said)
        process.stdin.flush()
        next(line for line in process.stdout if wanted in line)
        return time.perf_counter() - began


def compare(name, ours, bare, runs=RUNS):
    pairs = [(ours(run), bare()) for run in range(runs)]
    first, second = (median(side) for side in zip(*pairs, strict=True))
    print(f"| {name} | {1000 * first:.0f} ms | {1000 * second:.0f} ms | {first / second:.2f}× |", flush=True)


def a_rule(number):
    kinds = {
        "never_write": rf"\bold_call_{number}\(",
        "never_import": f"legacy{number}",
        "never_run": f"tool{number} go",
    }
    kind = list(kinds)[number % len(kinds)]
    return {"text": f"Rule {number} has a reason.", "rule": {"paths": ["*.*"], kind: [kinds[kind]]}}


def measure():
    files = subprocess.check_output(["git", "ls-files"], text=True).split()
    subjects = subprocess.check_output(["git", "log", "--format=%s"], text=True).splitlines()
    code = [path for path in files if language_of(path)]

    def edit(run):
        path = Path(code[run % len(code)])
        path.write_text(path.read_text() + f"\nadded_{run} = 1\n")
        return {"tool_name": "Edit", "tool_input": {"file_path": str(path)}}

    events = {
        "SessionStart": lambda run: {},
        "UserPromptSubmit": lambda run: {"prompt": subjects[run % len(subjects)]},
        "PreToolUse": lambda run: {"tool_name": "Bash", "tool_input": {"command": f"cd docs && make html N={run}"}},
        "PostToolUse": edit,
    }
    for name, fields in events.items():

        def hook(run, name=name, fields=fields):
            return seconds([PROGRAM, "hook"], json.dumps({"hook_event_name": name, "session_id": "1", **fields(run)}))

        compare(f"{name} hook, against `python -c pass`", hook, lambda: seconds([sys.executable, "-c", "pass"]))
    assert json.loads(subprocess.check_output([PROGRAM, "status", "--json"]))["last_error"] is None
    said = "".join(json.dumps({"jsonrpc": "2.0", **message}) + "\n" for message in MESSAGES)
    importing = [sys.executable, "-Puc", "import mcp.server.mcpserver; print('done')"]
    compare(
        "stdio MCP's list of tools, against importing the SDK's server",
        lambda run: seconds_until([PROGRAM, "mcp"], said, "inputSchema"),
        lambda: seconds_until(importing, "", "done"),
        runs=5,
    )


def main():
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["SYNAPTIDE_DATA"] = f"{scratch}/brain"
        subprocess.run(["git", "clone", "--quiet", sys.argv[1], f"{scratch}/project"], check=True)
        os.chdir(f"{scratch}/project")
        try:
            subprocess.run([PROGRAM, "init", "--no-instructions"], check=True, capture_output=True)
            with Client() as client:
                client.remember_batch([a_rule(number) for number in range(RULES)])
                while client.stats()["pending_embeddings"]:
                    time.sleep(1)
            measure()
        finally:
            subprocess.run([PROGRAM, "stop"], capture_output=True)
            os.chdir(Path(scratch).parent)


if __name__ == "__main__":
    main()
