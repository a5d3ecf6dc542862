"""The optional last word: a cross-encoder reads the query together with each of the best hits."""

import numpy as np

from synaptide.index.embedded_text import text_to_embed
from synaptide.search.ranking import Ranking
from synaptide_schema.rows import Fact, Item

JUDGED = 30
WEIGHT = 0.3
"""Points for each unit of the model's log-odds, which spread far wider than those of the other stages."""
READ_CHARS = 2000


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
