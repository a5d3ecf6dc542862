"""The commits that answer a question: by their words, or because they made its code as it is."""

import re
from collections.abc import Iterator, Sequence

import numpy as np

from synaptide.core.projects import project_named
from synaptide.history.index import HistoryIndex
from synaptide.history.telling import commit_named, commits_of, describe_commit
from synaptide.index.arrays import highest
from synaptide.index.terms import terms
from synaptide.search.ranking import Ranking
from synaptide.search.stages.matching import WORD_POINTS
from synaptide_schema.api.finding import Hit, Question, Why
from synaptide_schema.api.history import COMMIT, CommitInfo
from synaptide_schema.entries import GitCommit
from synaptide_schema.ids import FACTS, gid_of
from synaptide_schema.symbols import CODE

_ASKS_WHY = re.compile(
    r"\b(?:why|reasons?|rationale|history|commits?|revert\w*|how come|(?:who|when (?:was|were|did))\b.{0,80}\b"
    r"(?:add|chang|wr[oi]te|introduc|remov|br[oe]a?ke?|fix|switch|renam|drop)\w*)\b",
    re.IGNORECASE,
)
_NO_SUBJECT = frozenset(terms("reason rationale history commit come"))
_HITS_EXPLAINED = 2
_TOLD = 3
_WHEN_ASKED = 0.6
_UNASKED = 0.9
"""The share of a question's words that a commit must hold to be told although nobody asked why."""
_UNASKED_TERMS = 3


def wants_commits(request: Question) -> bool:
    return COMMIT in map(str.casefold, request.kinds or ())


def _matching(ranking: Ranking, limit: int) -> Iterator[tuple[float, float, GitCommit]]:
    """The best of each source, with its score and the share of the query's terms that it holds."""
    view, request = ranking.view, ranking.request
    named = [project_named(view, name) for name in request.sources or ()]
    asked = ranking.query.weights.keys() - _NO_SUBJECT or ranking.query.weights.keys()
    ends = [end for end in (request.until, request.as_of) if end is not None]
    for source, history in view.index(HistoryIndex).sources.items():
        if not (history.commits and view.caller.reaches(source) and (source in named or not named)):
            continue
        postings, times = history.postings, history.times
        scores, coverage = np.zeros((2, len(times)), np.float32)
        total = sum(map(postings.weight, asked))
        for term in asked:
            places, strengths = postings.matches(term)
            scores[places] += strengths * postings.weight(term) / total
            coverage[places] += postings.weight(term) / total
        scores *= (times >= (request.since or -np.inf)) & (times <= min(ends, default=np.inf))
        for place in (len(times) - 1 - highest(scores[::-1], limit)).tolist():  # Among equals the newest.
            if scores[place]:
                yield float(scores[place]), float(coverage[place]), history.in_order[place]


def _best(ranking: Ranking, limit: int) -> list[tuple[float, float, GitCommit]]:
    return sorted(_matching(ranking, limit), key=lambda found: -found[0])[:limit]


def commit_hits(ranking: Ranking, limit: int) -> list[Hit]:
    hits = []
    sources = [source for source in ranking.request.sources or () if source != FACTS]
    named = commit_named(ranking.view, ranking.request.query.strip(), sources[0] if len(sources) == 1 else None)
    is_asked_for = named and (not sources or named.source in sources)
    for score, _, commit in [(1.0, 1.0, named)] if named and is_asked_for else _best(ranking, limit):
        info, points = describe_commit(commit), round(score * WORD_POINTS, 3)
        hits.append(
            Hit(
                id=info["id"],
                source=commit.source,
                gid=gid_of(info["id"]),
                kind=COMMIT,
                label=info["message"].partition("\n")[0],
                text=info["message"],
                file="",
                line=None,
                score=points,
                learned=0,
                recalled=False,
                stale=False,
                changed=False,
                nearby=False,
                why=Why(points={"words": points}, path=[]),
                at=info["at"],
                author=info["author"],
            )
        )
    return hits


def telling_commits(ranking: Ranking, hits: Sequence[Hit]) -> list[CommitInfo]:
    """For a brief with these hits."""
    request, view = ranking.request, ranking.view
    is_filtered = request.kinds or request.since or request.until or request.as_of
    if (
        not view.index(HistoryIndex).sources
        or not ranking.is_on["history"]
        or (is_filtered and not wants_commits(request))
    ):
        return []
    asks = wants_commits(request) or bool(_ASKS_WHY.search(ranking.report.text.partition("\n")[0]))
    least = _WHEN_ASKED if asks else _UNASKED if len(ranking.query.weights) >= _UNASKED_TERMS else np.inf
    by_words = [describe_commit(commit) for _, coverage, commit in _best(ranking, _TOLD) if coverage >= least]
    if not (asks or by_words):
        return []
    code = [view.record.nodes[hit["id"]] for hit in hits if hit["kind"] == CODE][:_HITS_EXPLAINED]
    own = [commits_of(view, node, ranking.query.weights) for node in code]
    placed = {info["id"]: info for infos in reversed(own) for info in infos}
    by_words = [placed.get(info["id"], info) for info in by_words]
    if not asks:
        return by_words[:1]
    standing = [info for info in (own[0] if own else ()) if info["lines"] or info["is_revert"]]
    first = [*standing[:1], *by_words[:1], *standing[1:2], *by_words[1:], *(info for each in own for info in each[:1])]
    return list({info["id"]: info for info in first}.values())[:_TOLD]
