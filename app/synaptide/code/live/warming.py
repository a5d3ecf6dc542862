"""Loads what reading an edit needs while an agent is still thinking, so that its first edit is as quick as any."""

import threading
from collections import Counter

from synaptide.code.live.index import LiveIndex
from synaptide.core.brain import Brain
from synaptide_adapters.extractors.files import read_file
from synaptide_adapters.text.secrets import load_rules

_FILES_WORTH_IT = 50
"""In a smaller source the first edit is quick enough."""


def warm_up_aside(brain: Brain, source: str) -> None:
    threading.Thread(target=_warm_up, args=(brain, source), name="warming", daemon=True).start()


def _warm_up(brain: Brain, source: str) -> None:
    with brain.writer.reading(needs=()) as view:
        index = view.index(LiveIndex)
        files = [file for file in index.files(source).values() if file.language]
        if len(files) < _FILES_WORTH_IT or index.without_edges(source):
            return
        with index.names(source):
            pass
    [(language, _)] = Counter(file.language for file in files).most_common(1)
    read_file(next(file.path for file in files if file.language == language), b"name\n")
    load_rules()
