import shlex
from collections.abc import Mapping
from typing import TYPE_CHECKING, Annotated, Any, cast

import typer

from synaptide.cli import output
from synaptide.cli.options import SeenOption, SourceOption, text_or_input, with_session
from synaptide.cli.panels import EVERY_DAY
from synaptide.cli.session import Session
from synaptide.local.status import where_rules_are_not_enforced
from synaptide_schema.errors import Invalid

if TYPE_CHECKING:
    from synaptide_schema.api.facts import FactInfo, FactKind, FactPage, NodeInfo, Remembered, Watched
    from synaptide_schema.api.forgetting import Forgotten, ForgottenPage, Restored, TextErased

commands = typer.Typer()
_PANEL = "Facts"

RefArgument = Annotated[str | None, typer.Argument(help="An id, a gid or a file's path.")]
EdgeOption = Annotated[tuple[str, str, str] | None, typer.Option(metavar="FROM RELATION TO", help="One edge.")]


def _of_a_rule(flag: str, metavar: str | None, help: str) -> Any:
    return typer.Option(flag, metavar=metavar, help=help, rich_help_panel="A rule")


@commands.command(rich_help_panel=EVERY_DAY)
@with_session
def remember(
    session: Session,
    text: Annotated[list[str], typer.Argument(help="The fact, or - for standard input.")],
    kind: Annotated[str, typer.Option(help="decision, fact, preference, bugfix, command, note and more.")] = "fact",
    link: Annotated[list[str] | None, typer.Option(help="A ref that it is about.")] = None,
    link_search: Annotated[list[str] | None, typer.Option(help="Link it to the best match of these words.")] = None,
    title: Annotated[str | None, typer.Option(help="A heading.")] = None,
    key: Annotated[str | None, typer.Option(help="Makes its id remember:KEY.")] = None,
    replace: Annotated[bool, typer.Option("--replace", help="Overwrite what the key holds.")] = False,
    topic: Annotated[str | None, typer.Option(help="A newer fact on a topic supersedes the older.")] = None,
    supersedes: Annotated[list[str] | None, typer.Option(help="A fact that this one ends.")] = None,
    author: Annotated[str | None, typer.Option(help="Who said it.")] = None,
    episode: Annotated[str | None, typer.Option(help="The conversation or task that it is from.")] = None,
    at: Annotated[str | None, typer.Option(help="From when it holds (ISO 8601). Default: now.")] = None,
    expires_at: Annotated[str | None, typer.Option(help="When it stops holding.")] = None,
    project: Annotated[str | None, typer.Option(help="Default: this repository's source.")] = None,
    everywhere: Annotated[bool, typer.Option("--everywhere", help="It belongs to no project.")] = False,
    paths: Annotated[list[str] | None, _of_a_rule("--in", "GLOB", "Where the rule holds. Default: everywhere.")] = None,
    never_write: Annotated[list[str] | None, _of_a_rule("--never-write", "REGEX", "No new line may match.")] = None,
    never_import: Annotated[list[str] | None, _of_a_rule("--never-import", "GLOB", "Files, or a package.")] = None,
    never_edit: Annotated[bool, _of_a_rule("--never-edit", None, "No file within --in may be edited.")] = False,
    never_run: Annotated[list[str] | None, _of_a_rule("--never-run", "WORDS", "How a command begins.")] = None,
    also_change: Annotated[list[str] | None, _of_a_rule("--also-change", "GLOB", "It must change too.")] = None,
) -> None:
    """Store a fact, linked to the code that it is about. With a rule, it is enforced too."""
    source = session.source(project and project.strip())
    rule = {"paths": paths, "never_write": never_write, "never_import": never_import, "never_edit": never_edit}
    rule = {
        name: value for name, value in (rule | {"never_run": never_run, "also_change": also_change}).items() if value
    }
    reply = session.client.remember(
        text_or_input(text),
        kind=cast("FactKind", kind.lower()),
        links=[*map(session.ref, link or []), *({"search": words} for words in link_search or [])],
        title=title,
        key=key,
        replace=replace,
        topic=topic,
        supersedes=supersedes,
        author=author,
        episode=episode,
        at=at,
        expires_at=expires_at,
        project=None if everywhere else source,
        source=source,
        rule=rule or None,
    )
    if rule:
        reply["warnings"] += where_rules_are_not_enforced(session)
    session.show(reply, lambda shown: _show_remembered(shown, rule))


def _show_remembered(reply: "Remembered", rule: Mapping[str, object]) -> None:
    output.say(reply["id"])
    for id in reply["links"]:
        output.note(f"  about {id}")
    for line in _watched_lines(reply["watched"]):
        output.note(f"  rests on {line}")
    if "rule" in reply and rule.keys() != {"never_run"}:
        trial = reply["rule"]
        examples = f", such as {', '.join(trial['examples'])}. Only new lines break it" if trial["matches"] else ""
        output.note(f"Files that the rule covers: {trial['files']:,}.")
        if rule.keys() & {"never_write", "never_import"}:
            output.note(f"Lines that it matches today: {trial['matches']:,}{examples}.")
    if reply["masked"]:
        output.note(f"Secrets were masked: {', '.join(reply['masked'])}.")
    for warning in reply["warnings"]:
        output.note(f"Warning: {warning}")
    for fact in reply["similar"]:
        output.note(f"It may contradict {fact['id']}: {fact['text'][:200]}")


def _watched_lines(stretches: "list[Watched]") -> list[str]:
    places = (
        output.place(each["file"], each["start"]) + f"-{each['end']}" * (each["end"] > each["start"])
        for each in stretches
    )
    return [f"{place}  {each['code']}".rstrip() for place, each in zip(places, stretches, strict=True)]


@commands.command(rich_help_panel=_PANEL)
@with_session
def show(
    session: Session,
    ref: Annotated[str, typer.Argument(help="An id, a gid or a file's path.")],
    source: SourceOption = None,
) -> None:
    """Show a node or a fact, with its edges."""
    session.show(session.client.show(session.ref(ref), source=session.source(source)), _show_node)


def _show_node(node: "NodeInfo") -> None:
    output.say(f"{node['id']}  ({node['kind']})")
    label = "" if node["text"].startswith(f"{node['label']}\n") else node["label"]
    for line in dict.fromkeys(filter(None, (label, output.place(node["file"], node["line"]), node["text"]))):
        output.say(line)
    if "at" in node:
        output.say(f"Holds from {node['at']}" + (f" until {node['valid_until']}" if node.get("valid_until") else ""))
    for name, value in node.get("rule", {}).items():
        output.say(f"Rule: {name} {', '.join(value) if isinstance(value, list) else ''}".rstrip())
    if node.get("stale"):
        output.say(f"Stale: {', '.join(node['missing']) or 'every file of its rule'} has gone.")
    if node.get("changed"):
        output.say(
            "Changed: its code was edited since. `synaptide difference` shows how; `confirm` says that it still holds."
        )
    if node.get("nearby"):
        output.say("Nearby: it may rest on code that is not as it was. `synaptide difference` says why.")
    if "branch" in node:
        output.say(f"From the branch {node['branch']}, which is not merged.")
    for line in _watched_lines(node.get("watched", [])):
        output.say(f"Rests on {line}")
    rows = (
        ["->" if e["direction"] == "out" else "<-", e["relation"] + output.guess_mark(e), e["label"], e["id"]]
        for e in node["edges"]
    )
    output.table(["", "relation", "label", "id"], rows, "No edges.")
    if node["truncated"]:
        output.note("It has more edges than these. `synaptide recall` lists them all.")


@commands.command(rich_help_panel=EVERY_DAY)
@with_session
def facts(
    session: Session,
    about: Annotated[str | None, typer.Argument(help="Only facts about this node or file.")] = None,
    kind: Annotated[str | None, typer.Option(help="Only this kind.")] = None,
    topic: Annotated[str | None, typer.Option(help="Only this topic.")] = None,
    project: Annotated[str | None, typer.Option(help="Only this project's.")] = None,
    stale: Annotated[bool, typer.Option("--stale", help="Only those whose code has gone.")] = False,
    changed: Annotated[bool, typer.Option("--changed", help="Only those whose code was edited since.")] = False,
    nearby: Annotated[bool, typer.Option("--nearby", help="Only those near which code was edited.")] = False,
    rules: Annotated[bool, typer.Option("--rules", help="Only those that carry a rule.")] = False,
    history: Annotated[bool, typer.Option("--history", help="Also those that have ended or not begun.")] = False,
    limit: Annotated[int, typer.Option(help="How many.")] = 50,
    cursor: Annotated[str | None, typer.Option(help="Go on from the page before.")] = None,
    everywhere: Annotated[bool, typer.Option("--everywhere", help="Also those of other projects.")] = False,
) -> None:
    """List this project's facts and those of no project, newest first."""
    reply = session.client.facts(
        about=about and session.ref(about),
        source=project or session.source(),
        kind=kind and kind.lower(),
        topic=topic,
        project=project,
        within=None if project or everywhere else session.source(),
        stale=stale or None,
        conflicts=True,
        user=session.user,
        changed=changed or None,
        nearby=nearby or None,
        rules=rules,
        history=history,
        limit=limit,
        cursor=cursor,
    )
    session.show(reply, _show_facts)


def _mark(fact: "FactInfo") -> str:
    if not fact["holds"]:
        return "does not hold"
    marks = {"stale": fact["stale"], "changed": fact["changed"], f"from {fact.get('branch')}": "branch" in fact}
    marks |= {"nearby": fact["nearby"], "rule": "rule" in fact}
    marks["in conflict"] = "conflicts" in fact
    return ", ".join(mark for mark, applies in marks.items() if applies)


def _summary(fact: "FactInfo") -> str:
    """Returns the fact's text, and its rule as the flags that would make it."""
    flags = []
    for field, values in fact.get("rule", {}).items():
        flag = "--in" if field == "paths" else f"--{field.replace('_', '-')}"
        if isinstance(values, list):
            flags += [f"{flag} {shlex.quote(value)}" for value in values]
        elif values:
            flags.append(flag)
    return f"{fact['text'][:200]} ({' '.join(flags)})" if flags else fact["text"][:200]


def _show_facts(page: "FactPage") -> None:
    rows = (
        [f["id"], f["project"], f["kind"], f["at"][:10], (f["valid_until"] or "")[:10], _mark(f), _summary(f)]
        for f in page["facts"]
    )
    output.table(["id", "project", "kind", "from", "until", "", "text"], rows, "No such facts.")
    if page["next"]:
        output.note(f"There are {page['total']} in all. For the next page: --cursor {page['next']}")


@commands.command(rich_help_panel=_PANEL)
@with_session
def forget(
    session: Session,
    ref: RefArgument = None,
    edge: EdgeOption = None,
    permanent: Annotated[bool, typer.Option("--permanent", help="Remove its text from the disk, for good.")] = False,
    text: Annotated[
        str | None, typer.Option(help="A string to erase wherever it stands, or - for standard input.")
    ] = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="With --text, only list what holds it.")] = False,
    source: SourceOption = None,
) -> None:
    """Forget a node, a fact, a commit or an edge, or erase a string. No sync brings it back."""
    if sum(map(bool, (ref, edge, text))) != 1:
        raise Invalid("Name one thing to forget: an id or a file's path, --edge FROM RELATION TO, or --text STRING.")
    if text:
        _erase_text(session, text_or_input([text]), permanent, dry_run)
        return
    if dry_run:
        raise Invalid("--dry-run goes with --text. `synaptide show` tells what a ref names.")
    client, source = session.client, session.source(source)
    with output.working("Forgetting"):
        reply = client.forget(ref and session.ref(ref), edge=edge, permanent=permanent, source=source)
    session.show(reply, _show_forgot)


def _erase_text(session: Session, text: str, permanent: bool, dry_run: bool) -> None:
    if not (permanent or dry_run):
        raise Invalid("A string can only be erased for good. Add --dry-run to see what holds it, then --permanent.")
    with output.working("Erasing"):
        reply = session.client.erase_text(text, dry_run=dry_run)
    session.show(reply, _show_erased_text)


def _show_erased_text(reply: "TextErased") -> None:
    rows = (
        [holder["id"], holder["kind"], holder["file"], "all of it" if holder["goes_whole"] else "the string"]
        for holder in reply["holders"]
    )
    output.table(["id", "kind", "file", "what goes"], rows, "No fact, code, commit or task holds it now.")
    if reply["cues"]:
        output.say(f"Cues that have its words: {reply['cues']:,}.")
    if reply["dry_run"]:
        output.say("Nothing was erased. --permanent erases it here, and in earlier versions and the service's backups.")
    else:
        output.say("It is erased, also from earlier versions and the service's backups, and is kept out from now on.")


def _show_forgot(reply: "Forgotten") -> None:
    output.say(f"Forgot {reply['id']}{' for good' * reply['permanent']}.")
    for fact in reply["revived"]:
        output.say(f"This holds again: {fact['text'][:200]}")
        output.note(f"If it should not, run `synaptide retire {fact['id']}`.")


@commands.command(rich_help_panel=_PANEL)
@with_session
def relink(
    session: Session,
    fact: Annotated[str, typer.Argument(help="The fact's id or key.")],
    refs: Annotated[list[str] | None, typer.Argument(help="The symbols or paths that it is about.")] = None,
    link: Annotated[list[str] | None, typer.Option(help="The same, as `remember` takes it.")] = None,
    seen: SeenOption = None,
    undo: Annotated[bool, typer.Option("--undo", help="Bring back the links that it had before.")] = False,
    source: SourceOption = None,
) -> None:
    """Replace all that a fact is about."""
    links = [session.ref(each) for each in (*(refs or ()), *(link or ()))]
    if not (links or undo):
        raise Invalid("Name the symbols or paths that the fact is about. `confirm` drops the links that are stale.")
    session.show(session.client.relink(fact, links, seen=seen, undo=undo, source=session.source(source)), _show_node)


@commands.command(rich_help_panel=_PANEL)
@with_session
def retire(
    session: Session,
    fact: Annotated[str, typer.Argument(help="The fact's id or key.")],
    undo: Annotated[bool, typer.Option("--undo", help="Let a retired fact hold again.")] = False,
    source: SourceOption = None,
) -> None:
    """End a fact now. It stays in the history, and what it superseded does not hold again."""
    reply = session.client.retire(fact, undo=undo, source=session.source(source))
    said = f"{reply['id']} {'is no longer' if undo else 'is'} retired."
    if later := reply.get("later_version"):
        said += f" But it was superseded by {later}, which still holds."
        said += "" if undo else " To end that too, retire it by this id."
    session.show(reply, lambda _: output.say(said))


@commands.command(rich_help_panel=_PANEL)
@with_session
def restore(session: Session, ref: RefArgument = None, edge: EdgeOption = None, source: SourceOption = None) -> None:
    """Bring back something forgotten. With nothing named, list what is forgotten."""
    if ref or edge:
        reply = session.client.restore(ref and session.ref(ref), edge=edge, source=session.source(source))
        session.show(reply, _show_restored)
    else:
        session.show(session.client.forgotten(limit=1000, within=session.source(source)), _show_forgotten)


def _show_restored(reply: "Restored") -> None:
    output.say(f"Restored {reply['id']}." if reply["present"] else f"{reply['id']} may come back with the next sync.")


def _show_forgotten(page: "ForgottenPage") -> None:
    rows = (
        [each["id"], each["at"][:10], each["kind"], "(permanent)" if each["permanent"] else each["label"]]
        for each in page["forgotten"]
    )
    output.table(["id", "when", "kind", "label"], rows, "Nothing is forgotten.")
