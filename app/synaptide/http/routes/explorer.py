"""The routes that are made for the explorer."""

from typing import Annotated

from fastapi import Query

from synaptide.admin import identity
from synaptide.briefs import review as reviewing
from synaptide.http.routing import BrainDep, CheckoutDep, make_router
from synaptide.rules import catches, trying
from synaptide.search import neighbourhood as surrounding
from synaptide_schema.api.neighbourhood import Neighbourhood, Surround
from synaptide_schema.api.review import Identity, OfProject, Review, ReviewFilter, Revision, Rules
from synaptide_schema.api.rules import TriedRule, TryRule

router = make_router("Finding")


@router.post("/neighbourhood")
def neighbourhood(request: Surround, brain: CheckoutDep) -> Neighbourhood:
    """Some items, their nearest neighbours, and the edges among them all."""
    return surrounding.neighbourhood(brain, request)


@router.get("/review")
def review(asked: Annotated[ReviewFilter, Query()], brain: CheckoutDep) -> Review:
    """The facts that need a person, newest first, each with what has changed and what may contradict it."""
    return reviewing.review(brain, asked)


@router.get("/rules")
def list_rules(asked: Annotated[OfProject, Query()], brain: CheckoutDep) -> Rules:
    """The rules that bind, newest first, each with what it has caught."""
    return catches.list_rules(brain, asked)


@router.post("/rules/trial")
def try_rule(request: TryRule, brain: CheckoutDep) -> TriedRule:
    """How a rule would fit today's code. Nothing is stored."""
    return trying.try_unsaved(brain, request)


@router.get("/whoami")
def whoami(brain: BrainDep) -> Identity:
    """Your token's name and role, and the projects that it sees."""
    return identity.identity(brain)


@router.get("/revision")
def revision(asked: Annotated[OfProject, Query()], brain: CheckoutDep) -> Revision:
    """A number that rises with every change. The files of `source`, or of all, are looked at first."""
    return identity.revision(brain)
