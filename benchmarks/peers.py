"""Synaptide beside its peers, on one repository, each through its own MCP server: `make bench REPOSITORY=...`.

The questions are its latest commits' subjects, or bug reports, and the answers the code files that each changed.
Every tool gets its own copy of the code, without the history, so none can have learned the answers. The tools take
turns, a few questions at a time, so that a change in the machine's speed falls on all alike.
"""

import argparse
import math
import os
import re
import shutil
import sys
import tempfile
import time
from collections import Counter, defaultdict
from contextlib import AsyncExitStack
from functools import partial
from pathlib import Path
from statistics import mean, median
from typing import NamedTuple

import anyio
import psutil
from mcp import Client, StdioServerParameters
from tokenizers import Tokenizer

from contestants import CONTESTANTS, FILES, Contestant, code_files, installed, run
from stages import load
from synaptide_adapters.encoders.download import TOKENIZER, fetch
from synaptide_adapters.git.history import read_history

MOST_GOLD = 5
STARTS = 3
WARM_UP = 5
SETTLING_SECONDS = 10
QUESTIONS_A_TURN = 10
EDITS = ("quokka", "pangolin", "axolotl")
"""Words that no repository has, for the names of new functions."""
EDIT_SECONDS = 30
NEW_FUNCTION = {
    ".py": "def {}():\n    pass",
    ".go": "func {}() {{}}",
    ".rs": "fn {}() {{}}",
    ".c": "void {}(void) {{}}",
    ".js": "function {}() {{}}",
    ".ts": "function {}() {{}}",
    ".java": "class {} {{}}",
    ".rb": "def {}\nend",
}
Questions = list[tuple[str, set[str]]]


class Entry(NamedTuple):
    """A contestant that has indexed its tree."""

    name: str
    contestant: Contestant
    tree: Path
    first_answer: float = 0
    """Seconds from a fresh checkout, with no index."""

    def connect(self) -> Client:
        command, *arguments = self.contestant.server
        environment = os.environ | self.contestant.environment
        return Client(StdioServerParameters(command=command, args=arguments, cwd=self.tree, env=environment))


def questions_of(repository: Path, given: Path | None, files: set[str], most: int) -> Questions:
    if given and "reports" in (data := load(given)):
        pairs = [(each["text"], each["files"]) for each in data["reports"]]
    elif given:
        pairs = [(each["question"], each["gold"]) for each in data["questions"]]
    else:
        pairs = [(commit.subject, commit.files) for commit in read_history(repository, limit=10 * most).commits]
    return [(subject, gold) for subject, changed in pairs if 0 < len(gold := set(changed) & files) <= MOST_GOLD][-most:]


def named_files(answer: str, files: set[str], tree: Path) -> list[str]:
    """The first few files that an answer names, whatever its format."""
    answer = answer.replace(f"{tree}/", "")
    words = (word.removesuffix(".md") for word in re.findall(r"[\w./-]+", answer.replace("\\n", " ")))
    return list(dict.fromkeys(word for word in words if word in files))[:FILES]


def enter(name: str, programs: Path, repository: Path, files: set[str], folder: Path, question: str) -> Entry:
    tree, home = folder / "project", folder / "home"
    home.mkdir(parents=True)
    for path in files:
        (tree / path).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(repository / path, tree / path)
    git = partial(run, "git", "-c", "user.name=Bench", "-c", "user.email=bench@example.com", cwd=tree)
    for step in (["init"], ["add", "-A"], ["commit", "-m", "Start"]):
        git(*step)
    began = time.perf_counter()
    entry = Entry(name, CONTESTANTS[name][1](programs, tree, home), tree)
    indexing = time.perf_counter() - began
    entry = entry._replace(first_answer=indexing + anyio.run(start_seconds, entry, question))
    entry.contestant.finish()
    return entry


async def answer(client: Client, entry: Entry, way: str, question: str) -> str:
    result = await client.call_tool(*entry.contestant.ways[way](question))
    text = " ".join(part.text for part in result.content)
    assert not result.is_error and not re.match(r'\s*\{\s*"error": "(?!No results)', text), text
    return text


async def edit_seconds(client: Client, entry: Entry, files: set[str], path: str, word: str) -> float:
    """From adding a function to a file, until an answer names the function or newly leads with the file."""
    if not entry.contestant.after_edit:
        return math.inf
    ask, file = partial(answer, client, entry, next(iter(entry.contestant.ways)), word), entry.tree / path
    led_before, began = named_files(await ask(), files, entry.tree)[:1] == [path], time.perf_counter()
    with file.open("a") as opened:
        opened.write(f"\n\n{NEW_FUNCTION[file.suffix].format(f'{word}_probe')}\n")
    entry.contestant.after_edit(file)
    deadline = time.perf_counter() + EDIT_SECONDS
    while time.perf_counter() < deadline:
        said = await ask()
        if f"{word}_probe" in said or (not led_before and named_files(said, files, entry.tree)[:1] == [path]):
            return time.perf_counter() - began
        await anyio.sleep(0.05)
    return math.inf


async def start_seconds(entry: Entry, question: str) -> float:
    began = time.perf_counter()
    async with entry.connect() as client:
        await answer(client, entry, next(iter(entry.contestant.ways)), question)
        return time.perf_counter() - began


def megabytes(processes: set[psutil.Process]) -> float:
    family = processes | {child for process in processes for child in process.children(recursive=True)}
    return sum(process.memory_info().rss for process in family) / 1e6


async def compare(entries: list[Entry], questions: Questions, files: set[str]) -> None:
    starts, recalls, times, edits, sizes = (defaultdict(list) for _ in range(5))
    tokenizer = Tokenizer.from_file(fetch(TOKENIZER))
    tokenizer.no_truncation()
    tokenizer.no_padding()
    for entry in entries * STARTS:
        entry.contestant.stop()
        starts[entry.name].append(await start_seconds(entry, questions[0][0]))
    async with AsyncExitStack() as stack:
        rows, processes = [], {}
        for entry in entries:
            before = set(psutil.Process().children())
            client = await stack.enter_async_context(entry.connect())
            for way in entry.contestant.ways:
                rows.append((client, entry, way))
                for question, _ in questions[:WARM_UP]:
                    await answer(client, entry, way, question)
            processes[entry.name] = {*psutil.Process().children(), *entry.contestant.other_processes()} - before
        await anyio.sleep(SETTLING_SECONDS)  # Whatever they load in the background is loaded by then.
        for first in range(0, len(questions), QUESTIONS_A_TURN):
            for client, entry, way in rows:
                for question, gold in questions[first : first + QUESTIONS_A_TURN]:
                    began = time.perf_counter()
                    text = await answer(client, entry, way, question)
                    times[entry.name, way].append(time.perf_counter() - began)
                    sizes[entry.name, way].append(len(tokenizer.encode(text)))
                    recalls[entry.name, way].append(len(gold & set(named_files(text, files, entry.tree))) / len(gold))
        memory = {name: megabytes(own) for name, own in processes.items()}
        edited = Counter(path for _, gold in questions for path in sorted(gold) if Path(path).suffix in NEW_FUNCTION)
        for word, (path, _) in zip(EDITS, edited.most_common(), strict=False):
            await anyio.sleep(SETTLING_SECONDS)  # semble looks for changes only some seconds after its last build.
            for entry, client in {entry.name: (entry, client) for client, entry, _ in rows}.values():
                if math.inf not in edits[entry.name]:
                    edits[entry.name].append(await edit_seconds(client, entry, files, path, word))
        print("| | File recall@5 | Tokens | First answer | Edit to answer | Restart | Warm query | Memory |")
        print("|" + " --- |" * 8)
        for _, entry, way in rows:
            print(
                f"| {entry.name}, `{way}` | {mean(recalls[entry.name, way]):.3f} "
                f"| {median(sizes[entry.name, way]):,.0f} | {entry.first_answer:.1f} s "
                f"| {f'{edit:.2f} s' if (edit := median(edits[entry.name] or [math.inf])) < math.inf else 'never'} "
                f"| {median(starts[entry.name]):.1f} s | {1000 * median(times[entry.name, way]):.1f} ms "
                f"| {memory[entry.name]:.0f} MB |"
            )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("repository", type=Path)
    parser.add_argument(
        "--questions", type=Path, help="gzipped {questions: [{question, gold}]} or {reports: [{text, files}]}"
    )
    parser.add_argument("--most", type=int, default=300, help="how many questions")
    parser.add_argument("--peers", type=Path, default=Path(".peers"), help="where the peers are installed")
    parser.add_argument("--python", default=sys.executable, help="for the peers; basic-memory needs 3.12 or later")
    parser.add_argument("--only", action="append", choices=CONTESTANTS)
    asked = parser.parse_args()
    files = set(code_files(asked.repository))
    questions = questions_of(asked.repository, asked.questions, files, asked.most)
    print(f"{len(files)} files, {len(questions)} questions\n")
    with tempfile.TemporaryDirectory() as scratch:
        entries = []
        try:
            for name in asked.only or CONTESTANTS:
                try:
                    programs = installed(name, asked.peers.resolve(), asked.python)
                    folder = Path(scratch).resolve() / name
                    entries.append(enter(name, programs, asked.repository, files, folder, questions[0][0]))
                except RuntimeError as error:
                    print(f"{name} did not run. {error}\n")
            anyio.run(compare, entries, questions, files)
        finally:
            for entry in entries:
                entry.contestant.stop()


if __name__ == "__main__":
    main()
