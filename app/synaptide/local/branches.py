"""Tells the brain which branches have landed, so that their facts hold everywhere."""

import re
from pathlib import Path

from synaptide.local.checkout import Checkout
from synaptide_adapters.git import commands as git
from synaptide_adapters.git.merges import known_branches, landed_branches
from synaptide_adapters.git.workspace import BRANCH_TIPS
from synaptide_schema.ids import digest
from synaptide_schema.texts import ERASED


def release_merged_facts(checkout: Checkout) -> list[str]:
    """Gives the branches that have landed since the last time."""
    workspace, route = checkout.workspace, f"sources/{checkout.source()}/merged"
    assert workspace
    waiting = _real_names(Path(workspace.top), checkout.post(route, {})["branches"])
    # The file names a branch by a hash, since a word in its name may have to be erased.
    stored = workspace.read(BRANCH_TIPS).get("tips", {})
    tips = {name: stored[digest(name)] for name in waiting if digest(name) in stored}
    branch = workspace.side_branch()
    # During a rebase HEAD is a commit of the branch that is rebased onto, so the branch's own ref is asked for.
    tip = branch and git.ask(Path(workspace.top), "rev-parse", "--quiet", "--verify", f"refs/heads/{branch}")
    if tip:
        tips[branch] = tip.strip()
    workspace.write(BRANCH_TIPS, tips={digest(name): tip for name, tip in tips.items()})
    if landed := landed_branches(workspace, waiting, tips) if waiting else []:
        checkout.post(route, {"branches": landed})
    return landed


def _real_names(top: Path, stored_names: list[str]) -> list[str]:
    """Replaces a name that has lost an erased word by the names in git that fit what is left of it."""
    names = [name for name in stored_names if ERASED not in name]
    patterns = [".+".join(map(re.escape, name.split(ERASED))) for name in stored_names if ERASED in name]
    if patterns:
        names += [name for name in known_branches(top) if re.fullmatch("|".join(patterns), name)]
    return names
