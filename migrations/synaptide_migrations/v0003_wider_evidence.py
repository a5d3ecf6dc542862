"""Format 3: a fact's evidence is hashes alone, and the lines that show its difference are rows of their own.

A fact about a file watched some `parts` of it. Where those are all still there, it is now about the file as it is.
The service adds the code beneath each link before it next changes a source, so no fact gets or loses a mark.
"""

import hashlib
import json
import re
from collections import Counter
from itertools import pairwise
from typing import Any

Row = dict[str, Any]
_DOCUMENT = re.compile(
    r"\.(?:md|markdown|mdx|mdc|cursorrules|windsurfrules|clinerules|rst|rest|adoc|asciidoc)$", re.IGNORECASE
)
_SENTENCE_END = re.compile(r"(?<=[.!?])\s+|\n\s*\n|\n\s*(?=[-*+#|]|\d+\.)")
_TOKEN = re.compile(r"""(?<!\w)[fru](?=["'])|(\w+|\n|[^\w\s"'`\\])""")
_COMMENT = re.compile(r"""("(?:\\.|[^"\\\n])*"|'[^'\n]*')|(?<!\S)(?:#|//).*|(?<!\S)/\*(?s:.*?)\*/""")
_OPERATORS = frozenset("=+&|?.")


def upgrade(rows: list[Row]) -> list[Row]:
    contents = [row.get("row") or row.get("item") or row for row in rows]
    files = _Files(contents)
    upgraded = []
    for row in rows:
        content = row.get("row", row)
        new = _split(content, files) if content["type"] == "evidence" else [content]
        upgraded += [row | {"row": each} if "row" in row else each for each in new]
    return upgraded


def _split(old: Row, files: "_Files") -> list[Row]:
    evidence = {name: value for name, value in old.items() if name not in ("parts", "text")}
    if old.get("parts") is not None:
        return [evidence | {"hash": files.hash_if_it_has(old["ends"][1], old["parts"]) or old["hash"]}]
    excerpt = {"type": "excerpt", "ends": old["ends"], "text": old.get("text"), "is_whole": True}
    return [evidence, excerpt] if excerpt["text"] else [evidence]


class _Files:
    def __init__(self, contents: list[Row]) -> None:
        self._nodes = {row["id"]: row for row in contents if row["type"] == "node"}
        self._lines = {row["ends"][0]: row["text"] for row in contents if row["type"] == "symboltext"}
        self._in_file: dict[tuple[str, str], list[Row]] = {}
        for node in self._nodes.values():
            if node.get("props", "").startswith('{"_origin":"disk","type"'):
                self._in_file.setdefault((node["source"], node["file"]), []).append(node)

    def hash_if_it_has(self, id: str, parts: list[str]) -> str | None:
        """Returns the file's hash if all these hashes of symbols and statements are of something in it."""
        file = self._nodes.get(id)
        nodes = self._in_file.get((file["source"], file["file"]), []) if file else []
        if not file or file not in nodes:
            return None
        present, lines = Counter[str](), dict[int, str]()
        for node in nodes:
            props = json.loads(node["props"])
            present[_hash(f"{props['qualified'].rpartition('.')[2]} {props['hash']}")] += 1
            own = node["text"] if node["kind"] == "document" else self._lines.get(node["id"], "")
            lines |= {number: line for number, line in enumerate(own.split("\n"), props["start"]) if line}
        text = "\n".join(lines.get(number, "") for number in range(1, max(lines, default=0) + 1))
        present.update(map(_hash, _statements(file["file"], text)))
        return str(json.loads(file["props"])["hash"]) if Counter(parts) <= present else None


def _statements(path: str, text: str) -> list[str]:
    """Returns the statements as format 2 cut them. Lines were joined only in a parsed language, so both ways count."""
    if _DOCUMENT.search(path):
        return [" ".join(re.findall(r"\w+", part)) for part in _SENTENCE_END.split(text)]
    tokens = [*filter(None, _TOKEN.findall(_COMMENT.sub(r"\1", text))), ";", ";"]
    wrapping = "([{" if path.endswith((".py", ".pyi", ".pyw")) else "(["
    return list((Counter(_cut(tokens, wrapping)) | Counter(_cut(tokens, ""))).elements())


def _cut(tokens: list[str], wrapping: str) -> list[str]:
    """`wrapping` has the brackets within which a line's end is none."""
    found, words, brackets = [], list[str](), list[str]()
    for token, following in pairwise(tokens):
        if token in "([{":
            brackets.append(token)
        elif token in ")]}" and brackets:
            brackets.pop()
        is_continued = bool(words) and (words[-1] in _OPERATORS or following in _OPERATORS)
        if token == "\n" and wrapping and (is_continued or (brackets and brackets[-1] in wrapping)):
            continue
        if token in "\n,;{}":
            found.append(" ".join(words))
            words = []
        elif token not in "()[]":
            words.append(token)
    return found


def _hash(text: str) -> str:
    return hashlib.blake2b(text.encode(), digest_size=8).hexdigest()
