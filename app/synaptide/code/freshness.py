"""How fresh each source is. It never starts an extraction."""

from pathlib import Path

from synaptide.code.graphify_status import study, unknown
from synaptide.code.plan import plan_sync
from synaptide.core.brain import Brain
from synaptide.core.draft import Draft
from synaptide_adapters.git.repository import GRAPH_FILE
from synaptide_adapters.sources.graph_json import GraphJson
from synaptide_schema.api.agents import Studies, Study, StudyFilter
from synaptide_schema.errors import NotAllowed, NotFound, SynaptideError
from synaptide_schema.rows import Source


def study_status(brain: Brain, asked: StudyFilter) -> Studies:
    with brain.reading() as view:
        sources = [source for name, source in sorted(view.record.sources.items()) if brain.caller.reaches(name)]
    sources = [source for source in sources if asked.source in (None, source.name)]
    if asked.source and not sources:
        raise NotFound(f"There is no source named {asked.source!r}. Run `synaptide learn` in its repository.")
    return Studies(sources=[_study(brain, source) for source in sources])


def _study(brain: Brain, source: Source) -> Study:
    try:
        brain.caller.require_everything("Reading the service's files")  # Whoever syncs a source names its path.
        if not source.path or not (project := brain.under_a_root(Path(source.path))).is_dir():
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
