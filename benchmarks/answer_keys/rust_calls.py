"""Prints each call in a Rust workspace with the function that rust-analyzer finds. calls.py describes the lines."""

import json
import re
import subprocess
import sys
from collections import defaultdict
from functools import cache
from pathlib import Path
from typing import Any
from urllib.parse import unquote

CALLED_NAME = re.compile(r"(?<!fn )\b(\w+)(?=\(|::<.*>\(|![(\[{])")
BEFORE_A_FUNCTION = re.compile(r"(?:\bfn|macro_rules!) $")


@cache
def lines_of(path: str) -> list[str]:
    return Path(path).read_text(errors="replace").split("\n")


def main(top: str) -> None:
    index = subprocess.run(["rust-analyzer", "lsif", top], capture_output=True, check=True).stdout
    vertices: dict[int, Any] = {}
    leads_to: dict[tuple[int, str], list[int]] = defaultdict(list)
    for entry in map(json.loads, index.splitlines()):
        if entry["type"] == "vertex":
            vertices[entry["id"]] = entry
        else:
            leads_to[entry["outV"], entry["label"]] += entry.get("inVs") or [entry["inV"]]
    documents = {id: unquote(each["uri"]).removeprefix("file://") for id, each in vertices.items() if "uri" in each}
    places = {
        id: (path, vertices[id]["start"]["line"], vertices[id]["start"]["character"])
        for document, path in documents.items()
        for id in leads_to[document, "contains"]
    }
    definitions = {}
    for id, place in places.items():
        results = (each for step in leads_to[id, "next"] for each in leads_to[step, "textDocument/definition"])
        definitions[place] = [places[each] for result in results for each in leads_to[result, "item"]]

    for path in {path for path, _, _ in places.values() if path.startswith(top) and "/target/" not in path}:
        print(path)
        for number, line in enumerate(lines_of(path)):
            for call in CALLED_NAME.finditer("" if line.lstrip().startswith("//") else line):
                site = f"{path}\t{number + 1}\t{call[1]}"
                if (path, number, call.start()) not in definitions:
                    print(f"{site}\t\t0")  # Such as code for another platform.
                for file, start, column in definitions.get((path, number, call.start()), ()):
                    if BEFORE_A_FUNCTION.search(lines_of(file)[start][:column]):
                        print(f"{site}\t{file}\t{start + 1}")


if __name__ == "__main__":
    main(sys.argv[1])
