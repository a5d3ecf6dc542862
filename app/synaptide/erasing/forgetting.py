"""Forgets what a ref names: a commit, a node, a fact or an edge, and for good also something that has gone."""

from synaptide.core.brain import Brain
from synaptide.erasing.dropped import erase_dropped
from synaptide.facts import forgetting
from synaptide.history import refs as commits
from synaptide_schema.api.forgetting import Forget, Forgotten
from synaptide_schema.errors import NotFound


def forget(brain: Brain, request: Forget) -> Forgotten:
    try:
        return commits.forget(brain, request) or forgetting.forget(brain, request)
    except NotFound:
        erased = erase_dropped(brain, request.ref, request.source) if request.permanent and request.ref else None
        if erased is None:
            raise
        return erased
