"""The strongest associations as Markdown, for an agent's memory folder."""

from collections.abc import Iterable
from pathlib import Path

from synaptide_schema.api.learning import End, SynapseInfo
from synaptide_schema.errors import Conflict, Invalid
from synaptide_schema.markdown import code_span

FILE_NAME = "synaptide-associations.md"
MARK = "<!-- Written by Synaptide, which replaces this file. Delete this line to keep it as your own. -->"
_KEPT_BY_HAND = ("memory.md", "claude.md", "claude.local.md", "agents.md", "gemini.md", "readme.md")


def as_markdown(synapses: Iterable[SynapseInfo]) -> str:
    counts: dict[str, int] = {}
    for synapse in synapses:
        pair = " and ".join(sorted(map(_name, synapse["ends"])))
        counts[pair] = max(counts.get(pair, 0), synapse["count"])
    lines = [f"- {pair} ({'once' if count == 1 else f'{count} times'})" for pair, count in counts.items()]
    return "\n".join([MARK, "# What is used together", "", "When you change one, look at the other.", "", *lines, ""])


def write_markdown(place: Path, text: str) -> Path:
    """`place` is a folder or a file. Only a file that Synaptide wrote is ever replaced."""
    path = place if place.suffix and not place.is_dir() else place / FILE_NAME
    try:
        is_ours = not path.exists() or path.read_bytes().removeprefix(b"\xef\xbb\xbf").startswith(MARK.encode())
        if path.name.lower() in _KEPT_BY_HAND or path.is_symlink() or not is_ours:
            raise Conflict(f"{path} is a file that people keep by hand, so it was left alone. Name its folder instead.")
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8")
    except OSError as error:
        raise Invalid(f"{path} cannot be written: {error.strerror}.") from None
    return path


def _name(end: End) -> str:
    is_symbol = end["file"] and not end["file"].endswith(end["label"])
    return code_span(f"{end['label']} in {end['file']}" if is_symbol else end["file"] or end["label"])
