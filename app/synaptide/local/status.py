"""Whether the brain is as new as a repository, and whether its hooks can run."""

import shutil
from typing import TYPE_CHECKING

from synaptide.code.snapshots import graphify_status
from synaptide.local.checkout import Checkout
from synaptide_adapters.git.workspace import INSTALLED

if TYPE_CHECKING:
    from synaptide_schema.api.agents import Study
    from synaptide_schema.api.operations import CheckResult


def studies(checkout: Checkout, source: str | None) -> "list[Study]":
    """The service's word, or this machine's own where the service cannot see the files."""
    found = checkout.client.study_status(source)["sources"]
    if checkout.repository and source and source == checkout.source() and found[0]["state"] == "unknown":
        return [graphify_status.study(source, checkout.repository.top)]
    return found


def check_hooks(checkout: Checkout) -> "CheckResult":
    from synaptide.local.install.wiring import Wiring

    if not (checkout.workspace and checkout.workspace.read(INSTALLED)):
        return {"check": "hooks", "state": "ok", "detail": "None here; `synaptide init` installs them."}
    wiring = Wiring(checkout.workspace)
    agents, in_git = wiring.hooked_agents(), wiring.hooked_in_git()
    if gone := [name for name, program in (agents | in_git).items() if not shutil.which(program)]:
        detail = (
            f"Those of {', '.join(gone)} run a program that has gone or is not on PATH. Run `synaptide init` again."
        )
        return {"check": "hooks", "state": "fault", "detail": detail}
    of_git = (
        f"Git runs {', '.join(in_git)}."
        if in_git
        else "Git runs none of ours, so new commits are learned at an agent's next prompt, or by `synaptide refresh`."
    )
    if not agents and checkout.workspace.read(INSTALLED).get("agents", True):
        detail = f"No agent has any in this checkout. Run `synaptide init` again. {of_git}"
        return {"check": "hooks", "state": "warning", "detail": detail}
    return {"check": "hooks", "state": "ok", "detail": f"For {', '.join(agents) or 'no agent'}. {of_git}"}


def where_rules_are_not_enforced(checkout: Checkout) -> list[str]:
    """Returns a sentence for each reason why an agent in this checkout could break a rule unhindered."""
    from synaptide.local.install.agents import installed_agents
    from synaptide.local.install.wiring import Wiring

    if not (checkout.workspace and checkout.workspace.read(INSTALLED)):
        return ["No agent has Synaptide's hooks here, so only `synaptide check` enforces rules. Run `synaptide init`."]
    wiring, gaps = Wiring(checkout.workspace), []
    outdated = wiring.outdated_agents()
    if outdated:
        gaps.append(
            f"The hooks of {', '.join(outdated)} cannot refuse a command or an edit. Run `synaptide init` again."
        )
    hooked = wiring.hooked_agents()
    unhooked = [agent for agent in installed_agents() if agent not in hooked]
    if unhooked:
        gaps.append(
            f"There are no hooks for {', '.join(unhooked)}, which can break rules here unless Synaptide's plugin runs. "
            "`synaptide init` adds them."
        )
    elif not hooked:
        gaps.append(
            "No agent has hooks here, so only `synaptide check` enforces rules, unless Synaptide's plugin runs."
        )
    return gaps
