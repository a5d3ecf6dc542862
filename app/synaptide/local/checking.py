"""What a change bears on: the facts that it touches or makes stale, and the files that it may have missed."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from synaptide.local.checkout import Checkout
from synaptide_adapters.git import commands as git
from synaptide_adapters.git.diffs import diff_since
from synaptide_schema.errors import NotFound

if TYPE_CHECKING:
    from synaptide_schema.api.code import Checked
    from synaptide_schema.api.knowledge import Impacted, Subject


def check_change(checkout: Checkout, base: str, source: str | None = None) -> "Impacted":
    if not (checkout.repository and checkout.repository.git_dir):
        raise NotFound("This is no git repository, so it has no change to check.")
    top = checkout.repository.top
    new_paths = git.changed_since(top, base)
    files = sorted({*new_paths, *filter(None, new_paths.values())})
    reply = checkout.client.impact(source or checkout.source_of(checkout.repository), files, user=checkout.user)
    for fact in reply["facts"]:
        fact["stale"] = fact["stale"] or any(_is_gone(top, new_paths, subject) for subject in fact["about"])
    reply["companions"] = [companion for companion in reply["companions"] if (top / companion["file"]).exists()]
    return reply


def reach_of(checkout: Checkout, refs: Sequence[str] = (), base: str | None = None, **more: Any) -> "Checked":
    """The diff is made here, since a team's service cannot see the checkout."""
    if more.get("diff") is None and (base or not refs):
        if not (checkout.repository and checkout.repository.git_dir):
            raise NotFound(
                "This is no git repository, so it has no change to check. Name the symbols that are to change."
            )
        more["diff"] = diff_since(checkout.repository.top, base or "HEAD")
    return checkout.client.check(refs, **more)


def _is_gone(top: Path, new_paths: dict[str, str | None], subject: "Subject") -> bool:
    path = new_paths.get(subject["file"], subject["file"])
    if not path or not (top / path).is_file():
        return True
    names = re.findall(r"\w+", subject["symbol"] or "")
    return bool(names) and names[-1] not in re.findall(r"\w+", (top / path).read_text("utf-8", errors="replace"))
