"""A task will change a test too, so the likeliest one gets a place among the first files."""

import numpy as np

from synaptide.index.reports import TASK
from synaptide.index.roles import ROLES, TEST
from synaptide.search.ranking import Ranking

FILES_BEFORE_IT = 3
LOOKED_AT = 200
NAMESAKE_POINTS = (2.0, 1.0, 0.5)
"""For a test that is named for the first, the second or the third file."""


def its_test(ranking: Ranking) -> None:
    if not (ranking.by_file and ranking.report.kind == TASK and ranking.is_fitted.any()):
        return
    paths, leaders = ranking.index.paths.level(), ranking.best_of_each_file(LOOKED_AT)
    files = ranking.index.catalogue.files.codes[leaders]
    tests = np.flatnonzero(paths.roles[files] == ROLES.index(TEST)).tolist()
    if not tests or tests[0] <= FILES_BEFORE_IT:
        return
    bonuses = dict(zip(files.tolist(), NAMESAKE_POINTS, strict=False))

    def promise(place: int) -> float:
        tested = paths.tested_by(int(files[place]))
        return float(ranking.scores[leaders[place]]) + max((bonuses.get(code, 0) for code in tested), default=0)

    slot = int(leaders[max(tests, key=promise)])
    between = float(ranking.scores[leaders[FILES_BEFORE_IT - 1 : FILES_BEFORE_IT + 1]].mean())
    ranking.award_some("its_test", {slot: between - float(ranking.scores[slot])})
