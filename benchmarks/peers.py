"""Synaptide beside its peers, on one repository, each through its own MCP server: `make bench REPOSITORY=...`.

The questions are the subjects of its latest commits, and the answers the code files that each changed. Every
tool gets its own copy of the code, without the history, so none can have learned the answers.
"""

import argparse
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from statistics import mean, median
from typing import Any, NamedTuple

import anyio
import psutil
from huggingface_hub import hf_hub_download
from mcp import Client, StdioServerParameters

import synaptide
from stages import load
from synaptide_adapters.encoders.download import REPOSITORY as MODEL
from synaptide_adapters.git_history import read_history

CODE = {".py", ".js", ".ts", ".tsx", ".go", ".rs", ".java", ".c", ".h", ".cpp", ".cs", ".rb", ".php"}
FILES = 5
MOST_GOLD = 5
WARM_UP = 5
Ask = Callable[[str], tuple[str, dict[str, Any]]]


class Contestant(NamedTuple):
    server: list[str]
    ways: dict[str, Ask]
    """The tool calls that can answer a question, by a name for the table."""
    environment: dict[str, str]
    before_serving: Callable[[], object] = lambda: None
    other_processes: Callable[[], list[psutil.Process]] = list


def run(*command: object, cwd: Path | None = None, environment: dict[str, str] | None = None) -> None:
    done = subprocess.run(list(map(str, command)), cwd=cwd, env=os.environ | (environment or {}), capture_output=True)
    if done.returncode:
        raise RuntimeError(f"{command[0]} failed: {(done.stdout + done.stderr).decode(errors='replace')[-600:]}")


def synaptide_on(programs: Path, tree: Path, home: Path) -> Contestant:
    data = home / "brain"
    environment = {"SYNAPTIDE_DATA": str(data)}
    run(programs / "synaptide", "learn", "--extract", cwd=tree, environment=environment)
    with synaptide.Client(data=data) as client:
        while client.stats()["pending_embeddings"]:
            time.sleep(0.5)

    def service() -> list[psutil.Process]:
        return [psutil.Process(json.loads((data / "service.json").read_text())["pid"])]

    return Contestant(
        [str(programs / "synaptide"), "mcp"],
        {"search": lambda question: ("search", {"query": question, "group_by": "file", "limit": FILES})},
        environment,
        lambda: run(programs / "synaptide", "stop", environment=environment),
        service,
    )


def neuralmind_on(programs: Path, tree: Path, home: Path) -> Contestant:
    """As its quick start says, with learning off as its tool descriptions advise for benchmarks."""
    (model := home / "model").mkdir()
    for name in ("onnx/model.onnx", "tokenizer.json"):  # The model that it would download, from the hub's cache.
        shutil.copy(hf_hub_download(MODEL, name), model / Path(name).name)
    environment = {"HOME": str(home), "NEURALMIND_ONNX_MODEL_DIR": str(model)}
    # By default it answers 60 calls a minute, and the rest with an error that looks like an answer.
    (tree / "neuralmind-backend.yaml").write_text("security:\n  rate_limit:\n    max_calls: 100000\n")
    run(programs / "neuralmind", "build", ".", cwd=tree, environment=environment)
    common = {"project_path": str(tree), "learn": False}
    ways: dict[str, Ask] = {
        "search": lambda question: ("neuralmind_search", {"query": question, "n": 30, **common}),
        "query": lambda question: ("neuralmind_query", {"question": question, **common}),
    }
    return Contestant([str(programs / "neuralmind-mcp")], ways, environment)


def graphify_on(programs: Path, tree: Path, home: Path) -> Contestant:
    environment = {"HOME": str(home)}
    run(programs / "graphify", "extract", ".", "--code-only", cwd=tree, environment=environment)
    ways: dict[str, Ask] = {"query_graph": lambda question: ("query_graph", {"question": question})}
    return Contestant([str(programs / "graphify-mcp"), "graphify-out/graph.json"], ways, environment)


def basic_memory_on(programs: Path, tree: Path, home: Path) -> Contestant:
    """It reads notes and not code, so each file becomes a note. BASIC_MEMORY_* variables pass through."""
    for path in code_files(tree):
        note = home / "notes" / f"{path}.md"
        note.parent.mkdir(parents=True, exist_ok=True)
        note.write_text(f"---\ntitle: {path}\n---\n\n````\n{(tree / path).read_text(errors='replace')}\n````\n")
    environment = {"HOME": str(home), "BASIC_MEMORY_HOME": str(home / "notes"), "BASIC_MEMORY_NO_PROMOS": "1"}
    environment |= {"BASIC_MEMORY_AUTO_UPDATE": "false", "FASTMCP_CHECK_FOR_UPDATES": "off"}
    run(programs / "basic-memory", "reindex", environment=environment)
    ways: dict[str, Ask] = {"search_notes": lambda question: ("search_notes", {"query": question})}
    return Contestant([str(programs / "basic-memory"), "mcp"], ways, environment)


# NeuralMind does not run on tokenizers 1.
PEERS = {
    "neuralmind": ("neuralmind==4.22.1 tokenizers<1", neuralmind_on),
    "graphify": ("graphifyy[mcp]==0.9.113", graphify_on),
    "basic-memory": ("basic-memory==0.24.1", basic_memory_on),
}


def installed(name: str, folder: Path, python: str) -> Path:
    programs = folder / name / "bin"
    if not (programs / name).exists():
        run(python, "-m", "venv", folder / name)
        run(programs / "python", "-m", "pip", "install", *PEERS[name][0].split())
    return programs


def code_files(tree: Path) -> list[str]:
    listed = subprocess.run(["git", "ls-files", "-z"], cwd=tree, capture_output=True, text=True).stdout.split("\0")
    paths = [Path(path) for path in listed if path] or [path.relative_to(tree) for path in tree.rglob("*")]
    return sorted(path.as_posix() for path in paths if path.suffix in CODE and (tree / path).is_file())


def questions_of(repository: Path, given: Path | None, files: set[str], most: int) -> list[tuple[str, set[str]]]:
    if given:
        pairs = [(each["question"], each["gold"]) for each in load(given)["questions"]]
    else:
        pairs = [(commit.subject, commit.files) for commit in read_history(repository, limit=10 * most).commits]
    return [(subject, gold) for subject, changed in pairs if 0 < len(gold := set(changed) & files) <= MOST_GOLD][-most:]


def named_files(answer: str, files: set[str]) -> list[str]:
    """The first few files that an answer names, whatever its format."""
    words = (word.removesuffix(".md") for word in re.findall(r"[\w./-]+", answer.replace("\\n", " ")))
    return list(dict.fromkeys(word for word in words if word in files))[:FILES]


async def measure(contestant: Contestant, tree: Path, questions: list[Any], files: set[str]) -> dict[str, list[float]]:
    command, *arguments = contestant.server
    server = StdioServerParameters(command=command, args=arguments, cwd=tree, env=os.environ | contestant.environment)
    figures, first = {}, None
    contestant.before_serving()
    began = time.perf_counter()
    async with Client(server) as client:
        for way, ask in contestant.ways.items():
            for question, _ in questions[:WARM_UP]:
                await client.call_tool(*ask(question))
                first = first or time.perf_counter() - began
            await anyio.sleep(10)  # Whatever it loads in the background is loaded by then.
            recalls, times = [], []
            for question, gold in questions:
                asked = time.perf_counter()
                result = await client.call_tool(*ask(question))
                times.append(time.perf_counter() - asked)
                answer = " ".join(part.text for part in result.content)
                assert not result.is_error and not re.match(r'\s*\{\s*"error"', answer), answer
                recalls.append(len(gold & set(named_files(answer, files))) / len(gold))
            own = {*psutil.Process().children(), *contestant.other_processes()}
            family = own | {child for process in own for child in process.children(recursive=True)}
            figures[way] = [mean(recalls), first, 1000 * median(times), sum(p.memory_info().rss for p in family) / 1e6]
    contestant.before_serving()
    return figures


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("repository", type=Path)
    parser.add_argument(
        "--questions", type=Path, help="gzipped {questions: [{question, gold}]}, for a tree without history"
    )
    parser.add_argument("--most", type=int, default=300, help="how many questions")
    parser.add_argument("--peers", type=Path, default=Path(".peers"), help="where the peers are installed")
    parser.add_argument("--python", default=sys.executable, help="for the peers; basic-memory needs 3.12 or later")
    parser.add_argument("--only", action="append", choices=["synaptide", *PEERS])
    asked = parser.parse_args()
    files = set(code_files(asked.repository))
    questions = questions_of(asked.repository, asked.questions, files, asked.most)
    print(f"{len(files)} files, {len(questions)} questions\n")
    print(
        "| | File recall@5 | Indexing, s | Start to first answer, s | Warm query, ms | Memory, MB |\n|" + " --- |" * 6
    )
    for name in asked.only or ["synaptide", *PEERS]:
        with tempfile.TemporaryDirectory() as scratch:
            tree, home = Path(scratch).resolve() / "project", Path(scratch).resolve() / "home"
            home.mkdir()
            for path in files:
                (tree / path).parent.mkdir(parents=True, exist_ok=True)
                shutil.copy(asked.repository / path, tree / path)
            try:
                programs = (
                    installed(name, asked.peers.resolve(), asked.python)
                    if name in PEERS
                    else Path(sys.executable).parent
                )
                began = time.perf_counter()
                contestant = (PEERS[name][1] if name in PEERS else synaptide_on)(programs, tree, home)
                indexing = time.perf_counter() - began
            except RuntimeError as error:
                print(f"| {name} | did not run | | | | |")
                print(error, file=sys.stderr)
                continue
            for way, (recall, first, warm, memory) in anyio.run(measure, contestant, tree, questions, files).items():
                print(
                    f"| {name} `{way}` | {recall:.3f} | {indexing:.0f} | {first:.1f} | {warm:.1f} | {memory:.0f} |",
                    flush=True,
                )


if __name__ == "__main__":
    main()
