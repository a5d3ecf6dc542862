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
    branch = workspace.side_branch()
    # During a rebase HEAD is a commit of the branch that is rebased onto, so the branch's own ref is asked for.
    tip = branch and git.ask(Path(workspace.top), "rev-parse", "--quiet", "--verify", f"refs/heads/{branch}")
    if tip:
        tips[branch] = tip.strip()
    workspace.write(BRANCH_TIPS, tips=tips)
    if landed := landed_branches(workspace, waiting, tips) if waiting else []:
        checkout.post(route, {"branches": landed})
    return landed
