from typing import TYPE_CHECKING, Annotated

import typer

from synaptide.cli import output
from synaptide.cli.learners import NamespaceOption, UserOption
from synaptide.cli.options import SeenOption, SourceOption, text_or_input, with_session
from synaptide.cli.panels import EVERY_DAY
from synaptide.cli.session import Session

if TYPE_CHECKING:
    from synaptide_schema.api.finding import Brief, Confirmed, Found, Hit

commands = typer.Typer()
_PANEL = "Finding"
_LEARNED_SHOWN = 0.1

Words = Annotated[list[str], typer.Argument(help="Plain words, or - for standard input.")]
SourcesOption = Annotated[list[str] | None, typer.Option(help="Default: this repository's source.")]
EverywhereOption = Annotated[bool, typer.Option("--everywhere", help="Search every source.")]
KindsOption = Annotated[list[str] | None, typer.Option(help="Only this kind.")]
SinceOption = Annotated[str | None, typer.Option(help="Only facts from this time on.")]
UntilOption = Annotated[str | None, typer.Option(help="Only facts up to this time.")]
AsOfOption = Annotated[str | None, typer.Option(help="The facts that held at this time.")]


@commands.command(rich_help_panel=EVERY_DAY)
@with_session
def ask(
    session: Session,
    question: Words,
    budget: Annotated[int, typer.Option(help="The most characters that the brief may have.")] = 2400,
    profile: Annotated[str, typer.Option(help="agentic, chat (facts first) or lightweight.")] = "agentic",
    deep: Annotated[
        bool, typer.Option("--deep", help="Have a model read the best hits' code. It needs the `models` extra.")
    ] = False,
    source: SourcesOption = None,
    everywhere: EverywhereOption = False,
    kind: KindsOption = None,
    since: SinceOption = None,
    until: UntilOption = None,
    as_of: AsOfOption = None,
    namespace: NamespaceOption = None,
    user: UserOption = None,
) -> None:
    """Print a cited brief of what is known, in Markdown."""
    reply = session.client.context(
        text_or_input(question),
        budget=budget,
        profile=profile.lower(),
        stages={"bodies": True} if deep else None,
        sources=session.scope(source, everywhere),
        kinds=kind,
        since=since,
        until=until,
        as_of=as_of,
        namespace=session.namespace(namespace),
        user=user,
    )
    session.show(reply, _show_brief)
    _note_unlearned(session, source, everywhere)


def _show_brief(reply: "Brief") -> None:
    output.say(reply["text"].rstrip())
    if reply["hits"]:
        output.note(f"To rate a hit: synaptide feedback {reply['id']} ID [--useless]")
    elif not reply["confident"]:
        output.note("Nothing is likely to answer that. `synaptide search` lists the nearest matches.")
    if reply["notice"]:
        output.note(reply["notice"])


@commands.command(rich_help_panel=EVERY_DAY)
@with_session
def search(
    session: Session,
    query: Words,
    source: SourcesOption = None,
    everywhere: EverywhereOption = False,
    kind: KindsOption = None,
    since: SinceOption = None,
    until: UntilOption = None,
    as_of: AsOfOption = None,
    namespace: NamespaceOption = None,
    user: UserOption = None,
    files: Annotated[bool, typer.Option("--files", help="One hit for each file.")] = False,
    mode: Annotated[str, typer.Option(help="fused, keyword or semantic.")] = "fused",
    why: Annotated[
        bool, typer.Option("--why", help="Show what each score is made of. The manual's Search explains the parts.")
    ] = False,
    limit: Annotated[int, typer.Option(help="How many hits.")] = 10,
) -> None:
    """Find code and facts by plain words."""
    reply = session.client.search(
        text_or_input(query),
        limit=limit,
        sources=session.scope(source, everywhere),
        kinds=kind,
        since=since,
        until=until,
        as_of=as_of,
        namespace=session.namespace(namespace),
        user=user,
        group_by="file" if files else None,
        mode=mode.lower(),
    )
    session.show(reply, lambda found: _show_hits(found, why))
    _note_unlearned(session, source, everywhere)


def _note_unlearned(session: Session, chosen: list[str] | None, everywhere: bool) -> None:
    if session.repository and not everywhere and session.scope(chosen) is None:
        output.note("This repository is not learned yet, so every source was searched. `synaptide init` learns it.")


def _show_hits(reply: "Found", why: bool) -> None:
    rows = (
        [f"{hit['score']:.2f}", _what(hit), output.place(hit["file"], hit["line"]), hit["id"], *[_why(hit)] * why]
        for hit in reply["hits"]
    )
    output.table(["score", "what", "where", "id", *["why"] * why], rows, "Nothing found.")
    if reply["hits"] and not reply["confident"]:
        output.note("None of these is likely to answer.")
    if reply["notice"]:
        output.note(reply["notice"])


def _what(hit: "Hit") -> str:
    marks = {"stale": hit["stale"], "changed": hit["changed"], "nearby": hit["nearby"], "recalled": hit["recalled"]}
    marks |= {f"from {hit.get('branch')}, not merged": "branch" in hit, hit.get("status", ""): "status" in hit}
    marks[f"{hit['learned']:.0%} learned"] = hit["learned"] >= _LEARNED_SHOWN
    return " ".join([hit["label"], *(f"[{mark}]" for mark, applies in marks.items() if applies)])


def _why(hit: "Hit") -> str:
    points = ", ".join(f"{stage} {value:+.1f}" for stage, value in hit["why"]["points"].items())
    path = hit["why"]["path"][:-1]
    return f"{points}; through {' > '.join(path)}{output.guess_mark(hit['why'])}" if path else points


@commands.command(rich_help_panel="Facts")
@with_session
def confirm(
    session: Session,
    fact: Annotated[str, typer.Argument(help="The fact's id or key.")],
    seen: SeenOption = None,
    undo: Annotated[bool, typer.Option("--undo", help="Take the last confirmation back.")] = False,
    source: SourceOption = None,
) -> None:
    """Say that a fact still holds although its code has changed or gone, or its branch is not merged."""
    reply = session.client.confirm(fact, seen=seen, undo=undo, source=session.source(source))
    if undo:
        session.show(reply, lambda _: output.say(f"{reply['id']} is no longer confirmed."))
    else:
        session.show(reply, _show_confirmed)


def _show_confirmed(reply: "Confirmed") -> None:
    output.say(f"Confirmed {reply['id']}." if reply["was_changed"] else f"{reply['id']} bore no mark.")
    for id in reply.get("unlinked", ()):
        output.note(f"It is no longer about {id}, which has gone. `synaptide relink` gives it another subject.")
