"""Keeping each symbol's source in the record, and marking the facts that a change to it puts in doubt."""

from collections.abc import Iterable
from pathlib import Path

from synaptide.code.symbol_lines import Gap, own_lines
from synaptide.core.brain import Brain
from synaptide.core.draft import Draft
from synaptide.core.refs import path_mark
from synaptide.core.view import View
from synaptide_adapters.git.source_tree import SourceFile, read_files
from synaptide_adapters.text.secrets import mask_secrets
from synaptide_schema.api.finding import SourceText, TextStored
from synaptide_schema.entries import ChangeMark, LiveFile, SymbolText
from synaptide_schema.errors import NotAllowed, NotFound
from synaptide_schema.rows import DOCSTRING, Link, Node, Tombstone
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
        paths = {
            node.file for node in view.nodes_of(source).values() if node.file and node.line and not is_extracted(node)
        }
    if files := list(read_files(real, paths)):
        _store(brain, source, files)


def receive_text(brain: Brain, source: str, request: SourceText) -> TextStored:
    brain.caller.require_source(source)
    return _store(brain, source, [SourceFile(file.path, file.text, file.modified or now()) for file in request.files])


def _store(brain: Brain, source: str, files: Iterable[SourceFile]) -> TextStored:
    def plan(draft: Draft) -> TextStored:
        view = draft.view
        if source not in view.record.sources:
            raise NotFound(f"There is no source named {source!r}. Sync its graph before its text.")
        symbols, changed, erased = 0, set(), _erased_gaps(view, source)
        for file in files:
            nodes = [node for node in view.in_file(file.path) if node.source == source and not is_extracted(node)]
            if (live := view.get(LiveFile, (source, file.path))) and live.language:
                continue
            forgotten = [node for node in view.forgotten_in_file(file.path) if node.source == source]
            gaps = [gap for node in forgotten if node.kind != DOCSTRING and (gap := Gap.of(node))]
            for node, lines in own_lines(file.text, nodes, gaps + erased.get(path_mark(file.path), [])):
                symbols += 1
                known = view.get(SymbolText, node.id)
                if known is None or known.digest != lines.digest or known.text.count("\n") != lines.text.count("\n"):
                    draft.put(lines._replace(text=mask_secrets(lines.text)[0]))
                if known and known.digest != lines.digest:
                    changed.update(_mark_facts(draft, node, known, lines, file.modified))
        return TextStored(symbols=symbols, changed=sorted(changed))

    return brain.write("source_text", plan)


def _erased_gaps(view: View, source: str) -> dict[str, list[Gap]]:
    """By the hash of their file's path."""
    gaps: dict[str, list[Gap]] = {}
    for erasure in view.record.erasures.values():
        if erasure.source == source and erasure.line:
            gaps.setdefault(erasure.file, []).append(Gap(erasure.line, erasure.name))
    return gaps


def _mark_facts(draft: Draft, node: Node, before: SymbolText, after: SymbolText, modified: float) -> list[str]:
    """A fact from after the file was saved is about the new lines. An edit that is undone takes its mark with it."""
    marked = []
    for link in draft.view.at(Link, node.id):
        fact = draft.view.record.facts[link.start]
        if mark := draft.get(ChangeMark, link.ends):
            if mark.digest == after.digest:
                draft.drop(mark)
        elif fact.at < modified:
            draft.put(ChangeMark(link.ends, before.digest))
            marked += [fact.id] if draft.view.allows(fact) else []
    return marked


def drop_text_of_deleted(draft: Draft, source: str) -> None:
    """Ends a sync's plan. Left alone, the text would be parked for ever, like a link that waits for its node."""
    if draft.view.all(SymbolText):
        for id in draft.view.nodes_of(source):
            if not draft.get(Node, id) and not draft.get(Tombstone, id):
                draft.discard(SymbolText, id)
