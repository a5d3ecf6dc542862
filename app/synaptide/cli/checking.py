"""`synaptide check`: what a reviewer should know of a change."""

import re
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from synaptide.cli import output
from synaptide.cli.options import SourceOption, with_session
from synaptide.cli.session import Session
from synaptide_adapters.git import commands as git
from synaptide_schema.errors import NotFound
from synaptide_schema.markdown import code_span

if TYPE_CHECKING:
    from synaptide_schema.api.knowledge import Impacted, Subject, TouchedFact

commands = typer.Typer()
_TEXT_CHARS = 300


@commands.command(rich_help_panel="Team")
@with_session
def check(
    session: Session,
    diff: Annotated[str, typer.Option(metavar="BASE", help="The branch or commit that the change is against.")],
    strict: Annotated[bool, typer.Option("--strict", help="Exit non-zero if the change makes a fact stale.")] = False,
    source: SourceOption = None,
) -> None:
    """List, as Markdown, the facts that a change touches or makes stale, and the files that it may have missed."""
    if not (session.repository and session.repository.git_dir):
        raise NotFound("This is no git repository, so it has no change to check.")
    top = session.repository.top
    new_paths = git.changed_since(top, diff)
    files = sorted({*new_paths, *filter(None, new_paths.values())})
    reply: Impacted = session.connection.post("impact", source=session.source(source), files=files, user=session.user)
    for fact in reply["facts"]:
        fact["stale"] = fact["stale"] or any(_is_gone(top, new_paths, subject) for subject in fact["about"])
    reply["companions"] = [companion for companion in reply["companions"] if (top / companion["file"]).exists()]
    session.show(reply, lambda _: output.say(_markdown(reply)))
    if strict and any(fact["stale"] for fact in reply["facts"]):
        raise typer.Exit(1)


def _is_gone(top: Path, new_paths: dict[str, str | None], subject: "Subject") -> bool:
    path = new_paths.get(subject["file"], subject["file"])
    if not path or not (top / path).is_file():
        return True
    names = re.findall(r"\w+", subject["symbol"] or "")
    return bool(names) and names[-1] not in re.findall(r"\w+", (top / path).read_text(errors="replace"))


def _markdown(reply: "Impacted") -> str:
    sections = {
        "Facts that this change makes stale": [_line(fact) for fact in reply["facts"] if fact["stale"]],
        "Facts that this change touches": [_line(fact) for fact in reply["facts"] if not fact["stale"]],
        "Files that usually change with these, but did not": [
            f"- {code_span(each['file'])}, in {each['share']:.0%} of the changes to {code_span(each['of'])}"
            for each in reply["companions"]
        ],
    }
    text = "\n\n".join(f"## {title}\n\n" + "\n".join(lines) for title, lines in sections.items() if lines)
    return text or "Nothing known bears on this change."


def _line(fact: "TouchedFact") -> str:
    """All stored text is in code spans, so that in a pull request it can mention nobody and show no image."""
    places = dict.fromkeys(" ".join(filter(None, (each["symbol"], each["file"]))) for each in fact["about"])
    text = fact["text"][:_TEXT_CHARS] + "…" * (len(fact["text"]) > _TEXT_CHARS)
    return f"- {fact['kind']} {code_span(fact['id'])} about {', '.join(map(code_span, places))}: {code_span(text)}"
