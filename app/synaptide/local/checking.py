"""Asks for the check of a checkout. The diff is made here, since a team's service cannot see the files."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from synaptide.local.checkout import Checkout
from synaptide_adapters.git.diffs import diff_since
from synaptide_schema.errors import NotFound

if TYPE_CHECKING:
    from synaptide_schema.api.code import Checked


def request_check(checkout: Checkout, refs: Sequence[str] = (), base: str | None = None, **more: Any) -> "Checked":
    """Checks the named symbols and the change since `base`. With neither, it checks the uncommitted change."""
    diff = None
    if base or not refs:
        if not (checkout.repository and checkout.repository.git_dir):
            raise NotFound("This is no git repository, so it has no change to check. Name the symbols to be changed.")
        diff = diff_since(checkout.repository.top, base or "HEAD")
    return checkout.client.check(refs, diff=diff, **more)
