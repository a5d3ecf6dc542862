"""Takes the evidence of a line that has none from the commit that last changed that line, as older bundles need."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path

from synaptide.code.evidence.reach import code_beneath
from synaptide.code.evidence.recording import evidence_for
from synaptide.code.live.index import LiveIndex
from synaptide.code.live.updating import changed_files, needs_content, overlay_of, read_contents
from synaptide.core.brain import Brain
from synaptide.core.refs import look_up
from synaptide.core.view import View
from synaptide.facts.relink_times import relinked_at
from synaptide.team.bundle_evidence import EarlierEvidence
from synaptide_adapters.checkouts.commit_files import CommitFiles
from synaptide_adapters.git.commands import is_partial
from synaptide_schema import limits
from synaptide_schema.api.learning import UNCOMMITTED
from synaptide_schema.bundle import FactLine
from synaptide_schema.entries import Evidence, LiveSource
from synaptide_schema.errors import Unavailable
from synaptide_schema.rows import Fact, Node


def earlier_evidence(
    brain: Brain, source: str, lines: Sequence[FactLine], commits: Mapping[str, str]
) -> EarlierEvidence:
    """`commits` has a commit for each fact's key. Nothing is found for one that the source's own clone lacks."""
    by_commit = defaultdict(list)
    with brain.reading() as view:
        live = view.get(LiveSource, source)
        known = {fact.key: fact for fact in view.record.facts.values() if fact.project == source}
        for line in lines:
            if (
                line.key in commits
                and set(line.links) - line.evidence.keys()
                and _is_wanted(view, line, known.get(line.key))
            ):
                by_commit[commits[line.key]].append(line)
    found: dict[tuple[str, str], Evidence] = {}
    for commit, own_lines in by_commit.items():
        then = brain if commit == UNCOMMITTED else _at_commit(brain, live, commit, own_lines)
        if then:
            with then.reading() as view:
                found |= {key: each for line in own_lines for key, each in _evidence_of(view, source, line).items()}
    return found


def _is_wanted(view: View, line: FactLine, known: Fact | None) -> bool:
    """Reading an old commit is slow, and is of no use for a line that has been taken in before."""
    if not known or known.text != line.text or line.linked_at > (relinked_at(view, known.id) or known.at) + 1:
        return True
    return any(evidence.is_assumed for evidence in view.at(Evidence, known.id))


def _linked_nodes(view: View, source: str, line: FactLine) -> dict[str, Node]:
    found = {ref: look_up(view, ref, source) for ref in line.links}
    return {ref: node for ref, node in found.items() if isinstance(node, Node) and node.source == source}


def _evidence_of(view: View, source: str, line: FactLine) -> EarlierEvidence:
    fact = Fact("", line.key, line.kind, line.text, line.at, title=line.title)
    found = {ref: evidence_for(view, fact, node) for ref, node in _linked_nodes(view, source, line).items()}
    return {(line.key, ref): evidence for ref, evidence in found.items() if evidence}


def _at_commit(brain: Brain, live: LiveSource | None, commit: str, lines: list[FactLine]) -> Brain | None:
    """Returns the brain with the files that these facts rest on as they were in the commit."""
    if not (live and live.folder) or is_partial(Path(live.folder)):  # A partial clone would fetch the old files.
        return None
    with brain.reading() as view:
        stored = dict(view.index(LiveIndex).versions(live.source))
        linked = [node for line in lines for node in _linked_nodes(view, live.source, line).values()]
        paths = {each.file for node in linked for each in ([node] if node.is_file else code_beneath(view, node))}
    try:
        files = CommitFiles(live.folder, commit)
        manifest = files.manifest()
        paths |= manifest.keys() - stored.keys()  # What they rested on may have been moved or deleted since.
        versions = {path: manifest.get(path) for path in paths if manifest.get(path) != stored.get(path)}
        if len(versions) > limits.OVERLAY_FILES:
            return None
        wanted = [path for path, version in versions.items() if needs_content(version)]
        contents = dict(zip(wanted, files.read(wanted), strict=True))
    except Unavailable:
        return None
    return brain.seen_through(
        overlay_of(live.source, changed_files(versions, read_contents(brain, versions, contents)))
    )
