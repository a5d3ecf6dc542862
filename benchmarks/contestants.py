"""How each tool of the comparison is installed, indexes a tree, and is asked a question."""

import json
import os
import shutil
import subprocess
import sys
import time
from collections.abc import Callable
from functools import cache, partial
from pathlib import Path
from typing import Any, NamedTuple

import psutil
from huggingface_hub import hf_hub_download, snapshot_download

import synaptide
from synaptide_adapters.encoders.download import REPOSITORY as MODEL

CODE = {".py", ".js", ".ts", ".tsx", ".go", ".rs", ".java", ".c", ".h", ".cpp", ".cs", ".rb", ".php"}
FILES = 5
SEMBLE_MODEL = "minishlab/potion-code-16M-v2"
Ask = Callable[[str], tuple[str, dict[str, Any]]]


class Contestant(NamedTuple):
    server: list[str]
    ways: dict[str, Ask]
    """The tool calls that can answer a question, by a name for the table."""
    environment: dict[str, str]
    stop: Callable[[], object] = lambda: None
    """Ends whatever outlives the MCP server."""
    other_processes: Callable[[], list[psutil.Process]] = list
    after_edit: Callable[[Path], object] | None = None
    """What its hook or its manual runs when this file was edited. None if it does not follow code."""
    finish: Callable[[], object] = lambda: None
    """Waits for the indexing that goes on behind its first answers."""


def run(*command: object, cwd: Path | None = None, environment: dict[str, str] | None = None, given: str = "") -> None:
    settings = os.environ | (environment or {})
    done = subprocess.run(list(map(str, command)), cwd=cwd, env=settings, input=given.encode(), capture_output=True)
    if done.returncode:
        raise RuntimeError(f"{command[0]} failed: {(done.stdout + done.stderr).decode(errors='replace')[-600:]}")


def synaptide_on(programs: Path, tree: Path, home: Path) -> Contestant:
    data = home / "brain"
    environment = {"SYNAPTIDE_DATA": str(data)}
    run(programs / "synaptide", "init", "--agent", "claude", cwd=tree, environment=environment)

    def finish() -> None:
        run(programs / "synaptide", "refresh", cwd=tree, environment=environment)
        with synaptide.Client(data=data) as client:
            while client.stats()["pending_embeddings"]:
                time.sleep(0.5)

    def after_edit(file: Path) -> None:
        event = {"hook_event_name": "PostToolUse", "tool_name": "Edit", "tool_input": {"file_path": str(file)}}
        run(programs / "synaptide", "hook", cwd=tree, environment=environment, given=json.dumps(event))

    def service() -> list[psutil.Process]:
        return [psutil.Process(json.loads((data / "service.json").read_text())["pid"])]

    ways: dict[str, Ask] = {
        "search": lambda question: ("search", {"query": question, "group_by": "file", "limit": FILES}),
        "context": lambda question: ("context", {"query": question}),
    }
    return Contestant(
        [str(programs / "synaptide"), "mcp"],
        ways,
        environment,
        lambda: run(programs / "synaptide", "stop", environment=environment),
        service,
        after_edit,
        finish,
    )


@cache
def semble_model() -> str | None:
    try:
        return snapshot_download(SEMBLE_MODEL)
    except OSError:
        return None


def semble_on(programs: Path, tree: Path, home: Path) -> Contestant:
    """It indexes at the first question, and looks for changed files at later ones."""
    server, way = [str(programs / "semble")], "search"
    if not (model := semble_model()):
        model, way = str(home / "model"), "search (by words alone)"
        launcher = str(Path(__file__).with_name("semble_by_words.py").resolve())
        server = [str(programs / "python"), launcher, hf_hub_download(MODEL, "tokenizer.json"), model]
    ways: dict[str, Ask] = {way: lambda question: ("search", {"query": question, "repo": str(tree), "top_k": 15})}
    return Contestant(server, ways, {"HOME": str(home), "SEMBLE_MODEL_NAME": model}, after_edit=lambda _: None)


def code_review_graph_on(programs: Path, tree: Path, home: Path) -> Contestant:
    """As it installs itself, which is without embeddings."""
    program, environment = programs / "code-review-graph", {"HOME": str(home)}
    run(program, "build", cwd=tree, environment=environment)
    ways: dict[str, Ask] = {"semantic_search": lambda question: ("semantic_search_nodes_tool", {"query": question})}
    return Contestant(
        [str(program), "serve"],
        ways,
        environment,
        after_edit=lambda _: run(program, "update", "--skip-flows", cwd=tree, environment=environment),
    )


def neuralmind_on(programs: Path, tree: Path, home: Path) -> Contestant:
    """As its quick start says, with learning off as its tool descriptions advise for benchmarks."""
    (model := home / "model").mkdir()
    for name in ("onnx/model.onnx", "tokenizer.json"):  # The model that it would download, from the hub's cache.
        shutil.copy(hf_hub_download(MODEL, name), model / Path(name).name)
    environment = {"HOME": str(home), "NEURALMIND_ONNX_MODEL_DIR": str(model)}
    # By default it answers 60 calls a minute, and the rest with an error that looks like an answer.
    (tree / "neuralmind-backend.yaml").write_text("security:\n  rate_limit:\n    max_calls: 100000\n")
    build = partial(run, programs / "neuralmind", "build", ".", cwd=tree, environment=environment)
    build()
    common = {"project_path": str(tree), "learn": False}
    ways: dict[str, Ask] = {
        "search": lambda question: ("neuralmind_search", {"query": question, "n": 30, **common}),
        "query": lambda question: ("neuralmind_query", {"question": question, **common}),
    }
    return Contestant([str(programs / "neuralmind-mcp")], ways, environment, after_edit=lambda _: build())


def graphify_on(programs: Path, tree: Path, home: Path) -> Contestant:
    environment = {"HOME": str(home)}
    graphify = partial(run, programs / "graphify", cwd=tree, environment=environment)
    graphify("extract", ".", "--code-only")
    ways: dict[str, Ask] = {"query_graph": lambda question: ("query_graph", {"question": question})}
    server = [str(programs / "graphify-mcp"), "graphify-out/graph.json"]
    return Contestant(server, ways, environment, after_edit=lambda _: graphify("update", "."))


def basic_memory_on(programs: Path, tree: Path, home: Path) -> Contestant:
    """It reads notes and not code, so each file becomes a note. BASIC_MEMORY_* variables pass through."""
    # Without SQLite extensions it would quietly search by words alone. Give it another --python then.
    run(programs / "python", "-c", "import sqlite3; sqlite3.Connection.enable_load_extension")
    for path in code_files(tree):
        note = home / "notes" / f"{path}.md"
        note.parent.mkdir(parents=True, exist_ok=True)
        note.write_text(f"---\ntitle: {path}\n---\n\n````\n{(tree / path).read_text(errors='replace')}\n````\n")
    environment = {"HOME": str(home), "BASIC_MEMORY_HOME": str(home / "notes"), "BASIC_MEMORY_NO_PROMOS": "1"}
    environment |= {"BASIC_MEMORY_AUTO_UPDATE": "false", "FASTMCP_CHECK_FOR_UPDATES": "off"}
    run(programs / "basic-memory", "reindex", environment=environment)
    ways: dict[str, Ask] = {"search_notes": lambda question: ("search_notes", {"query": question})}
    return Contestant([str(programs / "basic-memory"), "mcp"], ways, environment)


# NeuralMind and semble do not run on tokenizers 1.
CONTESTANTS = {
    "synaptide": (None, synaptide_on),
    "semble": ("semble[mcp]==0.7.0 tokenizers<1", semble_on),
    "code-review-graph": ("code-review-graph==2.3.9", code_review_graph_on),
    "neuralmind": ("neuralmind==4.22.1 tokenizers<1", neuralmind_on),
    "graphify": ("graphifyy[mcp]==0.9.113", graphify_on),
    "basic-memory": ("basic-memory==0.24.1", basic_memory_on),
}


def installed(name: str, folder: Path, python: str) -> Path:
    """The folder of the contestant's programs."""
    if name == "semble":
        semble_model()  # A download is no part of the time to the first answer.
    if not (requirements := CONTESTANTS[name][0]):
        return Path(sys.executable).parent
    programs = folder / name / "bin"
    if not (programs / name).exists():
        run(python, "-m", "venv", folder / name)
        run(programs / "python", "-m", "pip", "install", *requirements.split())
    return programs


def code_files(tree: Path) -> list[str]:
    listed = subprocess.run(["git", "ls-files", "-z"], cwd=tree, capture_output=True, text=True).stdout.split("\0")
    paths = [Path(path) for path in listed if path] or [path.relative_to(tree) for path in tree.rglob("*")]
    return sorted(path.as_posix() for path in paths if path.suffix in CODE and (tree / path).is_file())
