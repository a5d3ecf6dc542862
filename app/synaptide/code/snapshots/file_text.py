"""Reads the files of a snapshot, and stores each of its symbols' lines and hashes."""

from pathlib import Path

from synaptide.code.erasing import drop_relations_for_good, erasure_of, parts_erased_with
from synaptide.code.evidence.judging import holds
from synaptide.code.evidence.recording import complete_evidence, keep_lines, restart_evidence, still_has_its_lines
from synaptide.code.matching import erasures_of
from synaptide.code.snapshots.counterparts import stored_summaries
from synaptide.code.snapshots.spans import Span, find_spans
from synaptide.code.storing import withheld_ids
from synaptide.code.text import nodes_in, props_of, text_of_outline
from synaptide.core.brain import Brain
from synaptide.core.draft import Draft
from synaptide.core.refs import path_mark
from synaptide.core.view import View
from synaptide_adapters.extractors.outline import FileOutline
from synaptide_adapters.extractors.pool import Job
from synaptide_adapters.extractors.pool import read_files as read_outlines
from synaptide_adapters.git.source_tree import SourceFile, read_files
from synaptide_schema.api.finding import SourceText, TextStored
from synaptide_schema.entries import Evidence, LiveFile, SymbolText
from synaptide_schema.errors import NotAllowed, NotFound
from synaptide_schema.ids import digest, source_of
from synaptide_schema.rows import Erasure, Fact, Link, Node
from synaptide_schema.symbols import is_extracted
from synaptide_schema.times import now


def read_tree(brain: Brain, source: str, folder: str) -> None:
    """Takes a source's text from its folder, if the service may read there."""
    try:
        brain.caller.require_everything()
        real = brain.under_a_root(Path(folder))
        if not Path(folder).is_absolute() or not real.is_dir():
            return
    except (NotAllowed, OSError, ValueError, RuntimeError):
        return
    with brain.reading() as view:
        nodes = view.nodes_of(source).values()
        paths = {node.file for node in nodes if node.file and node.line and not is_extracted(node)}
    files = list(read_files(real, paths))
    if files:
        _store(brain, source, files)


def receive_text(brain: Brain, source: str, request: SourceText) -> TextStored:
    brain.caller.require_source(source)
    return _store(brain, source, [SourceFile(file.path, file.text, file.modified or now()) for file in request.files])


def _store(brain: Brain, source: str, files: list[SourceFile]) -> TextStored:
    with brain.reading() as view:
        unread = [file for file in files if _needs_reading(view, source, file)]
    # The byte-order mark overrules an encoding that the text declares, and from which it was already decoded.
    jobs = [Job(file.path, file.text.encode("utf-8-sig", "replace"), is_wanted=False) for file in unread]
    outlines = [outline for _, outline in read_outlines(jobs, sum(len(job.data) for job in jobs))]

    def plan(draft: Draft) -> None:
        if source not in draft.view.record.sources:
            raise NotFound(f"There is no source named {source!r}. Sync its graph before its text.")
        if unread:
            complete_evidence(draft, source)
        withheld = withheld_ids(draft)
        for file, outline in zip(unread, outlines, strict=True):
            if outline.symbols and not outline.left_out:
                _put_lines(draft, source, file, outline, withheld)

    marked_before = _changed_facts(brain, source)
    brain.write("source_text", plan)
    with brain.reading() as view:
        nodes = [node for file in files for node in _own_nodes(view, source, file.path)]
        symbols = sum(view.get(SymbolText, node.id) is not None for node in nodes)
    return TextStored(symbols=symbols, changed=sorted(_changed_facts(brain, source) - marked_before))


def _own_nodes(view: View, source: str, path: str) -> list[Node]:
    return [node for node in nodes_in(view, source, path) if not is_extracted(node)]


def _version(view: View, source: str, file: SourceFile) -> str:
    """Returns a hash of all that decides the lines of the file's symbols."""
    places = sorted(f"{node.id} {node.line}" for node in _own_nodes(view, source, file.path))
    text = "\n".join(file.text.removeprefix("\ufeff").splitlines())
    return digest(text.encode(errors="replace").decode(), *places)


def _needs_reading(view: View, source: str, file: SourceFile) -> bool:
    live = view.get(LiveFile, (source, file.path))
    if live and live.language:
        return False
    stored = (view.stored(SymbolText, node.id) for node in _own_nodes(view, source, file.path))
    return _version(view, source, file) not in {lines.version for lines in stored if lines}


def _put_lines(draft: Draft, source: str, file: SourceFile, outline: FileOutline, withheld: set[str]) -> None:
    view = draft.view
    nodes = stored_summaries(draft, _own_nodes(view, source, file.path))
    version, text = _version(view, source, file), text_of_outline(outline)
    for span in find_spans(file.path, outline, nodes, erasures_of(view, source), path_mark(file.path)):
        if span.erased_as:
            _erase_again(draft, span.node, span.erased_as)
            continue
        _keep_evidence_true(draft, span, text, file.modified)
        id = span.node.id
        draft.put(SymbolText((id,), "" if id in withheld else span.text, span.props.as_json(), version))


def _erase_again(draft: Draft, node: Node, earlier: Erasure) -> None:
    """Erases the node that a snapshot has brought for an erased symbol under a new name, and its docstring."""
    draft.erases = True
    for part in (*parts_erased_with(draft.view, node), node):
        erasure = erasure_of(draft, part, earlier.at)
        if part is node:
            erasure = erasure._replace(tokens=earlier.tokens, phrases=earlier.phrases, size=earlier.size)
        draft.drop(part)
        draft.put(erasure)
        drop_relations_for_good(draft, part.id)


def _keep_evidence_true(draft: Draft, span: Span, file_text: str, modified: float) -> None:
    """Prepares the evidence of the facts about a symbol for the symbol's new lines."""
    view, node = draft.view, span.node
    before, stored = props_of(view, node), view.stored(SymbolText, node.id)
    if not (before and stored) or before.hash == span.props.hash:
        return
    keep_lines(draft, node)
    is_cut_differently = not stored.version or bool(before.type) != bool(span.props.type)
    if is_cut_differently and still_has_its_lines(stored.text, file_text):
        restart_evidence(draft, node)
    for link in draft.attached(node.id, [Link]):
        fact, evidence = draft.get(Fact, link.start), draft.get(Evidence, link.ends)
        # A fact that was written after the file was saved is about the new lines.
        if fact and evidence and fact.at >= modified and evidence.hash == before.hash:
            draft.drop(evidence)


def _changed_facts(brain: Brain, source: str) -> set[str]:
    with brain.reading() as view:
        changed = (each for each in view.all(Evidence) if source_of(each.ends[1]) == source and not holds(view, each))
        return {each.ends[0] for each in changed if view.allows(view.record.facts[each.ends[0]])}
