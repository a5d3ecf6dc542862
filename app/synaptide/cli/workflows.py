"""`synaptide run`. What it needs is imported only when it is used."""

import json
import queue
import threading
from contextlib import suppress
from functools import cache
from typing import Annotated, Any

import typer

from synaptide.cli import output
from synaptide.cli.learners import UserOption
from synaptide.cli.options import SourceOption, named_value, with_session
from synaptide.cli.panels import SELDOM
from synaptide.cli.session import Session
from synaptide_schema.errors import Invalid

commands = typer.Typer()
_LOOK_SECONDS = 0.05
_OLLAMA = "http://127.0.0.1:11434/v1"


@commands.command(rich_help_panel=SELDOM)
@with_session
def run(
    session: Session,
    workflow: Annotated[str | None, typer.Argument(help="`review`, `distil`, or a YAML file.")] = None,
    model: Annotated[str | None, typer.Option(envvar="SYNAPTIDE_RUN_MODEL", help="As the endpoint names it.")] = None,
    endpoint: Annotated[str, typer.Option(envvar="SYNAPTIDE_RUN_ENDPOINT", help="An OpenAI-compatible API.")] = _OLLAMA,
    key: Annotated[str | None, typer.Option(envvar="SYNAPTIDE_RUN_KEY", help="The endpoint's key.")] = None,
    module: Annotated[list[str] | None, typer.Option(help="A Python file or module with your own tools.")] = None,
    values: Annotated[list[str] | None, typer.Option("--set", help="NAME=TEXT or NAME:=JSON, for the state.")] = None,
    yes: Annotated[bool, typer.Option("--yes", help="Approve every proposal and every use of a tool.")] = False,
    max_steps: Annotated[int | None, typer.Option(min=1, help="In place of the workflow's limit.")] = None,
    max_tokens: Annotated[int | None, typer.Option(min=1, help="In place of the workflow's limit.")] = None,
    fresh: Annotated[bool, typer.Option("--fresh", help="Start anew, and not where an unfinished run stands.")] = False,
    check: Annotated[bool, typer.Option("--check", help="Only check the file.")] = False,
    undo: Annotated[str | None, typer.Option(metavar="RUN", help="Take back what this run changed.")] = None,
    source: SourceOption = None,
    user: UserOption = None,
) -> None:
    """Have a language model tend the memory, by a workflow. It needs the `workflows` extra."""
    try:
        from synaptide.workflows import registry, starting
        from synaptide.workflows.run import Setup
    except ImportError as error:
        raise Invalid(f"Workflows need {error.name or error}. Install Synaptide with its `workflows` extra.") from None
    if undo:
        undone = starting.undo_run(session.client, undo)
        session.show({"undone": undone}, lambda _: output.say(f"Changes taken back: {undone}."))
        return
    if not workflow:
        raise Invalid("Name a workflow: review, distil, or a YAML file.")
    if not endpoint.lower().startswith(("http://", "https://")):
        raise Invalid(f"{endpoint!r} is no URL. Write it like {_OLLAMA}.")
    for name in dict.fromkeys(module or ()):
        registry.load_module(name)
    starting.checked(workflow)
    if check:
        output.note("It has no fault.")
        return
    limits = {name: most for name, most in (("steps", max_steps), ("tokens", max_tokens)) if most}
    whose = session.source(source), user or session.user
    setup = Setup(session.client, *whose, endpoint, key, model, yes, limits, output.note, _answer_to)
    session.show(starting.run_workflow(workflow, setup, dict(map(named_value, values or ())), fresh), _show_outcome)


def _answer_to(question: str, is_over: threading.Event) -> str | None:
    output.note(question)
    while not is_over.is_set():
        with suppress(queue.Empty):
            if not (line := _typed_lines().get(timeout=_LOOK_SECONDS)):
                _typed_lines().put(line)  # The input has ended for the next question too.
            return line.decode(errors="replace") or None
    return None


@cache
def _typed_lines() -> "queue.SimpleQueue[bytes]":
    """One reader serves all questions, so that one which was given up takes no later answer."""
    lines = queue.SimpleQueue[bytes]()

    def read() -> None:
        # Unbuffered, since Python cannot end while a thread waits in a buffer.
        with suppress(OSError), open(0, "rb", buffering=0, closefd=False) as typed:
            for line in typed:
                lines.put(line)
        lines.put(b"")

    threading.Thread(target=read, daemon=True).start()
    return lines


def _show_outcome(outcome: dict[str, Any]) -> None:
    if (result := outcome["state"].get("result")) is not None:
        output.say(result if isinstance(result, str) else json.dumps(result, ensure_ascii=False, indent=2))
    output.note(f"Run {outcome['run']} is done, after {outcome['steps']:,} steps and {outcome['tokens']:,} tokens.")
    if outcome["changes"]:
        output.note(f"To take its changes back: synaptide run --undo {outcome['run']}")
