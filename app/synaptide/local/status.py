"""Whether the brain is as new as a repository, and whether its hooks can run."""

import shutil
from pathlib import Path
from typing import TYPE_CHECKING

from synaptide.code import graphify_status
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
    from synaptide.local.install.parts import hooked_programs

    if not (checkout.workspace and checkout.workspace.read(INSTALLED)):
        return {"check": "hooks", "state": "ok", "detail": "None here; `synaptide init` installs them."}
    programs = hooked_programs(Path(checkout.workspace.top))
    if gone := [name for name, program in programs.items() if not shutil.which(program)]:
        detail = f"{', '.join(gone)} run a program that has gone. Run `synaptide init` again."
        return {"check": "hooks", "state": "fault", "detail": detail}
    if not programs:
        return {"check": "hooks", "state": "warning", "detail": "They have been removed. Run `synaptide init` again."}
    return {"check": "hooks", "state": "ok", "detail": f"In {', '.join(programs)}."}
