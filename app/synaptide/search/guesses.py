"""Tells whether a way through the graph rests on an edge that was only matched by name."""

from collections.abc import Sequence
from itertools import pairwise

from synaptide.core.view import View
from synaptide_schema.rows import Edge
from synaptide_schema.symbols import is_resolved


def rests_on_a_guess(view: View, path: Sequence[str]) -> bool:
    """Tells whether some step of the path has edges, none of which is certain."""
    for step in pairwise(path):
        candidates = min((view.at(Edge, id) for id in step), key=len)
        edges = [edge for edge in candidates if {edge.start, edge.end} == set(step)]
        if edges and not any(map(is_resolved, edges)):
            return True
    return False
