"""What to tell a user of a live source: how much of it is read, and what is not."""

from synaptide.code.live.index import LiveIndex
from synaptide.core.brain import Brain
from synaptide.core.view import View
from synaptide_adapters.checkouts.manifest import KEPT_OUT
from synaptide_adapters.extractors.files import BINARY
from synaptide_schema.api.code import Followed
from synaptide_schema.api.sources import Synced
from synaptide_schema.symbols import CODE, is_extracted

PARTLY_PARSED = "parsed in part"
_FILES_LISTED = 500


def left_out(view: View, source: str) -> dict[str, list[str]]:
    """Maps each reason why files were not read whole to the first few paths of those files."""
    found: dict[str, list[str]] = {}
    for path, file in sorted(view.index(LiveIndex).files(source).items()):
        reason = file.left_out or (PARTLY_PARSED if file.has_errors else "")
        if reason not in ("", BINARY):
            found.setdefault(reason, []).append(path)
    return {reason: paths[:_FILES_LISTED] for reason, paths in sorted(found.items())}


def described(brain: Brain, synced: Synced, read: int) -> Followed:
    source = synced["source"]
    with brain.reading() as view:
        nodes, files = view.nodes_of(source).values(), view.index(LiveIndex).files(source)
        counts = synced["nodes"]
        counts["unchanged"] = max(len(nodes) - counts["created"] - counts["updated"] - counts["renamed"], 0)
        return Followed(
            **synced,
            files=sum(file.version != KEPT_OUT for file in files.values()),
            read=read,
            is_whole=not view.index(LiveIndex).without_edges(source),
            left_out=left_out(view, source),
            has_other_code=any(node.kind == CODE and node.file in files and not is_extracted(node) for node in nodes),
            wanted=[],
        )
