"""Tells which of the files that left are those that arrived. As git does, it goes by content and then by lines."""

from collections import Counter
from collections.abc import Callable, Hashable, Mapping, Sequence

from synaptide.code.live.shapes import Shape
from synaptide.code.moved_files import LEAST_LIKENESS, clear_winners, folder_move, shared_ending

Files = Mapping[str, Sequence[Shape]]
"""The shapes of each file, its own first."""

_TOO_COMMON = 50
_SAME_NAME = 0.2
_LEAST_SHARED_CHARS = 40


def find_moves(left: Files, arrived: Files) -> dict[str, str]:
    """New paths by old."""
    moves: dict[str, str] = {}
    if not (left and arrived):
        return moves
    old, new = dict(left), dict(arrived)

    def take(found: Mapping[str, str]) -> None:
        for before, after in found.items():
            if before in old and after in new:
                moves[before] = after
                del old[before], new[after]

    take(_alone_with(old, new, lambda file: (file.hash, file.label) if file.size else None))
    take(_alone_with(old, new, lambda file: file.hash if file.size else None))
    lines = [{path: _lines(shapes) for path, shapes in side.items()} for side in (old, new)]
    take(clear_winners(_by_lines(*lines)))
    for start, to in sorted({folder_move(before, after) for before, after in moves.items()}):
        # A file that is too plain or too changed to be known alone goes where the rest of its folder went.
        take({path: to + path.removeprefix(start) for path in old if start != to and path.startswith(start)})
    take(_alone_with(old, new, lambda file: (file.hash, file.label)))
    return moves


def _alone_with(old: Files, new: Files, key: Callable[[Shape], Hashable]) -> dict[str, str]:
    groups: dict[Hashable, tuple[list[str], list[str]]] = {}
    for side, files in enumerate((old, new)):
        for path, shapes in files.items():
            if shapes[0].hash and (found := key(shapes[0])):
                groups.setdefault(found, ([], []))[side].append(path)
    return {before[0]: after[0] for before, after in groups.values() if len(before) == len(after) == 1}


def _lines(shapes: Sequence[Shape]) -> set[str]:
    return {line.strip() for shape in shapes for line in shape.text.split("\n")} - {""}


def _by_lines(old: Mapping[str, set[str]], new: Mapping[str, set[str]]) -> dict[tuple[str, str], float]:
    holders: dict[str, list[str]] = {}
    for path, lines in new.items():
        for line in lines:
            holders.setdefault(line, []).append(path)
    sizes = {path: sum(map(len, lines)) for path, lines in new.items()}
    scores = {}
    for path, lines in old.items():
        shared, size = Counter[str](), sum(map(len, lines))
        for line in lines:
            for other in having if len(having := holders.get(line, ())) <= _TOO_COMMON else ():
                shared[other] += len(line)
        for other, chars in shared.items():
            alike, is_namesake = 2 * chars / (size + sizes[other]), shared_ending(path, other) > 0
            if alike >= LEAST_LIKENESS and (is_namesake or chars >= _LEAST_SHARED_CHARS or alike > LEAST_LIKENESS):
                scores[path, other] = alike + _SAME_NAME * shared_ending(path, other)
    return scores
