"""Tells the brain which branches have landed, so that their facts hold everywhere."""

from pathlib import Path

from synaptide.local.checkout import Checkout
from synaptide_adapters.git import commands as git
from synaptide_adapters.git.merges import landed_branches
from synaptide_adapters.git.workspace import BRANCH_TIPS


def release_merged_facts(checkout: Checkout) -> list[str]:
    """Gives the branches that have landed since the last time."""
    workspace, route = checkout.workspace, f"sources/{checkout.source()}/merged"
    assert workspace
    waiting = checkout.post(route, {})["branches"]
    tips = {name: tip for name, tip in workspace.read(BRANCH_TIPS).get("tips", {}).items() if name in waiting}
    if (branch := workspace.side_branch()) and (head := git.head(Path(workspace.top))[0]):
        tips[branch] = head
    workspace.write(BRANCH_TIPS, tips=tips)
    if landed := landed_branches(workspace, waiting, tips) if waiting else []:
        checkout.post(route, {"branches": landed})
    return landed
