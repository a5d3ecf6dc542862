from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from synaptide.cli import output
from synaptide.cli.history import learn_history, show_history
from synaptide.cli.learners import UserOption
from synaptide.cli.options import SourceOption, with_session
from synaptide.cli.session import Session
from synaptide_adapters.extractors import graphify
from synaptide_adapters.git import commands as git
from synaptide_adapters.git.repository import GRAPHIFY_FOLDER, Repository, find_repository
from synaptide_adapters.git.workspace import INSTALLED, LAST_SYNC
from synaptide_schema.errors import Invalid
from synaptide_schema.ids import check_source

if TYPE_CHECKING:
    from synaptide_schema.api.sources import Sources, Synced

commands = typer.Typer()
_PANEL = "Sources"
_VERBS = ("created", "updated", "renamed", "deleted", "unchanged", "skipped")


@commands.command(rich_help_panel=_PANEL)
@with_session
def learn(
    session: Session,
    path: Annotated[
        Path | None, typer.Argument(help="A project's folder or a graph's file. Default: this repository.")
    ] = None,
    source: SourceOption = None,
    format: Annotated[str | None, typer.Option(help="The adapter that reads it. Default: by its look.")] = None,
    force: Annotated[bool, typer.Option("--force", help="Sync even a much smaller or an older graph.")] = False,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Count the changes without making them.")] = False,
    extract: Annotated[bool, typer.Option("--extract", help="First have graphify read the code.")] = False,
    history: Annotated[bool, typer.Option("--git", help="Learn from the new commits instead of the graph.")] = False,
    user: UserOption = None,
) -> None:
    """Make a source match its graph. Run again, it changes only what differs."""
    if history and (format or force or dry_run or extract):
        raise Invalid("--format, --force, --dry-run and --extract are for graphs. Leave them out with --git.")
    if history:
        session.show(learn_history(session, path, source, user), show_history)
    else:
        session.show(upload(session, path, source, format, extract, force=force, dry_run=dry_run), show_synced)


def upload(
    session: Session, path: Path | None, source: str | None, format: str | None, extract: bool = False, **options: bool
) -> "Synced":
    from synaptide_adapters.sources import graph_json, graph_json_writer, registry

    if not path:
        has_graph = Path(GRAPHIFY_FOLDER).is_dir()
        path = session.repository.top if session.repository and not has_graph else Path.cwd()
    if extract:
        if not path.is_dir():
            raise Invalid(f"{path} is no folder, so it has no code to extract.")
        with output.working("Reading the code with graphify"):
            graphify.extract(path)
    file, project = registry.locate(path.resolve(), format)
    around = find_repository(project)
    named_for = project.with_suffix("") if project.is_file() else project
    repository = around if around and around.top == project else Repository(project, named_for)
    source = check_source(source or session.source_of(repository))
    adapter = registry.adapter_for(file, format)
    client, snapshot = session.client, None
    with output.working(f"Learning {source}"):
        if isinstance(adapter, graph_json.GraphJson):
            body = file.read_bytes()
        else:
            snapshot = adapter.read(file, source)
            body = graph_json_writer.dumps(snapshot)
        commit, at = git.head(around.top) if around and around.git_dir else (None, None)
        # On a team's service a slow job must not undo a newer one. One's own checkout may well go back in time.
        reply = client.sync(
            source, body, path=str(project), commit=commit, at=None if session.folder else at, **options
        )
        service_reads_it = session.folder and session.repository and project.is_relative_to(session.repository.top)
        if project.is_dir() and not service_reads_it and not options.get("dry_run"):
            from synaptide.local.source_text import send_source_text

            send_source_text(client, source, project, (snapshot or graph_json.parse(body, source)).nodes.values())
    if session.workspace and session.workspace.read(INSTALLED).get("source") == source and not options.get("dry_run"):
        nodes = reply["nodes"]
        session.workspace.write(
            LAST_SYNC, changed=nodes["created"] + nodes["updated"] + nodes["renamed"] + nodes["deleted"]
        )
    if snapshot:
        reply["warnings"][:0] = snapshot.all_warnings()
    return reply


def show_synced(reply: "Synced") -> None:
    counts = {"nodes": reply["nodes"], "edges": reply["edges"]}
    output.table([reply["source"], *_VERBS], ([name, *map(part.get, _VERBS)] for name, part in counts.items()))
    for warning in reply["warnings"]:
        output.note(f"Warning: {warning}")


@commands.command(rich_help_panel=_PANEL)
@with_session
def sources(
    session: Session,
    delete: Annotated[str | None, typer.Option(metavar="SOURCE", help="Remove this one. Facts about it stay.")] = None,
) -> None:
    """List the sources, or remove one."""
    if delete:
        session.show(session.client.delete_source(delete), show_synced)
    else:
        session.show(session.client.sources(), _show_sources)


def _show_sources(reply: "Sources") -> None:
    rows = ([s["source"], s["nodes"], s["edges"], s["synced_at"][:19], s["path"]] for s in reply["sources"])
    output.table(["source", "nodes", "edges", "synced (UTC)", "path"], rows, "No sources yet. Run `synaptide learn`.")
