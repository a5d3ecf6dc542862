"""Tunes the weights of files on a source's own commits, and keeps the outcome if it wins a trial."""

from collections.abc import Iterator
from statistics import mean

import numpy as np

from synaptide.core.brain import Brain
from synaptide.history.index import History, HistoryIndex
from synaptide.index.roles import PRODUCT, role_of
from synaptide.search.code.evidence import Evidence
from synaptide.search.code.fitting import Example, file_example, fit, places
from synaptide.search.code.past import past_of
from synaptide.search.code.signals import file_signals
from synaptide.search.code.weights import model_name, usual_weights, weighed
from synaptide.search.pipeline import rank
from synaptide_schema.api.finding import Question
from synaptide_schema.entries import GitCommit, TunedWeights

NEW_COMMITS = 200
_ASKED = 450
_HELD_OUT = 1 / 3
_MOST_FILES = 3
_PULL = 5.0
_CLEAR_WIN = 1.645
"""In standard errors of the gain."""
_TUNED = ("history.", "file_size.", "file_words.path", "file_words.name")
"""The code has each commit's change by now, and so its words. Only these signals cannot profit by that."""
_UNFITTED = dict.fromkeys(("fitted", "edges", "cues", "recent_use", "links", "beliefs", "reranker"), False)


def tune_if_due(brain: Brain) -> None:
    with brain.reading() as view:
        last = {each.source: each.tried_at for each in view.all(TunedWeights)}
        histories = view.index(HistoryIndex).sources.items()
        due = [name for name, history in histories if (history.times > last.get(name, 0)).sum() >= NEW_COMMITS]
    for source in due[:1] if brain.settings.learning.enabled else ():
        tune(brain, source)


def tune(brain: Brain, source: str) -> TunedWeights:
    usual = usual_weights()[model_name(is_long=False, of_files=True)]
    names = [name for name in usual if name.startswith(_TUNED)]
    with brain.reading() as view:
        history = view.index(HistoryIndex).sources[source]
        newest, asked = (
            history.in_order[-1].at,
            list(_answered(history, {n.id: n.file for n in view.nodes_of(source).values() if n.is_file})),
        )
    examples = [each for commit, paths in asked[-_ASKED:] if (each := _example(brain, commit, paths, names))]
    outcome = TunedWeights(source, newest, 0, 0)
    if (held := int(len(examples) * _HELD_OUT)) > 1:
        start = np.array([1, *[0] * len(names)], np.float32)
        tuned = fit(examples[:-held], start, _PULL)
        before, after = ([1 / places(each, weights)[0] for each in examples[-held:]] for weights in (start, tuned))
        gains = np.subtract(after, before)
        outcome = outcome._replace(usual=mean(before), tuned=mean(after))
        if gains.mean() > _CLEAR_WIN * gains.std() / held**0.5 and tuned[0] > 0:
            shifts = dict(zip(names, (tuned[1:] / tuned[0]).tolist(), strict=True))
            outcome = outcome._replace(weights=tuple((name, usual[name] + shifts[name]) for name in names))
    brain.write_soon("tune", lambda draft: draft.put(outcome) if source in draft.view.record.sources else None)
    return outcome


def _answered(history: History, files: dict[str, str]) -> Iterator[tuple[GitCommit, set[str]]]:
    """Each commit that changed a few files of the product, with their paths. `files` has each file's path by its id."""
    paths: dict[str, set[str]] = {}
    for id in (id for id in files.keys() & history.changed.keys() if role_of(files[id]) == PRODUCT):
        for key, _ in history.changed[id].commits:
            paths.setdefault(key, set()).add(files[id])
    return (
        (commit, paths[commit.key]) for commit in history.in_order if 0 < len(paths.get(commit.key, ())) <= _MOST_FILES
    )


def _example(brain: Brain, commit: GitCommit, paths: set[str], names: list[str]) -> Example | None:
    """The usual score is its first signal."""
    usual, subject = usual_weights()[model_name(is_long=False, of_files=True)], commit.message.partition("\n")[0]
    asked = Question.model_construct(query=subject, sources=[commit.source], stages=_UNFITTED)
    with brain.reading() as view:
        ranking = rank(view, brain.settings, asked)
        if not ranking.found.any() or not len((evidence := Evidence(ranking, ranking.report)).slots):
            return None
        signals = file_signals(evidence, past_of(evidence, until=commit.at))
        own = {"usual": weighed(signals, usual), **{name: signals[name] for name in names}}
        example = file_example(evidence, own, {"usual": 1}, paths)
    return example if example.is_answer.any() else None
