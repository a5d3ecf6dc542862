"""Gives named regions their vectors, and compares them by cosine."""

import zlib
from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from synaptide.core.brain import Brain
from synaptide.core.view import View
from synaptide.index.embeddings import EmbeddingIndex
from synaptide.index.search_index import SearchIndex
from synaptide.index.terms import terms
from synaptide.preferences.editing import export_profile
from synaptide_schema.api.learners import Learner
from synaptide_schema.api.preferences import Region, RegionMatrix

Vector = NDArray[np.float64]
"""Empty for a region that has nothing in it."""

SAMPLED_NODES = 2000
_WORD_BUCKETS = 8191
_DIGITS = 4


def compare_regions(brain: Brain, request: Learner) -> RegionMatrix:
    regions = export_profile(brain, request).regions
    vectors, notice = place_regions(brain, regions)
    names, matrix = list(regions), cosine_matrix(vectors)
    return RegionMatrix(
        names=names,
        cosines=[[None if np.isnan(cosine) else round(cosine, _DIGITS) for cosine in row] for row in matrix.tolist()],
        nearest={name: None if at is None else names[at] for name, at in zip(names, nearest(matrix), strict=True)},
        notice=notice,
    )


def place_regions(brain: Brain, regions: Mapping[str, Region]) -> tuple[list[Vector], str | None]:
    """The vectors, and a notice if they are not at their best. They are made anew, so they suit today's model."""
    with brain.reading() as view:
        embeddings = view.index(SearchIndex).embeddings
        samples = {region.source: _sample(view, region.source) for region in regions.values() if region.source}
    encoder, vectors = embeddings.encoder, []
    for region in regions.values():
        if region.vector:
            vector = np.array(region.vector)
            vectors.append(vector / np.abs(vector).max())  # So that its length cannot overflow.
        elif region.source:
            sample = samples[region.source]
            vectors.append(_centre(embeddings, sample) if encoder else _word_counts(" ".join(sample.values())))
        else:
            text = region.text or ""
            vectors.append(encoder.encode([text])[0].astype(np.float64) if encoder else _word_counts(text))
    if not encoder and not all(region.vector for region in regions.values()):
        return vectors, f"Compared by shared words. {embeddings.notice}"
    return vectors, "Some nodes still wait for their vectors." if samples and embeddings.pending else None


def _sample(view: View, source: str) -> dict[int, str]:
    """The labels of nodes from all over a source, by slot."""
    nodes = view.nodes_of(source) if view.caller.reaches(source) else {}
    step = len(nodes) // SAMPLED_NODES + 1
    return {view.slots[id]: nodes[id].label for id in sorted(nodes)[::step]}


def _centre(embeddings: EmbeddingIndex, sample: Mapping[int, str]) -> Vector:
    found = [vector for slot in sample if (vector := embeddings.items.get(slot)) is not None]
    return np.mean(found, axis=0, dtype=np.float64) if found else np.zeros(0)


def _word_counts(text: str) -> Vector:
    buckets = [zlib.crc32(term.encode()) % _WORD_BUCKETS for term in terms(text)]
    return np.log1p(np.bincount(buckets, minlength=_WORD_BUCKETS)) if buckets else np.zeros(0)


def cosine_matrix(vectors: Sequence[Vector]) -> Vector:
    """NaN where two vectors cannot be compared."""
    matrix = np.full((len(vectors), len(vectors)), np.nan)
    for size in {vector.size for vector in vectors} - {0}:
        alike = [at for at, vector in enumerate(vectors) if vector.size == size]
        units = np.stack([vectors[at] / np.linalg.norm(vectors[at]) for at in alike])
        matrix[np.ix_(alike, alike)] = units @ units.T
    return matrix


def nearest(matrix: Vector) -> list[int | None]:
    others = matrix.copy()
    np.fill_diagonal(others, np.nan)
    return [None if np.isnan(row).all() else int(np.nanargmax(row)) for row in others]
