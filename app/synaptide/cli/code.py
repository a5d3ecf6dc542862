"""These commands ask questions about code."""

from typing import Annotated

import typer

from synaptide.cli import output
from synaptide.cli.options import SourceOption, with_session
from synaptide.cli.panels import EVERY_DAY
from synaptide.cli.session import Session
from synaptide.local.checking import request_check

commands = typer.Typer()
_PANEL = "Code"

LimitOption = Annotated[int, typer.Option(help="The most entries of each list.")]


@commands.command(rich_help_panel=EVERY_DAY)
@with_session
def symbol(
    session: Session,
    ref: Annotated[str, typer.Argument(help="name, Class.method, path::name, path:line, a path or an id.")],
    limit: LimitOption = 20,
    budget: Annotated[int, typer.Option(help="The most characters of its code, at least 200.")] = 20_000,
    source: SourceOption = None,
) -> None:
    """Show a symbol's code with its callers, its callees, the tests that reach it and its facts."""
    reply = session.client.symbol(session.ref(ref), source=session.source(source), limit=limit, budget=budget)
    session.show(reply, lambda _: output.say(reply["markdown"].rstrip()))


@commands.command(rich_help_panel=_PANEL)
@with_session
def outline(
    session: Session,
    path: Annotated[str, typer.Argument(help="A folder or a file. Default: the whole repository.")] = "",
    budget: Annotated[int, typer.Option(help="The most characters, at least 200.")] = 4000,
    source: SourceOption = None,
) -> None:
    """List files and their symbols, the most central first."""
    typed = (session.cwd / path).resolve()
    if path and session.repository and typed.exists() and typed.is_relative_to(session.repository.top):
        path = typed.relative_to(session.repository.top).as_posix()
    reply = session.client.outline(path, source=session.source(source), budget=budget)
    session.show(reply, lambda _: output.say(reply["markdown"].rstrip()))


@commands.command(rich_help_panel=_PANEL)
@with_session
def check(
    session: Session,
    refs: Annotated[list[str] | None, typer.Argument(help="Symbols or files that you plan to change.")] = None,
    diff: Annotated[
        str | None, typer.Option(metavar="BASE", help="The branch or commit to compare with. Default: HEAD.")
    ] = None,
    strict: Annotated[bool, typer.Option("--strict", help="Exit 1 for a stale fact or a broken rule.")] = False,
    limit: LimitOption = 20,
    source: SourceOption = None,
) -> None:
    """List the rules that a change breaks, and all that it affects. Without arguments, your uncommitted change."""
    named = [session.ref(ref) for ref in refs or []]
    reply = request_check(session, named, diff, source=session.source(source), limit=limit, user=session.user)
    session.show(reply, lambda _: output.say(reply["markdown"].rstrip()))
    has_a_breach = any("allowed" not in breach for breach in reply["broken"])
    if strict and (has_a_breach or any(fact["stale"] for fact in reply["facts"])):
        raise typer.Exit(1)


@commands.command(rich_help_panel="Facts")
@with_session
def difference(
    session: Session, fact: Annotated[str, typer.Argument(help="The fact's id or key.")], source: SourceOption = None
) -> None:
    """Show how a fact's code has changed since the fact was written or confirmed."""
    reply = session.client.difference(fact, source=session.source(source))
    session.show(reply, lambda _: output.say(reply["markdown"].rstrip()))
