"""`synaptide check`: what a reviewer should know of a change."""

from typing import TYPE_CHECKING, Annotated

import typer

from synaptide.cli import output
from synaptide.cli.options import SourceOption, with_session
from synaptide.cli.session import Session
from synaptide.local.checking import check_change
from synaptide_schema.markdown import code_span, marks

if TYPE_CHECKING:
    from synaptide_schema.api.knowledge import Impacted, TouchedFact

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
    reply = check_change(session, diff, source)
    session.show(reply, lambda _: output.say(_markdown(reply)))
    if strict and any(fact["stale"] for fact in reply["facts"]):
        raise typer.Exit(1)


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
    if more := reply.get("left_out"):
        text += f"\n\nIt touches {more:,} more facts."
    return text or "Nothing known bears on this change."


def _line(fact: "TouchedFact") -> str:
    """All stored text is in code spans, so that in a pull request it can mention nobody and show no image."""
    places = dict.fromkeys(" ".join(filter(None, (each["symbol"], each["file"]))) for each in fact["about"])
    text = fact["text"][:_TEXT_CHARS] + "…" * (len(fact["text"]) > _TEXT_CHARS)
    about = ", ".join(map(code_span, places))
    return f"- {fact['kind']} {code_span(fact['id'])} about {about}{marks(fact)}: {code_span(text)}"
