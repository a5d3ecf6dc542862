import dataclasses

import pytest

from synaptide_schema.mechanisms import Mechanism
from synaptide_schema.settings import LearningSettings
from usage.using import files, sync


@pytest.fixture
def brain(make_brain):
    brain = make_brain(model="none")
    sync(brain, files(*"abcde"))
    return brain


@pytest.fixture
def switched(brain):
    """The same brain under other switches: `switched(decay=False)`."""

    def switch(enabled=True, query_log=False, **states):
        on, off = ([Mechanism(name) for name, state in states.items() if state is wanted] for wanted in (True, False))
        learning = LearningSettings(enabled=enabled, enable=on, disable=off, query_log=query_log)
        return dataclasses.replace(brain, settings=brain.settings.model_copy(update={"learning": learning}))

    return switch
