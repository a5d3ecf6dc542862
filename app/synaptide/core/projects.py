"""Catches a mistyped project name, under which nobody would find a fact."""

from difflib import get_close_matches

from synaptide.core.view import View
from synaptide_schema.ids import RESERVED_SOURCES, loosely

_NEARLY_THE_SAME = 0.7


def project_named(view: View, name: str) -> str:
    """Returns the known project that has this name, if letter case and separators are ignored, or else the name."""
    if name in view.record.sources or name in view.projects_with_facts() or name in RESERVED_SOURCES:
        return name
    alike = [known for known in _known(view) if loosely(known) == loosely(name)]
    return alike[0] if len(alike) == 1 else name


def doubt_about(view: View, project: str | None) -> str | None:
    """Returns a warning if no source has this name. It is no error, since facts may come before the first sync."""
    if project is None or project in view.record.sources:
        return None
    is_new = project not in view.projects_with_facts()
    others = _known(view) - {project}
    candidates = others if is_new else others & view.record.sources.keys()
    nearest = get_close_matches(project, candidates, 1, _NEARLY_THE_SAME)
    said = f"No source is named {project!r}, so this fact is told only to those who ask in that project."
    if nearest:
        return f"{said} If you meant {nearest[0]!r}, forget it and remember it there."
    return f"{said} `synaptide init` learns a repository." if is_new and others else None


def _known(view: View) -> set[str]:
    return set(filter(view.caller.reaches, (*view.record.sources, *view.projects_with_facts())))
