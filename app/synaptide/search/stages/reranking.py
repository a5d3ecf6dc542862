"""The optional last word: a slower model reads the best hits."""

import numpy as np

from synaptide.index.arrays import highest
from synaptide.index.embedded_text import text_to_embed
from synaptide.search.ranking import Ranking
from synaptide_adapters.encoders.opening import open_encoder
from synaptide_schema.entries import SymbolText
from synaptide_schema.rows import Fact, Item

JUDGED = 30
WEIGHT = 0.3
"""Points for each unit of the model's log-odds, which spread far wider than those of the other stages."""
READ_CHARS = 2000

BODIES = 24
BODY_CHARS = 700
BODY_POINTS = 0.5
"""For each standard deviation of the similarities."""


def bodies(ranking: Ranking) -> None:
    """A model that knows code reads the bodies of the best symbols, which their own vectors have not seen."""
    slots = np.flatnonzero(ranking.found & ranking.is_fitted)
    slots = slots[highest(ranking.scores[slots], BODIES)]
    if len(slots) < 2:
        return
    encoder = open_encoder(ranking.settings.body_model)
    vectors = encoder.encode([_body(ranking, ranking.index.item(slot)) for slot in slots.tolist()])
    cosines = vectors @ encoder.read(ranking.query.text[:BODY_CHARS]).vector
    points = ranking.zeros()
    points[slots] = BODY_POINTS * (cosines - cosines.min()) / max(float(cosines.std()), 1e-6)
    ranking.award("bodies", points)


def _body(ranking: Ranking, item: Item) -> str:
    lines = ranking.view.get(SymbolText, item.id)
    words = (lines.text if lines else f"{item.label} {item.text}").split()
    return f"{item.file}\n{' '.join(words)}"[:BODY_CHARS]


def cross_encoder(ranking: Ranking) -> None:
    if not len(slots := ranking.best(JUDGED)):
        return
    texts = [_passage(ranking.index.item(slot))[:READ_CHARS] for slot in slots]
    odds = ranking.index.reranker().judge(ranking.query.text[:READ_CHARS], texts)
    points = ranking.zeros()
    points[slots] = (odds - odds.min()) * np.float32(WEIGHT)
    ranking.award("cross_encoder", points)


def _passage(item: Item) -> str:
    speaker = f"{item.author}: " if isinstance(item, Fact) and item.author else ""
    return speaker + text_to_embed(item)
