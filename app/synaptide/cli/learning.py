from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from synaptide.cli import output
from synaptide.cli.learners import NamespaceOption, UserOption
from synaptide.cli.options import SourceOption, with_session
from synaptide.cli.panels import SELDOM
from synaptide.cli.session import Session
from synaptide.local.connection import given
from synaptide.local.history import promote_merged
from synaptide_schema.errors import Invalid, NotFound

if TYPE_CHECKING:
    from synaptide_schema.api import learning as api

commands = typer.Typer()
_PANEL = "Learning"

RefsArgument = Annotated[list[str], typer.Argument(help="Ids, gids or files' paths.")]
LimitOption = Annotated[int, typer.Option(help="How many results.")]
EverywhereOption = Annotated[bool, typer.Option("--everywhere", help="All projects, not just this repository.")]


@commands.command(rich_help_panel="Finding")
@with_session
def activate(
    session: Session,
    seeds: RefsArgument,
    depth: Annotated[int, typer.Option(help="How many steps to spread.")] = 2,
    limit: LimitOption = 10,
    source: SourceOption = None,
    namespace: NamespaceOption = None,
    user: UserOption = None,
) -> None:
    """List what goes with these things, by structure and by use."""
    refs = {session.ref(seed) for seed in seeds}
    whose = {"source": session.source(source), "namespace": session.namespace(namespace), "user": user}
    reply = session.client.activate(sorted(refs), limit=limit, depth=depth, **whose)
    if refs <= set(reply["unknown"]):
        raise NotFound(f"Nothing is named {', '.join(seeds)}. Use an id, a gid or a file's path; search finds ids.")
    session.show(reply, _show_activated)


def _show_activated(reply: "api.Activated") -> None:
    rows = (
        [f"{r['activation']:.2f}", r["label"], r["file"], " > ".join(r["path"][1:]) + output.guess_mark(r)]
        for r in reply["results"]
    )
    output.table(["activation", "what", "file", "path"], rows, "Nothing goes with that yet.")
    for ref in reply["unknown"]:
        output.note(f"Warning: nothing is named {ref}.")


@commands.command("next", rich_help_panel="Finding")
@with_session
def what_follows(
    session: Session,
    ref: Annotated[str, typer.Argument(help="An id, a gid or a file's path.")],
    limit: LimitOption = 10,
    source: SourceOption = None,
    namespace: NamespaceOption = None,
    user: UserOption = None,
) -> None:
    """List what is usually opened after this."""
    whose = {"source": session.source(source), "namespace": session.namespace(namespace), "user": user}
    session.show(session.client.next(session.ref(ref), limit=limit, **whose), _show_successors)


def _show_successors(reply: "api.Successors") -> None:
    rows = ([f"{result['probability']:.0%}", result["file"] or result["label"]] for result in reply["results"])
    output.table(["probability", "what"], rows, "Nothing is known to follow that yet.")


@commands.command(rich_help_panel=_PANEL)
@with_session
def observe(
    session: Session,
    refs: RefsArgument,
    cue: Annotated[str | None, typer.Option(help="The words that led to them.")] = None,
    episode: Annotated[str | None, typer.Option(help="The task. Its events in order are transitions.")] = None,
    source: SourceOption = None,
    namespace: NamespaceOption = None,
    user: UserOption = None,
) -> None:
    """Say that these things were used together."""
    event = {"refs": list(map(session.ref, refs)), "cue": cue, "episode": episode}
    event["namespace"] = session.namespace(namespace)
    reply = session.client.observe([given(event)], source=session.source(source), user=user)
    session.show(reply, _show_observed)


def _show_observed(reply: "api.Observed") -> None:
    if reply["sweeping"]:
        output.say("Nothing was learned: so many things at once say nothing about any two of them.")
    else:
        output.say("Learned." if reply["events"] else "Nothing was learned: these are forgotten, or learning is off.")
    for id in reply["created"]:
        output.note(f"  new: {id}")


@commands.command(rich_help_panel=_PANEL)
@with_session
def feedback(
    session: Session,
    brief: Annotated[str, typer.Argument(help="The id of a brief.")],
    ref: Annotated[str, typer.Argument(help="One of its hits.")],
    useful: Annotated[bool, typer.Option("--useful/--useless", help="Whether it helped.")] = True,
    source: SourceOption = None,
) -> None:
    """Rate a hit of a brief."""
    reply = session.client.feedback(brief, session.ref(ref), useful=useful, source=session.source(source))
    session.show(reply, lambda belief: _show_beliefs([belief]))


@commands.command(rich_help_panel=_PANEL)
@with_session
def synapses(
    session: Session,
    ref: Annotated[str | None, typer.Argument(help="Only this node's, file's or fact's.")] = None,
    namespace: Annotated[str | None, typer.Option(help="Only this namespace's.")] = None,
    markdown: Annotated[
        Path | None, typer.Option(help="Write them to this folder or file instead, for an agent to read.")
    ] = None,
    limit: LimitOption = 20,
    source: SourceOption = None,
    everywhere: EverywhereOption = False,
    user: UserOption = None,
) -> None:
    """Show the strongest synapses and the beliefs, and why they are as they are."""
    project = None if everywhere else session.source(source)
    reply = session.client.synapses(
        ref and session.ref(ref), limit=limit, namespace=namespace, source=project, user=user
    )
    if markdown:
        from synaptide.local.associations import as_markdown, write_markdown

        path = str(write_markdown(markdown, as_markdown(reply["synapses"])))
        session.show({"path": path}, lambda _: output.say(f"Wrote {path}."))
    else:
        session.show(reply, _show_synapses)


def _show_synapses(reply: "api.SynapseList") -> None:
    def name(end: "api.End") -> str:
        return end["file"] if end["file"].endswith(end["label"]) else end["label"]

    rows = (
        [*map(name, s["ends"]), f"{s['strength']:.2f}", s["count"], s["namespace"], s["why"]] for s in reply["synapses"]
    )
    columns = ["this", "with", "strength", "count", "namespace", "why"]
    output.table(columns, rows, "No synapses yet. `synaptide learn --git` makes the first.")
    if reply["total"] > len(reply["synapses"]):
        output.note(f"There are {reply['total']} in all. Raise --limit to see more.")
    if reply["beliefs"]:
        output.say("")
        _show_beliefs(reply["beliefs"])


def _show_beliefs(beliefs: "list[api.BeliefInfo]") -> None:
    rows = (
        [b["label"], f"{b['mean']:.0%}", f"{b['alpha']:g}", f"{b['beta']:g}", f"{b['weight']:.2f}"] for b in beliefs
    )
    output.table(["belief", "useful", "alpha", "beta", "weight"], rows)


@commands.command(rich_help_panel=_PANEL)
@with_session
def namespaces(
    session: Session,
    promote: Annotated[str | None, typer.Option(metavar="NAMESPACE", help="Move this one into personal.")] = None,
    reset: Annotated[str | None, typer.Option(metavar="NAMESPACE", help="Erase what this one has learned.")] = None,
    source: SourceOption = None,
    everywhere: EverywhereOption = False,
    user: UserOption = None,
) -> None:
    """List the namespaces, or promote or reset one."""
    if promote and reset:
        raise Invalid("Pass either --promote or --reset.")
    whose = {"source": None if everywhere else session.source(source), "user": user}
    if promote or reset:
        change = session.client.promote_namespace if promote else session.client.reset_namespace
        reply = change(promote or reset or "", **whose)
        output.note("Promoted:" if promote else "Erased:")
        session.show(reply, lambda info: _show_namespaces([info]))
    else:
        session.show(session.client.namespaces(**whose), lambda found: _show_namespaces(found["namespaces"]))


def _show_namespaces(infos: "list[api.NamespaceInfo]") -> None:
    columns = ["namespace", "synapses", "transitions", "uses", "beliefs"]
    output.table(columns, (list(map(info.get, columns)) for info in infos), "Nothing is learned yet.")


@commands.command(rich_help_panel=_PANEL)
@with_session
def consolidate(session: Session, user: UserOption = None) -> None:
    """Promote merged branches, replay, prune, and train the reranker. All but the first also happen in idle time."""
    for branch in promote_merged(session, session.source(), user):
        output.note(f"Promoted what was learned on {branch}.")
    with output.working("Consolidating"):
        reply = session.client.consolidate(user=user)
    session.show(reply, _show_consolidated)


def _show_consolidated(reply: "api.Consolidated") -> None:
    output.say(f"Replayed {reply['replayed']} events and pruned {reply['pruned']} faded pairs.")
    reranker = reply["reranker"]
    scores = f"{reranker['learned'] or 0:.3f} against the fixed ranking's {reranker['fixed'] or 0:.3f}"
    verdicts = {
        "off": "is switched off",
        "not installed": "needs the `reranker` extra",
        "too few events": f"waits for more events with cues (it has {reranker['events']})",
        "lost": f"has no clear lead, with {scores}, and is not used",
        "won": f"leads with {scores}, and is used",
    }
    output.say(f"The reranker {verdicts[reranker['state']]}.")


@commands.command(rich_help_panel=SELDOM)
@with_session
def lighthouse(
    session: Session,
    goal: Annotated[list[str] | None, typer.Argument(help="The goal to pin, in words.")] = None,
    ref: Annotated[str | None, typer.Option(help="Or pin this fact or node.")] = None,
    unpin: Annotated[bool, typer.Option("--unpin", help="Have no goal.")] = False,
    source: SourceOption = None,
    everywhere: EverywhereOption = False,
    user: UserOption = None,
) -> None:
    """Show or pin the goal. With a model, briefs say when the work drifts from it."""
    if unpin and (goal or ref):
        raise Invalid("Pass either a goal to pin or --unpin.")
    whose = given({"source": None if everywhere else session.source(source), "user": user})
    if goal or ref:
        reply = session.client.pin_lighthouse(" ".join(goal or []) or None, ref=ref and session.ref(ref), **whose)
    else:
        reply = session.client.unpin_lighthouse(**whose) if unpin else session.client.lighthouse(**whose)
    session.show(reply, _show_lighthouse)


def _show_lighthouse(reply: "api.Lighthouse") -> None:
    pinned = reply["lighthouse"]
    output.say(f"{reply.get('goal', pinned['label'])}  ({pinned['id']})" if pinned else "No goal is pinned.")
    if pinned and "notice" in reply:
        output.note(reply["notice"])
