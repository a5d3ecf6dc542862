"""Who is asking, and how far the record has come."""

from synaptide.core.brain import Brain
from synaptide_schema.api.review import Identity, Revision


def identity(brain: Brain) -> Identity:
    caller = brain.caller
    with brain.reading() as view:
        projects = sorted(filter(caller.reaches, {*view.record.sources, *view.projects_with_facts()}))
    return Identity(name=caller.name, role=caller.role, is_limited=caller.sources is not None, projects=projects)


def revision(brain: Brain) -> Revision:
    with brain.writer.reading(needs=()) as view:
        return Revision(revision=view.record.revision)
