"""Reads a graph, a folder of notes or any other source on this machine, and sends it to the service."""

from pathlib import Path
from typing import TYPE_CHECKING

from synaptide.local.checkout import Checkout
from synaptide.local.reading import read_code
from synaptide_adapters.extractors import graphify
from synaptide_adapters.git import commands as git
from synaptide_adapters.git.repository import GRAPH_FILE, GRAPHIFY_FOLDER, Repository, find_repository
from synaptide_adapters.git.workspace import INSTALLED, LAST_SYNC, Workspace
from synaptide_schema.ids import check_source

if TYPE_CHECKING:
    from synaptide_schema.api.sources import Synced


def upload(
    checkout: Checkout,
    path: Path | None,
    source: str | None,
    format: str | None,
    extract: bool = False,
    **options: bool,
) -> "Synced":
    from synaptide_adapters.sources import graph_json, graph_json_writer, registry

    if not path:
        has_graph = (checkout.cwd / GRAPHIFY_FOLDER).is_dir()
        path = checkout.repository.top if checkout.repository and not has_graph else checkout.cwd
    is_own = checkout.repository and path.resolve() == checkout.repository.top and source in (None, checkout.source())
    if is_own and not (extract or format or (path / GRAPH_FILE).exists()):
        known = checkout.known_sources.get(checkout.source() or "")
        if known and known.get("live"):
            return read_code(checkout, options.get("dry_run", False))
    if extract:
        with checkout.working("Reading the code with graphify"):
            graphify.extract(path)
    file, project = registry.locate(path.resolve(), format)
    whole = Workspace.git_around(str(project))
    if extract and whole and whole.top != str(project) and not source and not options.get("dry_run"):
        checkout.make_a_project(project)  # So that an agent at work there is answered from it.
    around = find_repository(project)
    named_for = project.with_suffix("") if project.is_file() else project
    repository = around if around and around.top == project else Repository(project, named_for)
    source = check_source(source or checkout.source_of(repository))
    adapter = registry.adapter_for(file, format)
    client, snapshot = checkout.client, None
    with checkout.working(f"Learning {source}"):
        if isinstance(adapter, graph_json.GraphJson):
            body = file.read_bytes()
        else:
            snapshot = adapter.read(file, source)
            body = graph_json_writer.dumps(snapshot)
        commit, at = git.head(around.top) if around and around.git_dir else (None, None)
        # On a team's service a slow job must not undo a newer one. One's own checkout may well go back in time.
        reply = client.sync(
            source, body, path=str(project), commit=commit, at=None if checkout.folder else at, **options
        )
        service_reads_it = checkout.folder and checkout.repository and project.is_relative_to(checkout.repository.top)
        if project.is_dir() and not service_reads_it and not options.get("dry_run"):
            from synaptide.local.source_text import send_source_text

            send_source_text(client, source, project, (snapshot or graph_json.parse(body, source)).nodes.values())
    if checkout.workspace and checkout.workspace.read(INSTALLED).get("source") == source and not options.get("dry_run"):
        nodes = reply["nodes"]
        checkout.workspace.write(
            LAST_SYNC, changed=nodes["created"] + nodes["updated"] + nodes["renamed"] + nodes["deleted"]
        )
    if snapshot:
        reply["warnings"][:0] = snapshot.all_warnings()
    return reply
