"""How fresh each source is. It never starts an extraction."""

from pathlib import Path

from synaptide.code.live.folders import is_in_place
from synaptide.code.live.index import LiveIndex
from synaptide.code.live.report import left_out
from synaptide.code.snapshots.graphify_status import study, unknown
from synaptide.code.snapshots.plan import plan_sync
from synaptide.core.brain import Brain
from synaptide.core.draft import Draft
from synaptide.core.view import View
from synaptide_adapters.git.repository import GRAPH_FILE
from synaptide_adapters.sources.graph_json import GraphJson
from synaptide_schema.api.agents import Studies, Study, StudyFilter
from synaptide_schema.entries import LiveSource
from synaptide_schema.errors import NotAllowed, NotFound, SynaptideError
from synaptide_schema.rows import Source


def study_status(brain: Brain, asked: StudyFilter) -> Studies:
    with brain.reading() as view:
        live = {each.source: _live_study(brain, view, each) for each in view.all(LiveSource)}
        sources = [source for name, source in sorted(view.record.sources.items()) if brain.caller.reaches(name)]
    sources = [source for source in sources if asked.source in (None, source.name)]
    if asked.source and not sources:
        raise NotFound(f"There is no source named {asked.source!r}. Run `synaptide init` in its repository.")
    return Studies(sources=[live.get(source.name) or _study(brain, source) for source in sources])


def _live_study(brain: Brain, view: View, live: LiveSource) -> Study:
    """Reports how fresh a live source is. Its changed files were already read when the request arrived."""
    source, files = live.source, len(view.index(LiveIndex).files(live.source))
    doubts = [doubt for doubt in brain.doubts if repr(source) in doubt]
    if doubts:
        return unknown(source, doubts[0])
    if live.folder and not is_in_place(live):
        return unknown(source, "Its repository is no longer where it was. Run `synaptide refresh` in its new place.")
    commit = (view.record.sources[source].commit or "")[:12]
    reason = "they are read as they change" if live.folder else f"each checkout is laid over the commit {commit}"
    own = sum(name == source for name, _ in view.overlaid)
    reason = f"It has {files:,} files, and {reason}." + f" This checkout differs in {own:,}." * bool(own)
    return Study(
        source=source,
        state="fresh",
        changed=[],
        deleted=[],
        needs_llm=False,
        estimated_tokens=0,
        reason=reason,
        left_out=left_out(view, source),
    )


def _study(brain: Brain, source: Source) -> Study:
    try:
        brain.caller.require_everything("Reading the service's files")  # Whoever syncs a source names its path.
        project = brain.under_a_root(Path(source.path)) if source.path else None
        if not project or not project.is_dir():
            return unknown(source.name, "It did not come from a folder on the service's machine.")
        graph = brain.under_a_root(project / GRAPH_FILE)
        found = study(source.name, project)
        if found["state"] == "fresh" and not _is_synced(brain, source, graph):
            found["state"], found["reason"] = "stale", "Its graph.json is not synced. Run `synaptide learn`."
    except NotAllowed:
        return unknown(source.name, "The service may not read its folder. Run `synaptide status` there.")
    except (SynaptideError, OSError, ValueError) as error:
        return unknown(source.name, str(error))
    return found


def _is_synced(brain: Brain, source: Source, graph: Path) -> bool:
    if graph.stat().st_mtime < source.synced_at:
        return True
    snapshot = GraphJson().read(graph, source.name)
    with brain.reading() as view:
        plan_sync(draft := Draft(view), snapshot)
        return not draft.changeset()
