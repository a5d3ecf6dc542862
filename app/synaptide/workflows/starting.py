"""Starts a run or goes on with one, and takes back what one has done."""

import asyncio
import re
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

import filelock
import platformdirs

from synaptide.local.client import Client
from synaptide.workflows import shipped
from synaptide.workflows.changes import take_back
from synaptide.workflows.checking import read_workflow
from synaptide.workflows.definition import Workflow
from synaptide.workflows.program import lines_of
from synaptide.workflows.progress import AgentProgress, Progress
from synaptide.workflows.run import Setup
from synaptide.workflows.runner import Runner
from synaptide.workflows.toolbox import source_of_tools
from synaptide_adapters.system import durable
from synaptide_schema.errors import Conflict, Invalid, NotFound, SynaptideError
from synaptide_schema.ids import digest


def checked(name: str) -> tuple[Path, str, Workflow]:
    """A workflow that ships, or a file: its path, its text and what it says."""
    own = {path.stem: path for path in Path(shipped.__file__).parent.glob("*.yaml")}
    if not (file := own.get(name, Path(name))).is_file():
        raise NotFound(f"There is no workflow {name!r}. Name a YAML file, or one of {', '.join(sorted(own))}.")
    try:
        text = file.read_text("utf-8-sig")
    except UnicodeError:
        raise Invalid(f"{file} is not in UTF-8. Save it so.") from None
    return file, text, read_workflow(text, str(file))


def run_workflow(name: str, setup: Setup, inputs: Mapping[str, Any], is_fresh: bool) -> dict[str, Any]:
    """Goes on with the unfinished run of the same workflow, brain, project and inputs, if there is one."""
    file, text, workflow = checked(name)
    steps = (line.step for agent in (workflow, *workflow.agents.values()) for line in lines_of(agent.steps))
    if not (setup.model or workflow.model or all(step.model for step in steps if step.ask)):
        raise Invalid("Name a model with --model, and its endpoint with --endpoint unless that is Ollama's.")
    brain = str(setup.client.data or setup.client.url)
    saved = _folder() / f"unfinished-{digest(str(file.resolve()), brain, setup.source or '', repr(inputs))[:16]}.json"
    try:
        with filelock.FileLock(saved.with_suffix(".lock"), timeout=0):
            key = setup.client.run_key()
            progress = None if is_fresh else _resumed(saved, key, setup)
            if progress is None:
                with suppress(Invalid, FileNotFoundError):
                    _put_away(Progress.load(saved), setup.client)
                progress = Progress(text=text, top=AgentProgress(state={**workflow.state, **inputs}))
            return _finish(Runner(file, setup, progress, saved, key), saved)
    except filelock.Timeout:
        raise Conflict("This workflow is running already, for the same project and inputs.") from None


def _resumed(saved: Path, key: str, setup: Setup) -> Progress | None:
    if not saved.exists():
        return None
    stored = Progress.load(saved)
    progress = stored.unsealed(key)
    if progress is None:
        setup.say(f"Something was erased since run {stored.id} stopped, and its state went with that. Starting anew.")
        return None
    setup.say(f"Going on with run {progress.id}. --fresh would start anew.")
    progress.undo = stored.undo
    return progress


def _finish(runner: Runner, saved: Path) -> dict[str, Any]:
    progress = runner.progress
    try:
        asyncio.run(runner.finish())
    except SynaptideError as error:
        raise type(error)(f"{error} Nothing is lost: the same command goes on with run {progress.id}.") from None
    except KeyboardInterrupt:
        runner.setup.say(f"Stopped. The same command goes on with run {progress.id}.")
        raise
    finally:
        runner.save()
        _put_away(progress, runner.setup.client)
    saved.unlink()
    counts = {"steps": progress.steps, "tokens": progress.tokens, "changes": len(progress.undo)}
    return {"run": progress.id, **counts, "state": progress.top.state}


def _put_away(progress: Progress, client: Client) -> None:
    """What stays of a run is the ids of what it changed, and no text."""
    if progress.undo:
        progress.save(_folder() / f"{progress.id}.json")
    with suppress(SynaptideError):
        if source_of_tools(progress.id) in (each["source"] for each in client.sources()["sources"]):
            client.delete_source(source_of_tools(progress.id))


def undo_run(client: Client, id: str) -> int:
    """A run that was killed has only its unfinished file."""
    files = [*_folder().glob("unfinished-*.json"), _folder() / f"{id}.json"] if re.fullmatch(r"\w+", id) else []
    for file in files:
        with suppress(Invalid, FileNotFoundError):
            if (progress := Progress.load(file)).id == id:
                undone, progress.undo = take_back(client, progress.undo), []
                durable.write(file, progress.model_dump_json().encode())
                return undone
    raise NotFound(f"No run {id[:40]!r} has changed anything from this machine.")


def _folder() -> Path:
    folder = platformdirs.user_state_path("synaptide-runs", appauthor=False)
    folder.mkdir(parents=True, exist_ok=True, mode=0o700)
    return folder
