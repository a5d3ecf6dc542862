"""The stages that act on who, when and what kind of thing the query asks about."""

import re

import numpy as np

from synaptide.index.dates import periods, without_periods
from synaptide.index.terms import terms
from synaptide.search.confidence import LIKELY, relevance
from synaptide.search.ranking import Ranking

AUTHOR_POINTS = 2.0
DATE_POINTS = 3.0
WHEN_POINTS = 1.0
INTENT_POINTS = 1.0
COMMAND_POINTS = 10.0
"""As much as a whole match. A command shares few words with the question that it answers."""

DAY = 86_400
FADES_BEFORE = 2 * DAY
FADES_AFTER = 7 * DAY
"""Things are written down after they happen more often than before."""
MOST_PERIODS = 4
NEAR_ENOUGH = 0.05

_NO_SUBJECT = set(
    terms("happen decide decision say said write wrote note learn work change remember done new anything")
)
_ASKS_WHEN = re.compile(r"\W*(?:when|since when|how long|(?:in |on )?(?:what|which) (?:year|month|day|date))\b", re.I)
_ASKS_FOR_CODE = re.compile(
    r"\b(?:(?:how|where) (?:is|are|does|do)\b.{0,200}\b(?:implement|defin|declar|call|handl|comput|pars)\w*"
    r"|(?:which|what) (?:function|class|method|module|file)|implementation of|definition of|source code)",
    re.I,
)
_ASKS_FOR_A_COMMAND = re.compile(
    r"\bhow (?:to|(?:do|can|should|would) (?:i|we|you|one))\b|\b(?:what|which)\b.{0,30}\bcommand\b"
    r"|\bcommand (?:to|for)\b|^\W*(?:please |now )?(?:run|build|lint|deploy)\b",
    re.I,
)
_ASKS_FOR_PROSE = re.compile(
    r"\b(?:why|decid\w+|decisions?|rationale|agreed?|conventions?|polic(?:y|ies)|prefer\w*|lessons?)\b", re.I
)


def authors(ranking: Ranking) -> None:
    """Facts by someone whom the query names."""
    if ranking.query.authors:
        by_them = ranking.index.catalogue.authors.among(ranking.query.authors, ranking.size)
        ranking.award("authors", by_them * np.float32(AUTHOR_POINTS), finds=True)
        _note_answer(ranking, "authors")


def dates(ranking: Ranking) -> None:
    """Facts from a period that the query names, and, if it asks when, facts that tell a time."""
    catalogue = ranking.index.catalogue
    if not catalogue.facts:
        return
    if named := periods(ranking.query.text, ranking.query.now)[:MOST_PERIODS]:
        facts = np.flatnonzero(catalogue.is_fact[: ranking.size])
        at, nearness = catalogue.at[facts], ranking.zeros()
        for start, end in named:
            distance = np.maximum(start - at, 0) / FADES_BEFORE + np.maximum(at - end, 0) / FADES_AFTER
            nearness[facts] = np.maximum(nearness[facts], np.exp(-distance))
        nearness[nearness < NEAR_ENOUGH] = 0
        ranking.award("dates", nearness * np.float32(DATE_POINTS), finds=True)
        _note_answer(ranking, "dates")
    if _ASKS_WHEN.match(ranking.query.text):
        turns = catalogue.episodes.codes[: ranking.size] >= 0
        ranking.award("dates", (catalogue.tells_time[: ranking.size] & turns) * np.float32(WHEN_POINTS))


def _note_answer(ranking: Ranking, stage: str) -> None:
    """A question such as "what happened last week?" has no subject to match, and yet has an answer."""
    names = {term for author in ranking.query.authors for term in terms(author)}
    subject = set(terms(without_periods(ranking.query.text))) - names - _NO_SUBJECT
    if not subject and ranking.parts[stage].any():
        ranking.answered_by_hint = True


def intent(ranking: Ranking) -> None:
    """Code for "where is it implemented", prose for "why did we", and a remembered command for "how do I"."""
    text = ranking.query.text
    if _ASKS_FOR_A_COMMAND.search(text):
        fits = ranking.index.catalogue.kinds.among(["command"], ranking.size) & (relevance(ranking) >= LIKELY)
        if fits.any():
            ranking.award("intent", fits * np.float32(COMMAND_POINTS), finds=True)
    wants_code, wants_prose = bool(_ASKS_FOR_CODE.search(text)), bool(_ASKS_FOR_PROSE.search(text))
    if wants_code != wants_prose:
        is_code = ranking.index.catalogue.kinds.among(["code"], ranking.size)
        if is_code.any():
            ranking.award("intent", (is_code == wants_code) * np.float32(INTENT_POINTS))
