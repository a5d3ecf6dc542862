"""The brain's own tools, as a model can load them."""

from typing import Literal

from synaptide.workflows import changes
from synaptide.workflows.registry import tool
from synaptide.workflows.run import Run


@tool
def context(run: Run, question: str) -> str:
    """Search the memory: find the code, facts and decisions that answer a question in plain words."""
    return run.client.context(question, sources=run.sources, user=run.setup.user)["text"]


@tool
def symbol(run: Run, name: str) -> str:
    """Read the source code of a function, a class or a file, with its callers, its tests and its commits."""
    return run.client.symbol(name, source=run.source)["markdown"]


@tool
def outline(run: Run, folder: str = "") -> str:
    """List the files and symbols of the project, or of one folder."""
    return run.client.outline(folder, source=run.source)["markdown"]


@tool
def difference(run: Run, fact: str) -> str:
    """Show the diff: how the code that a fact is about has changed since the fact was written. Takes the fact's id."""
    return run.client.difference(fact, source=run.source)["markdown"]


@tool
def journal(run: Run, words: str = "") -> str:
    """List the user's past tasks: what was asked, what changed, and which commands failed."""
    return run.client.journal(source=run.source, user=run.setup.user, query=words or None)["markdown"]


@tool(needs_consent=True)
def remember(
    run: Run,
    text: str,
    kind: Literal["fact", "decision", "bugfix", "command"] = "fact",
    links: tuple[str, ...] = (),
    supersedes: tuple[str, ...] = (),
) -> str:
    """Store a new fact, decision or lesson, or correct an old one. `links` are its symbols or files."""
    return f"Stored as {changes.remember(run, text, links, kind=kind, supersedes=supersedes)}."


@tool(needs_consent=True)
def retire(run: Run, fact: str) -> str:
    """End a fact that is no longer true. Takes the fact's id."""
    return f"Retired {changes.retire(run, fact)}."
