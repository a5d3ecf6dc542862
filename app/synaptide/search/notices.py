"""Says why a search was not at its best: a filter that names nothing, or a model that is not ready."""

from collections.abc import Iterator

import numpy as np

from synaptide.core.projects import project_named
from synaptide.history.index import HistoryIndex
from synaptide.index.filters import allowed
from synaptide.search.ranking import Ranking
from synaptide_schema.api.history import COMMIT
from synaptide_schema.ids import FACTS

NAMES_SHOWN = 12
NAME_CHARS = 100


def notice(ranking: Ranking, doubts: tuple[str, ...]) -> str | None:
    return " ".join([*doubts, *_empty_sources(ranking), *_absent_kinds(ranking), *_lacking_vectors(ranking)]) or None


def _empty_sources(ranking: Ranking) -> Iterator[str]:
    """It is no error, since a project may be asked about before anything is known of it."""
    scopes, caller = ranking.index.catalogue.scopes, ranking.view.caller
    asked = (project_named(ranking.view, name) for name in ranking.request.sources or () if name != FACTS)
    if empty := [name for name in asked if not (caller.reaches(name) and scopes.among([name], ranking.size).any())]:
        yield f"Nothing is stored for the source {_listed(empty, ' or ')}. `synaptide sources` lists the sources."


def _absent_kinds(ranking: Ranking) -> Iterator[str]:
    request, kinds = ranking.request, ranking.index.catalogue.kinds
    if not request.kinds:
        return
    of_any_kind = allowed(ranking.view, request.model_copy(update={"kinds": None}), ranking.query.now)
    present = {kinds.values[code] for code in np.unique(kinds.codes[: ranking.size][of_any_kind])}
    histories = ranking.view.index(HistoryIndex).sources.items()
    present |= {COMMIT for source, history in histories if history.commits and ranking.view.caller.reaches(source)}
    if present and (absent := [kind for kind in request.kinds if kind.casefold() not in present]):
        yield f"Nothing here has the kind {_listed(absent, ' or ')}. The kinds are {_listed(sorted(present), ', ')}."


def _lacking_vectors(ranking: Ranking) -> Iterator[str]:
    embeddings = ranking.index.embeddings
    if not ranking.is_on["vectors"]:
        return
    if ranking.query.vector is None:
        yield f"Searched by words alone. {embeddings.notice or 'The model is loading.'}"
    elif pending := embeddings.pending:
        yield f"{pending:,} texts still wait for their vectors, and were searched by words alone."


def _listed(names: list[str], between: str) -> str:
    shown = between.join(repr(name[:NAME_CHARS]) for name in names[:NAMES_SHOWN])
    return shown + (" and more" if len(names) > NAMES_SHOWN else "")
