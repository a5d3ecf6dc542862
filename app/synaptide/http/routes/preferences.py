from typing import Annotated

from fastapi import Query

from synaptide.http.routing import BrainDep, make_router
from synaptide.preferences import choosing, editing, regions
from synaptide_schema.api import preferences as api
from synaptide_schema.api.learners import Learner

router = make_router("Preferences")


@router.get("/preferences")
def show_preferences(request: Annotated[Learner, Query()], brain: BrainDep) -> api.Preferences:
    """Your beliefs over tone, intent and domain, with your triggers and the names of your regions."""
    return editing.show(brain, request)


@router.patch("/preferences")
def edit_preferences(request: api.EditPreferences, brain: BrainDep) -> api.Preferences:
    """Set, add or remove options, triggers and regions."""
    return editing.edit(brain, request)


@router.post("/preferences/choose")
def choose_prefix(request: api.Choose, brain: BrainDep) -> api.Chosen:
    """Draw a prompt prefix for this app, focus and hour. It stores nothing."""
    return choosing.choose(brain, request)


@router.post("/preferences/feedback")
def rate_choice(request: api.RateChoice, brain: BrainDep) -> api.Preferences:
    """Say whether a choice of tone, intent or domain was useful."""
    return editing.rate(brain, request)


@router.get("/preferences/regions")
def compare_regions(request: Annotated[Learner, Query()], brain: BrainDep) -> api.RegionMatrix:
    """The cosines between your regions, and each one's nearest."""
    return regions.compare_regions(brain, request)


@router.get("/preferences/export", response_model_exclude_none=True)
def export_preferences(request: Annotated[Learner, Query()], brain: BrainDep) -> api.Profile:
    """Your preferences, as a document to import elsewhere."""
    return editing.export_profile(brain, request)


@router.post("/preferences/import")
def import_preferences(request: api.ImportPreferences, brain: BrainDep) -> api.Preferences:
    """Replace your preferences by an exported document, or merge it in."""
    return editing.import_profile(brain, request)
